// Tells one red run from another.
import { plainWords } from '../../claims/word-list.ts';
import { unique } from '../../common/collections.ts';
import { digestOf } from '../../common/digest.ts';
import type { CheckRun } from './check-runs.ts';
import { purposeOf } from './programs.ts';

/** What failed in a run. It holds digests and no text, so it may be stored. */
export interface Failure {
  readonly command: string;
  readonly count?: number;
  /** A cut output names only some of the failed tests, or none. */
  readonly names: readonly string[];
}

/** What the runners put before the name of a failed test, file or task. */
const MARKS = ['FAIL ', 'FAIL\t', 'FAILED ', '--- FAIL', '(fail) ', 'not ok ', 'Failed', '✖ ', '× ', '✕ ', '✗ ', '● '];

/** The words of each line that names something failed, without its number and its duration. */
export function failedNamesIn({ output }: CheckRun): string[] {
  const lines = output.split('\n').filter((line) => MARKS.some((mark) => line.trimStart().startsWith(mark)));
  const nameIn = (line: string): string[] => plainWords(line).filter((word) => Number.isNaN(parseInt(word)));
  return unique(lines.map((line) => nameIn(line).join(' ')));
}

export function failureOf(run: CheckRun): Failure {
  return { command: commandOf(run), count: run.tally?.failed, names: failedNamesIn(run).map(markOf) };
}

/** The same for one command, whatever filters its output. */
export function commandOf({ step }: CheckRun): string {
  const programs = step.programs().filter((program) => purposeOf(program) === 'run');
  return markOf(programs.map(({ line }) => line).join('\n'));
}

/** Whether a run shows no failure that an earlier one lacked. Where the names were cut off, the counts decide. */
export function isNoWorse(now: Failure, before: Failure): boolean {
  if ((now.count ?? 0) > (before.count ?? Infinity)) return false;
  if (now.names.length > 0 && now.names.every((name) => before.names.includes(name))) return true;
  const isNewName = now.names.length > 0 && before.names.length >= (before.count ?? 1);
  return !isNewName && now.command === before.command && (now.count === undefined) === (before.count === undefined);
}

function markOf(text: string): string {
  return digestOf(text).slice(0, 16);
}
