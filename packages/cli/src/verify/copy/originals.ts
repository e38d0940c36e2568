// Lists what tests need beside the files that git checks out: installed packages, submodules, and what their links lead to.
import fs from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { type ChangedFiles, foldersUpFrom, TEST_RUNNERS } from '@izri/engine/verify';
import { pathsUpFrom, pathWithin, statOf } from './paths.ts';
import type { Unneeded } from './unneeded.ts';

/** What tools built from the unreverted source could hide the revert, so these folders of node_modules are left out. */
const CACHES = ['.cache', '.tmp', ...TEST_RUNNERS.flatMap(({ caches = [] }) => caches)];

export type Original =
  | { readonly kind: 'folder' }
  | { readonly kind: 'file'; readonly source: string; readonly stamp: string; readonly modifiedMs: number }
  | { readonly kind: 'link'; readonly target: string; readonly isToFile: boolean };

/**
 * A place is the absolute path at which the checkout's tests see something, and a source is where it really lies.
 * The two differ behind a node_modules that is a link.
 */
export class Originals {
  /** By place. */
  readonly entries = new Map<string, Original>();
  /** The source of each place that is copied with all that it holds. */
  readonly tops = new Map<string, string>();
  /** The source of each place that is a git repository of its own. */
  readonly repositories = new Map<string, string>();
  private readonly links = new Map<string, string>();
  /** The source of each place that was passed over. */
  private readonly deferred = new Map<string, string>();

  /** What is `unneeded` is listed only by `include` and `complete`. */
  constructor(
    private readonly root: string,
    private readonly changed: ChangedFiles,
    private unneeded: Unneeded | undefined,
  ) {
    for (const [path, kind] of changed.tree.entries) if (kind === 'submodule') this.addTop(join(root, path));
    for (const { folder } of changed.analysis.project.manifests.all()) this.addPackagesIn(join(root, folder));
    for (const folder of pathsUpFrom(root)) this.addPackagesIn(folder);
    this.followLinks();
  }

  /** Lists some of what was passed over after all. That can pass over more, which this loop then reaches too. */
  include(isWanted: (place: string) => boolean): void {
    for (const [place, source] of this.deferred) {
      if (!isWanted(place)) continue;
      this.deferred.delete(place);
      this.add(place, source, true);
    }
    this.followLinks();
  }

  /** False when nothing was passed over. */
  complete(): boolean {
    const wasPartial = this.deferred.size > 0;
    this.unneeded = undefined;
    this.include(() => true);
    return wasPartial;
  }

  /** Whether the copy has this place, from git or from this list. */
  covers(place: string): boolean {
    const { tree } = this.changed;
    const path = pathWithin(this.root, place);
    if (path !== undefined && (tree.isFolder(path) || foldersUpFrom(path).some((one) => tree.entries.has(one))))
      return true;
    return pathsUpFrom(place).some((one) => this.tops.has(one));
  }

  /** Following a link can add more of them, which this loop then reaches too. */
  private followLinks(): void {
    for (const [place, source] of this.links) {
      const isToFile = statOf(source)?.isFile() ?? false;
      this.entries.set(place, { kind: 'link', target: this.follow(place, source), isToFile });
    }
    this.links.clear();
  }

  private addPackagesIn(folder: string): void {
    const place = join(folder, 'node_modules');
    if (statOf(place)?.isDirectory()) this.addTop(place);
  }

  private addTop(place: string): void {
    if (this.entries.has(place) || !statOf(place)) return;
    const source = fs.realpathSync.native(place);
    this.tops.set(place, source);
    this.add(place, source);
  }

  private add(place: string, source: string, isWanted = false): void {
    const stats = fs.lstatSync(source, { throwIfNoEntry: false });
    if (!stats || this.entries.has(place)) return;
    if (!isWanted && stats.isDirectory() && this.unneeded?.isPackage(source)) this.deferred.set(place, source);
    else if (stats.isDirectory()) this.addFolder(place, source);
    else if (this.isFromGit(place)) return;
    else if (stats.isSymbolicLink()) this.links.set(place, source);
    else if (stats.isFile())
      this.entries.set(place, { kind: 'file', source, stamp: stampOf(stats), modifiedMs: stats.mtimeMs });
  }

  private addFolder(place: string, source: string): void {
    this.entries.set(place, { kind: 'folder' });
    this.links.delete(place);
    const leftOut = basename(place) === 'node_modules' ? CACHES : [];
    const isInstalled = source.includes(`${sep}node_modules${sep}`);
    for (const entry of entriesIn(source)) {
      const { name } = entry;
      if (name === '.git') this.repositories.set(place, source);
      else if (isInstalled && entry.isFile() && this.unneeded?.isFile(name))
        this.deferred.set(place + sep + name, source + sep + name);
      else if (!leftOut.includes(name)) this.add(place + sep + name, source + sep + name);
    }
  }

  private isFromGit(place: string): boolean {
    const prefix = this.root + sep;
    return place.startsWith(prefix) && this.changed.tree.entries.has(place.slice(prefix.length).replaceAll(sep, '/'));
  }

  /** The place that a link's copy must lead to. What lies there is listed too. */
  private follow(place: string, source: string): string {
    const text = fs.readlinkSync(source);
    // Read from its place, a workspace link in a linked node_modules leads to this checkout, which the revert reaches.
    const written = resolve(dirname(place), text);
    if (this.covers(written)) return written;
    if (!statOf(source)) return written;

    const target = fs.realpathSync.native(source);
    for (const [top, topSource] of this.tops) {
      const inside = pathWithin(topSource, target);
      if (inside !== undefined) return join(top, inside);
    }
    if (this.covers(target) || this.isBuiltOutput(target) || pathWithin(target, this.root) !== undefined) return target;
    this.addTop(target);
    for (const folder of pathsUpFrom(dirname(target))) this.addPackagesIn(folder);
    return target;
  }

  /** An ignored file of the checkout, or an ignored folder of a workspace. It was built from the unreverted source. */
  private isBuiltOutput(target: string): boolean {
    const path = pathWithin(this.root, target);
    if (path === undefined) return false;
    const [owner] = this.changed.analysis.project.manifests.above(path);
    return !statOf(target)?.isDirectory() || (owner?.folder ?? '') !== '';
  }
}

/** Changes with every write. A program can set a file's modification time back, but not its change time. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: fs.Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

function entriesIn(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    // What the user may not read, the tests could not read in the checkout either.
    if ((error as NodeJS.ErrnoException).code === 'EACCES') return [];
    throw error;
  }
}
