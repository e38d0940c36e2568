import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { IZRI } from './commands.ts';
import { type Command, measure, median } from './measure.ts';

const MODULES = resolve(import.meta.dirname, '../test/runners/tools/node_modules');
const TESTS = 40;
const TARGET = `require('node:http')
  .createServer((request, response) => setTimeout(() => response.writeHead(request.url === '/real' ? 200 : 400).end('unknown action'), 10))
  .listen(0, '127.0.0.1', function () { console.log('http://127.0.0.1:' + this.address().port); });`;

const RUNNERS = [
  { name: 'node:test', prelude: "import test from 'node:test';", script: 'node --test', argv: ['--test'] },
  {
    name: 'vitest',
    prelude: "import { test } from 'vitest';",
    script: 'vitest run',
    argv: [join(MODULES, 'vitest/vitest.mjs'), 'run'],
  },
  { name: 'jest', prelude: '', script: 'jest', argv: [join(MODULES, 'jest/bin/jest.js')] },
  { name: 'mocha', prelude: 'const test = it;', script: 'mocha', argv: [join(MODULES, 'mocha/bin/mocha.js')] },
  {
    name: 'Playwright',
    prelude: "import { test } from '@playwright/test';",
    script: 'playwright test',
    argv: [join(MODULES, '@playwright/test/cli.js'), 'test'],
  },
];

/** The gate against each runner by itself, on tests of which two call what does not exist. */
export async function timeGate(rounds: number): Promise<void> {
  if (!fs.existsSync(MODULES)) throw new Error('Install the runners first: npm ci --prefix test/runners/tools');
  const target = spawn(process.execPath, ['-e', TARGET], { stdio: ['ignore', 'pipe', 'inherit'] });
  const url = String(await once(target.stdout, 'data')).trim();
  console.log(`| ${TESTS} tests | Plain run | The gate adds |\n| --- | --- | --- |`);
  process.once('exit', () => target.kill());
  for (const { name, prelude, script, argv } of RUNNERS) {
    const folder = projectWith(prelude, script);
    const plain: Command = { name, argv: [process.execPath, ...argv], env: { TARGET: url }, finished: () => true };
    const gate: Command = {
      name: 'izri gate',
      argv: [process.execPath, IZRI, 'gate', '--target', url, '--target-env', 'TARGET'],
      finished: (stdout) => stdout.includes(`${TESTS - 2} verified, 2 hallucinated`),
    };
    try {
      const pairs = Array.from({ length: rounds }, () =>
        [plain, gate].map((command) => measure(command, folder).seconds),
      );
      const [alone, added] = [
        median(pairs.map(([first = 0]) => first)),
        median(pairs.map(([first = 0, second = 0]) => second - first)),
      ];
      console.log(
        `| ${name} | ${alone.toFixed(2)} s | ${added.toFixed(2)} s, ${((100 * added) / alone).toFixed(0)}% |`,
      );
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }
  target.kill();
}

function projectWith(prelude: string, script: string): string {
  const folder = fs.mkdtempSync(join(tmpdir(), 'izri-bench-gate-'));
  const git = (...args: string[]): void =>
    void execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: folder });
  fs.writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ type: prelude === '' ? 'commonjs' : 'module', scripts: { test: script } }),
  );
  fs.writeFileSync(join(folder, '.gitignore'), 'node_modules\ntest-results\n');
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '-m', 'Start');
  fs.symlinkSync(MODULES, join(folder, 'node_modules'), 'junction');
  const cases = Array.from(
    { length: TESTS },
    (_, index) =>
      `test('case ${index}', async () => { if (!(await fetch(process.env.TARGET + '/${index < 2 ? 'made-up' : 'real'}')).ok) throw new Error('Refused'); });`,
  );
  fs.mkdirSync(join(folder, 'test'));
  fs.writeFileSync(join(folder, 'test/api.test.js'), [prelude, ...cases].join('\n'));
  return folder;
}
