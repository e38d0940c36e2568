import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { asRecord } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { DAY, NEW_FOR_DAYS, type Standing } from './standing.ts';

const FORMAT_VERSION = 1;
const MINUTE = 60_000;

/** How long an answer counts. One that makes a finding goes stale soon, because a name can be published any minute. */
const LIFETIME = {
  established: { online: 7 * DAY, offline: Infinity },
  absent: { online: 10 * MINUTE, offline: DAY },
  'new-and-little-used': { online: 60 * MINUTE, offline: DAY },
};

export function cacheFolder(env: Environment): string {
  if (env.IZRI_CACHE_DIR) return env.IZRI_CACHE_DIR;
  const home = env.HOME ?? homedir();
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'izri', 'Cache');
  return join(env.XDG_CACHE_HOME ?? join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache'), 'izri');
}

/** The registry's answers on disk, a file each. A cache that is damaged or cannot be written is just empty. */
export class StandingCache {
  constructor(
    private readonly folder: string,
    private readonly registry: string,
  ) {}

  read(name: string, mode: 'online' | 'offline'): Standing | undefined {
    let stored: Record<string, unknown>;
    try {
      stored = asRecord(JSON.parse(fs.readFileSync(this.fileOf(name), 'utf8')));
    } catch {
      return undefined;
    }
    const standing = asStanding(asRecord(stored.standing));
    if (!standing || stored.name !== name || typeof stored.at !== 'number') return undefined;
    const age = Date.now() - stored.at;
    return age >= 0 && age < LIFETIME[standing.state][mode] ? standing : undefined;
  }

  write(name: string, standing: Standing): void {
    if (standing.state === 'unknown') return;
    const file = this.fileOf(name);
    // Renaming is atomic, so a run beside this one never reads half an entry.
    const draft = `${file}.${randomUUID()}`;
    try {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(draft, JSON.stringify({ name, at: Date.now(), standing }));
      fs.renameSync(draft, file);
    } catch {
      fs.rm(draft, { force: true }, () => undefined);
    }
  }

  private fileOf(name: string): string {
    const key = createHash('sha256').update(`${this.registry}\0${name}`).digest('hex').slice(0, 32);
    return join(this.folder, `registry-v${FORMAT_VERSION}`, `${key}.json`);
  }
}

function asStanding({
  state,
  createdAt,
  weeklyDownloads,
}: Record<string, unknown>): Exclude<Standing, { state: 'unknown' }> | undefined {
  if (state === 'absent' || state === 'established') return { state };
  if (state !== 'new-and-little-used' || typeof createdAt !== 'number') return undefined;
  if (Date.now() - createdAt >= NEW_FOR_DAYS * DAY) return { state: 'established' };
  return weeklyDownloads === null || typeof weeklyDownloads === 'number'
    ? { state, createdAt, weeklyDownloads }
    : undefined;
}
