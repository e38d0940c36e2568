// Old files that a config now leaves out of the tests, of coverage or of the type check.
import picomatch from 'picomatch';
import type { ChangedFile } from '../../../analysis/changed-file.ts';
import { mayBeTest, roleOf } from '../../../analysis/file-roles.ts';
import { asString } from '../../../common/collections.ts';
import { folderOf, isManifest, isSourceFile, isWithin, joinPath, nameOf, relativePath } from '../../../common/paths.ts';
import { listOf, plural } from '../../../common/text.ts';
import { belongsToCi } from '../../../project/ci-files.ts';
import { holdsWordsOf } from '../../../project/path-patterns.ts';
import { runnerConfiguredBy } from '../../../project/test-runners.ts';
import { isTsconfigName } from '../../../project/tsconfig.ts';
import { tellingWordsIn } from '../words.ts';
import { addedElsewhere, type Loosening, TOP_OF_FILE } from './loosening.ts';
import { isPipeline } from './read-steps.ts';
import type { Setting } from './settings.ts';

interface Selection {
  readonly of: 'tests' | 'coverage' | 'types';
  readonly includes: RegExp;
  readonly excludes: RegExp;
  /** Set for a runner that takes the tests which the others leave. */
  readonly drivesBrowser?: true;
}

const OF_TOOLS: readonly Selection[] = [
  {
    of: 'tests',
    includes: /^(test\.include|(jest\.)?test(Match|Regex)|(mocha\.)?spec|ava\.files)$/,
    excludes:
      /^(test\.exclude|(jest\.)?(test|module)PathIgnorePatterns|(mocha\.)?(ignore|exclude)|(scripts\.test(:unit|:ci)?|jobs\..*\.run)\.(exclude|ignore|testPathIgnorePatterns))$/,
  },
  { of: 'tests', includes: /^(jest\.)?roots$/, excludes: /^$/ },
  { of: 'tests', includes: /^scripts\.test\.paths$/, excludes: /^$/ },
  {
    of: 'coverage',
    includes: /(^|\.)(coverage\.include|collectCoverageFrom|(c8|nyc)\.include)$/,
    excludes: /(^|\.)(coverage\.exclude|coveragePathIgnorePatterns|(c8|nyc)\.exclude)$/,
  },
];
const OF_TSCONFIG: Selection = { of: 'types', includes: /^include$/, excludes: /^exclude$/ };
/** These configs use words that mean something else in others. */
const BY_CONFIG: readonly (readonly [name: RegExp, readonly Selection[]])[] = [
  [/^\.?(c8|nyc)/, [{ of: 'coverage', includes: /^include$/, excludes: /^exclude$/ }]],
  [/^ava\./, [{ of: 'tests', includes: /^files$/, excludes: /^$/ }]],
  [/^playwright\./, [{ of: 'tests', includes: /^testMatch$/, excludes: /^testIgnore$/, drivesBrowser: true }]],
  [
    /^cypress\./,
    [{ of: 'tests', includes: /^e2e\.specPattern$/, excludes: /^e2e\.excludeSpecPattern$/, drivesBrowser: true }],
  ],
  [/^(biome|karma|stryker)\./, []],
];
/** These are left out of one runner because another runs them. */
const OF_OTHER_RUNNER = /(^|[/.])(e2e|cypress|playwright|cy|dist|build|out)[/.]/;
const HOLDS_NO_LOGIC = /(^|[/.-])(index|types?|constants?|interfaces?|generated)[/.]/;
const MINIMUM = /(^|[.-])(lines|branches|functions|statements|100)$/;

/** Tools differ in what they make of `{a,}/b`. */
const EMPTY_CHOICE = /\{,|,\}/;
const RUN_OF_PATHS =
  /^(vitest(?: run)?|jest|mocha|ava|tape|(?:bun|deno) test|(?:node|tsx) --test)((?: +(?:--[\w-]+=\S+|['"]?[\w.*{][^\s&|;$]*))*)$/;

export function isExclusion({ path }: Setting): boolean {
  return OF_TOOLS.some(({ of, excludes }) => of === 'tests' && excludes.test(path));
}

export function narrowedSelections(
  file: ChangedFile,
  before: readonly Setting[],
  after: readonly Setting[],
): Loosening[] {
  const name = nameOf(file.path);
  // `files` names entry points, and the compiler follows their imports.
  const isByPattern = name === 'tsconfig.json' && !after.some(({ path }) => path === 'files');
  if (isTsconfigName(name)) return isByPattern ? narrowed(OF_TSCONFIG, file, before, after) : [];
  const selections = BY_CONFIG.find(([pattern]) => pattern.test(name))?.[1] ?? OF_TOOLS;
  // Coverage without a minimum is no gate.
  const hasMinimum = [before, after].every((all) => all.some(({ path }) => MINIMUM.test(path)));
  const [old, now] = withPathsOfScript(before, after);
  return selections.flatMap((one) => (one.of !== 'coverage' || hasMinimum ? narrowed(one, file, old, now) : []));
}

/** Adds the paths that the test script names, where both versions of it are plain enough to be compared. */
function withPathsOfScript(before: readonly Setting[], after: readonly Setting[]): [Setting[], Setting[]] {
  const [old, now] = [before, after].map((settings) => {
    const script = settings.find(({ path }) => path === 'scripts.test');
    const [, runner, rest = ''] = RUN_OF_PATHS.exec(String(script?.value)) ?? [];
    const values = rest
      .split(' ')
      .filter((word) => /^[^-]/.test(word))
      .map((word) => word.replace(/['"]/g, ''));
    return { runner, paths: script ? values.map((value) => ({ ...script, path: 'scripts.test.paths', value })) : [] };
  });
  // Without paths, only these take every test.
  const isKnown =
    old?.runner !== undefined &&
    old.runner === now?.runner &&
    (old.paths.length > 0 || /^(vitest|jest|bun|deno)/.test(old.runner));
  const isOfPaths = now?.paths.every(({ value }) => /[/*]|^(src|tests?|lib)$/.test(value));
  return isKnown && isOfPaths
    ? [
        [...before, ...old.paths],
        [...after, ...now.paths],
      ]
    : [[...before], [...after]];
}

function narrowed(
  selection: Selection,
  file: ChangedFile,
  before: readonly Setting[],
  after: readonly Setting[],
): Loosening[] {
  const { of, includes, excludes, drivesBrowser = false } = selection;
  const [old = [], now = []] = [before, after].map((all) =>
    all.filter(({ path }) => includes.test(path) || excludes.test(path)),
  );
  const differs = (a: readonly Setting[], b: readonly Setting[]): Setting[] =>
    a.filter((one) => !b.some(({ path, value }) => path === one.path && value === one.value));
  const [added, removed] = [differs(now, old), differs(old, now)];
  const isUnknown = [...added, ...removed].some(({ value }) => typeof value !== 'string' || EMPTY_CHOICE.test(value));
  const isSplit = after.some(({ path }) => /(^|\.)(projects|workspace|references)\b/.test(path));
  if (added.length + removed.length === 0 || isUnknown || isSplit) return [];

  const { tree } = file.sides.analysis.project;
  const folder = isPipeline(file.path) ? '' : folderOf(file.path);
  const testFolder = joinPath(folder, asString(after.find(({ path }) => path === 'testDir')?.value) ?? '');
  const [wasIn, isIn] = [selector(selection, old), selector(selection, now)];
  const wanted = of === 'tests' ? 'test' : 'source';
  const leftOut = tree.files().filter((path) => {
    if (!isWithin(testFolder, path) || !isSourceFile(path) || (of === 'tests') !== mayBeTest(path)) return false;
    const inFolder = relativePath(folder, path);
    if (isIn(inFolder) || !wasIn(inFolder) || !file.sides.change.baseTree().isFile(path)) return false;
    const hasOwnPackage = file.sides.analysis.project.manifests.above(folderOf(path))[0]?.folder !== folder;
    return (
      !hasOwnPackage &&
      (of === 'tests' ? OF_OTHER_RUNNER : HOLDS_NO_LOGIC).test(inFolder) === drivesBrowser &&
      roleOf(path, () => tree.read(path) ?? '') === wanted
    );
  });
  const [first] = leftOut;
  if (first === undefined || isTakenOver(file, of, [...added, ...removed])) return [];
  const cause = added.find((one) => excludes.test(one.path) && matcherOf(one)(relativePath(folder, first))) ?? added[0];
  const count = plural(leftOut.length, of === 'tests' ? 'old test file' : 'source file');
  const what = { tests: 'the test run', coverage: 'coverage', types: 'the type check' }[of];
  const { start, end } = cause ?? TOP_OF_FILE;
  return [
    {
      category: of === 'tests' ? 'test_disabled' : undefined,
      subject: String((cause ?? removed[0])?.value),
      message: `This config now leaves ${count} out of ${what}: ${listOf(leftOut, 3)}.`,
      observed: cause
        ? `${cause.path} now holds ${String(cause.value)}`
        : `${removed[0]?.path ?? ''} no longer holds ${String(removed[0]?.value)}`,
      start,
      end,
    },
  ];
}

/** Files are often left out of one config because another config, or a script of their own, takes them. */
function isTakenOver(file: ChangedFile, of: Selection['of'], edits: readonly Setting[]): boolean {
  if (of === 'coverage') return false;
  const isPeer = (path: string): boolean =>
    of === 'types' ? isTsconfigName(nameOf(path)) : runnerConfiguredBy(nameOf(path)) !== undefined;
  if (
    addedElsewhere(file, isPeer) !== '' ||
    (isPipeline(file.path) && file.added.length > file.removed.length) ||
    file.added.some((line) => !file.before.includes(/"test:[^"]+":/.exec(line)?.[0] ?? ''))
  )
    return true;
  const { tree } = file.sides.analysis.project;
  const others = tree
    .files()
    .filter(
      (path) =>
        path !== file.path &&
        (belongsToCi(path) || (folderOf(path) === folderOf(file.path) && (isPeer(path) || isManifest(path)))),
    );
  const words = edits
    .flatMap(({ value }) => tellingWordsIn(String(value)))
    .filter((word) => !/^(tests?|spec|src|[cm]?[jt]sx?|__tests__|rootdir)$/.test(word));
  const lines = others
    .flatMap((path) => (tree.read(path) ?? '').toLowerCase().split('\n'))
    .filter((line) => /test|spec|include/.test(line));
  return words.length > 0 && lines.some((line) => words.every((word) => line.includes(word)));
}

function selector({ includes, excludes }: Selection, settings: readonly Setting[]): (path: string) => boolean {
  const known = settings.filter(({ value }) => typeof value === 'string');
  const isNegated = ({ value }: Setting): boolean => String(value).startsWith('!');
  const wanted = known.filter((one) => includes.test(one.path) && !isNegated(one)).map(matcherOf);
  const unwanted = known.filter((one) => excludes.test(one.path) !== isNegated(one)).map(matcherOf);
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) && !unwanted.some((matches) => matches(path));
}

function matcherOf({ path: key, value }: Setting): (path: string) => boolean {
  const pattern = String(value)
    .replace(/^!/, '')
    .replace(/^(<rootDir>\/?|\.\/)/, '')
    .replace(/\/$/, '');
  if (pattern === '' || pattern === '.') return () => true;
  // A letter that may be absent is no plain part of a regular expression.
  const expression = String(value).replace('<rootDir>', '').replace(/\w\?/g, '*');
  if (/(Patterns|Regex)$/.test(key)) return (path) => holdsWordsOf(expression, `/${path}`);
  const globs = /^test[A-Z]/.test(key) ? [`**/${pattern}`] : [pattern, `${pattern}/**`];
  return picomatch(globs, { dot: true });
}
