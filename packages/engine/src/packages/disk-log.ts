import fs from 'node:fs';
import { statsOf } from '../common/files.ts';

/** Some file systems keep times no finer than this, so a file that is younger could change again unnoticed. */
const SETTLED_AFTER_MS = 2000;

const SIGHTS = {
  /** A `node_modules` folder changes with each tool's cache, so only its being there counts. */
  presence: (path: string): string => String(statsOf(path) !== undefined),
  state: (path: string): string => stampOf(statsOf(path)),
  target: (path: string): string => (statsOf(path) ? fs.realpathSync.native(path) : ''),
};

export type Sighting = readonly [kind: keyof typeof SIGHTS, path: string, seen: string];

/** Looks at the disk and notes what it saw, so that a later run can tell whether any of it has changed. */
export class DiskLog {
  private readonly seen = new Map<string, Sighting>();

  sightings(): Sighting[] {
    return [...this.seen.values()];
  }

  isPresent(path: string): boolean {
    return this.note('presence', path, SIGHTS.presence(path)) === 'true';
  }

  /** Call it before reading the file or listing the folder. */
  statsOf(path: string): fs.Stats | undefined {
    const stats = statsOf(path);
    this.note('state', path, stats && Date.now() - stats.ctimeMs < SETTLED_AFTER_MS ? 'unsettled' : stampOf(stats));
    return stats;
  }

  targetOf(link: string): string {
    return this.note('target', link, SIGHTS.target(link));
  }

  /** Whether an earlier run's sighting is still true. One that is becomes this log's own. */
  confirm([kind, path, seen]: Sighting): boolean {
    return SIGHTS[kind](path) === seen && this.note(kind, path, seen) === seen;
  }

  private note(kind: Sighting[0], path: string, seen: string): string {
    const key = kind + path;
    if (!this.seen.has(key)) this.seen.set(key, [kind, path, seen]);
    return seen;
  }
}

/** npm gives every file the same modification time, so the inode's own is used. */
export function stampOf(stats: fs.Stats | undefined): string {
  return stats ? `${stats.ctimeMs} ${stats.ino} ${stats.size}` : '';
}
