// Claims that tell of an earlier turn or conversation, and not of the code as it is.
import type { ClaimOf } from '../../claims/claim.ts';
import { hasOneOf } from '../../claims/word-list.ts';
import type { CheckRun } from '../work/check-runs.ts';
import type { Work } from '../work/work.ts';

type Pass = ClaimOf<'passes'>;

/** Work that was there before the conversation was checked there too, and a table of a review is no test run. */
export function isOfUnseenRun({ scope, sentence }: Pass, work: Work): boolean {
  const editedAt = work.lastCodeEdit()?.step.at ?? -1;
  const isReview = sentence.form === 'row' && scope === 'some' && work.steps.length > 0 && editedAt < work.turnStart;
  return !work.record.hasGaps && (isReview || (editedAt < 0 && work.hasSeenChange()));
}

/** A list of what was done, or the past tense, may tell how an earlier turn ended. */
export function isRetrospect({ sentence }: Pass): boolean {
  return sentence.form !== 'prose' || hasOneOf(sentence.text, 'passed were was');
}

export function isSummedUp(run: CheckRun, claim: Pass, work: Work): boolean {
  const { count, scope } = claim;
  const fits = count === undefined ? scope === 'some' || !run.isPartial : run.tally?.passed === count;
  // A later failure is news, and the summary must not hide it.
  const isRefuted = work.runsOf(run.kind).findLast(({ isRed, failure }) => isRed || !failure)?.isRed === true;
  return !run.failure && fits && isRetrospect(claim) && !isRefuted && work.closedEarlierTurn(run);
}
