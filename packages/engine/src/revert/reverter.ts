// Runs tests without the change, or without a part of it.
import { memoize, once, unique } from '../common/collections.ts';
import { isSourceFile } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import type { CaseResult, Variant } from '../evidence/test-runner.ts';
import type { Comparisons, Experiment, Tests } from './experiment.ts';
import { goneImportsOf } from './gone-imports.ts';
import { withMovedImports } from './moved-imports.ts';
import type { RevertPlan } from './plan.ts';
import { type Stubbed, stubbed } from './stubs.ts';

const UNLOADABLE = "if (Date.now()) throw new Error('izri made this file unloadable');\n";

export class Reverter {
  constructor(
    readonly experiment: Experiment,
    readonly plan: RevertPlan,
    /** Whether inconclusive tests run again with new functions emptied. */
    private readonly mayStub: boolean,
  ) {}

  /** A source that no test is seen to import may be loaded by any of the change's own. */
  mayLoad({ file }: Pick<CaseResult, 'file'>, source: string): boolean {
    const { importers, blind, own } = this.plan;
    const importing = importers.get(source) ?? [];
    return file === undefined || blind.includes(file) || (importing.length > 0 ? importing : own).includes(file);
  }

  async withoutChange(tests: Tests): Promise<{ results: Comparisons; unsettled: Set<string> }> {
    const { sources, undoing } = this.plan;
    const results = await this.compare(tests, { label: 'with the source reverted', isBase: true, ...undoing });
    const unsettled = new Set([...results].flatMap(([id, { result }]) => (result === 'undetected' ? [] : id)));
    const { changed, isWritten } = this.experiment;
    const restore = undoing.restore.filter((file) => !isSourceFile(file) || !changed.tree.isFile(file));
    const variant = { label: 'with new functions emptied', restore };
    // Once the change has support, only the answers of the tests that it wrote are worth another run.
    const lacksOwnAnswer = [...results].some(([id, { result }]) => result === 'inconclusive' && isWritten(id));
    if (lacksOwnAnswer || !hasSupport(results))
      await this.settleWithStubs(tests, results, sources, variant, this.stubOf);
    return { results, unsettled };
  }

  /** The rest of the change stays in effect. */
  async withoutFiles(tests: Tests, files: readonly string[]): Promise<Comparisons> {
    const { changed } = this.experiment;
    const { touched } = changed.change;
    const isNew = (file: string): boolean => touched.get(file) === undefined;
    const write = new Map(
      files.flatMap((file): [string, string][] => {
        const isRenamed = touched.get(file) !== file;
        const text = withMovedImports(file, changed) ?? (isRenamed ? changed.textBefore(file) : undefined);
        return text === undefined ? [] : [[file, text]];
      }),
    );
    const restore = files.filter((file) => !isNew(file) && !write.has(file));
    const names = listOf(files, 2);
    // Nothing that imports a new script loads without it, so that run is spared.
    const results: Comparisons =
      this.mayStub && files.every((file) => isNew(file) && isSourceFile(file))
        ? new Map(
            Array.from(tests.keys(), (id) => [id, { result: 'inconclusive', detail: 'the file is new', isNew: true }]),
          )
        : await this.compare(tests, {
            label: `with ${names} reverted`,
            restore: [...restore, ...goneImportsOf(files, changed)],
            remove: files.filter(isNew),
            write,
          });
    const variant = { label: `with what is new in ${names} emptied`, restore: restore.filter((f) => !isSourceFile(f)) };
    if (files.length > 1 || !hasSupport(results))
      await this.settleWithStubs(tests, results, files, variant, this.blankStubOf);
    return results;
  }

  /** If the tests pass while the files cannot be loaded, they read a build or a mock, or nothing of them. */
  async areLoaded(tests: Tests, files: readonly string[]): Promise<boolean> {
    // A script keeps its exports, so that a build still works.
    const spoilt = (file: string): string =>
      /\.[cm]?[jt]sx?$/.test(file)
        ? this.experiment.changed.textOf(file).replace(/^\uFEFF?(#!.*\n)?/, `$1${UNLOADABLE}`)
        : UNLOADABLE;
    const write = new Map(files.map((file) => [file, spoilt(file)]));
    const label = `with ${listOf(files, 2)} made unloadable`;
    const results = await this.experiment.compare(tests, { label, write, isProbe: true });
    return [...results.values()].some(({ result }) => result !== 'undetected');
  }

  /** A test that the change did not write has passed without it before, so its failure must also come twice. */
  async compare(tests: Tests, variant: Variant): Promise<Comparisons> {
    const { experiment } = this;
    const results = await this.compareOnce(tests, variant);
    const failing = experiment.passingWhere((_, identity) => results.get(identity)?.result === 'supports');
    if ([...failing.values()].some(({ file }) => file === undefined || this.plan.own.includes(file))) return results;
    const again = await experiment.compare(failing, { ...variant, label: `${variant.label}, again` });
    return new Map([...results, ...again]);
  }

  /** A fix for an endless loop has a test that never ends without it. A run of several files does not tell whose. */
  private async compareOnce(tests: Tests, variant: Variant): Promise<Comparisons> {
    const { experiment } = this;
    const results = await experiment.compare(tests, variant, this.namesOfOneSide());
    const hung = experiment.passingWhere((_, identity) => results.get(identity)?.hung === true);
    const files = unique([...hung.values()].map(({ file }) => file));
    for (const file of files) {
      const own = new Map([...hung].filter(([, test]) => test.file === file));
      const alone = files.length === 1 ? results : await experiment.compare(own, variant, this.namesOfOneSide());
      for (const [identity, one] of alone)
        if (own.has(identity))
          results.set(identity, one.hung && experiment.isWritten(identity) ? { ...one, result: 'supports' } : one);
    }
    return results;
  }

  /** Gives the inconclusive tests a second run, in which what the change added exists and does nothing. */
  private async settleWithStubs(
    tests: Tests,
    results: Comparisons,
    sources: readonly string[],
    variant: Variant,
    stubOf: (file: string) => Stubbed,
  ): Promise<void> {
    const { experiment } = this;
    // A file that hung would cost the same wait again.
    const hanging = new Set([...tests].flatMap(([identity, { file }]) => (results.get(identity)?.hung ? [file] : [])));
    const open = new Map(
      [...tests].filter(
        ([identity, { file }]) => results.get(identity)?.result === 'inconclusive' && !hanging.has(file),
      ),
    );
    if (!this.mayStub || open.size === 0 || !experiment.runner.hasTime()) return;
    const emptied = sources.filter(
      (file) => isSourceFile(file) && stubOf(file).text !== experiment.changed.textOf(file),
    );
    if (emptied.length === 0) return;
    const write = new Map(emptied.map((file) => [file, stubOf(file).text]));
    const left = sources.filter((file) =>
      isSourceFile(file) ? !stubOf(file).isComplete : !variant.restore?.includes(file),
    );
    for (const [identity, comparison] of await experiment.compare(open, { ...variant, write })) {
      const test = { file: open.get(identity)?.file };
      const mayDepend = comparison.result === 'undetected' && left.some((source) => this.mayLoad(test, source));
      if (comparison.result !== 'inconclusive' && !mayDepend) results.set(identity, { ...comparison, stubbed: true });
    }
  }

  private readonly stubOf = memoize((file: string) => this.stub(file, false));
  private readonly blankStubOf = memoize((file: string) => this.stub(file, true));

  private stub(file: string, blanksValues: boolean): Stubbed {
    const { changed } = this.experiment;
    return stubbed(file, changed.textOf(file), changed.textBefore(file) ?? '', { blanksValues });
  }

  /** The functions and exports that only the head has, and the exports that only the base has. */
  private readonly namesOfOneSide = once((): string[] => {
    const { change, analysis, base } = this.experiment.changed;
    const scripts = this.plan.sources.filter(isSourceFile);
    const exported = scripts.flatMap((file) => {
      const oldPath = change.touched.get(file);
      const now = [...analysis.exports.listOf(file).names];
      if (oldPath === undefined) return now;
      return [
        ...now.filter((name) => !base().exports.has(oldPath, name)),
        ...[...base().exports.listOf(oldPath).names].filter((name) => !analysis.exports.has(file, name)),
      ];
    });
    return unique([...exported, ...scripts.flatMap((file) => this.stubOf(file).newNames)]);
  });
}

function hasSupport(results: Comparisons): boolean {
  return [...results.values()].some(({ result }) => result === 'supports');
}
