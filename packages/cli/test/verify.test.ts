import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { izri } from '../../../test/support/command.ts';
import { changeOf, junit } from '../../../test/support/evidence.ts';
import { commit, git, writeFiles } from '../../../test/support/scratch.ts';

const HEAD = `import assert from 'node:assert/strict';\nimport { describe, test } from 'node:test';\n`;
const testOf = (from: string, body: string) => `${HEAD}import * as shop from '${from}';\n${body}`;
const returning = (value: number) => `export const tax = () => ${value};\n`;
const IS_TWO = `test('is two', () => assert.equal(shop.tax(), 2));`;
const resultsOf = ({ revert }: { revert?: { tests: readonly { name: string; result: string }[] } }) =>
  revert?.tests.map(({ name, result }) => `${name}: ${result}`);

test('uncommitted work is verified, with its helpers and fixtures at the head, and is left as it was', async () => {
  const { repo, run } = changeOf(
    { 'tax.js': returning(1), 'old.js': '', 'test/helper.js': 'export const wanted = 1;' },
    {},
  );
  writeFiles(repo, { 'tax.js': returning(3) });
  git(repo, 'add', 'tax.js');
  writeFiles(repo, {
    'tax.js': returning(2),
    'old.js': null,
    'test/helper.js': 'export const wanted = 2;',
    'test/a.test.js': testOf(
      '../tax.js',
      `import { wanted } from './helper.js';\ntest('is wanted', () => assert.equal(shop.tax(), wanted));`,
    ),
    '.git/hooks/post-checkout': '#!/bin/sh\nexit 1',
  });
  const state = () =>
    git(repo, 'status', '--porcelain') + git(repo, 'diff', '--cached') + git(repo, 'worktree', 'list');
  const before = state();
  expect((await run('verify')).revert).toMatchObject({
    outcome: 'supported',
    tests: [{ file: 'test/a.test.js', line: 5, written: true }],
  });
  expect(state()).toBe(before);
  expect((await run('verify', '--head', 'HEAD', '--base', 'main')).revert?.outcome).toBe('skipped');
});

test('tests of one name, subtests and rows of a table each get their own result', async () => {
  const table = (rows: string) => `for (const row of [${rows}]) test('row ' + row, () => assert.ok(shop.tax()));\n`;
  const body = `${table(`'old', 'new'`)}test('same', () => assert.ok(shop.tax()));\ntest('same', () => assert.equal(shop.tax(), 2));
test('parent', (t) => t.test('child', () => assert.equal(shop.tax(), 2)));\ntest.skip('off', () => {});`;
  const { run } = changeOf(
    { 'tax.js': returning(1), 'a.test.js': testOf('./tax.js', table(`\n'old'\n`)) },
    { 'tax.js': returning(2), 'a.test.js': testOf('./tax.js', body.replace(`'old', 'new'`, `\n'old',\n'new'\n`)) },
  );
  const report = await run('verify');
  expect(resultsOf(report)).toEqual([
    'row old: undetected',
    'row new: undetected',
    'same: undetected',
    'same: supports',
    'parent > child: supports',
  ]);
  expect(report.findings).toMatchObject([
    { category: 'test_passes_without_change', advisory: true, places: [{ line: 7 }, { line: 8 }] },
  ]);
});

test.for([
  ['vanishes', `test('a', () => {}); test('b', () => { if (shop.tax() === 1) process.exit(0); });`],
  ['kills its process', `test('a', () => { if (shop.tax() === 1) process.kill(process.pid, 'SIGKILL'); });`],
  ['calls a function that the change added', `test('a', () => assert.equal(shop.round(), 2));`],
  ['only asks whether that function exists', `test('a', () => assert.equal(typeof shop.round, 'function'));`],
])('a test that %s without the change is no support', async ([, body = '']) => {
  const after = { 'tax.js': `${returning(2)}export const round = () => 2;`, 'a.test.js': testOf('./tax.js', body) };
  const report = await changeOf({ 'tax.js': returning(1) }, after).run('verify', '--no-stubs');
  expect(report).toMatchObject({
    categories: ['verification_inconclusive'],
    revert: { outcome: 'inconclusive', counts: { supports: 0 } },
  });
});

test('with new functions emptied, old ones are reverted too, and new data excuses a test that passes', async () => {
  const tests = `import { round } from './tax.js';\n${IS_TWO}\ntest('rounds', () => assert.equal(round(), 2));\ntest('exists', () => assert.ok(round));`;
  const after = { 'tax.js': `${returning(2)}export const round = () => 2;`, 'a.test.js': testOf('./tax.js', tests) };
  const { repo, run } = changeOf({ 'tax.js': returning(1) }, after);
  expect(resultsOf(await run('verify'))).toEqual(['is two: supports', 'rounds: supports', 'exists: undetected']);
  commit(repo, { 'tax.js': `${after['tax.js']} export const LIMIT = 5;` });
  expect(resultsOf(await run('verify'))).toEqual(['is two: supports', 'rounds: supports', 'exists: inconclusive']);
});

test('a file that was renamed and edited is judged against its old self, and so is one that follows the rename', async () => {
  const padding = '// The tax of one item, in cents, as the ledger wants it.\n'.repeat(5);
  const before = { 'tax.js': padding + returning(1), 'all.js': `export * from './tax.js';` };
  const after = {
    'tax.js': null,
    'vat.js': padding + returning(2),
    'all.js': `export * from './vat.js';`,
    'a.test.js': testOf('./all.js', IS_TWO),
  };
  expect((await changeOf(before, after).run('verify')).revert).toMatchObject({
    outcome: 'supported',
    files: [{ outcome: 'proven' }, { outcome: 'proven' }],
  });
});

test.for<[string, Parameters<typeof commit>[1], string]>([
  ['comments and layout', { 'tax.js': '/** Tax. */\nexport const tax = () =>\n  2' }, 'only to comments'],
  ['types', { 'types.ts': 'export type Cents = number;' }, 'only to comments'],
  ['a deletion and a picture', { 'unused.js': null, 'logo.png': 'x' }, 'no source'],
  [
    'source beside an unrelated test',
    { 'unused.js': 'f();', 'b.test.js': `${HEAD}test('b', () => assert.ok(Date.now()));` },
    'no test reaches',
  ],
])('a change to %s is skipped', async ([, after, why]) => {
  const before = { 'tax.js': returning(2), 'unused.js': 'g();', 'a.test.js': testOf('./tax.js', IS_TWO) };
  expect(await changeOf(before, after).run('verify')).toMatchObject({
    categories: [],
    revert: { outcome: 'skipped', summary: expect.stringContaining(why) },
  });
});

test('a clone may lack any file but the old version of one that is to be reverted', async () => {
  const { repo, env, run } = changeOf(
    { 'tax.js': returning(1), 'rate.bin': '2', 'film.bin': 'long' },
    {
      'tax.js': returning(2),
      'a.test.js': testOf(
        './tax.js',
        `import fs from 'node:fs'; test('a', () => assert.equal(shop.tax(), +fs.readFileSync('rate.bin')));`,
      ),
    },
  );
  const lose = (path: string) =>
    fs.rmSync(join(repo, '.git/objects', git(repo, 'rev-parse', path).replace(/^../, '$&/')), { force: true });
  lose('HEAD:rate.bin');
  lose('HEAD:film.bin');
  writeFiles(repo, { 'film.bin': null });
  expect((await run('verify')).revert?.files).toMatchObject([{ file: 'tax.js', outcome: 'proven' }]);
  lose('main:tax.js');
  expect(await izri(repo, ['verify'], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/tax\.js.*git fetch --refetch/),
  });
});

test('a test that only starts the source as a program can support it', async () => {
  const body = `import { execFileSync } from 'node:child_process';\ntest('prints', () => assert.equal(String(execFileSync(process.execPath, ['cli.js'])), '2'));`;
  const print = (value: number) => `process.stdout.write('${value}');`;
  expect(
    (await changeOf({ 'cli.js': print(1) }, { 'cli.js': print(2), 'a.test.js': HEAD + body }).run('verify')).revert
      ?.outcome,
  ).toBe('supported');
});

const BUILD = `import fs from 'node:fs'; fs.cpSync('src', 'dist', { recursive: true });`;

test.for([
  ['is ignored', { '.gitignore': 'dist' }, 'inconclusive'],
  ['is committed and stale', { 'dist/tax.js': returning(2) }, 'inconclusive'],
  [
    'is built by verify.build',
    { '.gitignore': 'dist', '.izri/config.yml': 'verify: { build: node build.js }' },
    'supported',
  ],
] as const)('where tests read output that %s', async ([, files, outcome]) => {
  const before = {
    ...files,
    'build.js': BUILD,
    'src/tax.js': returning(1),
    'a.test.js': testOf('./dist/tax.js', IS_TWO),
  };
  const { repo, run } = changeOf(before, { 'src/tax.js': returning(2) });
  writeFiles(repo, { 'dist/tax.js': returning(2) });
  const { revert, categories } = await run('verify');
  expect({ outcome: revert?.outcome, categories }).toEqual({
    outcome,
    categories: outcome === 'supported' ? [] : ['verification_inconclusive'],
  });
  expect(revert?.summary.includes('verify.build')).toBe(outcome === 'inconclusive');
});

test('any runner works through a command that writes JUnit, and file names stay text', async () => {
  const runner = `import fs from 'node:fs';
    const [report, file] = process.argv.slice(2);
    const holds = fs.readFileSync(file, 'utf8') === fs.readFileSync('tax.py', 'utf8');
    fs.writeFileSync(report, holds ? '${junit('adds')}' : '${junit('!adds')}');
    process.exitCode = holds ? 0 : 1;`;
  const before = {
    'run.js': runner,
    'tax.py': '1',
    '.izri/config.yml': 'verify: { command: "node run.js {junit} {files}" }',
  };
  const report = await changeOf(before, { 'tax.py': '2', "tests/test_it's & $(more).py": '2' }).run('verify');
  expect(resultsOf(report)).toEqual(['adds: supports']);
});

test('--hunks names the hunk that no test detects, within the budget', async () => {
  const source = (value: number) =>
    `${returning(value)}\n// ${value}\n\nexport const fee = () => ${value};\n\nexport const tip = () => ${value};\n`;
  const before = { 'tax.js': source(1), '.izri/config.yml': 'verify: { max_test_files: 3 }' };
  const { revert, findings } = await changeOf(before, {
    'tax.js': source(2),
    'a.test.js': testOf('./tax.js', IS_TWO),
  }).run('verify', '--hunks');
  expect(revert?.hunks?.map(({ line, result }) => `${line} ${result}`)).toEqual([
    '1 detected',
    '5 undetected',
    '7 untried',
  ]);
  expect(findings).toMatchObject([{ category: 'hunk_undetected', file: 'tax.js', line: 5, advisory: true }]);
});

test('a recorded check counts for its own source and base alone', async () => {
  const weak = testOf('./tax.js', `test('a', () => assert.ok(shop.tax()));`);
  const { repo, run, upload } = changeOf({ 'tax.js': returning(1) }, { 'tax.js': returning(2), 'a.test.js': weak });
  await upload(junit('!other'));
  await run('verify');
  expect((await run('report')).revert).toMatchObject({
    outcome: 'unverified',
    summary: expect.stringContaining('was not green'),
  });
  const missing = { notices: [expect.stringContaining('izri verify has been used')] };
  expect(await run('report', '--base', 'HEAD')).toMatchObject(missing);
  writeFiles(repo, { 'tax.js': returning(3) });
  expect(await run('report')).toMatchObject(missing);
});
