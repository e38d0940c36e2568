import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Command {
  readonly name: string;
  readonly argv: readonly string[];
  /** Whether a run did the whole job. A tool that stops early on an error would otherwise look fast. */
  readonly finished: (stdout: string) => boolean;
}

export interface Sample {
  readonly seconds: number;
  /** Absent where GNU time is not installed. */
  readonly megabytes: number | undefined;
}

const GNU_TIME = '/usr/bin/time';
const hasGnuTime = process.platform === 'linux' && fs.existsSync(GNU_TIME);

/** One run in a new process with empty caches. Throws when the command did not finish its job. */
export function measure({ name, argv, finished }: Command, cwd: string): Sample {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'izri-bench-run-'));
  const memoryFile = join(scratch, 'memory');
  const [program = '', ...args] = hasGnuTime ? [GNU_TIME, '-q', '-f', '%M', '-o', memoryFile, ...argv] : argv;
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone adds 70 ms to every Node start.
  const env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: scratch,
    IZRI_CACHE_DIR: scratch,
    DO_NOT_TRACK: '1',
  };
  try {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity });
    const seconds = (performance.now() - start) / 1000;
    if (!finished(stdout))
      throw new Error(`${name} did not finish: ${(stderr || stdout).trim().split('\n', 1)[0] ?? ''}`);
    return { seconds, megabytes: hasGnuTime ? Number(fs.readFileSync(memoryFile, 'utf8')) / 1024 : undefined };
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
