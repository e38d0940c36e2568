// Runs the base's version of the tests that a change edits or removes against the new source.
import { unique } from '../../common/collections.ts';
import { excerptOf, LineMap } from '../../common/text.ts';
import { expectationsOf } from '../../checks/integrity/compare-tests.ts';
import { testChangesOf } from '../../checks/integrity/test-changes.ts';
import type { Test } from '../../checks/integrity/test-file.ts';
import { overlapOf, tellingWordsIn } from '../../checks/integrity/words.ts';
import type { CaseResult } from '../../evidence/test-runner.ts';
import type { OldTest, RevertGap, RevertReport, RevertTest } from '../../findings/test-reports.ts';
import { byIdentity, comparer } from '../compare.ts';
import type { Experiment } from '../experiment.ts';
import { oldTestsGap } from '../gaps.ts';
import { baseVariant } from '../plan.ts';
import { summaryWith } from './judge-old-tests.ts';
import { oldTestFiles } from './old-files.ts';
import { type Suspect, type Suspects, suspectsIn } from './suspects.ts';

/** A failure that shows only that some function, method or module is gone. */
const ABSENCE =
  /\bis not a (function|constructor)\b|\bdoes not exist\b.*\b(spy|mock|object)\b|\bcannot spy\b|\bnon-existent\b|No "\w+" export is defined/i;
const MIN_LIKENESS = 0.4;

interface OldTestsRun {
  readonly failing: readonly OldTest[];
  /** Set when a limit kept some from their answer. */
  readonly gap?: RevertGap;
}

export function withOldTests(report: RevertReport, { failing, gap }: OldTestsRun): RevertReport {
  return {
    ...report,
    ...(failing.length > 0 && { summary: summaryWith(failing, report.summary), oldTests: failing }),
    ...(gap && { gaps: [...(report.gaps ?? []), gap] }),
  };
}

/** The change's own tests must have run with and without it, since their results tell what became of an old one. */
export async function runOldTests(experiment: Experiment): Promise<OldTestsRun> {
  const { changed } = experiment;
  const found = suspectsIn(changed);
  const all = filesOf(found.suspects);
  const files = all.slice(0, changed.analysis.project.config.verify.maxTestFiles);
  const failing = files.length > 0 ? await failingOldTests(files, found, experiment) : [];
  if (!failing) return { failing: [], gap: oldTestsGap(all, 'timeout_seconds') };
  return { failing, ...(all.length > files.length && { gap: oldTestsGap(all.slice(files.length), 'max_test_files') }) };
}

function filesOf(suspects: readonly Suspect[]): string[] {
  return unique(suspects.map(({ before }) => before.file));
}

/** Those that pass at the base, and fail twice on the new source. Nothing where the time ran out first. */
async function failingOldTests(
  files: readonly string[],
  { suspects, oldTests }: Suspects,
  experiment: Experiment,
): Promise<OldTest[] | undefined> {
  const { changed, runner } = experiment;
  const { goneNames, ...variant } = oldTestFiles(files, changed);
  const label = 'as the base had them, on the new source';
  const run = await runner.run(files, { label, ...variant });
  const compare = comparer(run, { names: goneNames, textOf: () => '' });

  const byTest = new Map(suspects.map((suspect) => [suspect.before, suspect]));
  const failing = [...byIdentity(run.cases)].flatMap(([identity, result]) => {
    const isWrong =
      compare(identity, result).result === 'supports' && !ABSENCE.test(excerptOf(result.message ?? '', 300));
    const among =
      result.file === undefined ? files.flatMap((file) => oldTests.get(file) ?? []) : oldTests.get(result.file);
    const test = isWrong ? declarerOf(result, among ?? []) : undefined;
    const suspect = test && byTest.get(test);
    const fate = suspect && fateOf(suspect, experiment);
    return suspect && fate ? { identity, result, suspect, fate } : [];
  });
  if (failing.length === 0) return runner.hasTime() ? [] : undefined;

  const again = filesOf(failing.map(({ suspect }) => suspect));
  const atBase = byIdentity((await runner.run(again, { label: 'at the base', ...baseVariant(changed) })).cases);
  const passing = failing.filter(({ identity }) => atBase.get(identity)?.status === 'passed');
  const second = passing.length > 0 ? await runner.run(again, { label: `${label}, again`, ...variant }) : undefined;
  if (!runner.hasTime()) return undefined;
  const secondTime = byIdentity(second?.cases ?? []);
  return passing
    .filter(({ identity }) => secondTime.get(identity)?.status === 'failed')
    .map(({ suspect: { file, after }, result: { name, message = '' }, fate }) => ({
      file,
      ...(after && { line: lineOf(after, experiment) }),
      name,
      fate,
      failure: excerptOf(message),
    }));
}

/** Nothing where several tests could have given the result. */
function declarerOf({ title, name }: CaseResult, tests: readonly Test[]): Test | undefined {
  const namesakes = tests.filter(({ block }) => block?.pattern.test(title));
  const inSuite = namesakes.filter(({ block }) => block?.suites.every((suite = '') => name.includes(suite)));
  const fixed = inSuite.filter(({ block }) => block?.hasFixedTitle);
  return [namesakes, inSuite, fixed].find((some) => some.length === 1)?.[0];
}

function fateOf(
  { before, after, loss, isRepinned, isAdapted }: Suspect,
  experiment: Experiment,
): OldTest['fate'] | undefined {
  if (loss === 'removed') return hasSuccessor(before, experiment) ? 'updated' : loss;
  const results = after ? resultsOf(after, experiment) : [];
  // A test that fails in its new form too is reported as broken.
  if (loss !== 'disabled' && results.includes('excluded')) return undefined;
  const needsChange = results.includes('supports') || results.includes('inconclusive');
  if (isRepinned && (loss === undefined || needsChange)) return 'updated';
  return isAdapted && needsChange ? undefined : loss;
}

/** Whether a test that fails without the change says the same of the new result as this one did of the old. */
function hasSuccessor(old: Test, experiment: Experiment): boolean {
  const { asWritten, isRework } = testChangesOf(experiment.changed);
  const subjectsOf = (test: Test): string[] => expectationsOf(test).map(({ subject }) => subject.resolved);
  const titleOf = (test: Test): Set<string> => new Set(tellingWordsIn(test.title));
  const subjects = new Set(subjectsOf(old));
  return asWritten.some(
    ({ after }) =>
      after?.block &&
      (isRework() ||
        subjectsOf(after).some((subject) => subjects.has(subject)) ||
        overlapOf(titleOf(old), titleOf(after)) >= MIN_LIKENESS) &&
      resultsOf(after, experiment).some((result) => result === 'supports' || result === 'inconclusive'),
  );
}

function resultsOf(test: Test, experiment: Experiment): RevertTest['result'][] {
  const line = lineOf(test, experiment);
  return [...experiment.results].flatMap(([identity, { result }]) => {
    const place = experiment.placeOf(identity);
    return place.file === test.file && place.line === line ? result : [];
  });
}

function lineOf({ file, start }: Test, { changed }: Experiment): number {
  return new LineMap(changed.textOf(file)).positionOf(start).line;
}
