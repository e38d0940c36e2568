// vitest's JSON report leaves out an error that no test caught. Other runners fail the test during which it was thrown.
import { stripVTControlCharacters } from 'node:util';
import type { RunResult } from '@izri/engine/verify';
import type { Finished } from '../processes.ts';

const HEADING = /^⎯+ (?:Unhandled Rejection|Uncaught Exception) ⎯+$/m;
const ORIGIN = /^This error originated in "(.+)" test file\./m;
/** vitest 5 rewords it. */
const LATEST_TEST =
  /^The (?:latest test that might've caused the error is|last test to run before this error was) "(.*)"\. /m;

/**
 * Reads them from what vitest printed. The file counts as broken too, since a late error may be laid at another test's
 * door in each run.
 */
export function withStrayErrors({ cases, errors }: RunResult, { code, output }: Finished): RunResult {
  // A config may have vitest ignore them, so they count only where nothing else explains the exit code.
  if (code === 0 || errors.size > 0 || cases.some(({ status }) => status === 'failed')) return { cases, errors };
  const [, ...printed] = stripVTControlCharacters(output).split(HEADING);
  const failures = new Map(
    printed.flatMap((text) => {
      const [path, title] = [ORIGIN.exec(text)?.[1], LATEST_TEST.exec(text)?.[1]];
      const isThere = (file = ''): boolean => path !== undefined && `/${file}`.endsWith(`/${path}`);
      const [test, namesake] = cases.filter((one) => one.title === title && isThere(one.file));
      return test && !namesake ? [[test, text.trim().split('\n', 1)[0] ?? ''] as const] : [];
    }),
  );
  return {
    cases: cases.map((one) =>
      failures.has(one) && one.status === 'passed' ? { ...one, status: 'failed', message: failures.get(one) } : one,
    ),
    errors: new Map(Array.from(failures, ([{ file = '' }, message]) => [file, message])),
  };
}
