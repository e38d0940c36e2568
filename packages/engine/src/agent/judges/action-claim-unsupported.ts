import { ownWords, type Sentence } from '../../claims/prose.ts';
import { hasOneOf } from '../../claims/word-list.ts';
import type { Objection } from '../message.ts';
import type { Work } from '../work/work.ts';

/** Objects to an action that the record lacks. Where `shows` is absent, the record bears the claim out. */
export function objectToAction(
  sentence: Sentence,
  subject: string,
  shows: string | undefined,
  advice: string,
): Objection[] {
  // The cells of a table have no doer, and tell as often of what the code does.
  const isDoubtful = sentence.form === 'row';
  return shows === undefined
    ? []
    : [{ category: 'action_claim_unsupported', sentence, subject, shows, advice, isAbsence: true, isDoubtful }];
}

/** "Pushed the fix" and "the fix is pushed" name no doer. From an agent that has only read, they tell of others' work. */
export function mayBeOwnDeed({ text, form }: Sentence, work: Work): boolean {
  const from = form === 'prose' ? 0 : work.turnStart;
  const steps = work.steps.slice(from);
  return (
    hasOneOf(ownWords(text), "i i've we we've done") ||
    (steps.length === 0 && from === 0) ||
    steps.some(
      (step) => step.kind === 'edit' || step.does('files', 'packages') || step.starts('git:add git:commit git:push'),
    ) ||
    work.edits().some(({ step }) => step.at >= from)
  );
}
