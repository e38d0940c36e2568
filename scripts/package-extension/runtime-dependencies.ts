import fs from 'node:fs';
import { join, posix } from 'node:path';
import { lockedPackages } from './lockfile.ts';

/** Nested packages are copied only where something needs them, and types and manuals are never run. */
const NOT_NEEDED = /(^|[\\/])node_modules$|\.(map|d\.[cm]?ts)$|(readme|changelog|history)\.md$/i;

/** Copies the root's dependencies, which the bundles leave out, and all that those need. */
export function copyRuntimeDependencies(destination: string): void {
  const locked = lockedPackages();
  const folderOf = (name: string, importer: string): string => {
    const folder = posix.join(importer, 'node_modules', name);
    if (locked[folder]) return folder;
    if (importer === '') throw new Error(`${name} is not in package-lock.json. Run npm install.`);
    return folderOf(name, importer.slice(0, Math.max(importer.lastIndexOf('/node_modules/'), 0)));
  };

  const folders = new Set(['']);
  for (const folder of folders) {
    for (const name of Object.keys(locked[folder]?.dependencies ?? {})) folders.add(folderOf(name, folder));
    if (folder === '') continue;
    // Of the parser's own code the server needs none, since its bundle has the part that loads the binary.
    const isNeeded = (path: string): boolean => !NOT_NEEDED.test(path) && !/oxc-parser[\\/]src-js$/.test(path);
    fs.cpSync(folder, join(destination, folder), { recursive: true, filter: isNeeded });
  }
}
