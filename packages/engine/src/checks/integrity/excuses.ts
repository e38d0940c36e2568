// Most tests that go, or lose an assertion, do so with the feature that they checked. This finds the signs of that.
import type { ChangedFile, Sides } from '../../analysis/changed-file.ts';
import { mayBeTest, roleOf } from '../../analysis/file-roles.ts';
import { ImportGraph } from '../../analysis/import-graph.ts';
import { groupBy, memoize, once } from '../../common/collections.ts';
import { isManifest, isSourceFile, nameOf } from '../../common/paths.ts';
import { escapeRegExp } from '../../common/text.ts';
import { isAbsent } from '../../modules/resolve/resolution.ts';
import { expectationsOf, type TestFate } from './compare-tests.ts';
import type { Expectation } from './expectation.ts';
import type { FileVersions } from './pair-tests.ts';
import { isGross, isPlainLoss } from './plain-loss.ts';
import { strengthOf } from './strength.ts';
import type { Test } from './test-file.ts';
import type { Weakening } from './weakening.ts';
import { overlapOf, tellingWordsIn, wordsIn } from './words.ts';

const REACHES_BEYOND_IMPORTS =
  /child_process|execa|\b(spawn|exec\w*|fetch|readFile\w*|readdir\w*|existsSync)\(|\bpage\.|\$`/;
/** Other prose, such as a prompt or a template, is part of the product. */
const MANUAL = /(^|\/)(docs?|\.changeset)\/|^[^/]+$|(^|\/)(readme|changelog)[^/]*$/i;
const MOST_WORDS = { lost: 10, gained: 40, ofSlip: 6 };

export class Excuses {
  constructor(
    private readonly files: readonly ChangedFile[],
    private readonly versions: readonly FileVersions[],
    private readonly sides: Sides,
  ) {}

  /** A test whose weakenings all follow the source is only changed. */
  applyTo(fate: TestFate): TestFate | [] {
    if (fate.kind !== 'weakened') return fate;
    const { file, before, after } = fate;
    const weakenings = fate.weakenings.filter((one) => !this.followsSource(one, before, after));
    if (weakenings.length > 0) return { ...fate, weakenings };
    return after.block ? { kind: 'changed', file, before, after } : [];
  }

  /** Where the source or the suite is reworked, a small loss is most likely a part of that, and only a gross one is reported. */
  isPartOfRework(fate: TestFate, isSweep: boolean): boolean {
    if (fate.kind !== 'weakened') return false;
    const { before, after, weakenings } = fate;
    const plain = weakenings.filter((one) => isPlainLoss(one, before, after));
    if (plain.length === 0) return true;
    return !plain.some(isGross) && (isSweep || this.reworks() || this.readsEditedFile(before.file));
  }

  /** Whether a removed test names a module, an export or a word that the change takes out of the source. */
  isObsolete({ before }: TestFate): boolean {
    if (!before) return false;
    const { isBroken, goneNames } = this.importsOf(before.file);
    if (isBroken || this.dropsPackageOf(before.file) || goneNames.some((name) => before.words().has(name))) return true;
    return tellingWordsIn(before.text).some((word) => this.loses(word));
  }

  /** The removed tests that ran, checked something, and have no successor. */
  unexplainedAmong(removals: readonly TestFate[], all: readonly TestFate[]): TestFate[] {
    const isTelling = (test: Test): boolean =>
      !test.off() &&
      expectationsOf(test).some(
        (one) => strengthOf(one) > 1 && one.demand !== 'type' && /[\p{L}_$]/u.test(one.subject.resolved),
      );
    const candidates = removals.filter(({ before }) => before && isTelling(before));
    if (candidates.length === 0) return [];
    // A test that gains assertions may have taken another in.
    const written = all.flatMap(({ before, after }) =>
      after && isTelling(after) && after.assertions().length > (before?.assertions().length ?? 0) ? after : [],
    );
    return [...groupBy(candidates, ({ file }) => file)].flatMap(([file, fates]) => {
      const { subjects, names } = this.importsOf(fates[0].before?.file ?? file);
      const successors = written.filter(
        (after) =>
          after.file === file || this.importsOf(after.file, 'head').subjects.some((one) => subjects.includes(one)),
      );
      const oldPath = fates[0].before?.file ?? file;
      if (this.readsEditedFile(oldPath)) return [];
      // A fix that is more than a slip of a word or two, or that has a test of its own, may well have made an old test wrong.
      if ((written.length > 0 || this.churn() > MOST_WORDS.ofSlip) && this.editsSubjectOf(oldPath)) return [];
      const isSucceeded = (test: Test): boolean => {
        const used = names.filter((name) => test.words().has(name));
        return successors.some(
          (after) =>
            used.length === 0 ||
            !names.some((name) => after.words().has(name)) ||
            used.some((name) => after.words().has(name)),
        );
      };
      return fates.filter(({ before }) => before && !isSucceeded(before) && !this.hasTwin(before));
    });
  }

  private followsSource({ how, before, after, lost, instead }: Weakening, oldTest: Test, test: Test): boolean {
    if (how === 'swallowed' || how === 'conditional') return false;
    // A bound or a part of a text moves with the number or the wording in the source.
    const hasSameMatcher = lost.every(({ demand }) => demand === instead?.demand);
    // A value that the test took from the product may be gone from it.
    const isBorrowed = ({ literal, value }: Expectation): boolean =>
      !literal && !/["/]/.test(value) && tellingWordsIn(value).some((word) => this.loses(word));
    if (how === 'loosened' && !hasSameMatcher) return lost.every(isBorrowed);
    if (wordsIn(instead?.value ?? '').some((word) => (this.balance().get(word) ?? 0) > 0)) return true;
    const kept = new Set(tellingWordsIn(after?.text ?? ''));
    const named = [after ? '' : before.text, ...lost.flatMap(({ subject, value }) => [subject.written, value])].join(
      ' ',
    );
    const left = new Set(tellingWordsIn(test.text));
    const gone = tellingWordsIn(oldTest.text).filter((word) => !left.has(word));
    return [...tellingWordsIn(named).filter((word) => !kept.has(word)), ...gone].some((word) => this.loses(word));
  }

  /** Whether a manifest no longer names a package that the test file imported. */
  private readonly dropsPackageOf = memoize((test: string): boolean => {
    const text = this.versions.find(({ before }) => before?.path === test)?.before?.text ?? '';
    const manifests = this.files.filter(({ path }) => isManifest(path));
    const names = manifests.flatMap(({ removed, after }) =>
      removed.flatMap((line) => /^\s*("[^"]+"):/.exec(line)?.[1] ?? []).filter((key) => !after.includes(`${key}:`)),
    );
    return names.some((key) => new RegExp(`(from |require\\()['"]${escapeRegExp(key.slice(1, -1))}['"/]`).test(text));
  });

  /** A test may check the text of a guide, a workflow or a fixture, and then follows its edits. */
  private readonly readsEditedFile = memoize((test: string): boolean => {
    const text = this.versions.find(({ before }) => before?.path === test)?.before?.text ?? '';
    const isRead = ({ path, oldPath }: ChangedFile): boolean =>
      oldPath !== undefined && !isSourceFile(path) && text.includes(nameOf(oldPath));
    return /\breadFile/.test(text) && this.files.some(isRead);
  });

  private loses(word: string): boolean {
    return (this.balance().get(word) ?? 0) < 0;
  }

  /** Whether the change does more to the source than mend a line or two. */
  readonly reworks = once(() => {
    const counts = [...this.balance().values()];
    const lost = counts.reduce((sum, count) => sum - Math.min(count, 0), 0);
    return lost > MOST_WORDS.lost || counts.reduce((sum, count) => sum + Math.max(count, 0), 0) > MOST_WORDS.gained;
  });

  private readonly churn = once(() => [...this.balance().values()].reduce((sum, count) => sum + Math.abs(count), 0));

  /** A test whose imports lead to none of the edited files has no part in the change. Most others may have. */
  private readonly editsSubjectOf = memoize((test: string): boolean => {
    if (this.balance().size === 0) return false;
    const { project } = this.sides.base();
    const edited = this.files.filter((file) => file.oldPath !== undefined && isOfProduct(file));
    const text = project.tree.read(test) ?? '';
    if (this.importsOf(test).subjects.length === 0 || REACHES_BEYOND_IMPORTS.test(text)) return true;
    const targets = edited.flatMap(({ oldPath }) => oldPath ?? []);
    return [...this.oldImports().importersOf(targets, [test]).values()].some((tests) => tests.length > 0);
  });

  private readonly oldImports = once(() => new ImportGraph(this.sides.base()));

  /** How many more times the product holds each word than it did. */
  private readonly balance = once(() => {
    const counts = new Map<string, number>();
    this.sides.analysis.project.tree.prefetch(this.files.flatMap(({ path, isDeleted }) => (isDeleted ? [] : path)));
    this.sides.change.baseTree().prefetch(this.files.flatMap(({ oldPath }) => oldPath ?? []));
    for (const file of this.files) {
      const isOfBuild = file.role() === 'config' && (isSourceFile(file.path) || isManifest(file.path));
      if (!isOfBuild && !isOfProduct(file)) continue;
      for (const [text, step] of [
        [file.before, -1],
        [file.after, 1],
      ] as const)
        for (const word of [...tellingWordsIn(text), ...(text.match(/\b\d+\b/g) ?? [])])
          counts.set(word, (counts.get(word) ?? 0) + step);
    }
    return counts;
  });

  /** Whether a test of the same title, or with the same assertions, is still there. */
  private hasTwin(test: Test): boolean {
    const own = this.versions.find(({ before }) => before?.path === test.file)?.after;
    const keyOf = (one: Test): string[] =>
      expectationsOf(one).map(({ subject, demand, value }) => `${subject.resolved} ${demand} ${value}`);
    const wanted = keyOf(test);
    // Two suites may each have a test that 'works'.
    const isNamesake = (other: Test): boolean =>
      other.name === test.name || (other.title === test.title && overlapOf(other.words(), test.words()) > 0.5);
    const isTwin = (other: Test): boolean => {
      const keys = new Set(keyOf(other));
      return !other.off() && (isNamesake(other) || wanted.every((key) => keys.has(key)));
    };
    if (own?.tests.some(isTwin)) return true;
    return test.title.length > 10 && this.otherTests().some((text) => text.includes(test.title));
  }

  private readonly otherTests = once(() => {
    const { tree } = this.sides.analysis.project;
    const paths = tree.files().filter((path) => isSourceFile(path) && mayBeTest(path));
    tree.prefetch(paths);
    return paths.map((path) => tree.read(path) ?? '');
  });

  /** What a test file imports, as the head has it. */
  private importsOf(
    path: string,
    side: 'base' | 'head' = 'base',
  ): { subjects: string[]; names: string[]; goneNames: string[]; isBroken: boolean } {
    return this.imports(`${side} ${path}`);
  }

  private readonly imports = memoize((key: string) => {
    const path = key.slice(5);
    const { analysis, base, change } = this.sides;
    const { project, resolver } = key.startsWith('base') ? base() : analysis;
    const facts = project.facts.get(project.tree, path, 'everything');
    const found = { subjects: [] as string[], names: [] as string[], goneNames: [] as string[], isBroken: false };
    for (const { specifier, names, valueBindings, typeOnly } of 'reason' in facts ? [] : facts.references) {
      const resolution = resolver.resolve(specifier, path);
      found.isBroken ||= !typeOnly && isAbsent(resolution) && resolution.kind === 'no-file';
      for (const old of resolution.kind === 'file' && !typeOnly ? resolution.files : []) {
        const file = change.removed.get(old) ?? old;
        const { tree } = analysis.project;
        if (/^(test|support)$/.test(roleOf(old, () => project.tree.read(old) ?? ''))) continue;
        if (tree.isFile(file)) found.subjects.push(file);
        const text = tree.read(file) ?? '';
        // An earlier commit may have taken the export out, and left its tests failing.
        const wasGone = (name: string): boolean =>
          name !== 'default' && !/\bexport \*|\bexports\b/.test(text) && !text.includes(name);
        const isGone = (name: string): boolean =>
          wasGone(name) ||
          (change.touched.has(file) && base().exports.has(old, name) && !analysis.exports.has(file, name));
        if (isSourceFile(file)) found.goneNames.push(...names.map(({ name }) => name).filter(isGone));
        found[tree.isFile(file) ? 'names' : 'goneNames'].push(...valueBindings, ...names.map(({ name }) => name));
      }
    }
    return found;
  });
}

function isOfProduct(file: ChangedFile): boolean {
  return /^(source|asset|tooling)$/.test(file.role()) || (file.role() === 'docs' && !MANUAL.test(file.path));
}
