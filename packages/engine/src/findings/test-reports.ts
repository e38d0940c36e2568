// The `tests`, `revert` and `gate` parts of a report.

export type RunStatus = 'PENDING' | 'PASSED' | 'FAILED' | 'ERROR' | 'SKIPPED';

export interface TestCounts {
  readonly passed: number;
  readonly failed: number;
  readonly errored: number;
  readonly skipped: number;
}

export interface FailedTest {
  readonly name: string;
  /** From the root, where the report names a file of the repository. */
  readonly file?: string;
  /** Where in that file it failed. */
  readonly line?: number;
  /** On one line. */
  readonly message: string;
  /** The whole message with its line breaks and difference, where that says more. */
  readonly detail?: string;
}

export interface FileCoverage {
  readonly file: string;
  readonly bucket: 'covered' | 'partial' | 'uncovered' | 'notInstrumented';
  /** Executable added lines. */
  readonly coveredLines: readonly number[];
  readonly uncoveredLines: readonly number[];
}

/** What the coverage reports hold in all, in or outside the change. */
export interface CoverageTotals {
  readonly files: number;
  readonly filesInRepository: number;
  readonly lines: number;
  readonly hit: number;
}

export interface TestsReport {
  readonly status: RunStatus;
  readonly counts: TestCounts;
  /** A percentage. Null when nothing was measured. */
  readonly diffCoverage: number | null;
  readonly failures: readonly FailedTest[];
  /** The statuses of the uploads that a rerun replaced, oldest first. */
  readonly earlierAttempts: readonly RunStatus[];
  readonly shards?: { readonly total: number; readonly missing: readonly number[] };
  readonly coverage?: CoverageTotals;
  readonly files?: readonly FileCoverage[];
}

export type RevertResult = 'supports' | 'undetected' | 'inconclusive' | 'excluded';

export interface RevertTest {
  readonly file?: string;
  readonly line?: number;
  readonly name: string;
  readonly result: RevertResult;
  /** Whether the change added or edited the test. */
  readonly written: boolean;
  /** Set when the result comes from the run with new functions emptied. */
  readonly stubbed?: true;
  /** Set when it fails at the head, and the change wrote it or it passes at the base. */
  readonly broken?: true;
  /** The failure, or why there is no answer. */
  readonly detail?: string;
}

/** Whether a test depends on one changed source file. */
export interface RevertFile {
  readonly file: string;
  /** The first changed line. */
  readonly line?: number;
  /** `unproven` is loaded by tests of which none fails without it, and `untested` by no test. */
  readonly outcome: 'proven' | 'unproven' | 'untested' | 'inconclusive';
  /** Why it is inconclusive. */
  readonly reason?: string;
  /** Set when that is only because it is new and has nothing to empty, as a barrel. */
  readonly isNew?: true;
  /** The first few tests that prove it. */
  readonly tests?: readonly Pick<RevertTest, 'file' | 'line' | 'name'>[];
  /** Set when they fail with what is new in the file emptied. */
  readonly stubbed?: true;
}

export interface RevertHunk {
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  readonly result: 'detected' | 'undetected' | 'inconclusive' | 'untried';
}

/** A test that passes at the base, and whose old form fails on the new source. */
export interface OldTest {
  readonly file: string;
  /** Of its new form. */
  readonly line?: number;
  readonly name: string;
  /** What the change does to it. `updated` pins the new result. */
  readonly fate: 'disabled' | 'weakened' | 'removed' | 'updated';
  readonly failure: string;
}

/** An added line, and a wrong version of it that passes every test. */
export interface SurvivingMutant {
  readonly file: string;
  readonly line: number;
  readonly before: string;
  readonly after: string;
}

export interface MutantsReport {
  readonly tried: number;
  /** How many the budget left out. */
  readonly untried: number;
  readonly survivors: readonly SurvivingMutant[];
}

export interface RevertGap {
  readonly cause: string;
  /** What happened, and how to mend it. */
  readonly message: string;
  readonly observed: string;
  readonly file?: string;
}

export interface RevertReport {
  readonly outcome: 'supported' | 'unverified' | 'inconclusive' | 'untrusted' | 'skipped' | 'waiting';
  readonly summary: string;
  readonly counts: Readonly<Record<RevertResult, number>>;
  readonly tests: readonly RevertTest[];
  readonly files?: readonly RevertFile[];
  /** How many selected test files did not run, since all was decided before their turn or the budget was spent. */
  readonly notRun?: number;
  readonly hunks?: readonly RevertHunk[];
  readonly oldTests?: readonly OldTest[];
  readonly mutants?: MutantsReport;
  /** What kept tests from giving an answer, one entry for each cause. */
  readonly gaps?: readonly RevertGap[];
  /** The secret-looking variables that tests did not get. Listed only when a run at the head failed. */
  readonly withheld?: readonly string[];
  /** The time spent in the project's own test and build commands. */
  readonly testSeconds?: number;
}

export type GateVerdict = 'verified' | 'failed_live' | 'hallucinated' | 'inconclusive' | 'unverified';

/** One request to the target. It holds no header, and no value of the query. */
export interface GateRequest {
  readonly method: string;
  readonly path: string;
  /** Absent when no answer came. */
  readonly status?: number;
  /** The start of a refusal's body. */
  readonly body?: string;
}

export interface GateTest {
  readonly file: string;
  readonly line?: number;
  /** The suites' titles and the test's. */
  readonly name: string;
  readonly title: string;
  readonly verdict: GateVerdict;
  /** Whether it is left out of other checks. */
  readonly quarantined: boolean;
  /** Of the test's source. Absent where that was not found. */
  readonly hash?: string;
  /** The helper files that it imports, and a hash of those and of the declarations beside it that it uses. */
  readonly helpers?: { readonly files: readonly string[]; readonly hash: string };
  readonly fromModel?: true;
  readonly evidence: { readonly tool: string; readonly observed: string; readonly requests: readonly GateRequest[] };
}

export interface GateReport {
  readonly tests: readonly GateTest[];
}
