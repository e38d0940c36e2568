import { digestOf } from '../common/digest.ts';
import type { Config } from '../config/config.ts';
import { CATEGORIES, type CategoryInfo, type Severity } from '../findings/categories.ts';
import type { Finding } from '../findings/report.ts';

export type FindingFacts = Omit<Finding, 'severity' | 'signal' | 'blocking' | 'advisory' | 'fingerprint'>;

interface Grading {
  /** What tells the finding from others in its file. Default: its category and subject. */
  readonly identity?: string;
  /** Set when the merge policy makes the finding block, whatever `rules` says. */
  readonly blocks?: boolean;
  /** In place of the category's default. `rules` still has the last word. */
  readonly severity?: Severity;
  /** What speaks against the finding. It is then a note, whatever `rules` says. */
  readonly doubt?: string;
}

/** Gives a finding its severity. Empty when the category is turned off. */
export function graded(
  facts: FindingFacts,
  { rules }: Config,
  { identity, blocks, severity: own, doubt }: Grading = {},
): Finding[] {
  const { category, ...rest } = facts;
  const { signal, fixed, advisory = false, severity: usual }: CategoryInfo = CATEGORIES[category];
  const wanted: Severity | 'off' = fixed === true || blocks === true ? 'error' : (rules[category] ?? own ?? usual);
  if (wanted === 'off') return [];
  const severity = facts.fromModel && wanted === 'error' ? 'warn' : wanted;
  const blocking = severity === 'error';
  const fingerprint = digestOf(`${facts.file ?? ''}\0${identity ?? `${category}\0${facts.subject}`}`).slice(0, 20);
  const finding = { category, severity, signal, blocking, advisory: advisory && !blocking, ...rest, fingerprint };
  return [doubt === undefined ? finding : { ...asNote(finding, `but ${doubt}`), inDoubt: true }];
}

export function asNote(finding: Finding, reason: string): Finding {
  const evidence = { ...finding.evidence, observed: `${finding.evidence.observed}; ${reason}` };
  return { ...finding, severity: 'info', blocking: false, evidence };
}
