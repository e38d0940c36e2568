// What an added or a removed file means for the cached results.
import type { Analysis } from '../../analysis/analysis.ts';
import { folderOf, foldersUpFrom } from '../../common/paths.ts';
import { ListingLog, type StoredListingLog } from '../../tree/listing-log.ts';
import type { Tree } from '../../tree/tree.ts';

export interface StoredListing {
  /** Every regular file, joined by NULs. One text is compared much faster than a list. */
  readonly files: string;
  /** As JSON, which most runs need not parse. */
  readonly questions: string;
}

/** Importers are indexes into `files`. */
type Located = [path: string, file: string | null, importers: number[]];
type Questions = [log: StoredListingLog, located: Located[]];

export interface ListingChange {
  /** The files that were added or removed. */
  readonly files: readonly string[];
  /** The files with an import that now leads elsewhere. */
  readonly rerouted: ReadonlySet<string>;
  /** The results that are kept still rest on what their run asked, so that must go into this run's log. */
  readonly carryOver: (log: ListingLog) => void;
}

const ANY_FILE = -1;
/** More would hardly spare a result, and each is held against every question. */
const MOST_FILES = 200;

export function storeListing(tree: Tree, log: ListingLog): StoredListing {
  const files = tree.filesUnrecorded();
  const indexes = new Map(files.map((path, index) => [path, index]));
  const questions: Questions = [
    log.toStored(),
    Array.from(log.located, ([path, { file, importers }]) => [
      path,
      file ?? null,
      Array.from(importers, (importer) => indexes.get(importer) ?? ANY_FILE),
    ]),
  ];
  return { files: files.join('\0'), questions: JSON.stringify(questions) };
}

/** Nothing means that any result may have changed. */
export function listingChangeSince(stored: StoredListing, { project, resolver }: Analysis): ListingChange | undefined {
  const now = project.tree.filesUnrecorded();
  if (now.join('\0') === stored.files) {
    const carryOver = (log: ListingLog): void => {
      addTo(log, JSON.parse(stored.questions) as Questions, now);
    };
    return { files: [], rerouted: new Set(), carryOver };
  }

  const before = stored.files.split('\0');
  const [asked, located] = JSON.parse(stored.questions) as Questions;
  const present = new Set(now);
  const files = inOneOf(new Set(before), present);
  const folders = inOneOf(foldersOf(before), foldersOf(now));
  const earlier = new ListingLog().add(asked);
  if (files.length > MOST_FILES || [...files, ...folders].some((path) => earlier.concerns(path))) return undefined;

  const locatedNow = located.map(([path, , importers]): Located => [
    path,
    resolver.locator.findUnrecorded(path) ?? null,
    importers.filter((index) => index === ANY_FILE || present.has(before[index] ?? '')),
  ]);
  const importers = located.flatMap(([, file, indexes], at) => (file === locatedNow[at]?.[1] ? [] : indexes));
  if (importers.includes(ANY_FILE)) return undefined;
  const carryOver = (log: ListingLog): void => {
    addTo(log, [asked, locatedNow], before);
  };
  return { files, rerouted: new Set(importers.map((index) => before[index] ?? '')), carryOver };
}

function addTo(log: ListingLog, [asked, located]: Questions, files: readonly string[]): void {
  log.add(asked);
  for (const [path, file, importers] of located)
    for (const index of importers) log.noteLocated(path, file ?? undefined, files[index] ?? '');
}

function inOneOf(a: ReadonlySet<string>, b: ReadonlySet<string>): string[] {
  return [...[...a].filter((item) => !b.has(item)), ...[...b].filter((item) => !a.has(item))];
}

function foldersOf(files: readonly string[]): Set<string> {
  return new Set([...new Set(files.map(folderOf))].flatMap((folder) => foldersUpFrom(folder)));
}
