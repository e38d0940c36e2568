import { unique } from '../common/collections.ts';
import type { Project } from '../project/project.ts';
import { inFolder, programCommand, yamlText } from './commands.ts';
import { suiteSteps } from './suite-steps.ts';
import { type Survey, surveyOf } from './survey.ts';

/** pnpm writes the lockfile format of its own major version, or of an earlier one. */
const PNPM_BY_LOCKFILE: Record<number, number> = { 5: 7, 6: 8 };

/** No branch leads to that commit any more, so even a full checkout lacks it. This runs before any of the change's code. */
const FETCH_REPLACED_COMMIT = `- name: Fetch the commit that a force-push replaced
  if: github.event.forced
  env:
    BEFORE: \${{ github.event.before }}
    GH_TOKEN: \${{ github.token }}
  run: git -c credential.helper='!gh auth git-credential' fetch origin "$BEFORE"`;

/** A GitHub workflow that runs `izri verify`. With `withSuite` it also runs all tests, for `izri report`. */
export function workflowFor(survey: Survey, withSuite: boolean): string {
  const izri = programCommand(survey, 'izri');
  const preparations = survey.suites.flatMap(({ runner, folder }) =>
    runner?.prepare ? inFolder(folder, `- run: ${programCommand(survey, runner.name, folder)} ${runner.prepare}`) : [],
  );
  // Plug'n'Play has no node_modules for verify to copy.
  const [name, command] = survey.isPlugAndPlay
    ? ['Check the change', 'check --fail-on error']
    : ['Check the change, and its tests without it', 'verify'];
  const steps = [
    '- uses: actions/checkout@v5\n  with:\n    fetch-depth: 0\n    persist-credentials: false',
    FETCH_REPLACED_COMMIT,
    ...setUpSteps(survey),
    `- run: ${installCommand(survey)}`,
    ...unique(preparations),
    '# This fails on each error. The rules in .izri/config.yml say which findings are errors.',
    '# Add --fail-on warn to fail on warnings too.',
    `- name: ${name}\n  run: ${izri} ${command} --format github --summary "$GITHUB_STEP_SUMMARY"`,
    ...(withSuite ? suiteSteps(survey) : []),
  ];
  return `name: izri

on:
  pull_request:
    # The description is checked too, and a re-run would read the old one.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [${yamlText(survey.defaultBranch)}]

concurrency:
  group: izri-\${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  izri:
    runs-on: ubuntu-latest
    steps:
${steps.join('\n').replace(/^/gm, '      ')}
`;
}

function setUpSteps({
  manager,
  isModernYarn,
  pinsManager,
  managerRange,
  lockfile,
  lockfileVersion = 9,
  nodeVersionFile,
  nodeVersion,
}: Survey): string[] {
  const version = nodeVersionFile ? `node-version-file: ${nodeVersionFile}` : `node-version: ${nodeVersion}`;
  // setup-node would ask the runner's own Yarn 1 for the cache, and knows nothing of Bun's.
  const isCached = lockfile !== undefined && manager !== 'bun' && !isModernYarn;
  const node = `- uses: actions/setup-node@v5\n  with:\n    ${version}\n    ${isCached ? `cache: ${manager}` : 'package-manager-cache: false'}`;
  if (manager === 'bun') return [node, '- uses: oven-sh/setup-bun@v2'];
  if (manager !== 'pnpm') return isModernYarn ? [node, '- run: corepack enable'] : [node];
  const wanted = managerRange === undefined ? (PNPM_BY_LOCKFILE[lockfileVersion] ?? 10) : yamlText(managerRange);
  const pnpmVersion = pinsManager ? '' : `\n  with:\n    version: ${wanted}`;
  return [`- uses: pnpm/action-setup@v4${pnpmVersion}`, node];
}

/** Nothing for a project that has nothing to install. */
export function installCommandOf(project: Project, root: string): string | undefined {
  const manifests = project.manifests.all();
  const isNeeded = project.manifests.in('') && manifests.some(({ dependencies }) => dependencies.size > 0);
  return isNeeded ? installCommand(surveyOf(project, root)) : undefined;
}

function installCommand({ manager, isModernYarn, lockfile }: Survey): string {
  if (lockfile === undefined) return `${manager} install`;
  return manager === 'npm' ? 'npm ci' : `${manager} install ${isModernYarn ? '--immutable' : '--frozen-lockfile'}`;
}
