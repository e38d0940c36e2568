import { asRecord, asString } from '../common/collections.ts';
import { folderOf, joinPath, nameOf } from '../common/paths.ts';
import type { Span } from '../common/text.ts';
import { splitAtVersion } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import { snippetsOf } from './command-files.ts';
import { type Invocation, readInvocation } from './invocation.ts';
import { readShell, type ShellStep, type ShellWord, type SimpleCommand } from './shell.ts';
import { offsetsOf, type RunFolder } from './snippet.ts';
import { delegatedBy } from './task-runners.ts';

/** One call of a package manager. Its words have their places in the file. */
export interface Command extends Invocation, Span {
  readonly place: RunFolder;
  readonly mayFail: boolean;
  readonly statementStart: number;
}

/** The ways in which a script names the repository that it lies in. */
const OWN_CHECKOUT = /dirname|BASH_SOURCE|rev-parse|ROOT|REPO|WORKSPACE|(SCRIPT|PROJECT|BASE)_?(DIR|PATH)/i;
/** Code without this matters only for the folder that it leaves the next snippet in. */
const NAMES_MANAGER = /np[mx]|\bpnx?\s|yarn|bun|--run|run-[sp]|concurrently|turbo/;
const SCAFFOLDER = /^(@[^/]+\/)?(create|degit|tiged|gitpick|giget|sv)\b/;

/** Follows a file's commands from folder to folder. */
export function readCommands(project: Project, path: string): Command[] {
  const text = project.tree.readUnrecorded(path) ?? '';
  const commands: Command[] = [];
  let place: RunFolder = 'somewhere';

  const snippets = snippetsOf(path, text, project);
  for (const [index, snippet] of snippets.entries()) {
    if (!NAMES_MANAGER.test(snippet.code) && snippets[index + 1]?.follows === undefined) continue;
    const isGuide = snippet.follows !== undefined;
    // A guide's examples may each start afresh, but a reader who has left the repository stays away.
    if (snippet.follows !== 'line' && !(isGuide && place === 'outside')) place = snippet.place;
    const offsetOf = offsetsOf(snippet, text);
    const inFile = ({ text, isLiteral, start, end }: ShellWord): ShellWord => ({
      text,
      isLiteral,
      start: offsetOf(start),
      end: offsetOf(end - 1) + 1,
    });

    const run = ({ words, mayFail }: SimpleCommand): void => {
      const [program, ...args] = words;
      if (!program) return;
      if (/^(cd|pushd|popd)$/.test(program.text)) place = changeFolder(project, path, place, args.at(-1));
      const span = inFile({ ...program, end: (args.at(-1) ?? program).end });
      const own = readInvocation(words.map(inFile));
      if (own) add(own, span, mayFail);
      for (const inner of delegatedBy(words)) {
        if (Array.isArray(inner)) run({ words: inner, mayFail });
        else add({ manager: 'npm', flags: new Map(), action: { ...inner, name: inFile(inner.name) } }, span, mayFail);
      }
    };
    const add = (invocation: Invocation, { start, end }: Span, mayFail: boolean): void => {
      const [prefix] = ['--prefix', '-C', '--dir', '--cwd'].flatMap((flag) => invocation.flags.get(flag) ?? []);
      const ownPlace = prefix ? changeFolder(project, path, place, prefix) : place;
      const { statementStart = start } = snippet;
      commands.push({ place: ownPlace, mayFail, start, end, statementStart, ...invocation });
      if (isGuide && startsReadersProject(project, invocation)) place = 'outside';
    };
    const follow = (step: ShellStep): void => {
      if ('words' in step) {
        run(step);
        return;
      }
      const before = place;
      step.steps.forEach(follow);
      if (step.scope === 'subshell') place = before;
      else if (place !== before) place = place === 'outside' || before === 'outside' ? 'outside' : 'somewhere';
    };
    readShell(snippet.code).forEach(follow);
  }
  return commands;
}

function changeFolder(project: Project, path: string, from: RunFolder, target: ShellWord | undefined): RunFolder {
  if (!target || target.text === '-') return from === 'outside' ? from : 'somewhere';
  // A guide's variables are its reader's, and may name any repository.
  const isOwn = /\.mdx?$/i.test(path) ? target.text.includes('rev-parse') : OWN_CHECKOUT.test(target.text);
  if (!target.isLiteral) return from !== 'outside' && isOwn ? 'somewhere' : 'outside';
  if (/^[/~]/.test(target.text)) return 'outside';
  if (from === 'outside') return isOwnClone(project, target.text) ? 'somewhere' : from;
  // `..` leads to a folder from anywhere, so it tells nothing about where the script was.
  if (from === 'somewhere' && /^\.\.?(\/\.\.)*\/?$/.test(target.text)) return from;
  const starts = from === 'somewhere' ? [folderOf(path), ''] : [from.folder];
  const [folder, another] = new Set(
    starts.map((start) => joinPath(start, target.text)).filter((one) => project.tree.isFolder(one)),
  );
  if (folder !== undefined) return another === undefined ? { folder } : 'somewhere';
  return isOwnClone(project, target.text) || project.tree.isFolder(joinPath(target.text)) ? 'somewhere' : 'outside';
}

/** `git clone …/shop && cd shop` leads back into the repository. */
function isOwnClone({ manifests }: Project, folder: string): boolean {
  const { name = '', json = {} } = manifests.in('') ?? {};
  const address = asString(json.repository) ?? asString(asRecord(json.repository).url) ?? '';
  return [name, address.replace(/\.git$/, '')].some((one) => nameOf(one) === joinPath(folder));
}

/** A guide that scaffolds a project, or installs the repository's own package, goes on in the reader's project. */
function startsReadersProject({ manifests }: Project, { action, flags }: Invocation): boolean {
  if (!('packages' in action)) return false;
  const names = action.packages.map(({ text }) => splitAtVersion(text)[0]);
  if (action.kind !== 'install') return action.kind === 'create' || names.some((name) => SCAFFOLDER.test(name));
  return !flags.has('-g') && !flags.has('--global') && names.some((name) => manifests.named(name).length > 0);
}
