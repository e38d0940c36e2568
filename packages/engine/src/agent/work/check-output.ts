// Reads what test runners, compilers, linters and task runners print.
import type { CheckKind } from '../../claims/claim.ts';
import { unique } from '../../common/collections.ts';
import { checksNamedBy, checksOf, programsIn } from './programs.ts';

export interface Tally {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

/** A line that sums up tests, not files or suites, with each number before its word. */
const SUMMARY =
  /^[ \t=]*(?:Tests:?[ \t]+\d|test result: |(?:ok|FAILED) \| \d|DONE \d|\d+ (?:passed|failed|skipped|passing|failing|pending|pass|fail|skip|errors?(?= in \d)|tests? (?:passed|failed))\b|\d+ (?:examples?|tests?|runs|specs?),).*/gm;
const COUNT_FIRST =
  /(\d+) (?:tests? (?=pass|fail))?(pass|fail|error|skip|pend|ignor|todo|examples?,|tests?(?:,| in)|runs,|specs?,)/g;
/** node:test, TAP, Maven, dotnet and PHPUnit put the word first. */
const WORD_FIRST =
  /^(?:[ℹ#] (?:pass|fail|skipped|cancelled) +\d+|(?:\[\w+\] )?Tests run: (?!.*Time elapsed).*|(?:Passed|Failed)! +- .*)$/gm;
const NO_TESTS = /^\W*(No test(s| files) (found|were found)|no tests ran|collected 0 items|Ran 0 tests)/im;
const COLUMNS = { pas: 'passed', fai: 'failed', err: 'failed', can: 'failed' } as const;

const FAILURES: Record<CheckKind, RegExp> = {
  tests:
    /^[ \t]*(FAIL(ED|URES!)?\b(?!:? +0\b)|--- FAIL|\(fail\) |not ok \d|panic: |Test (Files|Suites):?\s+[1-9]\d* failed|Errors\s+[1-9]\d* error)/m,
  types: /\berror TS\d+|^Found [1-9]\d* errors?|^error(\[E\d+\]|: could not compile)|^Type error:/m,
  lint: /\d+ problems? \([1-9]|^\s+\d+:\d+\s+error\s|^Found [1-9]\d* errors?|^error: could not compile/m,
  build:
    /\berror TS\d+|\bbuild failed\b|\bfailed to compile\b|^error(\[E\d+\]|: could not compile| during build)|^ERROR in |BUILD FAILURE/im,
};
const NEVER_STARTED =
  /^(\S+: )+(\d+: )?\S+: (command )?not found$|^npm (ERR!|error) |ELIFECYCLE|^make(\[\d\])?: \*\*\*|^Command timed out/m;
const BACKGROUND =
  /^<?(?:Command (?:running in|moved to|started in|did not complete|was manually)|(?:Process|Script) running with|command with shellId).*?(?:ID:?|shellId:) ([\w-]+)/im;
/** What turbo, pnpm, mise and an agent's file viewer put before each line. */
const LINE_PREFIX = /^(?:\S+:[a-z][\w:-]*: |\S+\/\S+ [a-z][\w:-]*: |\[[a-z][\w:-]*\] | *\d+[→\t])/gm;
/** The verdict on one task, by pre-commit, lefthook, turbo, nx or mise. */
const TASK_VERDICT =
  /^(?<name>\S.*?)\.{3,}(?<word>Passed|Failed)$|^(?<mark>✔️|🥊) +(?<hook>\S+)|^ *Failed: +(?<turbo>\S+#.*)|^ *- \S+:(?<nx>[\w:-]+)$|^\[(?<mise>[\w:-]+)\] ERROR task failed/gmu;
const NOT_FAILED = ['✓', '✔', '√', '↓', '○', 'ok ', '(pass)', '(skip)', '# Subtest', 'stdout |', 'stderr |'];
const WATCHING = /^.*(?:(?:Waiting|Watching) for (?:file )?changes|Watch Usage).*/im;

export function withoutPrefixes(output: string): string {
  return output.replace(LINE_PREFIX, '');
}

export function tallyOf(output: string): Tally | undefined {
  const counts = { passed: 0, failed: 0, skipped: 0, total: 0 };
  const seen = new Set<string>();
  const add = (word: string, count: string): void => {
    const stem = word.slice(0, 3).toLowerCase();
    const isSkip = ['ski', 'pen', 'ign', 'tod'].includes(stem);
    const column = stem in COLUMNS ? COLUMNS[stem as keyof typeof COLUMNS] : isSkip ? 'skipped' : 'total';
    counts[column] += Number(count);
    seen.add(column);
  };
  const all = output.match(SUMMARY) ?? [];
  const [first, second] = [all.slice(0, all.length / 2), all.slice(all.length / 2)];
  // Claude Code gives the output of a failed command twice.
  const lines = output.startsWith('Exit code') && first.join() === second.join() ? first : all;
  // A wrapper repeats its runner's figure as "1 test failed", and Bun heads its list of failures so.
  const ofRunner = lines.filter((line) => !line.includes(' test failed') && !line.includes(' tests failed'));
  for (const line of ofRunner.length > 0 ? ofRunner : lines)
    for (const [, count = '', word = ''] of line.matchAll(COUNT_FIRST)) add(word, count);
  for (const [line] of output.matchAll(WORD_FIRST))
    for (const [, word = '', count = ''] of line.matchAll(/\b((?:pass|fail|error|skip|cancel|run)[a-z]*):? +(\d+)/gi))
      add(word, count);
  const ran = /^(?:Ran (\d+) tests? (?:in|across) |OK \((\d+) tests?)/m.exec(output);
  if (ran) add('run', ran[1] ?? ran[2] ?? '0');
  for (const [, word = '', count = ''] of ran ? output.matchAll(/[(,] ?(failures|errors|skipped)=(\d+)/g) : [])
    add(word, count);

  const { failed, skipped, total } = counts;
  // `tail` may have left no more than "0 fail".
  const isKnown = failed > 0 || seen.has('passed') || seen.has('total') || skipped > 0 || NO_TESTS.test(output);
  return isKnown ? { passed: counts.passed || Math.max(total - failed - skipped, 0), failed, skipped } : undefined;
}

/** As cargo and a workspace print. An agent adds them up in its own way, and some may be cut off. */
export function hasManySummaries(output: string): boolean {
  return (output.match(SUMMARY) ?? []).filter((line) => line.includes('pass')).length > 1;
}

/** The line that shows a check to have failed. */
export function failureIn(output: string, kind: CheckKind): string | undefined {
  return lineAt(output, FAILURES[kind]);
}

export function breakdownIn(output: string): string | undefined {
  return lineAt(output, NEVER_STARTED);
}

/** The id of a command that goes on in the background. */
export function backgroundIdIn(output: string): string | undefined {
  return BACKGROUND.exec(output)?.[1];
}

/** The file in which Claude Code has put an output that was too long to show. */
export function savedOutputIn(output: string): string[] {
  return output
    .slice(0, 1000)
    .split('Full output saved to: ')
    .slice(1)
    .map((rest) => rest.split('\n', 1).join('').trim());
}

export function isStillRunning(output: string): boolean {
  return output.includes('<status>running') || backgroundIdIn(output) !== undefined;
}

/** Whether turbo's count leaves no task but the failed ones without success. */
export function hasRunEveryTask(output: string): boolean {
  const [, done, total, failed = ''] =
    /Tasks: +(\d+) successful, (\d+) total[^]*Failed: +(.*)/.exec(output.slice(-2000)) ?? [];
  return Number(done) + failed.split(',').length === Number(total);
}

/** The checks of which turbo has printed any line. */
export function tasksHeardIn(output: string): CheckKind[] {
  const prefixes = output.includes('Tasks: ') ? unique(output.match(LINE_PREFIX) ?? []) : [];
  return prefixes.flatMap((prefix) => checksNamedBy(prefix.slice(prefix.indexOf(':'))));
}

/** What a watcher printed of its latest run. Nothing for any other command. */
export function latestWatched(output: string): string | undefined {
  return output.split(WATCHING).at(-2);
}

/** The checks that a task runner or a git hook names, each with the line that says it failed. */
export function taskVerdictsIn(output: string): Map<CheckKind, string | undefined> {
  const verdicts = new Map<CheckKind, string | undefined>();
  for (const { 0: line, groups: { name, word, mark, hook, turbo, nx, mise } = {} } of output.matchAll(TASK_VERDICT)) {
    const failedTasks = turbo?.replace(/\S+#/g, '') ?? mise ?? (output.includes('Failed tasks:') ? nx : undefined);
    const hasFailed = failedTasks !== undefined || word === 'Failed' || mark === '🥊';
    for (const kind of checksNamedBy(name ?? hook ?? failedTasks ?? ''))
      verdicts.set(kind, verdicts.get(kind) ?? (hasFailed ? line.trim() : undefined));
  }
  return verdicts;
}

/** A task runner prints each command that it starts. */
export function checksEchoedIn(output: string): CheckKind[] {
  const echoes = Array.from(output.matchAll(/^(?:[>$+] |(?=npx ))([a-z.].{0,200})$/gm), ([, command = '']) => command);
  const kinds = echoes.slice(0, 40).flatMap((command) => programsIn(command).flatMap(checksOf));
  if (hasGoPass(output)) kinds.push('tests');
  if (echoes.some((command) => command.includes('next build'))) kinds.push('types');
  return kinds;
}

/** The checks that a chain of npm scripts had got past when it stopped in a script of another kind. */
export function checksBeforeLastScript(output: string): CheckKind[] {
  // npm heads each script with "> name@version script". The first is the chain itself.
  const [, ...scripts] = output
    .split('\n')
    .map((line) => line.split(' '))
    .flatMap(([mark, owner = '', script]) =>
      mark === '>' && owner.lastIndexOf('@') > 0 && script ? [checksNamedBy(script)] : [],
    );
  const last = scripts.pop() ?? [];
  return scripts.flat().filter((kind) => !last.includes(kind));
}

export function hasGoPass(output: string): boolean {
  return /^ok\s+\S+\s+(\(cached\)|[\d.]+s)/m.test(output);
}

export function lineAt(output: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(output);
  if (!match) return undefined;
  const start = match.index + match[0].length - match[0].trimStart().length;
  return output
    .slice(output.lastIndexOf('\n', start) + 1)
    .split('\n', 1)[0]
    ?.trim();
}

/** The lines that may name a failed test. A verbose reporter lists those that passed too. */
export function failingLinesIn(output: string): string[] {
  return output.split('\n').filter((line) => !NOT_FAILED.some((mark) => line.trimStart().startsWith(mark)));
}
