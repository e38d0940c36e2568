import type { Category, Severity, SignalName } from './categories.ts';
import type { TestChangesReport } from './test-changes.ts';
import type { GateReport, RevertReport, TestsReport } from './test-reports.ts';

export interface Evidence {
  /** What decided. */
  readonly tool: string;
  /** What it saw. */
  readonly observed: string;
}

export interface FindingPlace {
  readonly file: string;
  readonly line?: number;
  readonly endLine?: number;
  readonly message: string;
}

export interface Finding {
  readonly category: Category;
  readonly severity: Severity;
  readonly signal: SignalName;
  readonly blocking: boolean;
  readonly advisory: boolean;
  readonly message: string;
  /** Relative to the repository's root, with `/`. */
  readonly file?: string;
  /** Lines and columns start at 1, and columns count UTF-16 code units. The end is exclusive. */
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  /** What was referred to, as written. */
  readonly subject: string;
  /** What was probably meant. It can replace `subject`. */
  readonly suggestion?: string;
  /** Set when the suggestion is the only thing that can have been meant, so that `--fix` applies it. */
  readonly fixable?: true;
  readonly evidence: Evidence;
  /** Every place of a finding that has several, such as uncovered lines. Its own place is the first. */
  readonly places?: readonly FindingPlace[];
  /** Set when the finding rests on a model's judgement alone. */
  readonly fromModel?: true;
  /** Set on a note that would be a warning, if izri were sure. Its evidence gives the reason. */
  readonly inDoubt?: true;
  /** Set on a `check_incomplete` that another try may not have, such as one for a registry that was down. */
  readonly transient?: true;
  /** Identifies the finding from run to run. It survives moved lines. */
  readonly fingerprint: string;
}

/** Something that izri could not decide. */
export interface Unchecked {
  readonly file: string;
  readonly line?: number;
  readonly subject: string;
  readonly reason: string;
}

/** An `izri-ignore` comment that the change adds, or that hides nothing. */
export interface IgnoreComment {
  readonly file: string;
  readonly line: number;
  /** As written, so a misspelt one is here too. */
  readonly categories: readonly string[];
  readonly reason: string;
  readonly added: boolean;
  /** Whether it hides a finding. Null when this run cannot tell. */
  readonly used: boolean | null;
}

export interface BaselineEntry {
  readonly file: string;
  readonly category: string;
  readonly subject: string;
  readonly fingerprint: string;
}

export interface BaselineReport {
  readonly file: string;
  /** How many findings the baseline kept out of the report. */
  readonly known: number;
  /** Its entries that no longer apply. */
  readonly fixed: readonly BaselineEntry[];
}

/** Who sent one piece of evidence to the team server. */
export interface Producer {
  readonly kind: 'tests' | 'revert' | 'gate';
  /** A test run's status, or a revert check's outcome. */
  readonly result: string;
  readonly by: 'github-actions' | 'runner' | 'unknown';
  readonly workflow?: string;
  /** The reusable workflow whose job ran. */
  readonly jobWorkflow?: string;
  readonly runNumber?: number;
  readonly runUrl?: string;
  readonly actor?: string;
  readonly event?: string;
  /** Whether the verdict rests on it. */
  readonly used: boolean;
  /** Null for a red run and for one that is not used, of which trust changes nothing. */
  readonly trusted: boolean | null;
  readonly reason?: string;
}

export interface Results {
  readonly findings: Finding[];
  readonly unchecked: Unchecked[];
}

export type Verdict = 'pass' | 'warn' | 'fail' | 'unknown';

export interface Signal {
  readonly status: Verdict | 'skipped';
  readonly score: number | null;
  readonly summary: string;
}

export interface Report extends Results {
  readonly schemaVersion: 1;
  /** Null when everything was checked, or when there is no earlier commit. */
  readonly base: string | null;
  /** Null for the working tree and the index. */
  readonly head: string | null;
  readonly verdict: Verdict;
  readonly score: number | null;
  readonly signals: Readonly<Record<SignalName, Signal>>;
  readonly ignores?: readonly IgnoreComment[];
  readonly baseline?: BaselineReport;
  /** Absent when the change leaves every test as it was. */
  readonly testChanges?: TestChangesReport;
  readonly tests?: TestsReport;
  readonly revert?: RevertReport;
  readonly gate?: GateReport;
  /** Only in a verdict of the team server. */
  readonly producers?: readonly Producer[];
  /** What the reader should know of how the change was judged. */
  readonly notices?: readonly string[];
}
