// Reads what a package's scripts do before its tests, and with which command they run those.
import { asRecord, asString } from '../../common/collections.ts';
import { joinPath } from '../../common/paths.ts';
import { wildcardMatcher } from '../../common/text.ts';
import type { Manifest } from '../../project/manifests.ts';
import { startOf, TEST_RUNNERS } from '../../project/test-runners.ts';
import { readInvocation } from '../../shell/invocation.ts';
import { chainIn, commandsIn, expandedCommandsIn } from '../../shell/shell.ts';
import { variablesIn } from './test-script.ts';

/** A line for the shell, and the folder in which it runs. */
export interface ScriptStep {
  readonly text: string;
  readonly folder: string;
  /** Set on a step of a build script, or a compiler's, which does nothing but write files. */
  readonly isBuild: boolean;
}

/** The command of a package's test script that runs its tests. */
export interface ScriptLaunch {
  readonly folder: string;
  readonly words: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** These only judge the code or install packages. A test needs nothing that they make. */
const CHECK_SCRIPT = /lint|format|fmt|prettier|type-?check|^(test|check)\W(types?|typescript|size)$|^(check|size)\b/i;
const CHECK_COMMAND =
  /^(npx |(pnpm|yarn)( exec)? )?(eslint|xo|standard|semistandard|prettier|biome|oxlint|oxfmt|jshint|tsd|tstyche|check-dts|attw|publint|knip|size-limit|echo|exit)( |$)|\b(tsc|tsgo|vue-tsc) .*--noEmit|^(npm|pnpm|yarn|bun) (i|ci|install|audit)( |$)/;
const BUILD_SCRIPT = /^(pre|post)?(build|compile|bundle)\b/;
const OTHER_TEST_SCRIPT = /^(unit|tests?\W(only|unit|node))$/;
const SCRIPT_RUNNER = /^(run-[sp]|npm-run-all2?)$/;
const OTHER_PACKAGES = /^(-[rwFC]|--(recursive|workspaces?|ws|filter|prefix|dir|cwd))$/;
/** A threshold for the whole suite would fail one file's run. */
const COVERAGE_TOOL = /^(nyc|c8)$/;

/** The `pretest` script, and what the test script does before it starts the tests. */
export function preparationOf(manifest: Manifest): ScriptStep[] {
  const own = stepsOf(manifest, 'test', new Set());
  const first = own.findIndex(({ text }) => startsRunner(text));
  return [...stepsOf(manifest, 'pretest', new Set()), ...own.slice(0, first)].filter(({ text }) => !startsRunner(text));
}

export function buildOf(manifest: Manifest): ScriptStep[] {
  return withHooks(manifest, 'build', new Set());
}

/** The `test` script's, unless only another script for tests starts one of the `programs` that the test imports. */
export function testCommandOf(manifest: Manifest, programs: readonly string[]): ScriptLaunch | undefined {
  const others = Object.keys(asRecord(manifest.json.scripts)).filter((name) => OTHER_TEST_SCRIPT.test(name));
  const commands = ['test', ...others].map((name) => commandOf(manifest, name));
  return commands.find((command) => programs.includes(command?.words[0] ?? '')) ?? commands[0];
}

function commandOf(manifest: Manifest, name: string): ScriptLaunch | undefined {
  const steps = stepsOf(manifest, name, new Set());
  const { text = '', folder = '' } = steps.findLast((step) => !/^tsc\b/.test(step.text)) ?? {};
  const words = commandsIn(text)[0]?.words.map((word) => word.text) ?? [];
  const start = COVERAGE_TOOL.test(words[0] ?? '') ? words.findIndex((word, at) => at > 0 && !word.startsWith('-')) : 0;
  const all = expandedCommandsIn(text)[0] ?? [];
  return words.length > 0 && start >= 0
    ? { folder, words: words.slice(start), env: variablesIn(all.slice(0, all.length - words.length)) }
    : undefined;
}

function withHooks(manifest: Manifest, name: string, seen: Set<string>): ScriptStep[] {
  if (!Object.hasOwn(asRecord(manifest.json.scripts), name)) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((one) => stepsOf(manifest, one, seen));
}

/** A script's commands, with those of the scripts that it calls in their place, and without its checks. */
function stepsOf(manifest: Manifest, name: string, seen: Set<string>): ScriptStep[] {
  const scripts = asRecord(manifest.json.scripts);
  if (seen.has(name)) return [];
  seen.add(name);
  let { folder } = manifest;
  return chainIn(asString(scripts[name]) ?? '').flatMap((text) => {
    const words = commandsIn(text)[0]?.words.map((word) => word.text) ?? [];
    if (words[0] === 'cd') folder = joinPath(folder, words[1] ?? '');
    if (words[0] === 'cd' || CHECK_COMMAND.test(words.join(' '))) return [];
    const called = folder === manifest.folder ? scriptsCalledBy(text, Object.keys(scripts)) : [];
    const needed = called.filter((one) => !CHECK_SCRIPT.test(one));
    // Variables and arguments would be lost on the way into the script.
    const isBare = text.startsWith(words[0] ?? '') && !words.includes('--');
    if (called.length === 0 || (needed.length > 0 && !isBare))
      return { text, folder, isBuild: BUILD_SCRIPT.test(name) || words[0] === 'tsc' };
    return needed.flatMap((one) => withHooks(manifest, one, seen));
  });
}

function scriptsCalledBy(text: string, names: readonly string[]): string[] {
  const words = commandsIn(text)[0]?.words ?? [];
  if (SCRIPT_RUNNER.test(words[0]?.text ?? ''))
    return words.slice(1).flatMap((word) => names.filter(wildcardMatcher([word.text])));
  const { action, flags } = readInvocation(words) ?? {};
  if (action?.kind !== 'script' || [...(flags?.keys() ?? [])].some((flag) => OTHER_PACKAGES.test(flag))) return [];
  return names.filter((name) => name === action.name.text);
}

function startsRunner(text: string): boolean {
  return expandedCommandsIn(text).some((words) => TEST_RUNNERS.some((runner) => startOf(runner, words) >= 0));
}
