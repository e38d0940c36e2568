import { asRecord, asString } from '../common/collections.ts';
import { parseYamlObject } from '../common/yaml.ts';
import type { Manifest } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import { startOf, TEST_RUNNERS, type TestRunnerRow } from '../project/test-runners.ts';
import type { Manager } from '../shell/invocation.ts';
import { expandedCommandsIn } from '../shell/shell.ts';
import { askGit } from '../tree/git.ts';
import { devEngineOf, nodeVersionOf, runsIzri } from './tool-versions.ts';

/** A package whose tests are run from its own folder. */
export interface Suite {
  readonly folder: string;
  readonly runner: TestRunnerRow | undefined;
  readonly testScript: string;
  /** Its own dependencies, and the root's. */
  readonly has: (name: string) => boolean;
}

/** What `izri init` learns of a repository. */
export interface Survey {
  readonly manager: Manager;
  /** Yarn 2 and later. */
  readonly isModernYarn: boolean;
  /** Yarn's Plug'n'Play, which has no node_modules. */
  readonly isPlugAndPlay: boolean;
  /** Whether package.json names the manager's version, which set-up actions then follow. */
  readonly pinsManager: boolean;
  /** The manager's range under `devEngines`, which they do not read. */
  readonly managerRange: string | undefined;
  readonly lockfile: string | undefined;
  readonly lockfileVersion: number | undefined;
  readonly nodeVersionFile: string | undefined;
  readonly nodeVersion: string;
  readonly suites: readonly Suite[];
  /** The root's dependencies. */
  readonly has: (name: string) => boolean;
  readonly hasPretest: boolean;
  readonly defaultBranch: string;
}

const MANAGERS_BY_LOCKFILE: Record<string, Manager> = {
  'pnpm-lock.yaml': 'pnpm',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
};

export function surveyOf(project: Project, root: string): Survey {
  const { tree, manifests } = project;
  const { json = {}, dependencies = new Map<string, string>() } = manifests.in('') ?? {};
  const [, pinned, major] = /^(npm|pnpm|yarn|bun)@(\d+)/.exec(asString(json.packageManager) ?? '') ?? [];
  const lockfile = Object.keys(MANAGERS_BY_LOCKFILE).find(
    (name) => tree.isFile(name) && (pinned === undefined || MANAGERS_BY_LOCKFILE[name] === pinned),
  );
  const lockText = tree.read(lockfile ?? '') ?? '';
  const byWorkspace = tree.isFile('pnpm-workspace.yaml') ? 'pnpm' : 'npm';
  const manager = (pinned as Manager | undefined) ?? MANAGERS_BY_LOCKFILE[lockfile ?? ''] ?? byWorkspace;
  const isModernYarn = manager === 'yarn' && (Number(major) > 1 || lockText.includes('__metadata:'));
  const { nodeLinker = 'pnp' } = parseYamlObject(tree.read('.yarnrc.yml') ?? '') ?? {};
  const remoteHead = askGit(root, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'])?.replace('origin/', '');
  const isBranch = (name: string): boolean =>
    askGit(root, ['rev-parse', '--verify', `refs/heads/${name}`]) !== undefined;
  return {
    manager,
    isModernYarn,
    isPlugAndPlay: isModernYarn && nodeLinker === 'pnp',
    pinsManager: pinned !== undefined,
    managerRange: devEngineOf(json, 'packageManager', manager),
    lockfile,
    lockfileVersion: Number(/^lockfileVersion: '?(\d+)/m.exec(lockText)?.[1]) || undefined,
    nodeVersionFile: ['.nvmrc', '.node-version'].find((name) => runsIzri(tree.read(name))),
    nodeVersion: nodeVersionOf(json),
    suites: suitesOf(project),
    has: (name) => dependencies.has(name),
    hasPretest: 'pretest' in asRecord(json.scripts),
    defaultBranch: remoteHead ?? ['main', 'master', 'trunk', 'develop'].find(isBranch) ?? 'main',
  };
}

/** The root, if it runs the tests itself. Otherwise each workspace that has a test script, since its config applies only there. */
function suitesOf({ tree, manifests, workspaces }: Project): Suite[] {
  const top = manifests.in('');
  if (!top) return [];
  const suiteOf = ({ folder, json, dependencies }: Manifest): Suite => {
    const testScript = asString(asRecord(json.scripts).test) ?? '';
    const has = (name: string): boolean => dependencies.has(name) || top.dependencies.has(name);
    return { folder, testScript, has, runner: runnerOf(testScript, has) };
  };
  const own = suiteOf(top);
  const members = (workspaces.membersAround('') ?? [])
    .map(suiteOf)
    .filter(({ folder, testScript }) => folder !== '' && isTestScript(testScript));
  const { runner, testScript } = own;
  const runsAll =
    runner && (isStartedBy(testScript, runner) || tree.list('').some((name) => runner.config?.test(name)));
  if (members.length > 0 && !runsAll) return members;
  if (runner || isTestScript(testScript)) return [own];
  // A runner that is built into Node or Bun needs neither a dependency nor a script.
  const tests = tree.files().filter((file) => /\.(test|spec)\.[cm]?[jt]sx?$/.test(file));
  const texts = tests.slice(0, 20).map((file) => tree.read(file) ?? '');
  const builtIn = TEST_RUNNERS.find((one) => !one.packageName && texts.some((text) => text.includes(one.module)));
  return builtIn ? [{ ...own, runner: builtIn }] : [];
}

/** `npm init` writes one that only prints an error. */
function isTestScript(script: string): boolean {
  return script !== '' && !script.startsWith('echo ');
}

function isStartedBy(script: string, runner: TestRunnerRow): boolean {
  return expandedCommandsIn(script).some((words) => startOf(runner, words) >= 0);
}

/** The test script decides where a project has several runners. */
function runnerOf(testScript: string, has: (name: string) => boolean): TestRunnerRow | undefined {
  const declared = TEST_RUNNERS.filter(({ packageName = '' }) => has(packageName));
  return TEST_RUNNERS.find((runner) => isStartedBy(testScript, runner)) ?? declared[0];
}
