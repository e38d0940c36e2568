// For a runner that izri does not know: the project's own test command, of which only the result as a whole is read.
import { basename, join } from 'node:path';
import {
  type CaseResult,
  type ChangedFiles,
  isWithin,
  joinPath,
  relativePath,
  type RunResult,
  type ScriptLaunch,
} from '@izri/engine/verify';
import { Parser } from 'tap-parser';
import { readLog } from '../processes.ts';
import { eachFile, failureOf, majorOf, type RunContext, summaryOfOutput } from './adapter.ts';
import { shellWords, UNSAFE_NAME } from './command.ts';
import { SCRIPT_RUNNERS } from './script-runners.ts';

const MISSING_FILE = 'izri-no-such-file.test.js';
/** By the folder and the command. */
const takesFiles = new Map<string, boolean>();

export async function runScript(
  { folder, words, env }: ScriptLaunch,
  files: readonly string[],
  changed: ChangedFiles,
  context: RunContext,
): Promise<RunResult> {
  const cwd = join(context.root, folder);
  const choosesTests = (word: string, at: number): boolean => {
    const path = joinPath(folder, word).replace(/\/$/, '');
    if (
      at === 0 ||
      word.startsWith('-') ||
      (/^(run|test)$/.test(word) && /^(npm|pnpm|yarn|bun|deno)$/.test(words[0] ?? ''))
    )
      return false;
    if (word.includes('*') || (changed.tree.isFile(path) && changed.roleOf(path) === 'test')) return true;
    return changed.tree.isFolder(path) && files.some((file) => isWithin(path, file));
  };
  const [program = ''] = words;
  const { gates, withoutCoverage = [], ...known } = SCRIPT_RUNNERS.get(program) ?? {};
  const isGate = (word: string, at: number): boolean =>
    gates !== undefined &&
    (gates.switches.test(word) || [word, words[at - 1] ?? ''].some((one) => gates.flagsWithValue.test(one)));
  const major = context.coverageFolder === undefined ? majorOf(program, { folder }, context) : 0;
  const fixed = [
    ...words.filter((word, at) => !choosesTests(word, at) && !isGate(word, at)),
    ...(withoutCoverage.find(({ since }) => major >= since)?.flags ?? []),
  ];

  const run = async (file: string | undefined, args: readonly string[]): Promise<RunResult> => {
    const argv = shellWords(args);
    const own = file === undefined ? files : [file];
    if (argv === undefined) return failureOf(own, UNSAFE_NAME);
    const log = context.newReportPath();
    const finished = await context.run({ argv, cwd, env, log });
    // A shell gives 126 and 127 for a program that it cannot start, and more for one that was killed.
    if (finished.code === null || finished.code >= 126) return failureOf(own, summaryOfOutput(finished));
    const output = readLog(log);
    const isPassed = finished.code === 0 || isGreenTap(output);
    const name = file ?? `the test script (${basename(program)})`;
    const message = isPassed ? undefined : (/^\s*not ok .*/m.exec(output)?.[0].trim() ?? summaryOfOutput(finished));
    const whole: CaseResult = { file, name, title: name, status: isPassed ? 'passed' : 'failed', message };
    return { cases: [whole], errors: new Map() };
  };

  const key = JSON.stringify([cwd, words]);
  if (known.takesFiles) takesFiles.set(key, true);
  if (!takesFiles.has(key)) {
    // A command that passes with a file that does not exist pays no heed to its arguments.
    const { cases } = await run(undefined, [...fixed, MISSING_FILE]);
    takesFiles.set(key, cases[0]?.status !== 'passed');
  }
  if (!takesFiles.get(key)) return run(undefined, words);
  return eachFile(files, 1, context, (file) => run(file, [...fixed, `./${relativePath(folder, file)}`]));
}

/** node-tap also fails a run for its coverage, which one file seldom reaches. */
function isGreenTap(output: string): boolean {
  const [, final] = Parser.parse(output).find(([event]) => event === 'complete') ?? [];
  const { ok = false, count = 0 } = (final ?? {}) as { ok?: boolean; count?: number };
  return /^TAP version/m.test(output) && ok && count > 0;
}
