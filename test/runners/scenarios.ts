// The changes that every runner must judge alike. `runners.test.ts` takes one version of each, and `matrix/` the majors.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Report } from '@izri/engine';
import { afterAll, expect } from 'vitest';
import { changeOf } from '../support/evidence.ts';

const IZRI = fileURLToPath(new URL('../../packages/cli/bin/izri.js', import.meta.url));
/** Every project lies here in turn, so that izri copies the runners only once. */
const HOME = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'izri-runners-')));
afterAll(() => fs.rmSync(HOME, { recursive: true, force: true, maxRetries: 5 }), 120_000);

const WITH_ASSERT = (check: string) => `() => { assert.ok(${check}); }`;

/** Each is started by a script with a flag or a variable that its tests need. */
export const RUNNERS = {
  vitest: { script: 'RATE=2 vitest run --coverage --globals', prelude: '' },
  jest: { script: 'eslint . && cross-env RATE=2 jest --watch', prelude: '', isModule: false },
  mocha: {
    script: 'mocha --require ./rate.cjs --reporter spec --bail test/',
    prelude: 'const test = it;',
    isModule: false,
  },
  'node:test': { script: 'node --require ./rate.cjs --test test/', prelude: `import { test } from 'node:test';` },
  playwright: { script: 'RATE=2 playwright test', prelude: `import { test } from '@playwright/test';` },
  bun: { script: 'bun test --preload ./rate.cjs', prelude: `import { test } from 'bun:test';` },
  ava: {
    script: 'xo && RATE=2 ava',
    prelude: `import test from 'ava';`,
    body: (check: string) => `(t) => { t.assert(${check}); }`,
  },
  tape: {
    script: `nyc tape -r ./rate.cjs 'test/*.js'`,
    prelude: `const test = require('tape');`,
    isModule: false,
    body: (check: string) => `(t) => { t.ok(${check}); t.end(); }`,
  },
  uvu: { script: 'uvu -r ./rate.cjs test', prelude: `import { test } from 'uvu';`, end: 'test.run();' },
};

export interface Installation {
  readonly runner: keyof typeof RUNNERS;
  readonly modules: string;
  readonly node?: string;
}

type Row = { script: string; prelude: string; isModule?: boolean; body?: typeof WITH_ASSERT; end?: string };

function projectOf({ runner, modules, node = process.execPath }: Installation, atBase: Record<string, string> = {}) {
  const { script, prelude, isModule = true, body = WITH_ASSERT, end = '' }: Row = RUNNERS[runner];
  const load = (what: string, from: string) =>
    isModule ? `import ${what} from '${from}';` : `const ${what} = require('${from}');`;
  const source = (name: string, value: number) =>
    `${isModule ? 'export const ' : 'exports.'}${name} = () => ${value};\n`;
  const testOf = (name: string, checks: Record<string, string>) =>
    [
      prelude,
      load('assert', 'node:assert'),
      load(`{ ${name} }`, '../src/tax.js'),
      ...Object.entries(checks).map(([title, check]) => `test('${title}', ${body(check)});`),
      end,
    ].join('\n');

  const verify = (after: Record<string, string>, ...flags: string[]) => {
    const manifest = { type: isModule ? 'module' : 'commonjs', scripts: { test: script } };
    const before = { 'package.json': JSON.stringify(manifest), '.gitignore': 'node_modules' };
    const { repo: made, env } = changeOf(
      { ...before, 'rate.cjs': 'process.env.RATE = 2;', 'src/tax.js': source('tax', 1), ...atBase },
      after,
    );
    const repo = join(HOME, 'shop');
    fs.rmSync(repo, { recursive: true, force: true });
    fs.renameSync(made, repo);
    fs.symlinkSync(modules, join(repo, 'node_modules'), 'junction');
    const { stdout, stderr } = spawnSync(node, [IZRI, 'verify', '--offline', '--format', 'json', ...flags], {
      cwd: repo,
      env: { ...env, IZRI_CACHE_DIR: join(HOME, 'cache'), PATH: join(modules, '.bin') + delimiter + process.env.PATH },
      encoding: 'utf8',
    });
    expect(stdout, stderr).not.toBe('');
    const { outcome, files, tests = [] } = (JSON.parse(stdout) as Report).revert ?? {};
    const results = tests.map(
      ({ file, line, result, stubbed, detail }) =>
        `${file}:${line} ${result}${stubbed ? ' emptied' : ''}${result === 'excluded' ? detail : ''}`,
    );
    return { outcome, files: files?.map((one) => one.outcome), tests: results.sort() };
  };
  return { source, testOf, verify };
}

/** A test of a new export does not load without the change, and must not take the other file with it. */
export function expectEachResult(installation: Installation) {
  const { source, testOf, verify } = projectOf(installation);
  const after = {
    'src/tax.js': source('tax', 2) + source('round', 2),
    'test/tax.test.js': testOf('tax', { strong: 'tax() === Number(process.env.RATE)', weak: 'tax() > 0' }),
    'test/new (export).test.js': testOf('round', { rounds: 'round() === 2' }),
  };
  expect(verify(after)).toEqual({
    outcome: 'supported',
    files: ['proven'],
    tests: [
      'test/new (export).test.js:4 supports emptied',
      'test/tax.test.js:4 supports',
      'test/tax.test.js:5 undetected',
    ],
  });
}

/** tape catches nothing, so a throw ends its process. The test that was under way has failed, first or not. */
export function expectSupportFromThrow(installation: Installation) {
  const { source, testOf, verify } = projectOf(installation);
  const throws = `tax() === 2 || JSON.parse('{')`;
  const after = {
    'src/tax.js': source('tax', 2),
    'test/first.test.js': testOf('tax', { throws }),
    'test/second.test.js': testOf('tax', { weak: 'tax() > 0', throws }),
  };
  expect(verify(after).tests).toEqual([
    'test/first.test.js:4 supports',
    'test/second.test.js:4 undetected',
    'test/second.test.js:5 supports',
  ]);
}

/** jest's cache would keep the head's rate in the compiled tax.js. */
export function expectNoStaleInlining(modules: string) {
  const log = join(HOME, 'compiled.log');
  fs.writeFileSync(log, '');
  const { verify } = projectOf(
    { runner: 'jest', modules },
    {
      'jest.config.json': JSON.stringify({ transform: { 'tax\\.js$': './inline.cjs' } }),
      'inline.cjs': `exports.process = (code) => {
        const rate = require('fs').readFileSync('src/rate.json', 'utf8');
        require('fs').appendFileSync(${JSON.stringify(log)}, rate);
        return { code: code.replace("require('./rate.json')", rate) };
      };`,
      'src/tax.js': `exports.tax = () => require('./rate.json');`,
      'src/rate.json': '1',
    },
  );
  const test = `test('is two', () => expect(require('../src/tax.js').tax()).toBe(2));`;
  expect(verify({ 'src/rate.json': '2', 'test/a.test.js': test }).files).toEqual(['proven']);
  // The second run at the head finds what the first compiled.
  expect(fs.readFileSync(log, 'utf8')).toBe('21');
}

export function expectNoSupportFromDeath(installation: Installation) {
  const { source, testOf, verify } = projectOf(installation);
  const dying = testOf('tax', { dies: `tax() === 2 || process.kill(process.pid, 'SIGKILL')` });
  expect(verify({ 'src/tax.js': source('tax', 2), 'test/tax.test.js': dying }, '--no-stubs')).toEqual({
    outcome: 'inconclusive',
    files: ['inconclusive'],
    tests: ['test/tax.test.js:4 inconclusive'],
  });
}

/** vitest's own report has only a placeholder and a stack. */
export function expectTimeOutNamed(modules: string) {
  const { source, verify } = projectOf({ runner: 'vitest', modules });
  const waiting = `import '../src/tax.js';\ntest('waits', () => new Promise(() => {}), 50);`;
  expect(verify({ 'src/tax.js': source('tax', 2), 'test/tax.test.js': waiting }).tests).toEqual([
    expect.stringMatching(/excluded.*timed out/),
  ]);
}

/** AVA counts a rejection that nothing handles as a further failure, of no test. */
export function expectSupportBesideRejection(installation: Installation) {
  const { source, testOf, verify } = projectOf(installation);
  const wrong = testOf('tax', { weak: 'tax() > 0', strong: `tax() === 2 || !Promise.reject(new Error('aside'))` });
  expect(verify({ 'src/tax.js': source('tax', 2), 'test/tax.test.js': wrong }, '--no-stubs').tests).toEqual([
    'test/tax.test.js:4 inconclusive',
    'test/tax.test.js:5 supports',
  ]);
}

/** vitest passes every test of such a run, and exits with 1. */
export function expectSupportFromStrayError(installation: Installation) {
  const { source, verify } = projectOf(installation);
  const test = `import { tax } from '../src/tax.js';
    test('waits', () => {});
    test('throws aside', async () => {
      if (tax() !== 2) Promise.reject(new Error('wrong rate'));
      await new Promise((done) => setTimeout(done, 50));
    });`;
  expect(verify({ 'src/tax.js': source('tax', 2), 'test/tax.test.js': test }, '--no-stubs')).toMatchObject({
    files: ['proven'],
    tests: ['test/tax.test.js:2 inconclusive', 'test/tax.test.js:3 supports'],
  });

  const config = { 'vitest.config.js': 'export default { test: { dangerouslyIgnoreUnhandledErrors: true } };' };
  const ignoring = projectOf(installation, config).verify({ 'src/tax.js': source('tax', 2), 'test/tax.test.js': test });
  expect(ignoring.files).toEqual(['unproven']);
}
