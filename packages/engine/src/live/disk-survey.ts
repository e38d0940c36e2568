import fs from 'node:fs';
import { join } from 'node:path';
import type { Unreadable } from '../tree/contents.ts';
import { gitignoreOnDisk, listFolder, walkFolders } from '../tree/disk.ts';
import { Tree } from '../tree/tree.ts';

/** The coarsest clock of a common file system. A second write within one tick leaves the stamp as it was. */
const CLOCK_TICK_MS = 2000;

interface Sighting {
  /** Absent while the stamp is too young to show a later write. */
  readonly stamp: string | undefined;
  readonly contents: string | undefined;
}

/** Remembers what a tree saw of the disk, so that changes can be found later without a watcher. */
export class DiskSurvey {
  private readonly folders = new Map<string, Sighting>();
  private readonly files = new Map<string, Sighting>();
  private readonly seenToChange = new Set<string>();
  readonly isIgnored: (path: string) => boolean;
  readonly tree: Tree;

  /** The folders are surveyed before `listFiles` runs, so that nothing can change unseen in between. */
  constructor(
    private readonly root: string,
    listFiles: () => Tree,
  ) {
    this.isIgnored = gitignoreOnDisk(root);
    const ignoreFiles: string[] = [];
    for (const { folder, listing } of walkFolders(root, this.isIgnored)) {
      this.folders.set(folder, this.sight(folder, namesIn(listing)));
      if (listing.some(({ name }) => name === '.gitignore')) ignoreFiles.push(folder && `${folder}/`);
    }
    const { entries, storage } = listFiles();
    this.tree = new Tree(entries, {
      ...storage,
      load: (paths, kinds) => storage.load(paths, kinds).map((text, index) => this.noteRead(paths[index] ?? '', text)),
    });
    // These decide what is listed, whether or not a check ever reads them.
    this.tree.prefetch(ignoreFiles.map((folder) => `${folder}.gitignore`));
  }

  /** Whether anything was created, deleted or renamed. */
  namesChanged(): boolean {
    for (const [folder, seen] of this.folders) {
      if (this.isAsSeen(folder, seen)) continue;
      const now = this.sight(folder, namesIn(listFolder(join(this.root, folder))));
      if (now.contents !== seen.contents) return true;
      this.folders.set(folder, now);
    }
    return false;
  }

  /** The files that were read and have other contents now. Each change is given once. */
  takeChangedFiles(): string[] {
    const suspects = [...this.files].filter(([path, seen]) => !this.isAsSeen(path, seen)).map(([path]) => path);
    this.tree.storage.load(suspects, this.tree.entries);
    const changed = [...this.seenToChange];
    this.seenToChange.clear();
    return changed;
  }

  private noteRead(path: string, text: string | Unreadable): string | Unreadable {
    const earlier = this.files.get(path);
    const contents = typeof text === 'string' ? text : undefined;
    const isSame = earlier?.contents === contents;
    if (earlier && !isSame) this.seenToChange.add(path);
    // Handing back the earlier string keeps one copy of each text in memory.
    const kept = isSame ? earlier?.contents : contents;
    this.files.set(path, this.sight(path, kept));
    return kept ?? text;
  }

  private isAsSeen(path: string, { stamp }: Sighting): boolean {
    return stamp !== undefined && stamp === this.stampOf(path);
  }

  private sight(path: string, contents: string | undefined): Sighting {
    return { stamp: this.stampOf(path), contents };
  }

  private stampOf(path: string): string | undefined {
    try {
      const { mtimeMs, ctimeMs, size, ino } = fs.lstatSync(`${this.root}/${path}`);
      return Date.now() - ctimeMs < CLOCK_TICK_MS ? undefined : `${mtimeMs} ${ctimeMs} ${size} ${ino}`;
    } catch {
      return 'gone';
    }
  }
}

function namesIn(listing: readonly fs.Dirent[]): string {
  return listing
    .map((entry) => `${entry.name}${entry.isDirectory() ? '/' : entry.isSymbolicLink() ? '/link' : ''}`)
    .sort()
    .join('\0');
}
