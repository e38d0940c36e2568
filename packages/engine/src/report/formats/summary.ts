import { plural } from '../../common/text.ts';
import type { Report } from '../report.ts';
import { TESTS_NOT_JUDGED } from '../score.ts';
import { printable } from './printable.ts';

/** A report in one line. */
export function summarize({ signals, score, verdict, findings, unchecked }: Report): string {
  const judgesTests = signals.tests.summary !== TESTS_NOT_JUDGED.summary;
  const advice = findings.filter(({ advisory }) => advisory).length;
  const sentences = [
    signals.hallucination.summary,
    judgesTests && signals.tests.summary,
    advice > 0 && `${plural(advice, 'advisory finding')}.`,
    (findings.length > 0 || judgesTests) &&
      (score === null ? `Verdict ${verdict}.` : `Score ${score}, verdict ${verdict}.`),
    unchecked.length > 0 && `${plural(unchecked.length, 'item')} could not be checked.`,
  ];
  return printable(sentences.filter(Boolean).join(' '));
}

/** How a finding is labelled where its severity alone would say too much. */
export function qualifierOf({ advisory, fromModel }: Report['findings'][number]): string {
  return fromModel ? " (advisory, a model's opinion)" : advisory ? ' (advisory)' : '';
}
