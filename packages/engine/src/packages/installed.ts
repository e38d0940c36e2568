import { dirname, join } from 'node:path';
import { asString, memoize, once, remember } from '../common/collections.ts';
import { listFolder, statsOf } from '../common/files.ts';
import { parseJsonObject } from '../common/json.ts';
import { leavesRoot } from '../common/paths.ts';
import { readRegularFile } from '../tree/disk.ts';
import { DiskLog, stampOf } from './disk-log.ts';
import { PackageEntry, topDeclarationsOf } from './package-entry.ts';
import type { PackageFiles } from './package-files.ts';

export interface InstalledCopy extends PackageFiles {
  /** Absolute, with links resolved, so that its own dependencies are found from it. */
  readonly folder: string;
  readonly version: string;
  entry(subpath: string): PackageEntry;
  /** The texts of its declarations that add to modules. */
  augmentations(): readonly string[];
}

/** The packages in the `node_modules` folders of a checkout. They are read, never run. */
export class InstalledPackages {
  readonly disk = new DiskLog();
  private readonly stamps = new Map<string, string>();
  private readonly copies = new Map<string, InstalledCopy | undefined>();

  private readonly moduleFolders = new Map<string | InstalledCopy, string[]>();

  constructor(private readonly root: string) {}

  /** The copy that Node would load in a folder of the repository, or in that of another copy. */
  find(key: string, from: string | InstalledCopy): InstalledCopy | undefined {
    for (const modules of this.moduleFoldersOf(from)) {
      const manifest = join(modules, key, 'package.json');
      if (this.exists(manifest)) return remember(this.copies, manifest, () => readCopy(dirname(manifest), this.disk));
    }
    return undefined;
  }

  hasBinary(name: string, folder: string): boolean {
    return this.moduleFoldersOf(folder).some((modules) => this.exists(join(modules, '.bin', name)));
  }

  /** Looks for an install since the last time, and says whether there was one. */
  refresh(): boolean {
    const changed = [...this.stamps].some(([path, stamp]) => installStampOf(path) !== stamp);
    if (changed) for (const store of [this.stamps, this.copies, this.moduleFolders]) store.clear();
    return changed;
  }

  /** What lies above the repository is not the project's, so the search ends at its root. */
  private moduleFoldersOf(from: string | InstalledCopy): string[] {
    return remember(this.moduleFolders, from, () => {
      const folders: string[] = [];
      for (let folder = typeof from === 'string' ? join(this.root, from) : from.folder; ; folder = dirname(folder)) {
        if (this.exists(join(folder, 'node_modules'))) folders.push(join(folder, 'node_modules'));
        if (folder === this.root || folder === dirname(folder)) return folders;
      }
    });
  }

  private exists(path: string): boolean {
    return remember(this.stamps, path, () => (this.disk.isPresent(path) ? installStampOf(path) : '')) !== '';
  }
}

/** A folder changes with each tool's cache. */
function installStampOf(path: string): string {
  const stats = statsOf(path);
  return stats?.isDirectory() ? 'folder' : stampOf(stats);
}

function readCopy(link: string, disk: DiskLog): InstalledCopy | undefined {
  const folder = disk.targetOf(link);
  const statsIn = memoize((path: string) => (leavesRoot(path) ? undefined : disk.statsOf(join(folder, path))));
  const isFile = (path: string): boolean => statsIn(path)?.isFile() ?? false;
  const read = (path: string): string | undefined =>
    isFile(path) ? asString(readRegularFile(join(folder, path))) : undefined;
  const { value: manifest, problem } = parseJsonObject(read('package.json') ?? '[]');
  if (problem) return undefined;
  const list = (path: string): string[] =>
    statsIn(path) ? listFolder(join(folder, path)).map(({ name }) => name) : [];
  const files: PackageFiles = { manifest, isFile, read, list };
  const entry = memoize((subpath: string) => new PackageEntry(files, subpath));
  const augmentations = once(() => topDeclarationsOf(files).filter((text) => text.includes('declare module')));
  return { ...files, folder, version: asString(manifest.version) ?? '', entry, augmentations };
}
