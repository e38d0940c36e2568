import type { ChangedFiles } from '../analysis/changed-files.ts';
import { isFixture, mayHideTests, roleOf } from '../analysis/file-roles.ts';
import { allTests } from '../analysis/related-tests.ts';
import { compareText, unique } from '../common/collections.ts';
import {
  childPath,
  folderOf,
  foldersUpFrom,
  isSourceFile,
  isWithin,
  nameOf,
  withoutScriptExtension,
} from '../common/paths.ts';
import type { Variant } from '../evidence/test-runner.ts';
import { loadedFirstIn } from '../evidence/trust.ts';
import { goneImportsOf } from './gone-imports.ts';
import { onlyFollowsMove } from './moved-imports.ts';

export type Undoing = Required<Pick<Variant, 'restore' | 'remove'>>;

/** What the revert check would undo and run. */
export interface RevertPlan {
  /** The changed files whose behaviour differs. */
  readonly sources: readonly string[];
  /** For each of those, the tests that import it, nearest first. */
  readonly importers: ReadonlyMap<string, readonly string[]>;
  /** The tests that the change edits, or whose helpers, fixtures or snapshots it edits. */
  readonly own: readonly string[];
  /** The tests whose imports do not tell what they load, such as those that start a program or have a set-up file. */
  readonly blind: readonly string[];
  /** For each source that an edited script among the tests loads, that script, if it shows no tests and no test imports it. */
  readonly unreadTests: ReadonlyMap<string, string>;
  /** Every selected test, in the order in which they run. A later wave runs only while something is undecided. */
  readonly waves: readonly (readonly string[])[];
  /** Takes back all of the change but its tests and configs. */
  readonly undoing: Undoing;
}

const DATA = /\.(json5?|ya?ml|toml|sql|graphql|gql|html|txt)$/;
const STARTS_PROGRAM = /['"](node:)?(child_process|worker_threads|execa|tinyexec|nano-spawn|cross-spawn)['"]/;
/** The sizes of the waves before the last. Each wave costs two starts of the runner. */
const FIRST_WAVE = 4;
const SECOND_WAVE = 8;

/** A plan, or why there is nothing to revert. */
export function planRevert(changed: ChangedFiles): RevertPlan | string {
  const code = changed.withRole('source', 'tooling').filter((file) => canRun(file, changed));
  const data = changed.withRole('asset').filter((file) => DATA.test(file));
  const hidden = changed.withRole('config').filter(isProgramInHiddenFolder);
  const candidates = [...code, ...data, ...hidden].filter(
    (file) => changed.behavesDifferently(file) && !onlyFollowsMove(file, changed),
  );
  if (candidates.length === 0)
    return code.length === 0 ? 'the change adds or edits no source' : 'the change is only to comments, layout or types';

  const tests = allTests(changed);
  const distances = changed.imports.distancesTo(candidates, tests);
  // A script or a data file counts as source when a test loads it.
  const sources = candidates.filter((file) => changed.roleOf(file) === 'source' || distances.get(file)?.size).sort();
  if (sources.length === 0) return 'the change adds or edits no source';

  const distanceOf = (source: string, test: string): number =>
    stemOf(source) === stemOf(test) ? 0 : (distances.get(source)?.get(test) ?? Infinity);
  const importers = new Map(
    sources.map((source) => [
      source,
      nearestFirst(distances.get(source)?.keys() ?? [], (test) => distanceOf(source, test)),
    ]),
  );
  const importing = new Set([...importers.values()].flat());
  const own = ownTests(changed);
  const startsProgram = (test: string): boolean => STARTS_PROGRAM.test(changed.textOf(test));
  const homes = sources.filter((file) => !importers.get(file)?.length).map((file) => packageOf(file, changed));
  const setUp = setupsLoading(sources, tests, changed).map((file) => packageOf(file, changed));
  const blind = unique([
    ...own.filter((test) => !importing.has(test) || startsProgram(test)),
    ...tests.filter((test) => homes.includes(packageOf(test, changed)) && startsProgram(test)),
    ...tests.filter((test) => setUp.some((folder) => isWithin(folder, test))),
  ]);

  const nearness = (test: string): number => Math.min(...sources.map((source) => distanceOf(source, test)));
  const others = nearestFirst(new Set([...importing, ...blind]), nearness).filter((test) => !own.includes(test));
  const undoneScripts = hiddenProgramsAmong(sources, changed);
  const isReverted = (file: string): boolean =>
    ['source', 'tooling', 'asset'].includes(changed.roleOf(file)) || undoneScripts.has(file);
  const waves = wavesOf(own, others, nearness);
  const unreadTests = unreadTestsOf(sources, tests, changed);
  return { sources, importers, own, blind, unreadTests, waves, undoing: undoing(changed, isReverted) };
}

/** The test files that the change adds or edits in more than comments, layout and types. */
export function writtenTestFiles(changed: ChangedFiles): string[] {
  return changed.withRole('test').filter((file) => canRun(file, changed) && changed.behavesDifferently(file));
}

/** The whole base, but for renamed tests, whose results are matched by their new names. */
export function baseVariant(changed: ChangedFiles): Undoing {
  const { touched } = changed.change;
  return undoing(changed, (file) => changed.roleOf(file) !== 'test' || (touched.get(file) ?? file) === file);
}

export function packageOf(file: string, { analysis }: ChangedFiles): string {
  return analysis.project.manifests.above(folderOf(file))[0]?.folder ?? '';
}

function ownTests(changed: ChangedFiles): string[] {
  const edited = changed.withRole('test').filter((file) => canRun(file, changed));
  const support = [...changed.change.touched.keys()].filter((file) => changed.roleOf(file) === 'support');
  const tests = allTests(changed);
  const snapshotted = support
    .filter((file) => file.endsWith('.snap'))
    .map((file) => childPath(folderOf(folderOf(file)), nameOf(file).slice(0, -'.snap'.length)))
    .filter((file) => tests.includes(file));
  const leaning = [...changed.imports.distancesTo(support, tests).values()].flatMap((steps) =>
    nearestFirst(steps.keys(), (test) => steps.get(test) ?? 0),
  );
  // Every test may import an edited helper, and then it points at none of them.
  const isTelling = edited.length === 0 || leaning.length <= FIRST_WAVE;
  return unique([...edited, ...snapshotted, ...(isTelling ? leaning.slice(0, SECOND_WAVE) : [])]);
}

/** A runner loads a set-up file before every test, and with it what that imports. A preset may find one by its name. */
function setupsLoading(sources: readonly string[], tests: readonly string[], changed: ChangedFiles): string[] {
  const folders = unique(unique(tests.map(folderOf)).flatMap((folder) => foldersUpFrom(folder)));
  const named = new Set(
    folders.flatMap((folder) => loadedFirstIn(folder, changed, { started: false, anyInConfig: true })),
  );
  const isSetup = (file: string): boolean =>
    named.has(withoutScriptExtension(file))
      ? changed.roleOf(file) !== 'test'
      : /setup/i.test(nameOf(file)) && !isFixture(file) && /^(support|config)$/.test(changed.roleOf(file));
  const setups = changed.tree.files().filter((file) => isSourceFile(file) && isSetup(file));
  return unique([...changed.imports.importersOf(sources, setups).values()].flat());
}

function unreadTestsOf(
  sources: readonly string[],
  tests: readonly string[],
  changed: ChangedFiles,
): Map<string, string> {
  const scripts = changed.withRole('support').filter((file) => mayHideTests(file) && changed.behavesDifferently(file));
  const unused = [...changed.imports.importersOf(scripts, tests)].flatMap(([file, users]) =>
    users.length === 0 ? file : [],
  );
  const loading = [...changed.imports.importersOf(sources, unused)];
  return new Map(loading.flatMap(([source, [script]]) => (script === undefined ? [] : [[source, script] as const])));
}

/**
 * The closest neighbours run with the change's own tests, since they are the likeliest to be broken by it. Of more than
 * fit that are equally close, none is likelier than the rest, and they all wait.
 */
function wavesOf(own: readonly string[], others: readonly string[], nearness: (test: string) => number): string[][] {
  const room = Math.max(FIRST_WAVE - own.length, 0);
  const rings = [Infinity, 1, 0].map((most) => others.filter((test) => nearness(test) <= most).length);
  const first = own.length === 0 ? room : (rings.find((size) => size <= room) ?? room);
  const second = first + SECOND_WAVE;
  return [[...own, ...others.slice(0, first)], others.slice(first, second), others.slice(second)].filter(
    (wave) => wave.length > 0,
  );
}

function nearestFirst(tests: Iterable<string>, distanceOf: (test: string) => number): string[] {
  return Array.from(tests, (test) => ({ test, distance: distanceOf(test) }))
    .sort((a, b) => a.distance - b.distance || compareText(a.test, b.test))
    .map(({ test }) => test);
}

/** `src/tax.ts`, `src/tax/index.ts` and `test/tax.test.ts` have the same. */
function stemOf(file: string): string {
  const stem = nameOf(file).replace(/([-_](test|spec))?\..*$/, '');
  return (stem === 'index' ? nameOf(folderOf(file)) : stem).toLowerCase();
}

/** Such as the code of an action under .github, which only its folder makes a config. */
function isProgramInHiddenFolder(file: string): boolean {
  return isSourceFile(file) && /^(source|tooling)$/.test(roleOf(file.replace(/(^|\/)\.(?=[^/]+\/)/g, '$1'), () => ''));
}

/** Those among the sources, and what they loaded at the base that the change deletes or renames. */
function hiddenProgramsAmong(sources: readonly string[], changed: ChangedFiles): Set<string> {
  const programs = sources.filter((file) => changed.roleOf(file) === 'config');
  const oldPaths = programs.flatMap((file) => changed.change.touched.get(file) ?? []);
  return new Set([...programs, ...oldPaths, ...goneImportsOf(programs, changed)]);
}

/** Only a configured command can run tests in another language. */
function canRun(file: string, { analysis }: ChangedFiles): boolean {
  return isSourceFile(file) || analysis.project.config.verify.command !== undefined;
}

function undoing({ change, tree }: ChangedFiles, isUndone: (file: string) => boolean): Undoing {
  const files = [...change.touched.keys(), ...change.removed.keys()].filter(
    (file) => isUndone(file) && tree.entries.get(file) !== 'submodule' && !/(^|\/)node_modules\//.test(file),
  );
  const kindAtBase = (file: string): string | undefined => change.baseTree().entries.get(file);
  return {
    restore: files.filter((file) => kindAtBase(file) === 'file' || kindAtBase(file) === 'link'),
    remove: files.filter((file) => kindAtBase(file) === undefined),
  };
}
