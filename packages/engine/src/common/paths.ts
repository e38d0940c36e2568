// Inside the engine a path is relative to the repository's root and uses `/`. The root itself is ''.
import { posix } from 'node:path';
import { memoizeLast } from './collections.ts';

/** The answer is the key of many maps, and a string that is kept need not be hashed again. */
export const folderOf = memoizeLast((path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 0)));

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The path of an entry in a folder. Unlike `joinPath`, it takes the name as it is. */
export function childPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** Joins and normalises. The result starts with `..` when it leaves the repository. */
export function joinPath(...parts: string[]): string {
  // Most paths need no normalising, and this is called for every import.
  const plain = parts.join('/').replace(/\/\.\//, '/');
  if (!/(^|\/)\.{0,2}(\/|$)/.test(plain)) return plain;
  const joined = posix.join('.', ...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

export function relativePath(fromFolder: string, path: string): string {
  if (fromFolder === '') return path;
  const from = fromFolder.split('/');
  const to = path === '' ? [] : path.split('/');
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared += 1;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

export function leavesRoot(path: string): boolean {
  return path === '..' || path.startsWith('../');
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));
}

/** The folder and each one above it, ending with the root. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let current = folder; current !== '';) folders.push((current = folderOf(current)));
  return folders;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}

const SCRIPT_EXTENSION = /(\.d)?\.[cm]?ts$|\.[cm]?js$|\.[jt]sx$/;

export function withoutScriptExtension(path: string): string {
  return path.replace(SCRIPT_EXTENSION, '');
}

export const isSourceFile = memoizeLast((path: string): boolean =>
  /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path),
);

export function isDeclarationFile(path: string): boolean {
  return /\.d\.([cm]?|[^./]+\.)ts$/.test(path);
}

export function isManifest(path: string): boolean {
  return path === 'package.json' || path.endsWith('/package.json');
}
