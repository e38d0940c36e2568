// What the tests of a fresh copy may lack, in the order in which it is tried when they do not pass there.
import {
  type Assessment,
  buildOf,
  escapeRegExp,
  launchOf,
  preparationOf,
  REASONS,
  type RunResult,
  type ScriptStep,
  scriptLaunchOf,
  unique,
} from '@izri/engine/verify';
import { builtOutputOf, generatedNamedIn } from './copy/ignored-files.ts';
import type { Detours } from './runners/run-tests.ts';
import { manifestsAbove, untouchedWorkspacesOf, workspacesOf } from './workspaces.ts';

/** How the tests are run, beyond starting their runner. */
export interface Way {
  /** The project's own commands that come before each run. */
  readonly steps: readonly ScriptStep[];
  /** The files and folders that git ignores, and that the copy gets from the checkout. */
  readonly lent: readonly string[];
  readonly detours: Detours;
}

/** What went wrong in a run at the head. */
export interface Trouble {
  readonly files: readonly string[];
  /** Those of them that did not run to their end. */
  readonly stopped: readonly string[];
  /** The messages that speak of something missing. */
  readonly missing: string;
}

interface Remedy {
  readonly label: string;
  /** Nothing when it has nothing new to offer. */
  readonly apply: (way: Way, trouble: Trouble, assessment: Assessment) => Way | undefined;
}

const MISSING = /cannot find|not found|could not resolve|failed to (resolve|load)|ENOENT|unable to resolve/i;

const lendGenerated: Remedy = {
  label: 'with generated files from the checkout',
  apply: (way, { missing }, assessment) => withLent(way, missing ? generatedNamedIn(missing, assessment) : []),
};

export const REMEDIES: readonly Remedy[] = [
  {
    label: "with the checkout's build of unchanged workspaces",
    apply: (way, { files, missing }, assessment) =>
      withLent(way, missing ? builtOutputOf(untouchedWorkspacesOf(files, assessment), assessment) : []),
  },
  {
    label: "after the test script's own preparation",
    apply: (way, { files }, assessment) => withSteps(way, preparationFor(files, assessment), assessment),
  },
  // One missing file hides the next.
  lendGenerated,
  lendGenerated,
  lendGenerated,
  {
    label: 'after building the workspaces that they depend on',
    apply: (way, { files, missing }, assessment) =>
      withSteps(way, missing ? workspacesOf(files, assessment).flatMap(buildOf) : [], assessment),
  },
  {
    label: 'from the root',
    apply: (way, { stopped }, { changed }) =>
      withDetour(
        way,
        'root',
        stopped.filter((file) => launchOf(file, changed, true)?.folder !== launchOf(file, changed)?.folder),
      ),
  },
  {
    label: 'after the build script',
    apply: (way, { files, missing }, assessment) =>
      withSteps(way, missing ? ownBuildFor(files, assessment) : [], assessment),
  },
  {
    label: 'through the test script',
    apply: (way, { stopped }, { changed }) =>
      withDetour(
        way,
        'script',
        stopped.filter((file) => launchOf(file, changed) && scriptLaunchOf(file, changed)),
      ),
  },
];

/** Nothing when all is well, or when no other way of running could help. */
export function troubleIn({ cases, errors }: RunResult, tests: readonly string[]): Trouble | undefined {
  const hopeless = [REASONS.timeUp, REASONS.noRunner, REASONS.buildFailed];
  const own = [...errors].filter(([, error]) => !hopeless.some((reason) => error.includes(reason)));
  const failed = cases.filter(({ status }) => status === 'failed' || status === 'unfinished');
  const stopped = own.map(([file]) => file);
  const files = unique([...stopped, ...failed.flatMap(({ file }) => file ?? tests)]);
  const messages = [...own.map(([, error]) => error), ...failed.map(({ message = '' }) => message)];
  const missing = messages.map((text) => text.split(/\n\s+at /, 1)[0] ?? '').filter((text) => MISSING.test(text));
  return files.length > 0 ? { files, stopped, missing: missing.join('\n') } : undefined;
}

/** Whether an error names a workspace that the tests depend on. */
export function missesWorkspace(trouble: Trouble | undefined, assessment: Assessment): boolean {
  const { files = [], missing = '' } = trouble ?? {};
  return workspacesOf(files, assessment).some(({ name = '' }) =>
    new RegExp(`['"/]${escapeRegExp(name)}['"/]`).test(missing.replaceAll('\\', '/')),
  );
}

/** For tests that read a committed build. */
export function withBuild(way: Way, tests: readonly string[], assessment: Assessment): Way | undefined {
  const preparation = preparationFor(tests, assessment);
  const builds = [...workspacesOf(tests, assessment).flatMap(buildOf), ...ownBuildFor(tests, assessment)];
  return withSteps(way, preparation, assessment) ?? withSteps(way, builds, assessment);
}

function preparationFor(files: readonly string[], assessment: Assessment): ScriptStep[] {
  return unique(files.flatMap((file) => manifestsAbove(file, assessment).toReversed())).flatMap(preparationOf);
}

function ownBuildFor(files: readonly string[], assessment: Assessment): ScriptStep[] {
  return files.flatMap(
    (file) =>
      manifestsAbove(file, assessment)
        .map(buildOf)
        .find((steps) => steps.length > 0) ?? [],
  );
}

/** `verify.build` says how the project is built, and then nothing is guessed. */
function withSteps(way: Way, more: readonly ScriptStep[], { config }: Assessment): Way | undefined {
  const steps = [...new Map([...way.steps, ...more].map((step) => [JSON.stringify(step), step])).values()];
  return config.verify.build === undefined && steps.length > way.steps.length ? { ...way, steps } : undefined;
}

function withLent(way: Way, more: readonly string[]): Way | undefined {
  const lent = unique([...way.lent, ...more]);
  return lent.length > way.lent.length ? { ...way, lent } : undefined;
}

function withDetour(way: Way, detour: 'root' | 'script', files: readonly string[]): Way | undefined {
  const detours = new Map([...way.detours, ...files.map((file) => [file, detour] as const)]);
  return files.length > 0 ? { ...way, detours } : undefined;
}
