import { plural } from '../../common/text.ts';
import { CATEGORY_NAMES, isCategory } from '../../findings/categories.ts';
import type { Finding, IgnoreComment, Report } from '../../findings/report.ts';
import type { RevertFile } from '../../findings/test-reports.ts';
import { countBySeverity, TESTS_NOT_JUDGED } from '../score.ts';
import { TEST_CHANGE_KINDS, type TestChangesReport } from '../../findings/test-changes.ts';
import { printable } from './printable.ts';

/** A report in one line. */
export function summarize({ signals, score, verdict, findings, unchecked, baseline, revert }: Report): string {
  const judgesTests = signals.tests.summary !== TESTS_NOT_JUDGED.summary;
  const advice = findings.filter(({ advisory }) => advisory).length;
  const ofTests = countBySeverity(findings.filter(({ signal, advisory }) => signal === 'tests' && !advisory));
  // A file without proof is only advice, and a full score beside it would read as if it had one.
  const isPartial = revert?.outcome === 'supported' && revert.files?.some(({ outcome }) => outcome !== 'proven');
  const grade = score === null ? `Verdict ${verdict}.` : `Score ${score}, verdict ${verdict}.`;
  const sentences = [
    signals.hallucination.summary,
    judgesTests && signals.tests.summary,
    !judgesTests && ofTests !== '' && `${ofTests} on the tests.`,
    advice > 0 && `${plural(advice, 'advisory finding')}.`,
    (findings.length > 0 || judgesTests) && (isPartial && verdict === 'pass' ? 'Nothing blocks the change.' : grade),
    baseline && `The baseline hides ${plural(baseline.known, 'finding')}.`,
    baseline?.fixed.length && `${baseline.fixed.length} of its entries can be dropped with --prune-baseline.`,
    unchecked.length > 0 && `${plural(unchecked.length, 'item')} could not be checked.`,
  ];
  return printable(sentences.filter(Boolean).join(' '));
}

/** How a finding is labelled where its severity alone would say too much. */
export function qualifierOf({ advisory, fromModel }: Report['findings'][number]): string {
  return fromModel ? " (advisory, a model's opinion)" : advisory ? ' (advisory)' : '';
}

export function describeIgnore({ categories, reason, added, used }: IgnoreComment): string {
  const comment = `${added ? 'This change adds an' : 'An'} ignore comment for ${categories.join(', ')}`;
  const misspelt = categories.find((name) => !isCategory(name));
  if (used === false)
    return `${comment}${added ? ' that' : ''} hides nothing${misspelt ? `: there is no category '${misspelt}'` : ''}.`;
  return reason === '' ? `${comment}, with no reason.` : `${comment}: ${reason}`;
}

export function placeOf({ file = '', line }: Pick<Finding, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** Why a changed file has its outcome. */
export function describeProof({ outcome, reason = '', tests = [], stubbed }: RevertFile): string {
  if (outcome === 'proven')
    return `'${tests[0]?.name ?? ''}' fails ${stubbed ? 'with what is new in it emptied' : 'without it'}`;
  return { unproven: 'tests load it, and none fails without it', untested: 'no test loads it', inconclusive: reason }[
    outcome
  ];
}

/** For example "Tests: 1 weakened, 2 added." */
export function countTestChanges({ counts }: TestChangesReport): string {
  return `Tests: ${TEST_CHANGE_KINDS.flatMap((kind) => (counts[kind] > 0 ? `${counts[kind]} ${kind}` : [])).join(', ')}.`;
}

const RANKS = { error: 0, warn: 1, info: 2 };

/** Advice comes last. Within a severity the table of categories gives the order, which has causes before their effects. */
export function gravestFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      Number(a.advisory) - Number(b.advisory) ||
      RANKS[a.severity] - RANKS[b.severity] ||
      CATEGORY_NAMES.indexOf(a.category) - CATEGORY_NAMES.indexOf(b.category),
  );
}
