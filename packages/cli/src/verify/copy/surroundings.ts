// What lies around some tests, and so which packages they may load. A wrong guess costs a second run, with all packages.
import {
  allTests,
  type ChangedFiles,
  folderOf,
  isSourceFile,
  launchOf,
  type Manifest,
  nameOf,
  runnerConfiguredBy,
  unique,
} from '@izri/engine/verify';

/** What a runner or a compiler finds without being told, or by a short name. */
const FOUND_UNNAMED =
  /babel|swc|postcss|^@types\/|^(typescript|tslib|core-js|regenerator-runtime|jsdom|happy-dom|canvas|sass(-embedded)?|less|stylus)$/;
const OTHER_TOOLS_CONFIG = /^\.?(rollup|webpack|karma|tsup|tsdown|gulp|grunt|release|renovate|eslint|prettier)|lock/i;
const LISTS_PACKAGES = /^scripts$|dependencies|^(overrides|resolutions|pnpm|keywords|description)$/i;
const PACKAGE_NAME = String.raw`(?:@[\w.-]+/)?\w[\w.-]*`;
const IN_SCRIPT = new RegExp(String.raw`(?<=['"\x60]|node_modules/|--\w+[ =]|-r )${PACKAGE_NAME}`, 'g');
const IN_SETTINGS = new RegExp(PACKAGE_NAME, 'g');

export interface Surroundings {
  /** Those above the tests, and above the files that they load. */
  readonly manifests: ReadonlySet<Manifest>;
  /** The runners, the packages that their configs or the tests of the same workspaces load, and those that reverted files name. */
  readonly imported: readonly string[];
  readonly mayLoad: (packageName: string) => boolean;
  /** Whether all this holds for another test too. */
  readonly covers: (test: string) => boolean;
}

export function surroundingsOf(first: readonly string[], changed: ChangedFiles): Surroundings {
  const { tree, imports, change } = changed;
  const above = (file: string): readonly Manifest[] => changed.analysis.project.manifests.above(folderOf(file));
  const homes = new Set(first.map((test) => above(test)[0]));
  const covers = (file: string): boolean => homes.has(above(file)[0]);
  const tests = unique([...first, ...allTests(changed).filter(covers)]);
  const owners = new Set(first.flatMap(above));
  const ownerFolders = new Set(['', ...Array.from(owners, ({ folder }) => folder)]);
  const near = tree.files().filter((file) => ownerFolders.has(above(file)[0]?.folder ?? ''));

  const configs = near.filter(
    (file) =>
      !file.startsWith('.github/') &&
      // Yarn commits itself as a script of megabytes.
      !changed.isExcluded(file) &&
      nameOf(file) !== 'package.json' &&
      !/ignore$|\.d\.[cm]?ts$/.test(file) &&
      !OTHER_TOOLS_CONFIG.test(nameOf(file)) &&
      changed.roleOf(file) === 'config' &&
      (isSourceFile(file) || ownerFolders.has(folderOf(file))),
  );
  const byTests = loadedBy(tests, changed);
  const ofRunners = configs.filter((file) => isSourceFile(file) && runnerConfiguredBy(nameOf(file)));
  const loaded = [...byTests, ...loadedBy(configs, changed)];
  // A test may also start a script, or load it by a computed name.
  const scripts = near.filter((file) => isSourceFile(file) && /^(source|support)$/.test(changed.roleOf(file)));
  const reverted = changed.all().flatMap(({ oldPath }) => (oldPath && isSourceFile(oldPath) ? oldPath : []));
  const launches = [...first, ...new Map(tests.map((test) => [folderOf(test), test])).values()].map((test) =>
    launchOf(test, changed),
  );
  const fields = Array.from(owners, ({ json }) => Object.entries(json).filter(([key]) => !LISTS_PACKAGES.test(key)));

  const code = unique([...loaded, ...scripts]);
  tree.prefetch([...code, ...configs]);
  const names = new Set(
    [
      ...code.map((file) => changed.textOf(file).match(IN_SCRIPT)),
      ...configs.map((file) => changed.textOf(file).match(IN_SETTINGS)),
      JSON.stringify([
        fields,
        launches.map((launch) => launch && { ...launch, runner: launch.runner.packageName }),
      ]).match(IN_SETTINGS),
    ].flatMap((found) => found ?? []),
  );
  // The head need not declare these any more, and no run at the head would show that one is missing.
  const ofBase = reverted.flatMap((file) => change.baseTree().read(file)?.match(IN_SCRIPT) ?? []);
  const runners = unique(launches.map((launch) => launch?.runner.name));
  return {
    manifests: new Set([...owners, ...loaded.flatMap(above)]),
    imported: unique([
      ...launches.flatMap((launch) => launch?.runner.packageName ?? []),
      ...[...byTests, ...ofRunners].flatMap((file) => imports.importsOf(file).packages),
      ...ofBase,
    ]),
    // An unknown runner may load anything, and a known one finds its own plug-ins.
    mayLoad: (name) =>
      names.has(name) ||
      FOUND_UNNAMED.test(name) ||
      runners.some((runner) => runner === undefined || name.includes(runner)),
    covers,
  };
}

function loadedBy(starts: readonly string[], { tree, imports }: ChangedFiles): string[] {
  const loaded = new Set(starts.filter((file) => isSourceFile(file) && tree.isFile(file)));
  for (const file of loaded) for (const one of imports.importsOf(file).files) if (isSourceFile(one)) loaded.add(one);
  return [...loaded];
}
