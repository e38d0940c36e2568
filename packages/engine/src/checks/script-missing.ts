import { asRecord, unique } from '../common/collections.ts';
import { nearest } from '../common/nearest.ts';
import { childPath, isManifest, nameOf, withoutScriptExtension } from '../common/paths.ts';
import { escapeRegExp, listOf } from '../common/text.ts';
import { didYouMean, type Remark } from '../findings/observation.ts';
import type { Manifest } from '../project/manifests.ts';
import { isPlaceholder } from '../shell/named-packages.ts';
import { mayHaveNewerCommands } from '../shell/newer-commands.ts';
import type { Command } from '../shell/read-commands.ts';
import { type SelectedPackages, selectPackages } from '../shell/selected-packages.ts';
import type { ShellWord } from '../shell/shell.ts';
import type { CommandFile } from './command-file.ts';

/** No package installs a binary of these names, so they are scripts whatever the dependencies are. */
const USUAL_SCRIPT =
  /:|^(build|test|lint|format|fmt|dev|start|check|type-?check|check-types|types|e2e|coverage|preview|generate|release|compile|bench|watch|seed)$/;

/** A skill is often written for any project, and then runs these as examples. */
const ANY_PROJECTS = /^(build|test|lint|dev|start|type-?check)$/;

/** Bun takes over the jobs of other tools, under their usual names. */
const BUN_MAY_HAVE = /^(check|lint|fmt)$/;

export function checkScriptMissing(file: CommandFile, command: Command): Remark[] {
  const { action, flags, mayFail } = command;
  // Alone, `npm install -w` and its like may be making the workspace.
  if (mayFail || (action.kind !== 'script' && (command.manager !== 'pnpm' || flags.size === 0))) return [];
  const selection = selectPackages(file.project, command);
  if (!selection || selection.members.some(({ problem }) => problem)) return [];
  if (selection.unmatched.length > 0)
    return selection.unmatched
      .filter(file.isInQuestion)
      .flatMap((filter) => reportFilter(file, command, filter, selection));
  if (action.kind !== 'script' || flags.has('--if-present')) return [];

  const { text: name, isLiteral, start } = action.name;
  const { packages, members } = selection;
  if (!isLiteral || !/^[\w@][\w:.@+/-]*$/.test(name) || packages.length === 0) return [];
  const isLost = file.losesScript(name, packages);
  if (!isLost && nameOf(file.path) === 'SKILL.md' && ANY_PROJECTS.test(name)) return [];
  if (!isLost && !file.isInQuestion(action.name)) return [];
  // Yarn finds a script with a colon in any workspace.
  const searched = command.manager === 'yarn' && name.includes(':') ? [...packages, ...members] : packages;
  if (searched.some((manifest) => hasScript(file, manifest, name)) || isPlaceholder(name)) return [];
  const binary = action.orBinary && !USUAL_SCRIPT.test(name) && file.hasBinary(name, packages);
  if (binary === true || isDefinedHere(file, name) || (action.orBinary && namesFile(file, command, name))) return [];
  if (binary === false && action.orCommand && !isLost && mayBeCommand(file, command, name, packages))
    return [{ start, subject: name, reason: `it may be a command of a newer ${command.manager}` }];
  return binary === false
    ? reportScript(file, command, action.name, packages)
    : [{ start, subject: name, reason: binary.reason, mishap: binary.mishap }];
}

/** A word is taken for a script if it is shaped like one, or if the repository has one of nearly that name. */
function mayBeCommand(
  { project }: CommandFile,
  { manager }: Command,
  name: string,
  packages: readonly Manifest[],
): boolean {
  const manifests = packages.flatMap(({ folder }) => project.manifests.above(folder));
  if (!mayHaveNewerCommands(manager, manifests)) return false;
  if (manager === 'bun' && BUN_MAY_HAVE.test(name)) return true;
  const scripts = project.manifests.all().flatMap(scriptsOf);
  return !USUAL_SCRIPT.test(name) && !scripts.includes(name) && nearest(name, scripts) === undefined;
}

function scriptsOf({ json }: Manifest): string[] {
  return Object.keys(asRecord(json.scripts));
}

function hasScript({ project }: CommandFile, manifest: Manifest, name: string): boolean {
  if (Object.hasOwn(asRecord(manifest.json.scripts), name) || name === 'env' || name === 'restart') return true;
  return name === 'start' && project.tree.isFile(childPath(manifest.folder, 'server.js'));
}

/** The file may add the script, show it to its reader, or test for it. */
function isDefinedHere({ path, text }: CommandFile, name: string): boolean {
  const written = escapeRegExp(name);
  const definition = `scripts(\\.|\\[['"\\\\]*)${written}(?![\\w:-])|set-script\\s+['"]?${written}|"${written}\\\\?"\\s*:|grep.*${written}`;
  return !isManifest(path) && new RegExp(definition).test(text);
}

/** A program may be named by its path, and for Bun also by its file name without the extension. */
function namesFile({ project }: CommandFile, { manager }: Command, name: string): boolean {
  if (/[./]/.test(name) && !name.includes(':')) return true;
  if (manager !== 'bun') return false;
  const isIt = (file: string): boolean => nameOf(withoutScriptExtension(file)) === name && nameOf(file) !== name;
  return project.manifests.all().some(({ folder }) => project.tree.list(folder).some(isIt));
}

function reportScript(
  file: CommandFile,
  command: Command,
  { text, start, end }: ShellWord,
  packages: readonly Manifest[],
): Remark[] {
  const scripts = unique(packages.flatMap(scriptsOf));
  const suggestion = nearest(text, scripts);
  const paths = packages.map(({ path }) => path);
  const holders = file.project.manifests.all().filter((manifest) => scriptsOf(manifest).includes(text));
  const aside =
    holders.length > 0
      ? `; it is in ${listOf(
          holders.map(({ path }) => path),
          2,
        )}`
      : '';
  const lack = paths.length === 1 ? `${listOf(paths)} has no` : 'No package.json that this command can reach has a';
  return [
    {
      category: 'script_missing',
      subject: text,
      message: `${lack} script '${text}'.${didYouMean(suggestion)}`,
      evidence: {
        tool: 'package-manifest',
        observed: `the scripts of ${listOf(paths, 3)} are ${listOf(scripts) || 'none'}${aside}`,
      },
      suggestion,
      start,
      end,
      statementStart: command.statementStart,
    },
  ];
}

function reportFilter(
  file: CommandFile,
  command: Command,
  { text, start, end }: ShellWord,
  { members }: SelectedPackages,
): Remark[] {
  if (members.length === 0 || isPlaceholder(text.replace(/^\.+\/?|\.+$/g, ''))) return [];
  const names = members.flatMap(({ name }) => name ?? []);
  const suggestion = nearest(text, names);
  const effect = command.manager === 'pnpm' ? ', so pnpm runs nothing and succeeds' : '';
  return [
    {
      category: 'script_missing',
      subject: text,
      message: `No package in the workspace matches '${text}'${effect}.${didYouMean(suggestion)}`,
      evidence: { tool: 'package-manifest', observed: `the workspace has ${listOf(names) || 'no named package'}` },
      suggestion,
      start,
      end,
      statementStart: command.statementStart,
    },
  ];
}
