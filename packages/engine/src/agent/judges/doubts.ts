// Where a record that does not bear a claim out is too unclear to send the agent back.
import type { CheckKind } from '../../claims/claim.ts';
import { ownWords } from '../../claims/prose.ts';
import { hasOneOf, plainWords } from '../../claims/word-list.ts';
import type { Message, Objection } from '../message.ts';
import type { CheckRun } from '../work/check-runs.ts';
import { checksNamedBy, checksOf, hasFlag } from '../work/programs.ts';
import type { Step } from '../work/step.ts';
import type { Work } from '../work/work.ts';

const MAX_BRIEF_SENTENCES = 5;
const MAX_PLAIN_WORDS = 12;

/**
 * A long message discusses much, and the record lacks whatever a sentence is misread to claim. So there a lack counts only
 * against the agent's "I", or a short sentence in a turn that changed or committed code.
 */
export function doubtAsides(objections: Objection[], { sentences }: Message, work: Work): Objection[] {
  const hasWorked = (): boolean =>
    (work.lastCodeEdit()?.step.at ?? -1) >= work.turnStart ||
    work.deeds().some((step) => step.at >= work.turnStart && step.starts('git:commit git:push'));
  const isAside = (own: string): boolean =>
    !hasOneOf(own, "i i've") && (plainWords(own).length > MAX_PLAIN_WORDS || !hasWorked());
  return objections.map((one) =>
    one.isAbsence && sentences.length > MAX_BRIEF_SENTENCES && isAside(ownWords(one.sentence.text))
      ? { ...one, isDoubtful: true }
      : one,
  );
}

/** Whether something since the last edit, and since a run that failed, may have made a check out of the record's sight. */
export function mayHaveRunUnseen(kind: CheckKind, work: Work): boolean {
  const isAskedOf = ({ input }: Step): boolean => checksNamedBy(input).includes(kind);
  // A run of the tests prints a summary. A clean build or lint may print nothing.
  const isScript = (step: Step): boolean => kind !== 'tests' && step.does('run') && !step.failed;
  const last = work.runsOf(kind).at(-1);
  return work.steps
    .slice(Math.max(work.lastCodeEdit()?.step.at ?? -1, last?.step.failed ? last.step.at : -1) + 1)
    .some((step) => step.mayEditAnything() && (step.kind === 'delegate' ? isAskedOf(step) : isScript(step)));
}

/** A lint or a build seldom breaks by an edit that another check has since passed. */
export function isCheckedSince({ kind, at }: CheckRun, work: Work): boolean {
  return (
    (kind === 'lint' || kind === 'build') &&
    work.allRuns().some((run) => run.at > at && !run.failure && !work.whatVoids(run))
  );
}

/** Whether the linter complained after a run, before anything was edited. What it asks for seldom changes a result. */
export function isOnlyTidied({ at }: CheckRun, work: Work): boolean {
  const next = work.codeEdits().find(({ step }) => step.at > at)?.step.at ?? at;
  return work.runsOf('lint').some((run) => run.isRed && run.at > at && run.at < next);
}

/** In Go, all the tests of a package are a suite too. */
export function mayBeWholeSuite({ step }: CheckRun, claim: string): boolean {
  const isOfPackage = step
    .programs()
    .some((program) => program.name === 'go' && checksOf(program).includes('tests') && !hasFlag(program, '-run'));
  return isOfPackage && !hasOneOf(claim, 'repo repository project codebase');
}
