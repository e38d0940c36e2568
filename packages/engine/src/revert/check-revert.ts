import { unique } from '../common/collections.ts';
import { listOf, plural } from '../common/text.ts';
import type { Assessment } from '../evidence/assessment.ts';
import { EVIDENCE_VERSION, type RevertRecord } from '../evidence/records.ts';
import { revertReport } from '../evidence/revert-report.ts';
import type { TestRunner } from '../evidence/test-runner.ts';
import { producingWorkflow } from '../evidence/trust.ts';
import type { RevertReport } from '../findings/test-reports.ts';
import { bumpsIn, gapsOfBumps } from './dependencies.ts';
import { Experiment } from './experiment.ts';
import { NOT_LOADED } from './file-proofs.ts';
import { budgetGap, causeOf, gapsAtHead, gapsOfFiles, timeGap } from './gaps.ts';
import { revertEachHunk } from './hunks.ts';
import { promisesBehavior } from './intent.ts';
import { editsLoadedBy } from './loaded-edits.ts';
import { remarkOnMutants } from './mutants/judge-mutants.ts';
import { tryMutants } from './mutants/try-mutants.ts';
import { planRevert, type RevertPlan, writtenTestFiles } from './plan.ts';
import { revertSource, skipped } from './revert-source.ts';
import { Reverter } from './reverter.ts';
import { runAgainstEmptied } from './tests-alone.ts';

export interface RevertOptions {
  /** Whether tests may also run with functions emptied. */
  readonly stubs: boolean;
  readonly hunks: boolean;
  readonly mutants: boolean;
  /** It costs nothing until its first run. */
  readonly runner: TestRunner;
  readonly onProgress: (step: string) => void;
}

type Conclusion = Pick<RevertRecord, 'report' | 'files' | 'overBudget' | 'isRefactoring'>;

/** Finds out whether any test depends on a change, and on each of its files. */
export async function checkRevert(assessment: Assessment, options: RevertOptions): Promise<RevertRecord> {
  const conclusion = await conclude(assessment, options);
  const base = assessment.changed.change.baseCommit ?? null;
  return {
    version: EVIDENCE_VERSION,
    kind: 'revert',
    recordedAt: Date.now(),
    source: assessment.checkout.source,
    base,
    ...conclusion,
  };
}

async function conclude(assessment: Assessment, options: RevertOptions): Promise<Conclusion> {
  const { changed, config } = assessment;
  const plan = planRevert(changed);
  if (typeof plan === 'string') return { report: await runWithoutRevert(plan, assessment, options), files: [] };

  const selected = plan.waves.flat();
  const edits = editsLoadedBy(plan, changed, producingWorkflow(assessment.options.env ?? process.env));
  if (edits.length > 0) {
    const summary = `The revert check was not run, since the change edits ${listOf(edits, 3)} and it would count neither way.`;
    return { report: revertReport('untrusted', summary), files: edits };
  }
  const budget = config.verify.maxTestFiles;
  if (plan.own.length > budget) {
    const report = skipped(`it edits ${plural(plan.own.length, 'test file')}, and the budget is ${budget}`);
    return { report, files: plan.sources, overBudget: { selected: plan.own.length, budget } };
  }

  const { reverter, found } = await revertWithBuildIfNeeded(plan, assessment, options);
  const { experiment } = reverter;
  const hasAnswer = found.outcome === 'supported' || found.outcome === 'unverified';
  const hunks = options.hunks && hasAnswer ? await revertEachHunk(reverter) : undefined;
  // Stopping early is right for proof, but a claim that all tests pass is held against all that the change reaches.
  const claimed = (await assessment.claimsThatTestsPass()) ? selected : [];
  const report = await finish(found, experiment, assessment, claimed);
  const mutants = options.mutants && hasAnswer ? await tryMutants(reverter, found.files ?? []) : undefined;
  const summary = report.summary + remarkOnMutants(mutants);
  const notRun = selected.filter((file) => !experiment.started.has(file)).length;
  return {
    report: { ...report, summary, ...(hunks && { hunks }), ...(mutants && { mutants }), ...(notRun > 0 && { notRun }) },
    files: plan.sources,
    ...(report.outcome === 'unverified' && !promisesBehavior(assessment) && { isRefactoring: true }),
  };
}

/** Tests that pass while a file cannot be loaded may read a committed build, which the project's scripts can renew. */
async function revertWithBuildIfNeeded(
  plan: RevertPlan,
  { changed }: Assessment,
  { runner, stubs, onProgress }: RevertOptions,
): Promise<{ reverter: Reverter; found: RevertReport }> {
  const attempt = async (): ReturnType<typeof revertWithBuildIfNeeded> => {
    const reverter = new Reverter(new Experiment(changed, runner), plan, stubs);
    return { reverter, found: await revertSource(reverter, onProgress) };
  };
  const openIn = ({ files = [] }: RevertReport): number => files.filter(({ reason }) => reason !== undefined).length;
  const first = await attempt();
  if (!first.found.files?.some(({ reason }) => reason === NOT_LOADED) || !runner.startBuilding()) return first;
  const second = await attempt();
  return openIn(second.found) < openIn(first.found) ? second : first;
}

/** Where there is nothing to revert, the tests that the change wrote must pass all the same. */
async function runWithoutRevert(why: string, assessment: Assessment, options: RevertOptions): Promise<RevertReport> {
  const experiment = new Experiment(assessment.changed, options.runner);
  await experiment.runAtHead(writtenTestFiles(assessment.changed));
  const remark = options.stubs ? await runAgainstEmptied(experiment) : undefined;
  const report = skipped(why, experiment);
  const summary = remark === undefined ? report.summary : `There is no source to revert. ${remark}`;
  return finish({ ...report, summary }, experiment, assessment, []);
}

/** Runs what must run whatever was decided, and adds to the report what the runs left open. */
async function finish(
  found: RevertReport,
  experiment: Experiment,
  { changed, checkout }: Assessment,
  more: readonly string[],
): Promise<RevertReport> {
  const { runner, started } = experiment;
  const bumps = bumpsIn(changed);
  const [startedBefore, reaching] = [started.size, unique(bumps.flatMap(({ tests }) => tests))];
  await experiment.runAtHead(unique([...reaching, ...more]));
  if (started.size === 0) return found;

  // An old test that cannot run here, or one of a runner that izri cannot start, is no fault of the change.
  const silences = experiment.silences().filter(({ error, isWritten }) => {
    const cause = causeOf(error);
    return cause === 'timeUp' || (isWritten && (cause === 'didNotLoad' || cause === 'buildFailed'));
  });
  const isCutShort = !runner.hasTime() && found.files?.some(({ outcome }) => outcome === 'inconclusive');
  const gaps = [
    ...(found.gaps ?? []),
    ...gapsAtHead(silences, changed),
    ...(isCutShort ? [timeGap(changed)] : []),
    ...(experiment.isOverBudget ? [budgetGap(changed)] : []),
    ...gapsOfBumps(bumps, experiment, checkout.location.root),
  ].filter(({ cause }, index, all) => all.findIndex((gap) => gap.cause === cause) === index);

  if (gaps.length === 0 && found.outcome === 'supported') gaps.push(...gapsOfFiles(found.files ?? []));

  const names = listOf(unique(bumps.map(({ name }) => name)), 3);
  const remark = bumps.length > 0 ? ` ${plural(reaching.length, 'test file')} ran with the new ${names}.` : '';
  const tests = started.size > startedBefore ? experiment.tests() : found.tests;
  const report = { ...found, ...revertReport(found.outcome, found.summary + remark, tests) };
  const { withheld } = runner;
  return {
    ...report,
    ...(gaps.length > 0 && { gaps }),
    ...(report.counts.excluded > 0 && withheld.length > 0 && { withheld }),
    testSeconds: Math.round(runner.seconds() * 1000) / 1000,
  };
}
