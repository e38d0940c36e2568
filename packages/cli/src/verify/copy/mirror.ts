import fs from 'node:fs';
import { folderOf, groupBy, inParallel } from '@izri/engine/verify';
import { stampOf } from './originals.ts';
import { removeAll, statOf } from './paths.ts';

/** A folder, or a file or link whose `version` changes whenever `write` would give something else. */
export type Item = 'folder' | Writable;

interface Writable {
  readonly version: string;
  write(path: string): Promise<void>;
}

/** Whether an entry that is no item stays all the same. */
export type Spares = (key: string, isFolder: boolean) => boolean;

const PACKAGE = /(^|\/)node_modules\/./;
const IN_PACKAGE = /(^|\/)node_modules\/[^/]+\//;
const FOLDERS_AT_ONCE = 8;

/** A folder that is brought back to a list of items. It rewrites only those that changed, on either side. */
export class Mirror {
  /** The stamp of each folder of a package, as the last whole renewal left it. */
  private packageFolders: Map<string, string> | undefined;

  /** `stamps` holds, for each item that was written, its version and the stamp of the copy. */
  constructor(
    private readonly folder: string,
    private items: ReadonlyMap<string, Item>,
    readonly stamps: Map<string, string>,
  ) {}

  /**
   * Looking at every file of the packages takes longer than many a test run. So unless `isThorough`, they are taken to
   * be sound while none of their folders has gained or lost an entry.
   */
  async renew(spares: Spares, isThorough: boolean): Promise<void> {
    const skipsPackages = !isThorough && this.arePackagesUntouched();
    const sound = this.prune(spares, () => true, skipsPackages);
    const missing = [...this.items].filter(([key]) => !sound.has(key) && !(skipsPackages && IN_PACKAGE.test(key)));
    for (const [key, item] of missing) if (item === 'folder') fs.mkdirSync(this.pathOf(key), { recursive: true });
    await this.write(missing.flatMap(([key, item]) => (item === 'folder' ? [] : { key, item })));
    if (skipsPackages) return;
    const folders = [...this.items].filter(([key, item]) => item === 'folder' && PACKAGE.test(key));
    this.packageFolders = new Map(folders.map(([key]) => [key, this.stampAt(key)]));
  }

  /** Takes effect with the next renewal. */
  list(items: ReadonlyMap<string, Item>): void {
    if (items === this.items) return;
    this.items = items;
    this.packageFolders = undefined;
  }

  /** Leaves only packages, and of those only what was written here. */
  keepOnlyPackages(isThorough: boolean): void {
    this.prune(
      () => false,
      (key) => PACKAGE.test(key),
      !isThorough && this.arePackagesUntouched(),
    );
  }

  /** A file system makes one file at a time in a folder. After a failure, no write is still under way. */
  private async write(items: readonly { key: string; item: Writable }[]): Promise<void> {
    const failures: unknown[] = [];
    await inParallel([...groupBy(items, ({ key }) => folderOf(key)).values()], FOLDERS_AT_ONCE, async (ofFolder) => {
      for (const { key, item } of ofFolder) {
        if (failures.length > 0) return;
        try {
          await item.write(this.pathOf(key));
          this.stamps.set(key, `${item.version}|${stampOf(fs.lstatSync(this.pathOf(key)))}`);
        } catch (error) {
          // What the user may not read, the tests could not read in the checkout either.
          if ((error as NodeJS.ErrnoException).code !== 'EACCES') failures.push(error);
        }
      }
    });
    if (failures.length > 0) throw failures[0];
  }

  /** Removes all but the spared entries and the wanted items that are as they were written. Gives those items' keys. */
  private prune(spares: Spares, isWanted: (key: string) => boolean, skipsPackages: boolean): Set<string> {
    const sound = new Set<string>();
    const visit = (prefix: string): void => {
      for (const name of fs.readdirSync(this.pathOf(prefix))) {
        const key = prefix + name;
        const [path, item] = [this.pathOf(key), this.items.get(key)];
        if (skipsPackages && this.packageFolders?.has(key)) {
          sound.add(key);
          continue;
        }
        const stats = fs.lstatSync(path, { throwIfNoEntry: false });
        if (!stats) continue;
        const isSound =
          item === 'folder'
            ? stats.isDirectory()
            : item !== undefined && isWanted(key) && this.stamps.get(key) === `${item.version}|${stampOf(stats)}`;
        if (isSound) sound.add(key);
        if (!isSound && (item !== undefined || !spares(key, stats.isDirectory()))) removeAll(path);
        else if (stats.isDirectory()) {
          if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(path, 0o755);
          visit(`${key}/`);
        }
      }
    };
    visit('');
    for (const key of this.stamps.keys())
      if (!sound.has(key) && !(skipsPackages && IN_PACKAGE.test(key))) this.stamps.delete(key);
    return sound;
  }

  private arePackagesUntouched(): boolean {
    return (
      this.packageFolders !== undefined && [...this.packageFolders].every(([key, stamp]) => this.stampAt(key) === stamp)
    );
  }

  private stampAt(key: string): string {
    const stats = statOf(this.pathOf(key));
    return stats ? stampOf(stats) : '';
  }

  private pathOf(key: string): string {
    return `${this.folder}/${key}`;
  }
}
