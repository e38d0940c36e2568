import type { Objection } from '../message.ts';

/** Objects to an action that the record lacks. Where `shows` is absent, the record bears the claim out. */
export function objectToAction(
  sentence: Objection['sentence'],
  subject: string,
  shows: string | undefined,
  advice: string,
): Objection[] {
  return shows === undefined
    ? []
    : [{ category: 'action_claim_unsupported', sentence, subject, shows, advice, isAbsence: true }];
}
