import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Category, check, type CheckResult } from '@izri/engine';

/** One finding on one real commit, with what a labeller needs to judge it. */
export interface Sighting {
  readonly id: string;
  readonly category: Category;
  readonly place: string;
  readonly message: string;
  readonly code: string;
}

export function git(cwd: string, args: readonly string[], options: { input?: string; index?: string } = {}): string {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  const env = { ...process.env, ...(options.index && { GIT_INDEX_FILE: options.index }) };
  return execFileSync('git', [...identity, ...args], {
    cwd,
    env,
    input: options.input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

/** The newest commits that have exactly one parent. */
export function commitsOf(folder: string, most: number): string[] {
  return git(folder, ['rev-list', '--min-parents=1', '--max-parents=1', `--max-count=${most}`, 'HEAD'])
    .split('\n')
    .filter(Boolean);
}

/** Offline and with an empty cache, so that the result depends on the checkout alone. */
export function checkCommit(cwd: string, commit: string): Promise<CheckResult> {
  const nowhere = join(tmpdir(), `izri-precision-${process.pid}`);
  const env = { HOME: nowhere, npm_config_prefix: nowhere, IZRI_CACHE_DIR: nowhere };
  return check({ cwd, head: commit, base: `${commit}^`, offline: true, env });
}

export async function replay(folder: string, commits: readonly string[]): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for (const commit of commits) {
    const { report, readFile } = await checkCommit(folder, commit);
    for (const { category, file = '', line = 1, message, evidence, fingerprint } of report.findings) {
      const code =
        file === '' ? evidence.observed : (readFile(file)?.split('\n')[line - 1]?.trim().slice(0, 200) ?? '');
      const id = `${basename(folder)} ${commit.slice(0, 10)} ${fingerprint}`;
      sightings.push({ id, category, place: `${file}:${line}`, message, code });
    }
  }
  return sightings;
}
