import { plural } from '../../common/text.ts';
import type { Report } from '../report.ts';

/** A report in one line. */
export function summarize({ signals, score, verdict, findings, unchecked }: Report): string {
  const grade = findings.length > 0 && score !== null ? ` Score ${score}, verdict ${verdict}.` : '';
  const refusals = unchecked.length > 0 ? ` ${plural(unchecked.length, 'item')} could not be checked.` : '';
  return signals.hallucination.summary + grade + refusals;
}
