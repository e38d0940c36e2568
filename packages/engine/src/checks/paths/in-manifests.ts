import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { asRecord, asStrings } from '../../common/collections.ts';
import { jsonTreeOf } from '../../common/json.ts';
import {
  folderOf,
  isDeclarationFile,
  isManifest,
  joinPath,
  nameOf,
  withoutScriptExtension,
} from '../../common/paths.ts';
import { scriptSnippets } from '../../shell/command-files.ts';
import type { Snippet } from '../../shell/snippet.ts';
import type { FileContext } from '../file-context.ts';
import { glanceAt } from '../look-up.ts';
import { pathsInCommands, RUNNABLE_WORD } from './in-commands.ts';
import { findPath } from './judge-path.ts';
import type { NamedPath, PathReader } from './path-reader.ts';

const ENTRY_FIELDS = ['main', 'module', 'types', 'typings', 'bin', 'exports'];

/** The files that a package.json's scripts run, and its entry points. */
export const manifestPaths: PathReader = {
  // A copy such as `node_modules 2` holds other people's packages too.
  files: (path) => isManifest(path) && !path.includes('node_modules'),
  glance: (file) => {
    const { project, path } = file;
    const { json = {}, problem } = project.manifests.in(folderOf(path)) ?? {};
    if (problem) return 'nothing';
    const scripts = asStrings([...Object.values(asRecord(json.scripts)), asRecord(json.prisma).seed]).join('\n');
    const entries = ENTRY_FIELDS.flatMap((field) => stringsIn(json[field])).filter((one) => isWrittenByHand(file, one));
    const from = [folderOf(path)];
    return glanceAt(
      [...(scripts.match(RUNNABLE_WORD) ?? []), ...entries],
      (one) => !/\bcd\s/.test(scripts) && findPath(project.tree, { path: one, from }) !== undefined,
    );
  },
  read: (file) => [
    ...pathsInCommands(file, [...scriptSnippets(file.path, file.text), ...seedCommand(file)]).map((named) =>
      orFromRoot(file, named),
    ),
    ...entryPoints(file),
  ],
};

/** Where the root has no package.json, an installer may copy this one there. */
function orFromRoot({ project }: FileContext, named: NamedPath): NamedPath {
  return project.manifests.in('') ? named : { ...named, from: [...named.from, ''] };
}

function seedCommand({ path, text }: FileContext): Snippet[] {
  const root = jsonTreeOf(text);
  const node = root && findNodeAtLocation(root, ['prisma', 'seed']);
  if (node?.type !== 'string') return [];
  return [
    {
      code: String(node.value),
      start: node.offset + 1,
      end: node.offset + node.length - 1,
      place: { folder: folderOf(path) },
    },
  ];
}

function stringsIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : asStrings(value);
}

function entryPoints(file: FileContext): NamedPath[] {
  const leavesOf = (node: Node | undefined): Node[] =>
    node?.type === 'property'
      ? leavesOf(node.children?.[1])
      : (node?.children?.flatMap(leavesOf) ?? (node ? [node] : []));
  return (jsonTreeOf(file.text)?.children ?? [])
    .filter(({ children }) => ENTRY_FIELDS.includes(String(children?.[0]?.value)))
    .flatMap(leavesOf)
    .filter(({ type, value }) => type === 'string' && isWrittenByHand(file, String(value)))
    .map(({ value, offset, length }) => ({
      path: String(value),
      from: [folderOf(file.path)],
      start: offset + 1,
      end: offset + length - 1,
    }));
}

/** Most entry points are built. One is not if it is TypeScript, or if others of its kind are committed beside it. */
function isWrittenByHand({ project: { tree, manifests }, path: manifest }: FileContext, entry: string): boolean {
  const extension = /\.([cm]?[jt]s|[jt]sx|css|json|vue|svelte)$/.exec(entry)?.[0];
  const path = joinPath(folderOf(manifest), entry);
  // `npm init` writes `index.js` into packages that nobody imports.
  if (!extension || /[*{$]/.test(entry) || folderOf(path) === folderOf(manifest)) return false;
  if (asRecord(manifests.in(folderOf(manifest))?.json.publishConfig).directory) return false;
  if (/ts/.test(extension) && !isDeclarationFile(entry)) return true;
  const neighbours = tree.list(folderOf(path));
  const isCompiledInPlace = neighbours.some(
    (name) => name !== nameOf(path) && withoutScriptExtension(name) === nameOf(withoutScriptExtension(path)),
  );
  const isAlike = (name: string): boolean =>
    name.endsWith(extension) && isDeclarationFile(name) === isDeclarationFile(path);
  return !isCompiledInPlace && neighbours.some(isAlike);
}
