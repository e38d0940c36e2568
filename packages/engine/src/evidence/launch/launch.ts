// Decides what starts a test file, where, and with which flags.
import type { ChangedFiles } from '../../analysis/changed-files.ts';
import { asRecord } from '../../common/collections.ts';
import { folderOf, nameOf, relativePath } from '../../common/paths.ts';
import { OTHER_RUNNER_MODULES, TEST_RUNNERS, type TestRunnerRow } from '../../project/test-runners.ts';
import { type ScriptLaunch, testCommandOf } from './scripts.ts';
import { type Invocation, invocationIn } from './test-script.ts';

export interface RunnerLaunch extends Invocation {
  readonly runner: TestRunnerRow;
  /** From the root. */
  readonly folder: string;
}

const PLAIN: Invocation = { flags: [], nodeFlags: [], env: {} };

/** A runner starts in the nearest package that has a script or a config for it, or else that depends on it. */
export function launchOf(file: string, changed: ChangedFiles, isFromRoot = false): RunnerLaunch | undefined {
  const runner = runnerOf(file, changed);
  if (!runner) return undefined;
  const above = changed.analysis.project.manifests.above(folderOf(file));
  for (const { json, folder } of isFromRoot ? above.toReversed() : above) {
    const invocation = invocationIn(json.scripts, runner, relativePath(folder, folderOf(file)));
    if (invocation ?? hasConfig(runner, folder, changed)) return { runner, folder, ...(invocation ?? PLAIN) };
  }
  const home = above.find(({ dependencies }) => dependencies.has(runner.packageName ?? '')) ?? above[0];
  return { runner, folder: home?.folder ?? '', ...PLAIN };
}

/** For a runner that izri does not know. */
export function scriptLaunchOf(file: string, { analysis, imports }: ChangedFiles): ScriptLaunch | undefined {
  const programs = imports.importsOf(file).packages.map(nameOf);
  for (const manifest of analysis.project.manifests.above(folderOf(file))) {
    const command = testCommandOf(manifest, programs);
    if (command) return command;
  }
  return undefined;
}

/** What the test or its helpers import decides. One that uses globals belongs to the nearest package's runner. */
export function runnerOf(file: string, changed: ChangedFiles): TestRunnerRow | undefined {
  // A test that the change moves or deletes may still run in its old form.
  const isGone = changed.change.removed.has(file);
  const { facts, tree, manifests } = (isGone ? changed.base() : changed.analysis).project;
  const above = manifests.above(folderOf(file));
  const testCode = new Set([file]);
  for (const current of testCode) {
    const read = facts.get(tree, current, 'everything');
    const specifiers =
      'reason' in read ? [] : read.references.filter(({ typeOnly }) => !typeOnly).map(({ specifier }) => specifier);
    const imported = TEST_RUNNERS.find(({ module }) => specifiers.includes(module));
    if (imported) {
      const isStarted = (runner: TestRunnerRow): boolean =>
        above.some(({ json }) => invocationIn(json.scripts, runner, ''));
      const standIn = TEST_RUNNERS.find((runner) => runner.standsInFor?.includes(imported.name) && isStarted(runner));
      return standIn && !isStarted(imported) ? standIn : imported;
    }
    if (specifiers.some((specifier) => OTHER_RUNNER_MODULES.includes(specifier))) return undefined;
    for (const next of changed.imports.importsOf(current).files)
      if (changed.roleOf(next) === 'support') testCode.add(next);
  }

  const withGlobals = TEST_RUNNERS.filter(({ hasGlobals }) => hasGlobals);
  for (const { json, dependencies, folder } of above) {
    const scripts = asRecord(json.scripts);
    const found =
      withGlobals.find((runner) => invocationIn({ test: scripts.test }, runner, '')) ??
      withGlobals.find((runner) => invocationIn(scripts, runner, '') ?? hasConfig(runner, folder, changed)) ??
      withGlobals.find(({ packageName = '' }) => dependencies.has(packageName));
    if (found) return found;
  }
  return undefined;
}

function hasConfig(
  { config, manifestField }: TestRunnerRow,
  folder: string,
  { tree, analysis }: ChangedFiles,
): boolean {
  return (
    tree.list(folder).some((entry) => config?.test(entry)) ||
    (manifestField !== undefined && analysis.project.manifests.in(folder)?.json[manifestField] !== undefined)
  );
}
