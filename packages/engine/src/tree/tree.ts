import { asString, groupBy, memoize, once, placeIn, remember } from '../common/collections.ts';
import { childPath, folderOf, isWithin, joinPath, leavesRoot, nameOf } from '../common/paths.ts';
import type { Unreadable } from './contents.ts';
import type { ListingLog } from './listing-log.ts';

const MAX_LINK_HOPS = 40;
/** To compare a path with so many is quicker than to look up its folders. */
const FEW_LINKS = 8;
const NOT_A_FILE: Unreadable = { reason: 'is not a file in the repository' };

export type EntryKind = 'file' | 'link' | 'submodule';

/** Where a tree's files come from: the disk or git's objects. */
export interface Storage {
  /** The contents of each path. Those of a link are its target. */
  load(paths: readonly string[], entries: ReadonlyMap<string, EntryKind>): (string | Unreadable)[];
  /** A regular file's bytes, whatever their size or encoding. */
  loadBytes(path: string): Buffer | undefined;
  /** Whether a path that the tree does not list is there all the same, as ignored files are. */
  holdsUnlisted?(path: string): boolean;
  /** The digest of a file's bytes, which for plain UTF-8 is that of its text, and is quicker to get. */
  digestOfBytes?(path: string): string | undefined;
}

/** Where a path leads once links are followed. */
export type Destination = { readonly path: string } | { readonly unknown: string };

/** The files of one revision. Names are matched exactly, so every platform gives the same answer. */
export class Tree {
  /** The files that were read for what they say of others. An edit to one of them can change any result. */
  readonly consulted = new Set<string>();
  /** What `holdsUnlisted` has answered. */
  readonly unlisted = new Map<string, boolean>();
  /** Told of each look-up that a cached result can rest on. See run/cache/premises.ts. */
  onLookUp: ((kind: 'text' | 'exports' | 'env' | 'precedent' | 'search', subject: string) => void) | undefined;
  /** Where the cache wants to know what is asked about which files there are. The narrower a question, the longer its answer stands. */
  log: ListingLog | undefined;
  private readonly texts = new Map<string, string | Unreadable>();
  private readonly folders = once(() => indexFolders(this.kinds.keys()));
  private readonly links = once(() => {
    const links: string[] = [];
    this.kinds.forEach((kind, path) => kind === 'link' && links.push(path));
    return links;
  });
  private readonly pathsByName = once(() => groupBy([...this.kinds.keys(), ...this.folders().keys()], nameOf));

  constructor(
    private readonly kinds: ReadonlyMap<string, EntryKind>,
    readonly storage: Storage,
  ) {}

  get entries(): ReadonlyMap<string, EntryKind> {
    if (this.log) this.log.hasSeenAll = true;
    return this.kinds;
  }

  /** Every regular file. */
  files(): string[] {
    if (this.log) this.log.hasSeenAll = true;
    return this.filesUnrecorded();
  }

  /**
   * As `files`, but the cache is not told. It is for the look-ups that run/cache/premises.ts repeats, and for the words
   * of a finding, since a file with findings is checked again whenever any file is added or removed.
   */
  readonly filesUnrecorded = once((): string[] =>
    [...this.kinds.keys()].filter((path) => this.kinds.get(path) === 'file'),
  );

  /** Every folder but the root, for the same uses as `filesUnrecorded`. */
  foldersUnrecorded(): string[] {
    return [...this.folders().keys()].filter((folder) => folder !== '');
  }

  filesWithPath(pattern: RegExp): string[] {
    this.log?.pathPatterns.add(pattern);
    return this.filesUnrecorded().filter((path) => pattern.test(path));
  }

  filesWithName(pattern: RegExp): string[] {
    this.log?.namePatterns.add(pattern);
    return this.filesUnrecorded().filter((path) => pattern.test(nameOf(path)));
  }

  /** The entries and folders of that name, in any folder. */
  pathsNamed(name: string): readonly string[] {
    this.log?.names.add(name);
    return this.pathsByName().get(name) ?? [];
  }

  /** What is listed at that very path, without following links. */
  kindOf(path: string): EntryKind | undefined {
    this.log?.paths.add(path);
    return this.kinds.get(path);
  }

  isFile(path: string): boolean {
    return this.kindOf(this.realPath(path)) === 'file';
  }

  isFolder(path: string): boolean {
    const real = this.realPath(path);
    this.log?.paths.add(real);
    return this.folders().has(real);
  }

  /** The names of a folder's entries, or of those that match. */
  list(folder: string, pattern?: RegExp): readonly string[] {
    if (pattern) this.log?.namePatterns.add(pattern);
    else if (this.isFolder(folder)) this.log?.folders.add(this.realPath(folder));
    const names = this.listUnrecorded(folder);
    return pattern ? names.filter((name) => pattern.test(name)) : names;
  }

  /** As `list`, for the same uses as `filesUnrecorded`. */
  listUnrecorded(folder: string): readonly string[] {
    return this.folders().get(this.realPath(folder)) ?? [];
  }

  /** As `listUnrecorded`, in the order of code units. */
  readonly sortedListUnrecorded = memoize((folder: string): readonly string[] =>
    this.listUnrecorded(folder).toSorted(),
  );

  *namesStartingWith(folder: string, start: string): Generator<string> {
    this.log?.nameStarts.add(childPath(this.realPath(folder), start));
    const names = this.sortedListUnrecorded(folder);
    for (let index = placeIn(names, start); names[index]?.startsWith(start); index += 1) yield names[index] ?? '';
  }

  /** A file's text, or nothing when it is absent or unreadable. */
  read(path: string): string | undefined {
    return asString(this.readOrExplain(path));
  }

  readOrExplain(path: string): string | Unreadable {
    const contents = this.readUnrecordedOrExplain(path);
    (contents === NOT_A_FILE ? this.log?.paths : this.consulted)?.add(this.realPath(path));
    return contents;
  }

  /** As `read`, but only the result that is being worked out rests on it. So what it gives must not be kept for another. */
  readAsPremise(path: string): string | undefined {
    this.onLookUp?.('text', path);
    return this.readUnrecorded(path);
  }

  /**
   * As `read`, but the file does not count as consulted. It is for a check's own file, and for the look-ups that
   * run/cache/premises.ts can repeat. Anywhere else it would let a cached result go stale.
   */
  readUnrecorded(path: string): string | undefined {
    return asString(this.readUnrecordedOrExplain(path));
  }

  readUnrecordedOrExplain(path: string): string | Unreadable {
    const real = this.realPath(path);
    return this.kinds.get(real) === 'file' ? this.contents(real) : NOT_A_FILE;
  }

  /** For comparing and copying files, which their decoded text cannot stand in for. Nothing is kept. */
  bytesOf(path: string): Buffer | undefined {
    return this.isFile(path) ? this.storage.loadBytes(this.realPath(path)) : undefined;
  }

  holdsUnlisted(path: string): boolean {
    const isThere = this.storage.holdsUnlisted?.(path) ?? false;
    this.unlisted.set(path, isThere);
    return isThere;
  }

  /** The files and links whose contents have been read. */
  loaded(): string[] {
    return [...this.texts.keys()];
  }

  /** Loads several files at once, which saves a git process for each when reading a commit. */
  prefetch(paths: readonly string[]): void {
    const wanted = paths.filter((path) => !this.texts.has(path) && this.kinds.has(path));
    // Batches keep the undecoded bytes of a whole repository from being held at once.
    for (let start = 0; start < wanted.length; start += 2000) {
      const batch = wanted.slice(start, start + 2000);
      this.storage.load(batch, this.kinds).forEach((text, index) => {
        this.texts.set(batch[index] ?? '', text);
      });
    }
  }

  /** Forgets a file's text, so that the next read sees its current contents. Says whether it had been read. */
  forget(path: string): boolean {
    return this.texts.delete(path);
  }

  /** A file's text if it has been read already. */
  loadedText(path: string): string | Unreadable | undefined {
    return this.texts.get(path);
  }

  /** The path with links resolved, or the path itself where they lead nowhere that izri can see. */
  realPath(path: string): string {
    const links = this.links();
    const isPlain =
      links.length <= FEW_LINKS ? !links.some((link) => isWithin(link, path)) : this.kinds.get(path) === 'file';
    if (isPlain) return path;
    // Nothing is listed beneath a link, so only the first step below a listed folder can be one.
    let step = path;
    for (let folder = folderOf(step); !this.folders().has(folder); folder = folderOf(step)) step = folder;
    if (this.kinds.get(step) !== 'link') return path;
    const destination = this.follow(path);
    return 'path' in destination ? destination.path : path;
  }

  follow(path: string): Destination {
    let pending = path.split('/');
    let current = '';
    for (let hops = 0; pending.length > 0;) {
      const step = pending.shift() ?? '';
      if (step === '..') return { unknown: 'leads outside the repository' };
      current = childPath(current, step);
      const kind = this.kinds.get(current);
      if (kind === 'submodule') return { unknown: 'leads into a git submodule' };
      if (kind !== 'link') continue;
      this.consulted.add(current);
      const target = this.contents(current);
      if (typeof target !== 'string' || (hops += 1) > MAX_LINK_HOPS) return { unknown: 'leads through a broken link' };
      const next = joinPath(folderOf(current), target, ...pending);
      if (/^(\/|[A-Za-z]:)/.test(target) || leavesRoot(next)) return { unknown: 'leads outside the repository' };
      pending = next.split('/');
      current = '';
    }
    return { path: current };
  }

  private contents(path: string): string | Unreadable {
    const text = this.texts.get(path);
    if (text !== undefined) return text;
    this.prefetch([path]);
    return this.texts.get(path) ?? { reason: 'could not be read' };
  }
}

function indexFolders(paths: Iterable<string>): Map<string, string[]> {
  const folders = new Map<string, string[]>([['', []]]);
  const namesIn = (folder: string): string[] =>
    remember(folders, folder, () => {
      namesIn(folderOf(folder)).push(nameOf(folder));
      return [];
    });
  // git lists a folder's files together, so most need no look-up.
  let [folder, names] = ['', namesIn('')];
  for (const path of paths) {
    const slash = path.lastIndexOf('/');
    if (slash !== folder.length || !path.startsWith(folder)) names = namesIn((folder = folderOf(path)));
    names.push(path.slice(slash + 1));
  }
  return folders;
}
