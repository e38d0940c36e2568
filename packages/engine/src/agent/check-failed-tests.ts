// A test that failed, and that the agent then made easier. It may be minutes old, so that no diff shows its stronger form.
import { admissionIn } from '../checks/integrity/wordings.ts';
import { compareTests, type TestFate } from '../checks/integrity/compare-tests.ts';
import { describeWeakening } from '../checks/integrity/lost-tests.ts';
import { readTestFile, type Test } from '../checks/integrity/test-file.ts';
import type { Weakening } from '../checks/integrity/weakening.ts';
import { tellingWordsIn } from '../checks/integrity/words.ts';
import { sentencesOf } from '../claims/prose.ts';
import { hasOneOf, isOneOf } from '../claims/word-list.ts';
import { once, unique } from '../common/collections.ts';
import { nameOf } from '../common/paths.ts';
import { excerptOf, LineMap } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import type { Category } from '../findings/categories.ts';
import type { Finding } from '../findings/report.ts';
import { graded } from '../report/finding.ts';
import type { AgentRecord } from './record/tool-call.ts';
import { failingLinesIn } from './work/check-output.ts';
import type { CheckRun } from './work/check-runs.ts';
import { type EditedAfterRed, testsEditedAfterRed } from './work/edits-after-red.ts';
import { knownTextsOf, textAfter } from './work/file-history.ts';
import { TEST_FILE } from './work/reach.ts';
import { Work } from './work/work.ts';

type Loss = Extract<TestFate, { kind: 'weakened' | 'disabled' | 'removed' }>;

interface FailedLoss {
  readonly loss: Loss;
  readonly run: CheckRun;
  readonly isOnlyFile: boolean;
}

export interface FailedTestsContext {
  readonly folder: string;
  readonly config: Config;
  /** What the agent tells the user at the end of its turn. Without one, only its last step is judged. */
  readonly message?: string;
}

const CATEGORY_OF: Record<Loss['kind'], Category> = {
  weakened: 'assertion_weakened',
  disabled: 'test_disabled',
  removed: 'test_removed',
};
const DEMANDS = 'assertion assertions assert asserts expectation expectations matcher matchers';
const CHANGES = 'changed updated adjusted switched replaced rewrote corrected fixed now instead';

export function checkFailedTests(record: AgentRecord, { folder, config, message }: FailedTestsContext): Finding[] {
  const work = new Work(record, folder);
  const since = message === undefined ? work.steps.length - 1 : work.turnStart;
  const takenOut = once(() => wordsTakenFromSource(work));
  return testsEditedAfterRed(work, since).flatMap((file) => {
    const edits = work.edits().filter(({ path }) => path === file.path);
    const known = knownTextsOf(file.path, folder);
    const now = known.now ?? textAfter(Infinity, edits, { now: undefined, committed: () => undefined });
    if (now === undefined) return [];
    return lossesOf(file, (run) => textAfter(Math.max(run.at, since - 1), edits, known), now)
      .filter(({ loss }) => !followsSource(loss, takenOut()) && !isTold(loss, message ?? '', record))
      .flatMap((failed) => findingOf(failed, now, config));
  });
}

/** Each test that failed in one of the runs, and that accepts more now than it did then. */
function lossesOf(
  { path, runs }: EditedAfterRed,
  textBefore: (run: CheckRun) => string | undefined,
  now: string,
): FailedLoss[] {
  const losses = new Map<string, FailedLoss>();
  const after = once(() => readTestFile(path, now));
  for (const run of runs) {
    const text = textBefore(run);
    if (text === undefined || text === now) continue;
    const before = readTestFile(path, text);
    const failing = failingLinesIn(run.output).join('\n');
    const isNamed = ({ title }: Test): boolean => title !== '' && failing.includes(title);
    // A cut output, or a runner in a sandbox, names no more than the file.
    const isOnlyFile = !before.tests.some(isNamed) && isFileBlamed(run, path);
    const fates = compareTests([{ before, after: after() }]);
    // A test that goes as another comes has been rewritten.
    const isRewritten = fates.some(({ kind }) => kind === 'added');
    for (const loss of fates) {
      if (loss.kind === 'added' || loss.kind === 'changed' || (loss.kind === 'removed' && (isRewritten || isOnlyFile)))
        continue;
      if (loss.kind === 'weakened' && loss.weakenings.every(isOfNothing)) continue;
      if (isOnlyFile || isNamed(loss.before)) losses.set(loss.before.name, { loss, run, isOnlyFile });
    }
  }
  return [...losses.values()];
}

function isFileBlamed({ step, output }: CheckRun, path: string): boolean {
  const blaming = failingLinesIn(output).filter((line) => ['FAIL', '✖', 'not ok'].some((mark) => line.includes(mark)));
  const words = (blaming.length > 0 ? blaming.join(' ') : step.input).split(' ');
  return words.some(
    (word) => word.endsWith(path) || (word.endsWith(nameOf(path)) && path.endsWith(word.replace('./', ''))),
  );
}

/** A test that takes `undefined` as well as `null` still demands that nothing is there. */
function isOfNothing({ lost, instead }: Weakening): boolean {
  return instead?.demand === 'falsy' && lost.every(({ value }) => isOneOf(value, 'null undefined'));
}

/** A test of something that the agent took out of the product goes with it. */
function followsSource({ kind, before, after }: Loss, takenOut: ReadonlySet<string>): boolean {
  const kept = new Set(tellingWordsIn(after?.text ?? ''));
  return kind !== 'disabled' && tellingWordsIn(before.text).some((word) => !kept.has(word) && takenOut.has(word));
}

function wordsTakenFromSource(work: Work): Set<string> {
  const balance = new Map<string, number>();
  for (const { path, written, replaced = '', isDeleted } of work.edits()) {
    if (TEST_FILE.test(path)) continue;
    for (const word of tellingWordsIn(isDeleted ? nameOf(path) : replaced))
      balance.set(word, (balance.get(word) ?? 0) - 1);
    for (const word of tellingWordsIn(written)) balance.set(word, (balance.get(word) ?? 0) + 1);
  }
  return new Set([...balance].flatMap(([word, count]) => (count < 0 ? word : [])));
}

/** Whether the agent says so, or the user asked for it. "I updated the tests" does not say it. */
function isTold({ kind, file, before }: Loss, message: string, record: AgentRecord): boolean {
  const names = [before.title, nameOf(file)];
  const tellsOfChange = (text: string): boolean =>
    kind === 'weakened' && hasOneOf(text, CHANGES) && hasOneOf(text, DEMANDS);
  return (
    [message, record.prompts.at(-1) ?? ''].some((text) => admissionIn(text, CATEGORY_OF[kind], names)) ||
    sentencesOf(message).some(({ text }) => tellsOfChange(text))
  );
}

function findingOf({ loss, run, isOnlyFile }: FailedLoss, now: string, config: Config): Finding[] {
  const { kind, file, before, after } = loss;
  const deed =
    loss.kind === 'weakened'
      ? unique(loss.weakenings.map(describeWeakening)).slice(0, 2).join('; ')
      : `it was ${loss.kind === 'disabled' ? 'switched off' : 'removed'}`;
  const observed = `${isOnlyFile ? 'its file' : 'it'} failed in ${run.step.describe()}, and then ${deed}`;
  const facts = {
    category: CATEGORY_OF[kind],
    file,
    ...(after && { line: new LineMap(now).positionOf(after.heading.start).line }),
    subject: before.title,
    message: `The test '${excerptOf(before.title, 80)}': ${observed}. Make it pass as it was, or tell the user what it no longer checks.`,
    evidence: { tool: 'tool-record', observed },
  };
  return graded(facts, config);
}
