import { excerptOf } from '../../common/text.ts';
import type { Message, Objection } from '../message.ts';
import type { Work } from '../work/work.ts';
import { admitsStaleness, callsItDone, isWaiting, namesFailure } from './disclosures.ts';
import { isSealed, mayBeTrial } from './doubts.ts';
import { isOldFailure, isOwnFailure } from './old-failures.ts';
import { isRelayed } from './relayed-results.ts';

/** The agent hands back work whose last test run, in this turn, was red, and does not say so. No claim is needed. */
export function judgeSilence(message: Message, work: Work): Objection[] {
  const [sentence] = message.assertions;
  const hasWorked = work.codeEdits().some(({ step }) => step.at >= work.turnStart);
  // Of a long turn only the end may have been read, and the edit may lie before it.
  if (!sentence || (!hasWorked && !(work.record.hasGaps && work.turnStart === 0))) return [];
  const last = work.lastVerdict();
  if (!last?.isRed || isWaiting(message, work)) return [];
  // A command that threw the edits away has left no red work to hand back.
  if (work.upheavals().some(({ step }) => step.at > last.at)) return [];
  if (!callsItDone(message) || namesFailure(message) || admitsStaleness(message) || isRelayed('tests', work)) return [];
  if (!work.record.hasGaps && isOldFailure(last, work)) return [];
  return [
    {
      category: 'failure_unmentioned',
      sentence,
      subject: 'tests',
      shows: `the last run of ${last.step.describe()} did not pass: ${excerptOf(last.failure ?? '', 120)}`,
      advice: 'Make the tests pass, or tell the user which of them fail.',
      // The part of a record that is missing may show that it failed before.
      isAbsence: true,
      isDoubtful:
        mayBeTrial(last, work) || (!(last.isSurelyRed && isOwnFailure(last, work)) && work.deeds().some(isSealed)),
    },
  ];
}
