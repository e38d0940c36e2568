// Keeps a checkout's copied packages in the cache folder between runs. A run moves the copy out and back by renaming
// it, so no two runs ever share one, and a run that is killed leaves none behind that is half written.
import fs from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, digestOf } from '@izri/engine/verify';
import { readJson } from '../runners/adapter.ts';
import type { Mirror } from './mirror.ts';
import { pathWithin, statOf } from './paths.ts';

const STAMPS = '.izri-stamps.json';
const MOST_COPIES = 4;
const MOST_IDLE_MS = 14 * 24 * 3_600_000;

/** The folder of all kept copies. Nothing where it cannot be made, or would lie in the checkout. */
export function shelfFor(root: string): string | undefined {
  const shelf = join(cacheFolder(process.env), 'packages-v1');
  try {
    if (pathWithin(root, shelf) !== undefined) return undefined;
    fs.mkdirSync(shelf, { recursive: true, mode: 0o700 });
    return shelf;
  } catch {
    return undefined;
  }
}

/** Moves the checkout's kept copy to `folder`, and gives its stamps. Without one, the folder starts empty. */
export function takeKeptPackages(root: string, folder: string): Map<string, string> {
  const kept = keptCopyOf(root);
  if (kept === undefined || !moved(kept, folder)) fs.mkdirSync(folder);
  return new Map(Object.entries(readJson(join(folder, STAMPS)) ?? {}).map(([key, stamp]) => [key, String(stamp)]));
}

/** Makes room for the copy at `folder`. Old ones move beside it, so that they go with it should this be cut short. */
export async function dropOldCopies(root: string, folder: string): Promise<void> {
  const shelf = shelfFor(root);
  const places = (shelf === undefined ? [] : oldCopiesOn(shelf)).flatMap((old, index) => {
    const place = `${folder}-old-${index}`;
    return moved(old, place) ? place : [];
  });
  await Promise.allSettled(places.map((place) => fs.promises.rm(place, { recursive: true, force: true })));
}

/** Keeps only undamaged packages, since other files may hold secrets. */
export function keepPackages(root: string, folder: string, mirror: Mirror, isThorough: boolean): void {
  const kept = keptCopyOf(root);
  if (kept === undefined) return;
  try {
    mirror.keepOnlyPackages(isThorough);
    if (mirror.stamps.size > 0) {
      fs.writeFileSync(join(folder, STAMPS), JSON.stringify(Object.fromEntries(mirror.stamps)));
      moved(folder, kept);
    }
  } catch {
    // The next run copies the packages again.
  }
}

function keptCopyOf(root: string): string | undefined {
  const shelf = shelfFor(root);
  return shelf && join(shelf, digestOf(root).slice(0, 16));
}

/** The running checkout's own copy is off the shelf, and takes the last place. */
function oldCopiesOn(shelf: string): string[] {
  return fs
    .readdirSync(shelf)
    .map((name) => ({ path: join(shelf, name), usedAt: statOf(join(shelf, name, STAMPS))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt)
    .filter(({ usedAt }, index) => index >= MOST_COPIES - 1 || Date.now() - usedAt > MOST_IDLE_MS)
    .map(({ path }) => path);
}

/** False when another run came first, or the two lie on different file systems. */
function moved(from: string, to: string): boolean {
  try {
    fs.renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}
