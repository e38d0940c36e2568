// Keeps what a build wrote into the copy, so that a later run on the same source gets it without building.
import fs from 'node:fs';
import { join } from 'node:path';
import { stampOf } from './originals.ts';
import { copyEntry, removeAll } from './paths.ts';

const FOLDER = 'folder';

/** The stamp of each entry below a folder, parents first. */
export type Listing = ReadonlyMap<string, string>;

export function listingOf(folder: string): Listing {
  const listing = new Map<string, string>();
  const visit = (prefix: string): void => {
    for (const name of fs.readdirSync(join(folder, prefix))) {
      const stats = name === '.git' ? undefined : fs.lstatSync(join(folder, prefix, name), { throwIfNoEntry: false });
      if (stats) listing.set(prefix + name, stats.isDirectory() ? FOLDER : stampOf(stats));
      if (stats?.isDirectory()) visit(`${prefix}${name}/`);
    }
  };
  visit('');
  return listing;
}

/** Puts aside in `shelf` what differs in `folder` from how it was `before`. Gives the way to make the same changes again. */
export function keepOutput(folder: string, before: Listing, after: Listing, shelf: string): () => void {
  const removed = [...before.keys()].filter((key) => !after.has(key));
  const written = [...after].filter(([key, stamp]) => before.get(key) !== stamp);
  for (const [key, stamp] of written) if (stamp !== FOLDER) copyEntry(join(folder, key), join(shelf, key));
  return () => {
    for (const key of removed.toReversed()) removeAll(join(folder, key));
    for (const [key, stamp] of written) {
      if (stamp === FOLDER && before.has(key)) removeAll(join(folder, key));
      if (stamp === FOLDER) fs.mkdirSync(join(folder, key), { recursive: true });
      else copyEntry(join(shelf, key), join(folder, key));
    }
  };
}
