import { compareText } from '../common/collections.ts';
import { plural } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import type { Severity, SignalName } from './categories.ts';
import type { Finding, Report, Results, Signal, Unchecked, Verdict } from './report.ts';

const PENALTY: Record<Severity, number> = { error: 25, warn: 10, info: 2 };
const SEVERITY_NOUNS: Record<Severity, string> = { error: 'error', warn: 'warning', info: 'note' };

export interface Run extends Results {
  readonly base: string | undefined;
  readonly head: string | undefined;
  /** How many files the checks were started on, and on how many of those they crashed. */
  readonly attempted: number;
  readonly crashed: number;
}

export function buildReport(run: Run, config: Config): Report {
  const findings = run.findings.toSorted(
    (a, b) => byPlace(a, b) || (a.column ?? 0) - (b.column ?? 0) || compareText(a.category, b.category),
  );
  const signals: Record<SignalName, Signal> = {
    hallucination: hallucinationSignal(run),
    tests: { status: 'skipped', score: null, summary: 'izri check does not judge tests.' },
  };
  const failed = signals.hallucination.status === 'fail';
  return {
    schemaVersion: 1,
    base: run.base ?? null,
    head: run.head ?? null,
    verdict: failed ? 'fail' : verdictOf(findings),
    score: weightedScore(signals, config.weights),
    signals,
    findings,
    unchecked: run.unchecked.toSorted(byPlace),
  };
}

/** Whether any finding that counts is of the given severity or above. */
export function reachesSeverity(findings: readonly Finding[], least: Severity): boolean {
  return findings.some(({ severity, advisory }) => !advisory && PENALTY[severity] >= PENALTY[least]);
}

/** For example "2 warnings, 1 note". */
export function countBySeverity(findings: readonly Finding[]): string {
  return Object.entries(SEVERITY_NOUNS)
    .map(([severity, noun]) => ({ noun, count: findings.filter((finding) => finding.severity === severity).length }))
    .filter(({ count }) => count > 0)
    .map(({ noun, count }) => plural(count, noun))
    .join(', ');
}

function hallucinationSignal({ findings, attempted, crashed }: Run): Signal {
  if (attempted === 0) return { status: 'skipped', score: null, summary: 'No source file or package.json to check.' };
  if (crashed === attempted) return { status: 'fail', score: 0, summary: 'Every check crashed, so nothing is known.' };
  const penalty = findings.reduce((sum, { severity, advisory }) => sum + (advisory ? 0 : PENALTY[severity]), 0);
  return {
    status: verdictOf(findings),
    score: Math.max(0, 100 - penalty),
    summary: `${countBySeverity(findings) || 'No invented references'} in ${plural(attempted, 'file')}${findings.length > 0 ? ' checked' : ''}.`,
  };
}

function verdictOf(findings: readonly Finding[]): Verdict {
  if (findings.some(({ blocking }) => blocking)) return 'fail';
  return reachesSeverity(findings, 'warn') ? 'warn' : 'pass';
}

function weightedScore(signals: Record<SignalName, Signal>, weights: Config['weights']): number | null {
  let total = 0;
  let weight = 0;
  for (const [name, { score }] of Object.entries(signals) as [SignalName, Signal][]) {
    if (score === null) continue;
    total += score * weights[name];
    weight += weights[name];
  }
  return weight === 0 ? null : Math.round(total / weight);
}

function byPlace(a: Finding | Unchecked, b: Finding | Unchecked): number {
  return compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0);
}
