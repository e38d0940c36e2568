// These take absolute paths in the platform's own form, unlike the engine's helpers.
import fs from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/**
 * For a copy to a path where nothing is. It is a reflink where the file system can, and never a hard link, through which a
 * write would get back. Without the first flag Node truncates the new file, and ext4 then writes it to the disk at once.
 */
export const QUICK_COPY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE;

/** A path from a folder, with `/`. Nothing when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? undefined : inside.replaceAll(sep, '/');
}

/** The path and each folder above it. */
export function pathsUpFrom(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...pathsUpFrom(dirname(path))];
}

/** Follows links. Nothing for a path that leads nowhere, in a circle or through a file. */
export function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}

/** Windows lets every user make a junction, but only to a folder and only by its absolute path. */
export function linkTextFor(target: string, link: string): string {
  return process.platform === 'win32' ? target : relative(dirname(link), target) || '.';
}

/** Never follows a link. It also removes the folders that a test made read-only. */
export function removeAll(path: string): void {
  try {
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    if (!fs.lstatSync(path).isDirectory()) throw error;
    fs.chmodSync(path, 0o700);
    for (const name of fs.readdirSync(path)) removeAll(join(path, name));
    fs.rmdirSync(path);
  }
}

/** Copies a file's bytes or a link's text. What stood there is removed first, because a link would be written through. */
export function copyEntry(from: string, to: string): void {
  const stats = fs.lstatSync(from, { throwIfNoEntry: false });
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return;
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { verbatimSymlinks: true, mode: QUICK_COPY });
}

/**
 * Removes what it can below a folder, but for packages and the folder's own children. It follows no link. A disk can take
 * milliseconds for each file, and so this removes several at once.
 */
export async function thinOut(folder: string, depth = 0): Promise<void> {
  const entries = await fs.promises.readdir(folder, { withFileTypes: true }).catch(() => []);
  await Promise.allSettled(
    entries.map(async (entry) => {
      const path = join(folder, entry.name);
      if (entry.name === 'node_modules') return;
      if (entry.isDirectory()) await thinOut(path, depth + 1);
      if (depth > 0) await (entry.isDirectory() ? fs.promises.rmdir(path) : fs.promises.unlink(path));
    }),
  );
}
