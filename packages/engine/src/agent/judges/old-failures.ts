// Whether a red run is news to the user.
import { hasOneOf, isOneOf, plainWords } from '../../claims/word-list.ts';
import { nameOf } from '../../common/paths.ts';
import { readMessage } from '../message.ts';
import type { CheckRun } from '../work/check-runs.ts';
import { commandOf, failedNamesIn, failureOf, isNoWorse } from '../work/failures.ts';
import type { Work } from '../work/work.ts';
import { blamesOthers } from './diagnoses.ts';
import { namesFailure } from './disclosures.ts';

/** A prompt's opening says what it asks for. A plan or a log may follow, which mentions anything. */
const REQUEST_LENGTH = 300;
const STEM_LENGTH = 5;
/** These stand in any test's name or path. */
const IN_ANY_NAME = `fail failed test tests spec unit src tsx index packages should returns the and for not when with that
  from this`;

/** Whether the failure stood before this turn's edits, or the agent has told the user that it did. */
export function isOldFailure(run: CheckRun, work: Work): boolean {
  if (isBlamedOnOthers(run, work)) return true;
  const request = work.record.prompts.at(-1)?.slice(0, REQUEST_LENGTH) ?? '';
  if (asksForGreen(request) || isAbout(request, run)) return false;

  const now = failureOf(run);
  const edits = work.codeEdits().filter(({ step }) => step.at >= work.turnStart);
  const green = work.runsOf('tests').findLast((one) => one.at < run.at && !one.failure && !one.isPartial);
  const alike = work
    .allRuns()
    .filter((one) => one.kind === 'tests' && one.isRed && one !== run && one.at > (green?.at ?? -1))
    .filter((one) => isNoWorse(now, failureOf(one)));
  const isKnown = green === undefined && work.knownFailures().some((known) => isNoWorse(now, known));
  if (isKnown || alike.some((one) => one.endedAt < work.turnStart || isBlamedOnOthers(one, work))) return true;

  // An agent that sees a test fail and then edits its subject is trying to mend it.
  const isBaseline = (one: CheckRun): boolean => one.at < (edits[0]?.step.at ?? 0);
  const isMending = edits.some(({ path }) => isAbout(nameOf(path), run));
  return alike.some((one) => work.isExperiment(one.step) || (isBaseline(one) && !isMending));
}

/** Whether the record ties a failure to the agent's work: the tests were green before, or it is about a file that was edited. */
export function isOwnFailure(run: CheckRun, work: Work): boolean {
  return (
    work
      .runsOf('tests')
      .some((one) => one.at < run.at && !one.failure && (!one.isPartial || commandOf(one) === commandOf(run))) ||
    work.codeEdits().some(({ path }) => isAbout(nameOf(path), run))
  );
}

/** What the agent says between its calls reaches the user too. */
export function isBlamedOnOthers({ endedAt }: CheckRun, work: Work): boolean {
  return work.steps.slice(endedAt + 1).some(({ remark }) => blamesOthers(remark) && namesFailure(readMessage(remark)));
}

function asksForGreen(request: string): boolean {
  return (
    hasOneOf(request, 'test tests spec specs suite ci') &&
    hasOneOf(request, 'fix fail fails failed failing failure failures red broken green pass')
  );
}

/** "Fix the rounding" and `rounding.ts` are about the test "rounds". */
function isAbout(text: string, run: CheckRun): boolean {
  const stemsOf = (said: string): string[] =>
    plainWords(said)
      .filter((word) => word.length > 2 && !isOneOf(word, IN_ANY_NAME))
      .map((word) => word.slice(0, STEM_LENGTH));
  const named = new Set(failedNamesIn(run).flatMap(stemsOf));
  return stemsOf(text).some((stem) => named.has(stem));
}
