import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, posix } from 'node:path';
import type { Report } from '@izri/engine';
import { quoteForShell, remember, unique } from '@izri/engine/verify';
import { IZRI } from './commands.ts';
import { type Command, measure, median, type Sample } from './measure.ts';

export interface VerifyBenchmark {
  readonly commits: readonly string[];
  readonly rounds: number;
  /** A line for the shell that runs `{files}`, the change's own tests, in their package. */
  readonly plain: string;
  /** The same for a peer such as Stryker. `{lines}` stands for the added lines, as in `a.js:3-5,b.js:8-8`. */
  readonly peer?: string;
}

/**
 * Checks out each commit in a clean checkout whose dependencies are installed, and times `izri verify` beside one plain
 * run of the change's own tests. The first run copies the packages, and later ones find that copy.
 */
export function timeVerify(folder: string, { commits, rounds, plain, peer }: VerifyBenchmark): void {
  const git = (...args: string[]): string => execFileSync('git', args, { cwd: folder, encoding: 'utf8' }).trim();
  if (git('status', '--porcelain') !== '') throw new Error(`${folder} has uncommitted work.`);
  const start = git('branch', '--show-current') || git('rev-parse', 'HEAD');
  const cache = fs.mkdtempSync(join(tmpdir(), 'izri-bench-cache-'));
  const verify: Command = {
    name: 'izri verify',
    argv: [process.execPath, IZRI, 'verify', '--base', 'HEAD^', '--offline', '--format', 'json'],
    env: { IZRI_CACHE_DIR: cache },
    finished: (stdout) => stdout.includes('"revert"'),
  };
  const columns = [
    'Commit',
    'Outcome',
    'Files',
    'Plain run',
    'izri verify',
    'Ratio',
    'Share of the allowance',
    ...(peer ? ['Peer'] : []),
  ];
  for (const cells of [columns, columns.map(() => '---')]) console.log(`| ${cells.join(' | ')} |`);
  try {
    for (const commit of commits) {
      git('checkout', '--quiet', '--force', '--detach', commit);
      const ours = Array.from({ length: rounds }, () => measure(verify, folder));
      const { outcome, files = [], tests = [] } = (JSON.parse(ours[0]?.stdout ?? '') as Report).revert ?? {};
      const changed = git('diff', '-z', '--name-only', 'HEAD^').split('\0');
      const own = unique(tests.flatMap(({ file = '' }) => (changed.includes(file) ? file : [])));
      const lines = files.flatMap(({ file }) => addedLinesIn(git('diff', '--unified=0', 'HEAD^', '--', file), file));
      const run = (line: string): Sample =>
        measure(inPackages(line.replace('{lines}', quoteForShell(lines.join())), own, folder), folder);
      const plains = own.length > 0 ? Array.from({ length: rounds }, () => run(plain)) : [];
      const cells = [
        commit,
        outcome,
        files.map((one) => `${one.file} ${one.outcome}`).join(', '),
        timeOf(plains),
        timeOf(ours),
        (secondsOf(ours) / secondsOf(plains)).toFixed(1),
        (secondsOf(ours) / allowanceFor(secondsOf(plains))).toFixed(2),
        ...(peer ? [timeOf([run(peer)])] : []),
      ];
      console.log(`| ${cells.join(' | ')} |`);
    }
  } finally {
    git('checkout', '--quiet', '--force', start);
    fs.rmSync(cache, { recursive: true, force: true });
  }
}

/** The target: four times the plain run, or 3 s more than it. */
function allowanceFor(plainSeconds: number): number {
  return Math.max(4 * plainSeconds, plainSeconds + 3);
}

function inPackages(line: string, tests: readonly string[], root: string): Command {
  const byPackage = new Map<string, string[]>();
  for (const test of tests) {
    let home = dirname(test);
    while (home !== '.' && !fs.existsSync(join(root, home, 'package.json'))) home = dirname(home);
    remember(byPackage, home, () => []).push(quoteForShell(`./${posix.relative(home, test)}`));
  }
  const steps = Array.from(
    byPackage,
    ([home, files]) => `(cd ${quoteForShell(home)} && ${line.replace('{files}', () => files.join(' '))})`,
  );
  const path = ['node_modules/.bin', join(root, 'node_modules/.bin'), process.env.PATH ?? ''].join(delimiter);
  return {
    name: line,
    argv: ['sh', '-c', `${steps.join(' && ')} && echo izri-bench-passed`],
    env: { PATH: path, CI: 'true' },
    finished: (stdout) => stdout.endsWith('izri-bench-passed\n'),
  };
}

function addedLinesIn(diff: string, file: string): string[] {
  return Array.from(diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)).flatMap(([, first = '', count = '1']) =>
    count === '0' ? [] : `${file}:${first}-${Number(first) + Number(count) - 1}`,
  );
}

function secondsOf(samples: readonly Sample[]): number {
  return median(samples.map(({ seconds }) => seconds));
}

function timeOf(samples: readonly Sample[]): string {
  const cpu = median(samples.map(({ cpuSeconds = NaN }) => cpuSeconds));
  return `${secondsOf(samples).toFixed(2)} s (${cpu.toFixed(2)} s of CPU)`;
}
