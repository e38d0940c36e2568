import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { IzriError } from '@izri/engine';
import { asString, describeError, digestOf, stateFolderOf } from '@izri/engine/verify';
import { shelfFor } from './copy/kept-packages.ts';
import { pathWithin, removeAll, statOf } from './copy/paths.ts';
import { endMarked } from './processes.ts';
import { readJson } from './runners/adapter.ts';

type Repository = Parameters<typeof stateFolderOf>[0];

const PREFIX = 'izri-verify-';
const NAME_LENGTH = 8;

/** A scratch folder, with a note in the git folder by which a later run can clear it up if this one is killed. */
export interface Lease {
  readonly id: string;
  readonly folder: string;
  release(): void;
}

export function takeLease(repository: Repository): Lease {
  try {
    // With the same name each time, pnpm's launchers need no rewriting, and a compiler finds its cache. Another run may have it.
    return leaseOf(digestOf(repository.root).slice(0, NAME_LENGTH), repository);
  } catch {
    try {
      return leaseOf(randomUUID().slice(0, NAME_LENGTH), repository);
    } catch (cause) {
      throw new IzriError(`Cannot make a worktree for the tests (${describeError(cause)}).`, { cause });
    }
  }
}

function leaseOf(name: string, repository: Repository): Lease {
  const id = `${name}-${randomUUID()}`;
  const folder = join(scratchParent(repository.root), PREFIX + name);
  const note = join(stateFolderOf(repository), 'runs', `${id}.json`);
  fs.mkdirSync(dirname(note), { recursive: true });
  // The folder comes first, since the note must never name another run's.
  fs.mkdirSync(folder, { mode: 0o700 });
  try {
    fs.writeFileSync(note, JSON.stringify({ pid: process.pid, host: hostname(), folder }));
  } catch (error) {
    fs.rmdirSync(folder);
    throw error;
  }
  return {
    id,
    folder,
    release() {
      clear(note, folder);
    },
  };
}

export function clearAbandonedRuns(repository: Repository): void {
  const runs = join(stateFolderOf(repository), 'runs');
  for (const name of fs.existsSync(runs) ? fs.readdirSync(runs) : []) {
    const { pid, host, folder: written } = readJson(join(runs, name)) ?? {};
    const folder = asString(written) ?? '';
    // The note names what is deleted, so it must name one of izri's own folders.
    const isOwn = basename(folder) === PREFIX + name.slice(0, NAME_LENGTH);
    if (!isOwn || host !== hostname() || isAlive(Number(pid))) continue;
    endMarked(name.replace(/\.json$/, ''));
    clear(join(runs, name), folder);
  }
}

function clear(note: string, folder: string): void {
  try {
    removeAll(folder);
  } catch {
    // The note stays, so the next run tries again.
    return;
  }
  fs.rmSync(note, { force: true });
}

/**
 * The temporary folder, or the one around the repository where that suits better. Kept packages can be moved only
 * within the cache's file system, and reflinks made only within the repository's. The folder must lie outside the
 * repository, or Node would find the original's packages above it.
 */
function scratchParent(root: string): string {
  const temporary = fs.realpathSync.native(tmpdir());
  const usable = [temporary, dirname(root)].filter(
    (folder) => isWritable(folder) && pathWithin(root, folder) === undefined,
  );
  const beside = (other: string | undefined): string | undefined =>
    other && usable.find((folder) => statOf(folder)?.dev === statOf(other)?.dev);
  return beside(shelfFor(root)) ?? beside(root) ?? temporary;
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
