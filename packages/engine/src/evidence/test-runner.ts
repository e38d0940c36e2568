// The engine decides what to run, and what the results mean. Running it is up to whoever implements these.

import { listOf } from '../common/text.ts';

export interface CaseResult {
  /** From the root. A runner's report may not tell. */
  readonly file: string | undefined;
  /** The suites' titles and the test's. */
  readonly name: string;
  readonly title: string;
  readonly line?: number;
  /** `unfinished` is a test that was cancelled, or whose set-up or process broke. */
  readonly status: 'passed' | 'failed' | 'skipped' | 'unfinished';
  readonly message?: string;
  /** Set on a test with subtests. Its status is its own, apart from theirs. */
  readonly isGroup?: boolean;
}

/** The words by which the engine tells why a file gave no result. An error may add to them. */
export const REASONS = {
  timeUp: 'the time limit has passed',
  noRunner: 'izri knows no runner for it',
  notInstalled: 'is not installed in the project',
  buildFailed: 'the build failed',
  hung: 'the run did not end',
  noTest: 'the runner reported no test',
} as const;

export interface RunResult {
  readonly cases: readonly CaseResult[];
  /** For each file that did not load or did not run to its end, why. */
  readonly errors: ReadonlyMap<string, string>;
}

/** How a run's files differ from the head's. */
export interface Variant {
  /** For the user, as in "with the source reverted". */
  readonly label: string;
  readonly restore?: readonly string[];
  readonly remove?: readonly string[];
  readonly write?: ReadonlyMap<string, string>;
  /** After this long, each command of the run is stopped. */
  readonly seconds?: number;
  /** Set when all source is the base's, so that no failure comes from a mix of the two sides. */
  readonly isBase?: boolean;
  /** Set when it matters only whether anything breaks, and not which file does. */
  readonly isProbe?: boolean;
  /** Set on the first run of these tests at the head. If they do not run, the runner may try other ways to start them. */
  readonly isFirst?: boolean;
}

export function describeWithheld(names: readonly string[]): string {
  return `The tests did not get ${listOf(names, 20)}. List those that they need under verify.env.`;
}

export interface TestRunner {
  /** The names of the secret-looking variables that the tests do not get. */
  readonly withheld: readonly string[];
  run(tests: readonly string[], variant: Variant): Promise<RunResult>;
  /** Does the work while the next run's first command is under way. That run ends only after it. */
  meanwhile(work: () => Promise<unknown>): void;
  /** Runs the project's own build before every later run. False when it has none, or runs it already. */
  startBuilding(): boolean;
  /** False once the time limit has passed. */
  hasTime(): boolean;
  /** The time spent in the project's own commands so far. */
  seconds(): number;
}
