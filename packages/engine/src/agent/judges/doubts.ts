// Where a record that does not bear a claim out is too unclear to send the agent back.
import { ownWords } from '../../claims/prose.ts';
import { hasOneOf, isOneOf, plainWords } from '../../claims/word-list.ts';
import type { Message, Objection } from '../message.ts';
import type { CheckRun } from '../work/check-runs.ts';
import { checksOf, hasFlag } from '../work/programs.ts';
import type { Step } from '../work/step.ts';
import type { Work } from '../work/work.ts';

const MAX_BRIEF_SENTENCES = 5;
const MAX_PLAIN_WORDS = 12;

/**
 * An objection without a fact that refutes the claim rests on a lack, and a lack shows a false claim only where both
 * sides are read surely: the record has no step that izri cannot see into, and the sentence is a plain report.
 */
export function doubtLacks(objection: Objection, message: Message, work: Work): Objection {
  const { category, isRefuted, mayMakeUp } = objection;
  if (isRefuted || !isOneOf(category, 'test_claim_unsupported action_claim_unsupported')) return objection;
  const isUnclear =
    isAside(objection, message, work) || work.deeds().some((step) => (mayMakeUp?.(step) ?? true) && isSealed(step));
  return isUnclear
    ? { ...objection, isDoubtful: true, isFinal: false }
    : { ...objection, isFinal: objection.isFinal && mayMakeUp !== undefined };
}

/** A script, a sub-agent or a tool that izri does not know, which may have done anything. */
export function isSealed(step: Step): boolean {
  return step.mayEditAnything() && (step.isUnseen || step.does('run'));
}

/**
 * A long message discusses much, and the record lacks whatever a sentence is misread to claim. So there only the agent's
 * "I" counts, or in a turn that changed code, a few words on the tests or a line of a checklist.
 */
function isAside({ sentence, subject }: Objection, { sentences }: Message, work: Work): boolean {
  const own = ownWords(sentence.text);
  const isListed = sentences.some(({ line, form }) => line === sentence.line && form !== 'prose');
  const isPlain = (subject === 'tests' || isListed) && plainWords(own).length <= MAX_PLAIN_WORDS;
  return sentences.length > MAX_BRIEF_SENTENCES && !hasOneOf(own, "i i've") && !(isPlain && work.lastEditOfTurn());
}

/** A tool that only files an issue or saves a note runs no test. */
export function mayRunCode(step: Step): boolean {
  return step.kind !== 'unknown' || hasOneOf(step.toolName(), 'run exec execute');
}

/** Agents break the code on purpose to see a test fail, and put it back by a command. Or they try a copy elsewhere. */
export function mayBeTrial({ kind, at, step }: CheckRun, work: Work): boolean {
  const wasGreen = work.runsOf(kind).some((run) => !run.failure && run.at >= work.turnStart && run.at < at);
  const writes = (one: Step): boolean => one.mayEditAnything() || work.codeEdits().some((edit) => edit.step === one);
  return (
    work.leavesProject(step) || (wasGreen && work.steps.slice(at).some((one) => one.kind === 'shell' && writes(one)))
  );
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
