import fs from 'node:fs';
import { join } from 'node:path';
import { childPath } from '../common/paths.ts';
import { decode } from '../common/text.ts';
import { kindOfMode, readBlobs } from './git-objects.ts';
import { gitRecords, type Repository } from './git.ts';
import { gitignoreMatcher } from './gitignore.ts';
import { type EntryKind, MAX_FILE_BYTES, type Storage, TOO_LARGE, Tree, type Unreadable } from './tree.ts';

export interface WorkingTree {
  readonly tree: Tree;
  readonly untracked: readonly string[];
}

/** The working tree: tracked files that are still there, and untracked ones that git does not ignore. */
export function workingTree({ root }: Repository): WorkingTree {
  const entries = new Map<string, EntryKind>();
  const outsideSparseCheckout = new Map<string, string>();
  const untracked: string[] = [];
  const deleted: string[] = [];
  const wanted = ['--stage', '--cached', '--deleted', '--others', '--exclude-standard', '--exclude=node_modules/'];
  for (const record of gitRecords(root, ['ls-files', '-z', '-t', ...wanted])) {
    const tag = record[0];
    if (tag === '?') {
      untracked.push(record.slice(2).replace(/\/$/, ''));
      continue;
    }
    const path = record.slice(record.indexOf('\t') + 1);
    if (tag === 'R') deleted.push(path);
    else entries.set(path, kindOfMode(record.slice(2, 8)));
    if (tag === 'S') outsideSparseCheckout.set(path, record.split(' ')[2] ?? '');
  }
  for (const path of deleted) entries.delete(path);
  for (const path of untracked) {
    const kind = kindOf(fs.lstatSync(join(root, path), { throwIfNoEntry: false }));
    if (kind) entries.set(path, kind);
  }

  const disk = diskStorage(root);
  const load: Storage['load'] = (paths, kinds) => {
    const absent = paths.filter((path) => outsideSparseCheckout.has(path) && !fs.existsSync(join(root, path)));
    if (absent.length === 0) return disk.load(paths, kinds);
    const blobs = readBlobs(
      root,
      absent.map((path) => outsideSparseCheckout.get(path) ?? ''),
    );
    const byPath = new Map(absent.map((path, index) => [path, blobs[index]]));
    return paths.flatMap((path) => byPath.get(path) ?? disk.load([path], kinds));
  };
  return { tree: new Tree(entries, { ...disk, load }), untracked };
}

/** A folder that is not under git. Its .gitignore files still apply. */
export function folderTree(root: string): Tree {
  const entries = new Map<string, EntryKind>();
  const isIgnored = gitignoreMatcher((path) => {
    const bytes = readRegularFile(join(root, path));
    return Buffer.isBuffer(bytes) ? decode(bytes) : undefined;
  });
  const pending = [''];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    for (const entry of listFolder(join(root, folder))) {
      const path = childPath(folder, entry.name);
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      if (isIgnored(entry.isDirectory() ? `${path}/` : path)) continue;
      const kind = kindOf(entry);
      if (entry.isDirectory()) pending.push(path);
      else if (kind) entries.set(path, kind);
    }
  }
  return new Tree(entries, diskStorage(root));
}

function listFolder(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that the user may not read holds nothing for them to check.
    return [];
  }
}

/** git lists a folder as one entry only when it is a repository of its own. */
function kindOf(entry: fs.Stats | fs.Dirent | undefined): EntryKind | undefined {
  if (entry?.isSymbolicLink()) return 'link';
  if (entry?.isDirectory()) return 'submodule';
  return entry?.isFile() ? 'file' : undefined;
}

function diskStorage(root: string): Storage {
  return {
    load: (paths, kinds) =>
      paths.map((path) => (kinds.get(path) === 'link' ? readLink : readRegularFile)(join(root, path))),
    holdsUnlisted: (path) => {
      try {
        return fs.statSync(join(root, path), { throwIfNoEntry: false })?.isFile() ?? false;
      } catch {
        return false;
      }
    },
  };
}

function readLink(file: string): Buffer | Unreadable {
  try {
    return Buffer.from(fs.readlinkSync(file).replaceAll('\\', '/'));
  } catch {
    // Where links are not allowed, as is usual on Windows, git writes the target into a plain file.
    return readRegularFile(file);
  }
}

function readRegularFile(file: string): Buffer | Unreadable {
  try {
    const stats = fs.lstatSync(file);
    if (!stats.isFile()) return { reason: 'is not a regular file' };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : fs.readFileSync(file);
  } catch (error) {
    return { reason: `could not be read (${(error as NodeJS.ErrnoException).code ?? 'unknown error'})` };
  }
}
