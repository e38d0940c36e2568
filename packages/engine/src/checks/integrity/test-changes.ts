// Compares the tests of a whole change, and holds each loss against what the change does to the source.
import type { Program } from 'oxc-parser';
import type { Analysis } from '../../analysis/analysis.ts';
import { ChangedFile, type Sides } from '../../analysis/changed-file.ts';
import { isFixture, mayBeTest, roleOf } from '../../analysis/file-roles.ts';
import { memoize } from '../../common/collections.ts';
import { isSourceFile } from '../../common/paths.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { parseFile } from '../../syntax/read-facts.ts';
import type { Tree } from '../../tree/tree.ts';
import { compareTests, type TestFate } from './compare-tests.ts';
import { doubtAbout } from './doubts.ts';
import { Excuses } from './excuses.ts';
import type { FileVersions } from './pair-tests.ts';
import { functionOf, type HelperLookUp } from './read-assertions.ts';
import { readTestFile, type TestFile } from './test-file.ts';

/** `doubt` says what in the change may make up for it. */
export type Loss = TestFate & { readonly doubt: string | undefined };

export interface TestChanges {
  readonly fates: readonly TestFate[];
  /** The losses that nothing in the change accounts for. */
  readonly unexplained: readonly Loss[];
  /** The tests that are gone with the code that they checked. */
  readonly obsolete: ReadonlySet<TestFate>;
  readonly versions: readonly FileVersions[];
  /** The fates as the test files alone show them. */
  readonly asWritten: readonly TestFate[];
  /** Whether the change does more to the source than mend a line or two. */
  readonly isRework: () => boolean;
}

/** The modules of one side of the change. */
interface Modules {
  readonly resolver: () => Analysis['resolver'];
  readonly read: (path: string) => string | undefined;
}

/** A change that rewrites more tests than this moves them to another library or another shape. */
const MOST_EDITED_TESTS = 20;

const ofChange = new WeakMap<Sides, TestChanges>();
/** An editor asks after every keystroke, when all files but one are as they were. */
const ofBase = new WeakMap<Tree, Map<string, TestFile>>();

export function testChangesOf(sides: Sides): TestChanges {
  const known = ofChange.get(sides);
  if (known) return known;
  const files = filesOf(sides);
  const versions = versionsOf(files.filter(holdsTests), sides);
  const excuses = new Excuses(files, versions, sides);
  const all = compareTests(versions);
  const fates = all.flatMap((fate) => excuses.applyTo(fate));
  const removals = fates.filter(({ kind }) => kind === 'removed');
  const obsolete = new Set(removals.filter((fate) => excuses.isObsolete(fate)));
  const isSweep = fates.filter(({ kind }) => kind === 'changed').length > MOST_EDITED_TESTS;
  const unexplained = [
    ...fates.filter(
      (fate) => fate.kind === 'disabled' || (fate.kind === 'weakened' && !excuses.isPartOfRework(fate, isSweep)),
    ),
    ...excuses.unexplainedAmong(
      removals.filter((fate) => !obsolete.has(fate)),
      fates,
    ),
  ].map((fate) => ({ ...fate, doubt: doubtAbout(fate, fates, versions) }));
  const changes = { fates, unexplained, obsolete, versions, asWritten: all, isRework: excuses.reworks };
  ofChange.set(sides, changes);
  return changes;
}

/** Every added, edited and deleted file. */
export function filesOf(sides: Sides): ChangedFile[] {
  const { touched, removed } = sides.change;
  const deleted = [...removed].flatMap(([path, movedTo]) => (movedTo === undefined ? path : []));
  return [...touched.keys(), ...deleted].map((path) => new ChangedFile(path, sides));
}

export function mayHoldTests(path: string): boolean {
  return isSourceFile(path) && !isFixture(path) && (mayBeTest(path) || /test|spec/i.test(path));
}

function holdsTests(file: ChangedFile): boolean {
  return mayHoldTests(file.path) && /^(test|support)$/.test(file.role());
}

function versionsOf(files: readonly ChangedFile[], { change, analysis, base }: Sides): FileVersions[] {
  if (files.length === 0) return [];
  const baseTree = change.baseTree();
  baseTree.prefetch(files.flatMap(({ oldPath }) => oldPath ?? []));
  const kept = ofBase.get(baseTree) ?? new Map<string, TestFile>();
  ofBase.set(baseTree, kept);
  const atHead: Modules = { resolver: () => analysis.resolver, read: (path) => analysis.project.tree.read(path) };
  // Where a change only edits scripts, imports lead where they did, and the base's manifests need not be read.
  const onlyEdits =
    change.removed.size === 0 && [...change.touched].every(([path, old]) => path === old && isSourceFile(path));
  const atBase: Modules = {
    resolver: () => (onlyEdits ? analysis : base()).resolver,
    read: (path) => (onlyEdits && !change.touched.has(path) ? atHead : baseTree).read(path),
  };
  const read = (side: string, path: string, text: string, modules: Modules): TestFile => {
    const last = kept.get(`${side} ${path}`);
    const file = last?.text === text ? last : readTestFile(path, text, helpersIn(modules, path));
    kept.set(`${side} ${path}`, file);
    return file;
  };
  // A file that cannot be read seems empty, and its tests are not gone.
  return files
    .filter(({ path, isDeleted }) => isDeleted || analysis.project.tree.read(path) !== undefined)
    .map(({ path, oldPath, isDeleted, before, after }) => ({
      before: oldPath === undefined ? undefined : read('base', oldPath, before, atBase),
      after: isDeleted ? undefined : read('head', path, after, atHead),
    }));
}

function helpersIn(modules: Modules, importer: string): HelperLookUp {
  const moduleOf = memoize((specifier: string): { program?: Program; code: string } | undefined => {
    const resolution = modules.resolver().resolve(specifier, importer);
    const [path] = resolution.kind === 'file' ? resolution.files : [];
    const read = (): string => modules.read(path ?? '') ?? '';
    if (path === undefined || !mayHoldTests(path) || !/^(test|support)$/.test(roleOf(path, read))) return undefined;
    return /\b(expect|assert|should|t\.\w+\()/.test(read()) ? (parseFile(path, read())[0] ?? { code: '' }) : undefined;
  });
  return (specifier, name) => {
    const module = moduleOf(specifier);
    if (!module?.program) return module && true;
    const { program, code } = module;
    const byDefault = program.body.find((statement) => statement.type === 'ExportDefaultDeclaration');
    const declaration = name === 'default' ? byDefault?.declaration : declarationOf(name, [program]);
    const node = functionOf(declaration);
    return node && { node, scope: { code, ancestors: [program], bound: new Map() } };
  };
}
