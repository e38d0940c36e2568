// Which tests run for a change, and in which order.
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { HEAD, outcomesOf, returning, testOf } from '../../../test/support/value-project.ts';

test('files whose tests do not overlap share a run, and tests that are not needed do not run', async () => {
  const others = Object.fromEntries(
    Array.from({ length: 6 }, (_, index) => [`far${index}.test.js`, testOf('all', 'value() > 0')]),
  );
  const { run } = changeOf(
    { 'a.js': returning(1), 'b.js': returning(1), 'all.js': `export * from './a.js';`, ...others },
    {
      'a.js': returning(2),
      'b.js': returning(2),
      'a.test.js': testOf('a', 'value() === 2'),
      'b.test.js': testOf('b', 'value() === 2'),
    },
  );
  const report = await run('verify');
  expect([outcomesOf(report), report.revert?.notRun]).toEqual([['a.js proven', 'b.js proven'], 6]);
  expect(report.stderr).toContain('a test fails without b.js (2 of 2 files)');
  expect(report.stderr).not.toMatch(/with [ab]\.js reverted/);
});

test('of many tests that load each file, the one that is named after it runs first', async () => {
  const names = ['a', 'b', 'c'];
  const through = (name: string) => testOf(name, 'value() === 2') + `import './all.js';\n`;
  const all = { 'all.js': names.map((name) => `import './${name}.js';`).join('\n') };
  const report = await changeOf(
    { ...all, ...Object.fromEntries(names.map((name) => [`${name}.js`, returning(1)])) },
    {
      ...Object.fromEntries(names.map((name) => [`${name}.js`, returning(2)])),
      'a.test.js': through('a'),
      'b.test.js': through('b'),
      'c.test.js': through('b'),
      'other.test.js': through('c'),
    },
  ).run('verify');
  expect(outcomesOf(report)).toEqual(['a.js proven', 'b.js proven', 'c.js proven']);
  expect(report.stderr.match(/\d test files? with \w\.js/g)).toEqual([
    '1 test file with a.js',
    '1 test file with b.js',
    '1 test file with c.js',
    '3 test files with c.js',
  ]);
});

test('an old test that loads a file through a loader such as proxyquire can prove it', async () => {
  const loading = `${HEAD}const esmock = (path) => import(path);
    const { value } = await esmock('./a.js', {});
    test('is two', () => assert.equal(value(), 2));`;
  const report = await changeOf({ 'a.js': returning(1), 'old.test.js': loading }, { 'a.js': returning(2) }).run(
    'verify',
  );
  expect(outcomesOf(report)).toEqual(['a.js proven']);
});

test.for([
  ['node --import ./test/setup.js --test', 'proven'],
  ['node --test', 'untested'],
])('under %s, a file that only a set-up file imports is %s', async ([script, outcome]) => {
  const { run } = changeOf(
    {
      'package.json': JSON.stringify({ type: 'module', scripts: { test: script } }),
      'a.js': returning(1),
      'test/setup.js': `import { value } from '../a.js';\nglobalThis.value = value;`,
      'test/a.test.js': `${HEAD}test('is two', () => assert.equal(globalThis.value?.() ?? 2, 2));`,
    },
    { 'a.js': returning(2) },
  );
  expect(outcomesOf(await run('verify'))).toEqual([`a.js ${outcome}`]);
});

test.for(['setup', 'globals'])(
  'a test that gets a file through %s.js proves it, though only a weaker one imports it',
  async (name) => {
    const { run } = changeOf(
      {
        'package.json': JSON.stringify({ type: 'module', scripts: { test: `node --import ./test/${name}.js --test` } }),
        'a.js': returning(1),
        'weak.test.js': testOf('a', 'value() > 0'),
        [`test/${name}.js`]: `import { value } from '../a.js';\nglobalThis.value = value;`,
        'test/strong.test.js': `${HEAD}test('is two', () => assert.equal(globalThis.value(), 2));`,
      },
      { 'a.js': returning(2) },
    );
    expect(outcomesOf(await run('verify'))).toEqual(['a.js proven']);
  },
);

test.for([
  [3, undefined],
  [4, 4],
])('of %i tests that are equally close, all or none run with a new one', async ([count = 0, notRun]) => {
  const near = Array.from(
    { length: count },
    (_, index) => [`near${index}.test.js`, testOf('a', 'value() > 0')] as const,
  );
  const { revert } = await changeOf(
    { 'a.js': returning(1), ...Object.fromEntries(near) },
    { 'a.js': returning(2), 'new.test.js': testOf('a', 'value() === 2') },
  ).run('verify');
  expect([revert?.outcome, revert?.notRun]).toEqual(['supported', notRun]);
});

test("a test that requires its package's folder loads main, wherever the types lie, and a test of types is no source", async () => {
  const manifest = JSON.stringify({ type: 'commonjs', main: 'lib/tax', types: 'types/index.d.ts' });
  const report = await changeOf(
    { 'package.json': manifest, 'lib/tax.js': 'exports.rate = 1;', 'types/index.d.ts': 'export const rate: number;' },
    {
      'lib/tax.js': 'exports.rate = 2;',
      'types/index.tst.ts': `import { rate } from '.';\nrate.toFixed();`,
      'test/tax.test.js': `const { rate } = require('../');\nrequire('node:test').test('is two', () => require('node:assert').equal(rate, 2));`,
    },
  ).run('verify');
  expect(outcomesOf(report)).toEqual(['lib/tax.js proven']);
  expect(report.findings.map(({ category }) => category)).not.toContain('change_lacks_test');
});

test('a script in a hidden folder is source when a test imports it, and a config never is', async () => {
  const folder = '.github/actions/label';
  const filesOf = (value: number) =>
    Object.fromEntries(
      ['a.js', 'unloaded.js', 'label.config.js'].map((name) => [`${folder}/${name}`, returning(value)]),
    );
  const test = `import './label.config.js';\n${testOf('a', 'value() === 2')}`;
  const report = await changeOf(filesOf(1), { ...filesOf(2), [`${folder}/a.test.js`]: test }).run('verify');
  expect(outcomesOf(report)).toEqual([`${folder}/a.js proven`]);
});
