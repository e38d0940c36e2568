// Finds out, for each changed file, whether a test fails without it.
import { mocksIn } from '../checks/tests/mocks.ts';
import { remember } from '../common/collections.ts';
import { REASONS, type CaseResult } from '../evidence/test-runner.ts';
import type { RevertFile } from '../findings/test-reports.ts';
import type { RunComparison } from './compare.ts';
import type { Comparisons, Experiment, Tests } from './experiment.ts';
import { packageOf, type RevertPlan } from './plan.ts';
import type { Reverter } from './reverter.ts';

const MOST_TESTS_NAMED = 5;
const CHECKPOINTS = 5;
/** Another start of the runner costs about as much as this many test files. */
const LEAST_FILES_SPARED = 2;
export const NOT_LOADED = 'its tests pass even when it cannot be loaded';
export const OVER_BUDGET = 'verify.max_test_files was reached';

export class FileProofs {
  /** For each file, what its tests did without it. */
  private readonly results = new Map<string, Comparisons>();
  private readonly loaded = new Set<string>();
  private readonly doubts = new Map<string, string>();
  private confirmedAt = 0;
  private readonly experiment: Experiment;
  private readonly plan: RevertPlan;

  constructor(
    private readonly reverter: Reverter,
    private readonly onProgress: (step: string) => void,
  ) {
    ({ experiment: this.experiment, plan: this.plan } = reverter);
  }

  /** For a change that a test supports. `unsettled` are the tests that did not pass without the whole of it. */
  async revertEach(unsettled: ReadonlySet<string>): Promise<void> {
    const { experiment, plan, reverter } = this;
    const [only] = plan.sources;
    if (only !== undefined && this.isWholeChange(only)) {
      this.results.set(only, new Map(experiment.results));
      return this.confirm();
    }
    // These tests are likely to fail, so files share a run only where a failure can be one file's alone.
    const likely = experiment.passingWhere((_, identity) => unsettled.has(identity));
    const overlap = (a: string, b: string): boolean =>
      [...likely.values()].some((test) => reverter.mayLoad(test, a) && reverter.mayLoad(test, b));
    for (const group of groupsOf(plan.sources.filter(this.isImported), overlap)) {
      const nearest = this.nearestOfMany(group, likely);
      if (nearest) await this.revert(group, nearest);
      await this.revert(
        group.filter((file) => this.proversOf(file).length === 0),
        likely,
      );
    }
    await this.confirm();

    // These are likely to pass, and one run then decides many files. But a file and its importer could make up for each other.
    const { imports } = experiment.changed;
    const touch = (a: string, b: string): boolean =>
      imports.importsOf(a).files.includes(b) || imports.importsOf(b).files.includes(a);
    for (const wave of plan.waves) {
      const open = this.open();
      const needed = wave.filter((file) => open.some((source) => reverter.mayLoad({ file }, source)));
      if (needed.length === 0) continue;
      await experiment.runAtHead(needed);
      for (const group of groupsOf(open, touch)) await this.revert(group, experiment.passingIn(needed));
      await this.confirm();
    }
  }

  /** Tells the files that no test notices from those that no test loads. */
  async probeOpenFiles(): Promise<void> {
    const { experiment, plan, reverter } = this;
    // Of a new file with nothing to empty, no run has told yet whether a test loads it at all.
    const untried = this.open().filter((file) => !this.isImported(file) && this.isOnlyNew(file));
    const open = this.open().filter((file) => this.doubtOf(file) === undefined || untried.includes(file));
    const probe = async (files: readonly string[], tests: Tests): Promise<boolean> => {
      const areLoaded = await reverter.areLoaded(tests, files);
      if (!experiment.runner.hasTime()) for (const file of files) this.doubts.set(file, REASONS.timeUp);
      return areLoaded && experiment.runner.hasTime();
    };
    const testsOf = (file: string): Tests => experiment.passingWhere((test) => reverter.mayLoad(test, file));

    const unimported = open.filter((file) => !this.isImported(file));
    const [first] = unimported;
    const mayBeLoaded = first === undefined || unimported.length === 1 || (await probe(unimported, testsOf(first)));
    for (const file of mayBeLoaded ? open : open.filter(this.isImported)) {
      const running = experiment.filesOf(testsOf(file));
      const nearest = plan.importers.get(file)?.find((test) => running.includes(test));
      const rest = running.filter((test) => test !== nearest);
      const isLoaded =
        (nearest !== undefined && (await probe([file], experiment.passingIn([nearest])))) ||
        (rest.length > 0 && (await probe([file], experiment.passingIn(rest))));
      if (isLoaded) this.loaded.add(file);
      else if (this.isImported(file) && !this.doubts.has(file) && !this.isLeftOutByChoice(file))
        this.doubts.set(file, running.length > 0 ? NOT_LOADED : 'no test that imports it passes at the head');
    }
    for (const file of untried) if (!this.loaded.has(file)) this.results.delete(file);
  }

  /** Marks every open file that a selected test may load. */
  doubtAll(reason: string): void {
    const selected = this.plan.waves.flat();
    for (const file of this.open())
      if (selected.some((test) => this.reverter.mayLoad({ file: test }, file))) this.doubts.set(file, reason);
  }

  files(): RevertFile[] {
    const { experiment } = this;
    return this.plan.sources.map((file): RevertFile => {
      const place = { file, line: (experiment.changed.file(file).hunks()[0]?.newStart ?? 0) + 1 };
      const provers = this.proversOf(file).sort(
        (a, b) => Number(experiment.isWritten(b)) - Number(experiment.isWritten(a)),
      );
      const reason = this.doubtOf(file);
      if (provers.length === 0)
        return reason === undefined
          ? { ...place, outcome: this.loaded.has(file) ? 'unproven' : 'untested' }
          : { ...place, outcome: 'inconclusive', reason, ...(this.isOnlyNew(file) && { isNew: true }) };
      const failing = provers.filter((identity) => !this.results.get(file)?.get(identity)?.hung);
      // Of a run that hung, only the file is known.
      const { file: hanging } = experiment.placeOf(provers[0] ?? '');
      const tests =
        failing.length > 0
          ? failing.slice(0, MOST_TESTS_NAMED).map((identity) => experiment.placeOf(identity))
          : [{ file: hanging, name: hanging ?? 'the test run' }];
      const isStubbed = provers.every((identity) => this.results.get(file)?.get(identity)?.stubbed);
      return { ...place, outcome: 'proven', tests, ...(isStubbed && { stubbed: true }) };
    });
  }

  /** Where many test files load a file, the one that is named after it or imports it most directly tends to prove it. */
  private nearestOfMany(group: readonly string[], tests: Tests): Tests | undefined {
    const files = this.experiment.filesOf(tests);
    const loading = group.map((source) => (this.plan.importers.get(source) ?? []).filter((one) => files.includes(one)));
    const nearest = loading.map(([first]) => first);
    const isWorthARun = new Set(loading.flat()).size - group.length >= LEAST_FILES_SPARED;
    return isWorthARun ? new Map([...tests].filter(([, { file }]) => nearest.includes(file))) : undefined;
  }

  /** A test's result counts for a file if it passed, or if it can load no other file of the group. */
  private async revert(group: readonly string[], among: Tests): Promise<void> {
    const { reverter } = this;
    const isDue = (file: string, identity: string, test: CaseResult): boolean =>
      reverter.mayLoad(test, file) && !this.results.get(file)?.has(identity);
    const files = group.filter((file) => [...among].some(([identity, test]) => isDue(file, identity, test)));
    const tests = new Map([...among].filter(([identity, test]) => files.some((file) => isDue(file, identity, test))));
    // What is not confirmed when the time runs out is lost.
    const { timeoutSeconds } = this.experiment.changed.analysis.project.config.verify;
    if (this.experiment.runner.seconds() - this.confirmedAt > timeoutSeconds / CHECKPOINTS) await this.confirm();
    const results = await reverter.withoutFiles(tests, files);
    for (const [identity, test] of tests) {
      const result = results.get(identity);
      const reached = files.filter((file) => reverter.mayLoad(test, file));
      if (result && (result.result === 'undetected' || reached.length === 1))
        for (const file of reached) remember(this.results, file, (): Comparisons => new Map()).set(identity, result);
    }
    const proven = files.filter((file) => this.proversOf(file).length > 0);
    const count = `${this.plan.sources.length - this.open().length} of ${this.plan.sources.length}`;
    for (const file of proven) this.onProgress(`a test fails without ${file} (${count} files)`);
    if (files.length > 1) for (const file of files) if (!proven.includes(file)) await this.revert([file], tests);
  }

  private async confirm(): Promise<void> {
    await this.experiment.confirm(this.results.values());
    this.confirmedAt = this.experiment.runner.seconds();
  }

  private open(): string[] {
    return this.plan.sources.filter((file) => this.proversOf(file).length === 0);
  }

  private proversOf(file: string): string[] {
    return [...(this.results.get(file) ?? [])].flatMap(([id, { result }]) => (result === 'supports' ? id : []));
  }

  private unclearOf(file: string): RunComparison | undefined {
    return [...(this.results.get(file)?.values() ?? [])].find(({ result }) => result === 'inconclusive');
  }

  /** Whether it lacks an answer only because it is new, and has nothing to empty. */
  private isOnlyNew(file: string): boolean {
    return !this.doubts.has(file) && this.unclearOf(file)?.isNew === true;
  }

  private doubtOf(file: string): string | undefined {
    const { experiment, reverter, plan } = this;
    const unclear = this.unclearOf(file);
    const mayLoad = (test: string | undefined): boolean => reverter.mayLoad({ file: test }, file);
    const silent = experiment
      .silences()
      .find((one) => mayLoad(one.file) && (one.isWritten || one.error.includes(REASONS.timeUp)));
    const isCutShort =
      experiment.isOverBudget && plan.waves.flat().some((test) => mayLoad(test) && !experiment.started.has(test));
    const unread = plan.unreadTests.get(file);
    return (
      this.doubts.get(file) ??
      (unread && `${unread} loads it, and may be a test that izri does not recognise`) ??
      (unclear && `a test gave no answer without it (${unclear.detail ?? ''})`) ??
      (silent && `${silent.file ?? 'a test'} did not run at the head`) ??
      (isCutShort ? OVER_BUDGET : undefined)
    );
  }

  private readonly isImported = (file: string): boolean => (this.plan.importers.get(file)?.length ?? 0) > 0;

  /** Whether reverting the change is the same as reverting this file. */
  private isWholeChange(source: string): boolean {
    const { changed } = this.experiment;
    const { restore, remove } = this.plan.undoing;
    const { touched } = changed.change;
    return [...restore, ...remove].every(
      (file) =>
        file === source || file === touched.get(source) || (touched.has(file) && !changed.behavesDifferently(file)),
    );
  }

  /** The tests mock it, or they load other source of its package and so only never come to its import. */
  private isLeftOutByChoice(file: string): boolean {
    const { changed } = this.experiment;
    const isNeighbour = (other: string): boolean => packageOf(other, changed) === packageOf(file, changed);
    const mocks = (test: string): boolean => mocksIn(test, changed.analysis).some((mock) => mock.file === file);
    return (
      (this.plan.importers.get(file) ?? []).every(mocks) ||
      this.plan.sources.some((other) => isNeighbour(other) && this.proversOf(other).length > 0)
    );
  }
}

/** Each file joins the first group in which it clashes with none. */
function groupsOf(files: readonly string[], clash: (a: string, b: string) => boolean): string[][] {
  const groups: string[][] = [];
  for (const file of files) {
    const group = groups.find((members) => !members.some((member) => clash(member, file)));
    if (group) group.push(file);
    else groups.push([file]);
  }
  return groups;
}
