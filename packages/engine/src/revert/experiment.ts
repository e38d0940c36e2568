import type { ChangedFiles } from '../analysis/changed-files.ts';
import { unique } from '../common/collections.ts';
import { excerptOf } from '../common/text.ts';
import type { CaseResult, TestRunner, Variant } from '../evidence/test-runner.ts';
import type { RevertTest } from '../findings/test-reports.ts';
import { findBreakage } from './breakage.ts';
import { type Absences, byIdentity, comparer, type RunComparison, withNamesOf } from './compare.ts';
import type { Silence } from './gaps.ts';
import { type TestPlace, testLocator } from './locate-test.ts';

/** Tests that passed at the head, by identity. */
export type Tests = ReadonlyMap<string, CaseResult>;
export type Comparisons = Map<string, RunComparison & { stubbed?: true }>;

/** The tests of one revert check: how they did at the head, and what each has shown since. */
export class Experiment {
  /** What the report says of each test, by identity. */
  readonly results: Comparisons = new Map();
  /** The files that have run at the head. */
  readonly started = new Set<string>();
  /** Set once a file was to run, and `verify.max_test_files` had been reached. */
  isOverBudget = false;
  private readonly headErrors = new Map<string, string>();
  private readonly atHead = new Map<string, CaseResult>();
  private readonly places = new Map<string, TestPlace>();
  private readonly passing = new Map<string, CaseResult>();
  private readonly confirmed = new Set<RunComparison>();
  private readonly breakage = { tests: new Set<string>(), files: new Set<string>(), flaky: new Set<string>() };

  constructor(
    readonly changed: ChangedFiles,
    readonly runner: TestRunner,
  ) {}

  /** Runs the files that have not run yet, and finds out which failures are the change's doing. */
  async runAtHead(wanted: readonly string[]): Promise<void> {
    const { changed, runner } = this;
    const fresh = wanted.filter((file) => !this.started.has(file));
    const files = fresh.slice(0, changed.analysis.project.config.verify.maxTestFiles - this.started.size);
    this.isOverBudget ||= files.length < fresh.length;
    if (files.length === 0) return;
    for (const file of files) this.started.add(file);

    const run = await runner.run(files, { label: 'at the head', isFirst: true });
    const { errors } = run;
    const cases = byIdentity(run.cases);
    const locate = testLocator(changed);
    for (const [file, error] of errors) this.headErrors.set(file, error);
    for (const [identity, test] of cases) {
      this.atHead.set(identity, test);
      this.places.set(identity, locate(test));
      const isSound = test.file === undefined ? errors.size === 0 : !errors.has(test.file);
      const detail = excerptOf(test.message ?? errors.get(test.file ?? '') ?? '');
      if (test.status === 'passed' && isSound) this.passing.set(identity, test);
      else if (test.status !== 'skipped') this.results.set(identity, { result: 'excluded', detail });
    }
    const found = await findBreakage({ files, cases, errors, isWritten: this.isWritten }, changed, runner);
    for (const kind of ['tests', 'files', 'flaky'] as const)
      for (const one of found[kind]) this.breakage[kind].add(one);
  }

  readonly isWritten = (identity: string): boolean => this.places.get(identity)?.written ?? false;

  passingWhere(isWanted: (test: CaseResult, identity: string) => boolean): Tests {
    return new Map([...this.passing].filter(([identity, test]) => isWanted(test, identity)));
  }

  /** A test whose report names no file may be in any of them. */
  passingIn(files: readonly string[]): Tests {
    return this.passingWhere(({ file }) => file === undefined || files.includes(file));
  }

  passingWith(result: RunComparison['result']): Tests {
    return this.passingWhere((_, identity) => this.results.get(identity)?.result === result);
  }

  filesOf(tests: Tests): string[] {
    return unique([...tests.values()].flatMap(({ file }) => file ?? [...this.started]));
  }

  /** What a run of another version of the files means for each of the tests. */
  async compare(tests: Tests, variant: Variant, names: Absences['names'] = []): Promise<Comparisons> {
    if (tests.size === 0) return new Map();
    const run = withNamesOf([...this.atHead.values()], await this.runner.run(this.filesOf(tests), variant));
    const compare = comparer(run, { names, textOf: (file) => this.changed.textOf(file), isBase: variant.isBase });
    return new Map(Array.from(tests, ([identity, test]) => [identity, compare(identity, test)]));
  }

  /**
   * A flaky test, or one that cannot run twice, fails without the change too. So a failure is proof only if the test
   * passes at the head again. Takes back the others, here and in the `more` results.
   */
  async confirm(more: Iterable<Comparisons> = []): Promise<void> {
    const failures = [this.results, ...more].flatMap((results) =>
      [...results].flatMap(([identity, one]) => (one.result === 'supports' ? { results, identity, one } : [])),
    );
    const due = new Set(failures.flatMap(({ identity, one }) => (this.confirmed.has(one) ? [] : identity)));
    const tests = this.passingWhere((_, identity) => due.has(identity));
    const again = await this.compare(tests, { label: 'at the head again' });
    for (const { results, identity, one } of failures) {
      const { result = 'undetected', detail = '' } = again.get(identity) ?? {};
      if (result === 'undetected') this.confirmed.add(one);
      // A run that the time limit ended says nothing against an earlier proof.
      else if (this.runner.hasTime() || !this.confirmed.has(one))
        results.set(identity, { result: 'inconclusive', detail: `it did not pass at the head again: ${detail}` });
    }
  }

  /** The files and tests that neither passed nor failed at the head, unless the change is known to have broken them. */
  silences(): (Silence & { readonly isWritten: boolean })[] {
    const ofFiles = [...this.headErrors]
      .filter(([file]) => !this.breakage.files.has(file))
      .map(([file, error]) => ({ file, error, isWritten: this.changed.change.touched.has(file) }));
    const ofTests = [...this.atHead].flatMap(([identity, { file, status, message }]) =>
      status === 'unfinished' && !this.breakage.tests.has(identity) && !this.headErrors.has(file ?? '')
        ? { file, error: message ?? 'a test did not finish', isWritten: this.isWritten(identity) }
        : [],
    );
    return [...ofFiles, ...ofTests];
  }

  placeOf(identity: string): Pick<RevertTest, 'file' | 'line' | 'name'> {
    const { file, name = '' } = this.atHead.get(identity) ?? {};
    return { file, line: this.places.get(identity)?.line, name };
  }

  tests(): RevertTest[] {
    const { breakage } = this;
    const ran = [...this.atHead].flatMap(([identity, test]): RevertTest | [] => {
      const comparison = this.results.get(identity);
      // A test with subtests counts only when it fails by itself.
      if (!comparison || (test.isGroup && comparison.result !== 'supports' && test.status === 'passed')) return [];
      const { result, detail, stubbed } = comparison;
      return {
        ...this.placeOf(identity),
        written: this.isWritten(identity),
        result,
        ...(detail !== undefined && { detail }),
        ...(stubbed && { stubbed }),
        ...(breakage.tests.has(identity) && { broken: true }),
        ...(breakage.flaky.has(identity) && { detail: `it failed only once in two runs: ${comparison.detail ?? ''}` }),
      };
    });
    const unloaded = [...this.headErrors]
      .filter(([file]) => breakage.files.has(file) || !ran.some((test) => test.file === file))
      .map(([file, error]): RevertTest => ({
        file,
        name: file,
        written: false,
        result: 'excluded',
        detail: excerptOf(error),
        ...(breakage.files.has(file) && { broken: true }),
      }));
    return [...withoutPassingTwins(ran), ...unloaded];
  }
}

/** A runner reports a test once for each of its projects, and one failure among them is the test's answer. */
function withoutPassingTwins(tests: readonly RevertTest[]): RevertTest[] {
  const keyOf = ({ file, line, name }: RevertTest): string =>
    JSON.stringify([file, line, name.replace(/^\[[^\]]*\] > /, '')]);
  const failing = new Set(tests.filter(({ result }) => result === 'supports').map(keyOf));
  return tests.filter((test) => test.result !== 'undetected' || !failing.has(keyOf(test)));
}
