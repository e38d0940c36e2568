// Finds the edits by which a change could have made its own tests look green. The list cannot be complete.
import type { ChangedFiles } from '../analysis/changed-files.ts';
import { isFixture } from '../analysis/file-roles.ts';
import { asRecord, asString } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { parseJsonObject } from '../common/json.ts';
import {
  childPath,
  folderOf,
  foldersUpFrom,
  isManifest,
  joinPath,
  nameOf,
  withoutScriptExtension,
} from '../common/paths.ts';
import { belongsToCi, GITLAB_PIPELINE, isAction } from '../project/ci-files.ts';
import { runnerConfiguredBy, TEST_PROGRAMS, TEST_RUNNERS } from '../project/test-runners.ts';
import { differs } from '../tree/compare.ts';
import type { Tree } from '../tree/tree.ts';

export type EditKind =
  | "izri's config"
  | 'a setup file'
  | 'a runner config'
  | 'a build config'
  | 'a composite action'
  | 'the workflow that runs the tests'
  | 'its test scripts or settings';

/** Of the runners and coverage tools that have no row. */
const OTHER_RUNNER_CONFIG =
  /^((cypress|karma|wdio|nyc|c8)([.-][\w.-]+)?\.(conf(ig)?|workspace|projects)(\.[\w.-]+)?\.\w+|\.(nycrc|c8rc|taprc|coveragerc)(\.\w+)?|pytest\.ini|tox\.ini|phpunit\.xml(\.dist)?|\.rspec)$/;
const BUILD_CONFIG =
  /^((vite|babel|webpack|rollup|rspack|esbuild|tsup)([.-][\w.-]+)?\.config(\.[\w.-]+)?\.\w+|[jt]sconfig([.-].+)?\.json|\.(babelrc|swcrc)(\.\w+)?|pyproject\.toml|setup\.cfg|bunfig\.toml|turbo\.jsonc?|nx\.json|(gnu)?makefile|.+\.mk|justfile)$/i;
const SETUP_NAME = new RegExp(
  String.raw`^((${TEST_PROGRAMS}|tests?)[.-]?setup|setup[.-]?(${TEST_PROGRAMS}|tests?)|conftest)\.\w+$`,
  'i',
);
const SETUP_AMONG_TESTS = /(^|\/)(tests?|__tests__|spec|e2e)\/(.+\/)?(global[.-]?)?(setup|teardown)\.\w+$/i;
const SETUP_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|reporters?|preset)["']?\s*:\s*(?:\[[^\]]*\]|.*)/g;
const TEST_SCRIPT_NAME = /(^|[:_-])(tests?|e2e|cov(erage)?|spec)($|[:_-])/;
const TEST_COMMAND = new RegExp(
  String.raw`\b(${TEST_RUNNERS.map(({ command }) => command).join('|')}|tap|c8|nyc|izri (upload|verify))\b|\s--test\b`,
);
const RUNNER_FIELDS = [
  ...TEST_RUNNERS.flatMap(({ manifestField }) => manifestField ?? []),
  'tap',
  'c8',
  'nyc',
  'babel',
];

/** The workflow file that this process runs under, where the CI service says. */
export function producingWorkflow(env: Environment): string | undefined {
  if (env.GITLAB_CI) return env.CI_CONFIG_PATH ?? GITLAB_PIPELINE;
  if (env.CIRCLECI) return '.circleci/config.yml';
  return /\.github\/workflows\/[^@]+/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0];
}

/** The CI job that this process runs in. GitHub gives all jobs of a matrix one name, so their usual differences are added. */
export function producingJob(env: Environment): string | undefined {
  const name = env.GITHUB_JOB ?? env.CI_JOB_NAME ?? env.CIRCLE_JOB;
  return name && `${name} on ${process.platform} ${process.arch}, Node ${parseInt(process.versions.node)}`;
}

/** Each such edit, as the file and what it is. `workflows` produced the evidence, and when that is proven, no others did. */
export function shapingEdits(
  changed: ChangedFiles,
  workflows: readonly string[],
  isProven = false,
  matters: (file: string, kind: EditKind) => boolean = () => true,
): string[] {
  const { touched, removed, baseTree } = changed.change;
  const trees = [changed.tree, baseTree()];
  return [...touched.keys(), ...removed.keys()].sort().flatMap((file) => {
    const kind =
      isProven && belongsToCi(file) && !workflows.includes(file) ? undefined : kindOf(file, changed, trees, workflows);
    // git also lists a file of which only the timestamp changed.
    const isEdited = kind && differs(baseTree(), changed.tree, file) && matters(file, kind);
    return isEdited ? `${file} (${kind})` : [];
  });
}

function kindOf(
  file: string,
  changed: ChangedFiles,
  trees: Tree[],
  workflows: readonly string[],
): EditKind | undefined {
  const name = nameOf(file);
  if (file.startsWith('.izri/')) return "izri's config";
  if (isFixture(file)) return isLoadedBeforeTests(file, changed) ? 'a setup file' : undefined;
  if (isRunnerConfig(name)) return 'a runner config';
  if (BUILD_CONFIG.test(name)) return 'a build config';
  if (isAction(file) || file.startsWith('.github/actions/')) return 'a composite action';
  if (workflows.includes(file) || (belongsToCi(file) && trees.some((tree) => producesEvidence(file, tree, workflows))))
    return 'the workflow that runs the tests';
  if (isManifest(file)) {
    const [now, before] = trees.map((tree) =>
      JSON.stringify(testSettingsIn(parseJsonObject(tree.read(file) ?? '{}').value)),
    );
    return now === before ? undefined : 'its test scripts or settings';
  }
  const role = changed.roleOf(file);
  const isNamedSo = role !== 'test' && (SETUP_NAME.test(name) || SETUP_AMONG_TESTS.test(file));
  return role !== 'docs' && (isNamedSo || isLoadedBeforeTests(file, changed)) ? 'a setup file' : undefined;
}

function isRunnerConfig(name: string): boolean {
  return runnerConfiguredBy(name) !== undefined || OTHER_RUNNER_CONFIG.test(name);
}

/** The producer may call a reusable workflow. Where none is known, any workflow that records evidence may be it. */
function producesEvidence(file: string, tree: Tree, workflows: readonly string[]): boolean {
  if (workflows.length > 0) return workflows.some((workflow) => tree.read(workflow)?.includes(`./${file}`));
  return /\bizri(\.js)? (upload|verify)\b/.test(tree.read(file) ?? '');
}

/** The scripts that run tests, with their pre and post scripts and those that they call, and the runners' settings. */
function testSettingsIn(manifest: Record<string, unknown>): { scripts: [string, string][]; settings: unknown[] } {
  const scripts = new Map(
    Object.entries(asRecord(manifest.scripts)).map(([name, text]) => [name, asString(text) ?? '']),
  );
  const names = new Set(
    [...scripts].filter(([name, text]) => TEST_SCRIPT_NAME.test(name) || TEST_COMMAND.test(text)).map(([name]) => name),
  );
  for (const name of names) {
    const command = scripts.get(name) ?? '';
    const called = /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|--run)\b/.test(command)
      ? (command.match(/[\w:.-]+/g) ?? [])
      : [];
    for (const other of [`pre${name}`, `post${name}`, ...called]) if (scripts.has(other)) names.add(other);
  }
  return {
    scripts: [...names].sort().map((name) => [name, scripts.get(name) ?? '']),
    settings: RUNNER_FIELDS.map((field) => manifest[field]),
  };
}

/** Whether a runner's config or a test script above a file names it as something to run first. */
function isLoadedBeforeTests(file: string, changed: ChangedFiles): boolean {
  const isTest = changed.roleOf(file) === 'test';
  // A script or a config also names tests and their data in order to run them, which shapes no other test.
  const counting = { started: !isTest && !isFixture(file), anyInConfig: !isTest };
  return foldersUpFrom(folderOf(file)).some((folder) =>
    loadedFirstIn(folder, changed, counting).includes(withoutScriptExtension(file)),
  );
}

/**
 * The paths, without extensions, that a folder's runner configs and test scripts load before the tests. `started` adds
 * the programs that a script starts, and `anyInConfig` every path in a config that has keys of its own for such files.
 */
export function loadedFirstIn(
  folder: string,
  { tree, analysis }: ChangedFiles,
  { started, anyInConfig }: { readonly started: boolean; readonly anyInConfig: boolean },
): string[] {
  // The configs of a project that is itself a fixture load nothing into the repository's tests.
  if (isFixture(`${folder}/`)) return [];
  const starters = started ? String.raw`|\b(?:node|tsx|bash|sh)` : '';
  const loading = new RegExp(String.raw`(?:--(?:require|import|file)|-r${starters})[ =]+\S+`, 'g');
  const { scripts, settings } = testSettingsIn(analysis.project.manifests.in(folder)?.json ?? {});
  const configs = tree.list(folder).filter((name) => isRunnerConfig(name) || name.startsWith('vite.config.'));
  const textOf = (name: string): string => tree.read(childPath(folder, name)) ?? '';
  const texts = [
    ...scripts.flatMap(([, command]) => command.match(loading) ?? []),
    ...[JSON.stringify(settings, null, 1), ...configs.map(textOf)].flatMap((text) => text.match(SETUP_SETTING) ?? []),
    ...configs.filter((name) => anyInConfig && runnerConfiguredBy(name)?.configLoadsAnyPath).map(textOf),
  ];
  return texts
    .flatMap((text) => text.replaceAll('<rootDir>', '.').match(/[\w./@-]+/g) ?? [])
    .flatMap((path) => (/[./]/.test(path) ? withoutScriptExtension(joinPath(folder, path)) : []));
}
