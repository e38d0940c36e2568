import { IzriError } from '../common/errors.ts';
import type { Assessment } from '../evidence/assessment.ts';
import type { RevertRecord } from '../evidence/records.ts';
import { judgeQuarantine } from '../gate/gate-findings.ts';
import type { CheckResult } from '../report/check-result.ts';
import { checkRevert, type RevertOptions } from '../revert/check-revert.ts';
import { judgeRevert } from '../revert/judge-revert.ts';

/** The static checks, test quality and the revert check, whose result is recorded for `izri report`. */
export async function verify(
  assessment: Assessment,
  options: RevertOptions,
): Promise<CheckResult & { record: RevertRecord }> {
  options.runner.meanwhile(assessment.checkStatically);
  const record = assessment.redactor.data(await checkRevert(assessment, options));
  const run = await assessment.checkStatically();
  const notices: string[] = [];
  try {
    assessment.store.add(record);
  } catch (error) {
    // The tests have run, and their result is worth showing even where it cannot be kept.
    if (!(error instanceof IzriError)) throw error;
    notices.push(error.message);
  }
  const revert = assessment.quarantine.leaveOutOfRevert(record.report);
  const findings = judgeRevert({ ...record, report: revert }, assessment.config);
  return { ...assessment.conclude(run, { findings, revert, notices }, judgeQuarantine(assessment, [])), record };
}
