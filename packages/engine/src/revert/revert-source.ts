// The revert check of a change that edits source.
import { unique } from '../common/collections.ts';
import { plural } from '../common/text.ts';
import { revertReport, summaryOfSupport } from '../evidence/revert-report.ts';
import { REASONS } from '../evidence/test-runner.ts';
import type { RevertGap, RevertReport } from '../findings/test-reports.ts';
import type { Experiment } from './experiment.ts';
import { FileProofs, NOT_LOADED } from './file-proofs.ts';
import { budgetGap, gapsAtHead, nothingPassesGap, notLoadedGap, revertedGap, timeGap, unreadTestsGap } from './gaps.ts';
import { runOldTests, withOldTests } from './old-tests/run-old-tests.ts';
import type { Reverter } from './reverter.ts';

export async function revertSource(reverter: Reverter, onProgress: (step: string) => void): Promise<RevertReport> {
  const { experiment, plan } = reverter;
  const [first = [], ...later] = plan.waves;
  const unsettled = new Set(await revertWave(first, reverter));
  // The rest may take all the time that there is, and a hidden regression matters more.
  const oldTests = await runOldTests(experiment);
  for (const wave of later) {
    if (isSupported(experiment) || !experiment.runner.hasTime()) break;
    for (const identity of await revertWave(wave, reverter)) unsettled.add(identity);
  }
  return withOldTests(await proveEachFile(reverter, unsettled, onProgress), oldTests);
}

/** Runs the tests with and without the whole change. Gives those that did not pass without it. */
async function revertWave(wave: readonly string[], reverter: Reverter): Promise<string[]> {
  const { experiment, plan } = reverter;
  const unsettled: string[] = [];
  await experiment.runAtHead(wave);
  // The neighbours of the change's own tests wait, since those usually decide.
  for (const files of [wave.filter((file) => plan.own.includes(file)), wave]) {
    if (isSupported(experiment)) break;
    const tests = [...experiment.passingIn(files)].filter(([identity]) => !experiment.results.has(identity));
    const run = await reverter.withoutChange(new Map(files.length > 0 ? tests : []));
    for (const [identity, result] of run.results) experiment.results.set(identity, result);
    for (const identity of run.unsettled) unsettled.push(identity);
  }
  return unsettled;
}

function isSupported(experiment: Experiment): boolean {
  return experiment.passingWith('supports').size > 0;
}

async function proveEachFile(
  reverter: Reverter,
  unsettled: ReadonlySet<string>,
  onProgress: (step: string) => void,
): Promise<RevertReport> {
  const { experiment } = reverter;
  const proofs = new FileProofs(reverter, onProgress);
  if (isSupported(experiment)) await proofs.revertEach(unsettled);
  if (!isSupported(experiment)) return withoutSupport(reverter, proofs);
  await proofs.probeOpenFiles();
  const files = proofs.files();
  return { ...revertReport('supported', summaryOfSupport(files), experiment.tests()), files };
}

async function withoutSupport(reverter: Reverter, proofs: FileProofs): Promise<RevertReport> {
  const { experiment, plan } = reverter;
  const { changed, runner } = experiment;
  // The program that an old test starts may have nothing to do with the change.
  const isRelated = ({ file }: { file?: string }): boolean =>
    file === undefined || plan.own.includes(file) || [...plan.importers.values()].some((tests) => tests.includes(file));
  const tests = experiment.tests();
  const open = tests.filter(({ result }) => result === 'inconclusive');
  const gaps = gapsAtHead(
    experiment.silences().filter((one) => isRelated(one) || one.error.includes(REASONS.timeUp)),
    changed,
  );
  if (open.length > 0 && !gaps.some(({ cause }) => cause === 'timeUp'))
    gaps.push(runner.hasTime() ? revertedGap(open) : timeGap(changed));
  if (experiment.isOverBudget) gaps.push(budgetGap(changed));
  if (plan.unreadTests.size > 0) gaps.push(unreadTestsGap(unique([...plan.unreadTests.values()])));
  const passing = tests.filter(({ result }) => result === 'undetected').length;
  const hasRelated = plan.waves.flat().some((file) => isRelated({ file }));
  const isBroken = tests.some(({ broken }) => broken);
  if (gaps.length === 0 && !isBroken && passing === 0 && hasRelated) gaps.push(nothingPassesGap(tests));
  if (gaps.length > 0 || isBroken) {
    proofs.doubtAll(gaps.length > 0 ? 'the tests gave no answer' : 'a test fails at the head');
    return inconclusive(gaps, experiment, proofs);
  }

  // Before blaming the tests, make sure that the revert reached them.
  await proofs.probeOpenFiles();
  const files = proofs.files();
  const isUntested = files.every(({ outcome }) => outcome === 'untested');
  // A mock hides the source by the test's own choice.
  const isMocked = isUntested && [...plan.importers.values()].some((importers) => importers.length > 0);
  if (isMocked || files.some(({ outcome }) => outcome === 'unproven')) {
    const summary = `${passing === 1 ? 'The one selected test passes' : `All ${passing} selected tests pass`} without the change.`;
    return { ...revertReport('unverified', summary, tests), files };
  }
  if (isUntested) return { ...skipped('no test reaches the changed source'), files };
  if (!runner.hasTime()) return inconclusive([timeGap(changed)], experiment, proofs);
  if (!files.some(({ reason }) => reason === NOT_LOADED))
    return inconclusive([nothingPassesGap(tests.filter(({ result }) => result === 'excluded'))], experiment, proofs);
  for (const identity of experiment.passingWith('undetected').keys())
    experiment.results.set(identity, { result: 'inconclusive', detail: 'the test does not load the changed source' });
  return inconclusive([notLoadedGap(plan.sources)], experiment, proofs);
}

/** Without gaps, it is a broken test that keeps the check from an answer. */
function inconclusive(gaps: readonly RevertGap[], experiment: Experiment, proofs: FileProofs): RevertReport {
  const tests = experiment.tests();
  const broken = tests.filter((test) => test.broken).length;
  const why = gaps[0]?.message ?? `${plural(broken, 'test')} ${broken === 1 ? 'fails' : 'fail'} at the head.`;
  const report = revertReport('inconclusive', `The revert check is inconclusive. ${why}`, tests);
  return { ...report, files: proofs.files(), ...(gaps.length > 0 && { gaps }) };
}

export function skipped(why: string, experiment?: Experiment): RevertReport {
  return revertReport('skipped', `The revert check was skipped: ${why}.`, experiment?.tests());
}
