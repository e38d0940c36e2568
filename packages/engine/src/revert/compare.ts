import { groupBy } from '../common/collections.ts';
import { escapeRegExp, excerptOf } from '../common/text.ts';
import { type CaseResult, REASONS, type RunResult } from '../evidence/test-runner.ts';
import type { RevertResult } from '../findings/test-reports.ts';

export interface RunComparison {
  readonly result: RevertResult;
  readonly detail?: string;
  /** Set when the run hung before the test's result came. */
  readonly hung?: true;
  /** Set when the test was not run, since nothing that imports a new file loads without it. */
  readonly isNew?: true;
}

/** What a failure needs in order to be told from the mere absence of something. */
export interface Absences {
  /** The functions and exports that the run lacks, because the change added them. */
  readonly names: readonly string[];
  readonly textOf: (test: string) => string;
  /** Set when the source is wholly the base's. A name that it lacks and no test uses is then its own fault. */
  readonly isBase?: boolean;
}

const LOAD_ERROR =
  /\bReferenceError\b|\b[\w$]+ is not defined$|cannot find (module|package)|MODULE_NOT_FOUND|does not provide an export|failed to (resolve import|load url)|named export .* not found|\b(Import|ModuleNotFound|Name)Error\b|has no attribute/im;

/** Names repeat, so a test is its file, its name and its turn among those of that name. */
export function byIdentity(cases: readonly CaseResult[]): Map<string, CaseResult> {
  const counts = new Map<string, number>();
  return new Map(
    cases.map((one) => {
      const key = `${one.file ?? ''}\0${one.name}`;
      const turn = counts.get(key) ?? 0;
      counts.set(key, turn + 1);
      return [`${key}\0${turn}`, one];
    }),
  );
}

/**
 * A name that holds the time or a random value is new in each run. Where a file has as many tests as it had at the head,
 * a pass under a new name counts for the vanished name in its place. A failure does not, since it may be another test's.
 */
export function withNamesOf(atHead: readonly CaseResult[], run: RunResult): RunResult {
  const namesOf = (tests: readonly CaseResult[]): Set<string> => new Set(tests.map(({ name }) => name));
  const before = groupBy(atHead, ({ file }) => file);
  const cases = [...groupBy(run.cases, ({ file }) => file)].flatMap(([file, now]) => {
    const old = before.get(file) ?? [];
    if (old.length !== now.length) return now;
    const [oldNames, newNames] = [namesOf(old), namesOf(now)];
    return now.map((one, index) => {
      const { name = one.name } = old[index] ?? {};
      return one.status === 'passed' && !oldNames.has(one.name) && !newNames.has(name) ? { ...one, name } : one;
    });
  });
  return { ...run, cases };
}

/** Says what another run means for each test that passed at the head. */
export function comparer(run: RunResult, absences: Absences): (identity: string, atHead: CaseResult) => RunComparison {
  const cases = byIdentity(run.cases);
  return (identity, { file }) => {
    const other = cases.get(identity);
    const error = file === undefined ? [...run.errors.values()][0] : run.errors.get(file);
    const detail = excerptOf(other?.message ?? '');
    if (other?.status === 'failed') {
      const isAbsence = showsAbsence(other.message ?? '', file, absences);
      return { result: isAbsence ? 'inconclusive' : 'supports', detail };
    }
    const silence = error ?? other?.message ?? '';
    if (other?.status !== 'passed' && silence.startsWith(REASONS.hung))
      return { result: 'inconclusive', detail: silence, hung: true };
    if (error !== undefined) return { result: 'inconclusive', detail: excerptOf(error) };
    if (other?.status === 'passed') return { result: 'undetected' };
    return { result: 'inconclusive', detail: detail || 'the test did not run' };
  };
}

function showsAbsence(message: string, test: string | undefined, { names, textOf, isBase }: Absences): boolean {
  // What follows the message may be a stack or a frame of neighbouring source.
  const head = excerptOf(message.split(/\n\s*>?\s*\d+ \|/, 1)[0] ?? '', 600);
  const text = test === undefined ? '' : textOf(test);
  const [, unbound] = /\b([\w$]+) is not defined\b/.exec(head) ?? [];
  if (isBase && text !== '' && unbound !== undefined && !text.includes(unbound) && !names.includes(unbound))
    return false;
  if (LOAD_ERROR.test(head)) return true;
  const word = (name: string): string => `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
  const aliases = names.flatMap((name) =>
    Array.from(
      text.matchAll(new RegExp(`${word(name)}\\s*(?:as|:)\\s*([\\w$]+)\\s*[,}]`, 'g')),
      ([, alias = '']) => alias,
    ),
  );
  const missing = [...names, ...aliases].map(word).join('|');
  if (missing === '') return false;
  const saysSo = `(?:${missing})[)\\]'"\`]*(?:\\(\\.\\.\\.\\))? (?:is not a (?:function|constructor)|does not exist|is not defined)|reading '(?:${missing})'`;
  // `typeof added` and `added.LIMIT` fail with "undefined". A run in which the name exists tells these from a wrong result.
  return new RegExp(saysSo).test(head) || (/\bundefined\b/.test(head) && new RegExp(missing).test(text));
}
