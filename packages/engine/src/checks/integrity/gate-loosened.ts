import type { ChangedFile, Sides } from '../../analysis/changed-file.ts';
import { isFixture } from '../../analysis/file-roles.ts';
import { childPath, folderOf, isSourceFile, nameOf } from '../../common/paths.ts';
import { CONFIG_PATH } from '../../config/schema.ts';
import type { GeneralObservation, Observation } from '../../findings/observation.ts';
import { runnerConfiguredBy } from '../../project/test-runners.ts';
import { isTsconfigName } from '../../project/tsconfig.ts';
import type { Check } from '../check.ts';
import { loosenedLimits } from './gates/limits.ts';
import type { Loosening } from './gates/loosening.ts';
import { loosenedOwnConfig } from './gates/own-config.ts';
import { holdsScripts, holdsSteps, isPipeline } from './gates/read-steps.ts';
import { isExclusion, narrowedSelections } from './gates/selections.ts';
import { flagsIn, settingsIn } from './gates/settings.ts';
import { loosenedSteps } from './gates/steps.ts';
import { filesOf } from './test-changes.ts';

const OTHER_CONFIG =
  /^((vite|next|nyc|c8|cypress|karma|stryker)\.conf(ig)?\.\w+|\.(nycrc|c8rc)(\.\w+)?|\.?codecov\.ya?ml|biome\.jsonc?|bunfig\.toml)$/;
/** What these let through is never shipped. */
const SAMPLE = /(^|\/)(examples?|templates?|demos?|playgrounds?)\//;
/** Such a workflow follows its generator, and dozens of large ones change at once. */
const GENERATED = /^#.*\bgenerated\b.*\bdo not edit\b/im;
const NO_CHECK =
  /^(?:#!.*\n|(?:[^]*\n)?<script\b[^>]*>)?(?:\s*(?:\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/))*?\s*(\/\/\s*@ts-nocheck)/d;

/** CI, scripts and configs that let more through than they did. */
export const gateLoosened: Check = {
  name: 'gate',
  reports: ['gate_loosened', 'test_disabled'],
  files: (path) =>
    !isFixture(path) && !SAMPLE.test(path) && (holdsSteps(path) || holdsSettings(path) || isSourceFile(path)),
  needsChange: true,
  looksOnlyAtChange: true,
  run: ({ change }) => {
    const found = change ? looseningsIn(change).map(observationOf) : [];
    return found.length > 0 ? found : undefined;
  },
};

/** The same for the workflows and the config that a change deletes. */
export function deletedGatesIn(sides: Sides): GeneralObservation[] {
  return filesOf(sides)
    .filter(({ path, isDeleted }) => isDeleted && (path === CONFIG_PATH || isPipeline(path)))
    .flatMap((file) =>
      looseningsIn(file).map((one) => {
        const { category, subject, message, evidence, doubt } = observationOf(one);
        return { category, subject, message, evidence, doubt, file: file.path };
      }),
    );
}

function holdsSettings(path: string): boolean {
  const name = nameOf(path);
  return (
    path === CONFIG_PATH ||
    holdsScripts(path) ||
    isTsconfigName(name) ||
    OTHER_CONFIG.test(name) ||
    runnerConfiguredBy(name) !== undefined
  );
}

function looseningsIn(file: ChangedFile): Loosening[] {
  const { path, oldPath } = file;
  if (path === CONFIG_PATH) return loosenedOwnConfig(file, settingsIn(path, file.after) ?? []);
  if (oldPath === undefined)
    return isFirstConfig(file)
      ? narrowedSelections(file, [], settingsIn(path, file.after)?.filter(isExclusion) ?? [])
      : [];
  if (isPipeline(path) && GENERATED.test(file.before.slice(0, 10_000))) return [];
  const ofSteps = holdsSteps(path) ? loosenedSteps(file) : [];
  if (file.isDeleted || (!holdsSettings(path) && !isPipeline(path)))
    return isSourceFile(path) ? typesSwitchedOff(file) : ofSteps;
  const [before, after] = [settingsIn(oldPath, file.before), settingsIn(path, file.after)].map(
    (settings) => settings && [...settings, ...flagsIn(settings)],
  );
  if (!before || !after) return ofSteps;
  return [...ofSteps, ...loosenedLimits(file, before, after), ...narrowedSelections(file, before, after)];
}

/** Whether it is the main config of a runner that has so far run without one. */
function isFirstConfig({ path, sides }: ChangedFile): boolean {
  const [, runner] = /^(vitest|jest)\.config\.\w+$/.exec(nameOf(path)) ?? [];
  if (runner === undefined) return false;
  const [baseTree, folder] = [sides.change.baseTree(), folderOf(path)];
  const manifest = baseTree.read(childPath(folder, 'package.json')) ?? '';
  const hadConfig = baseTree.list(folder).some((name) => name.startsWith('vite.config') || runnerConfiguredBy(name));
  return !hadConfig && new RegExp(`"test":\\s*"${runner}( run)?"`).test(manifest) && !/"jest":\s*\{/.test(manifest);
}

/** A file that has only now become TypeScript loses nothing. */
function typesSwitchedOff(file: ChangedFile): Loosening[] {
  const { oldPath = '', after } = file;
  if (!after.includes('@ts-nocheck') || file.before.includes('@ts-nocheck')) return [];
  if (!/\.[cm]?tsx?$/.test(oldPath) && !/@ts-check\b|<script\b[^>]*\blang=["']ts/.test(file.before)) return [];
  const [start, end] = NO_CHECK.exec(after.slice(0, 5000))?.indices?.[1] ?? [];
  if (start === undefined || end === undefined || /generated/i.test(after.slice(0, end + 500))) return [];
  const message = 'This file is no longer type-checked.';
  return [{ subject: '@ts-nocheck', message, observed: 'the change adds @ts-nocheck to an old file', start, end }];
}

function observationOf({ category, observed, ...rest }: Loosening): Observation {
  return { category: category ?? 'gate_loosened', evidence: { tool: 'git-diff', observed }, ...rest };
}
