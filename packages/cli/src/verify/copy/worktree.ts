import fs from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type Assessment, folderOf, foldersUpFrom, type Variant } from '@izri/engine/verify';
import { dropOldCopies, keepPackages, takeKeptPackages } from './kept-packages.ts';
import { Layout } from './layout.ts';
import { type Item, Mirror, type Spares } from './mirror.ts';
import { Originals } from './originals.ts';
import { copyEntry, linkTextFor, pathWithin, QUICK_COPY, statOf } from './paths.ts';
import { makeStandInRepository } from './stand-in-repository.ts';
import { type Surroundings, surroundingsOf } from './surroundings.ts';
import { TrackedFiles } from './tracked-files.ts';
import { unneededIn } from './unneeded.ts';

/** A throwaway copy of what is being judged, uncommitted work included. It shares no file with the user's checkout. */
export class Worktree {
  readonly folder: string;
  /** Set once a build has run. Unlike a test, it may well write into the files of a package. */
  hasBuilt = false;
  /** Set once all packages have been of use. Otherwise only the first choice is kept, which is quicker to look through. */
  needsAllPackages = false;
  private readonly root: string;
  private readonly tracked: TrackedFiles;
  private readonly surroundings: Surroundings;
  private readonly originals: Originals;
  private readonly layout: Layout;
  private readonly mirror: Mirror;
  private readonly firstItems: ReadonlyMap<string, Item>;
  /** For each repository in the copy, the git folder that it starts every run with. */
  private readonly standIns = new Map<string, string>();
  private readonly uncommitted: string[];
  /** The changed files get this time at each reset, so that ts-jest's and Babel's caches know the head's version again. */
  private readonly madeAt = new Date();
  private isFresh = false;

  constructor(
    private readonly assessment: Assessment,
    private readonly scratch: string,
    firstTests: readonly string[],
  ) {
    const { location, source, repository } = assessment.checkout;
    const copy = join(scratch, 'copy');
    this.root = location.root;
    const { changed } = assessment;
    this.surroundings = surroundingsOf(firstTests, changed);
    this.originals = new Originals(this.root, changed, unneededIn(this.root, changed, this.surroundings));
    this.layout = new Layout(copy, this.root, this.originals);
    this.folder = this.layout.copyOf(this.root);
    this.tracked = new TrackedFiles(
      repository.gitFolder ?? join(this.root, '.git'),
      source.commit,
      this.folder,
      scratch,
    );
    const stamps = takeKeptPackages(this.root, copy);
    // What an earlier run needed, this one is likely to need too.
    const keptFolders = new Set(
      [...stamps.keys()].flatMap((key) => (key.endsWith('/package.json') ? foldersUpFrom(folderOf(key)) : [])),
    );
    const isKept = (key: string): boolean => stamps.has(key) || keptFolders.has(key);
    if (stamps.size > 0) this.originals.include((place) => isKept(this.layout.keyOf(place)));
    this.firstItems = this.layout.items();
    this.mirror = new Mirror(copy, this.firstItems, stamps);

    for (const [place, from] of [[this.root, this.root] as const, ...this.originals.repositories]) {
      const revision = place === this.root ? source.commit : 'HEAD';
      const standIn = makeStandInRepository(from, revision, join(scratch, `.repository-${this.standIns.size}`));
      if (standIn !== undefined) this.standIns.set(this.layout.copyOf(place), standIn);
    }
    // The user may go on editing while the tests run.
    this.uncommitted = Object.keys(source.edits).filter(
      (file) => source.edits[file] !== null && !this.originals.entries.has(join(this.root, file)),
    );
    for (const file of this.uncommitted) copyEntry(join(this.root, file), join(scratch, '.uncommitted', file));
  }

  /** Undoes whatever the last run did, so that nothing which it built can hide the next one's source. */
  async reset(): Promise<void> {
    const { folder, scratch } = this;
    fs.mkdirSync(folder, { recursive: true });
    this.tracked.reset();
    await this.mirror.renew(this.sparesTree(), this.hasBuilt);
    for (const [repository, standIn] of this.standIns)
      fs.cpSync(standIn, join(repository, '.git'), { recursive: true, mode: QUICK_COPY });
    // The checkout may have a file whose object the clone lacks.
    if ((this.assessment.options.head ?? 'HEAD') === 'HEAD')
      for (const file of this.tracked.lacking) copyEntry(join(this.root, file), join(folder, file));
    for (const file of this.uncommitted) copyEntry(join(scratch, '.uncommitted', file), join(folder, file));
    for (const path of Array.from(this.assessment.changed.change.touched.keys(), (file) => join(folder, file)))
      if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) fs.utimesSync(path, this.madeAt, this.madeAt);
    this.isFresh = true;
  }

  /** Whether the packages were chosen with this test in mind. */
  isMeantFor(test: string): boolean {
    return this.surroundings.covers(test);
  }

  /** From now on, the copy also holds what tests seldom need of the packages. False when it already does. */
  addAllPackages(): boolean {
    if (!this.originals.complete()) return false;
    this.mirror.list(this.layout.items());
    this.isFresh = false;
    return true;
  }

  async become({ restore = [], remove = [], write = new Map() }: Variant): Promise<void> {
    const { folder } = this;
    const { changed } = this.assessment;
    if (!this.isFresh) await this.reset();
    this.isFresh = false;
    for (const file of [...remove, ...write.keys()]) fs.rmSync(join(folder, file), { force: true });
    const base = changed.change.baseCommit;
    if (base !== undefined) this.tracked.restore(restore, base, (file) => changed.tree.entries.has(file));
    for (const [file, kind] of changed.tree.entries) if (kind === 'link') this.confineLink(file);
    for (const file of restore) this.confineLink(file);
    for (const [file, bytes] of write) fs.writeFileSync(join(folder, file), bytes, { mode: 0o755 });
  }

  /** The copy of a path of the checkout or of its packages. Any other text comes back as it is. */
  readonly copyOf = (path: string): string => {
    const isOwn = isAbsolute(path) && (pathWithin(this.root, path) !== undefined || path.includes('node_modules'));
    return isOwn && this.originals.covers(resolve(path)) ? this.layout.copyOf(resolve(path)) : path;
  };

  /** Takes a second or more, and so is best done while tests run. */
  makeRoom(): Promise<void> {
    return dropOldCopies(this.root, join(this.scratch, 'copy'));
  }

  /** After this, the worktree cannot be used. */
  keepPackages(): void {
    if (!this.needsAllPackages) this.mirror.list(this.firstItems);
    keepPackages(this.root, join(this.scratch, 'copy'), this.mirror, this.hasBuilt);
  }

  private sparesTree(): Spares {
    const { tree } = this.assessment.changed;
    const prefix = `${pathWithin(join(this.scratch, 'copy'), this.folder) ?? ''}/`;
    return (key, isFolder) => {
      if (!key.startsWith(prefix)) return false;
      const path = key.slice(prefix.length);
      const kind = tree.entries.get(path);
      return isFolder ? kind === 'submodule' || (kind === undefined && tree.isFolder(path)) : kind !== undefined;
    };
  }

  /** A link of the repository's own that names the checkout leads to the copy. One that leaves it leads nowhere. */
  private confineLink(file: string): void {
    const link = join(this.folder, file);
    if (!fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
    const text = fs.readlinkSync(link);
    const target = resolve(this.root, dirname(file), text);
    const isInside = pathWithin(this.root, target) !== undefined;
    const stats = statOf(target);
    if (stats?.isCharacterDevice() === true || (isInside && !isAbsolute(text))) return;
    const copy =
      isInside || this.originals.covers(target) ? this.layout.copyOf(target) : join(this.scratch, '.nowhere');
    fs.rmSync(link);
    fs.symlinkSync(linkTextFor(copy, link), link, stats?.isFile() ? 'file' : 'junction');
  }
}
