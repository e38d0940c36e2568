import type { Span } from '../common/text.ts';
import type { Doubt } from '../common/unknown.ts';
import type { Category } from './categories.ts';
import type { Evidence } from './report.ts';

/** Something that a check saw to be absent. The config, ignore comments and the change decide whether it is reported. */
export interface Observation extends Span {
  readonly category: Category;
  readonly subject: string;
  readonly message: string;
  readonly evidence: Evidence;
  readonly suggestion?: string;
  /** Whether the suggestion is the only thing that can have been meant. */
  readonly fixable?: boolean;
  readonly fromModel?: true;
  /** What speaks against it, and makes it a note. */
  readonly doubt?: string;
  /** The module that the subject was expected in, which tells two like-named subjects apart. */
  readonly within?: string;
  /** Where the enclosing statement starts. A comment above that line covers the observation too. */
  readonly statementStart?: number;
  /** The code whose editing makes the fault a change's doing, where that is more than the span. */
  readonly extent?: Span;
}

/** Something that a check could not decide. Without a start, it concerns the whole file. */
export interface Refusal extends Doubt {
  readonly start?: number;
  /** Set when it is said of another file than the one being checked. */
  readonly file?: string;
  readonly subject: string;
}

/** What a check has to say of a file. */
export type Remark = Observation | Refusal;

export function isRefusal(remark: Remark): remark is Refusal {
  return 'reason' in remark;
}

/** A fault of the change as a whole, or of a whole file, which has no line to stand on. */
export interface GeneralObservation extends Pick<
  Observation,
  'category' | 'subject' | 'message' | 'evidence' | 'doubt'
> {
  readonly file?: string;
  /** What tells it from others. Default: its category and subject. */
  readonly identity?: string;
}

export interface Outcome {
  readonly observations: Observation[];
  readonly refusals: Refusal[];
}

export function outcomeOf(remarks: readonly Remark[]): Outcome {
  return {
    observations: remarks.filter((remark): remark is Observation => !isRefusal(remark)),
    refusals: remarks.filter(isRefusal),
  };
}

export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? '' : ` Did you mean '${suggestion}'?`;
}

/** Whether exactly one candidate is the written name in another letter case. */
export function differsOnlyInCase(written: string, candidates: readonly string[]): boolean {
  return candidates.filter((candidate) => candidate.toLowerCase() === written.toLowerCase()).length === 1;
}

/** The same for one fault wherever its line moves. */
export function identityOf({ category, subject, within = '' }: Observation): string {
  return `${category}\0${subject}\0${within}`;
}
