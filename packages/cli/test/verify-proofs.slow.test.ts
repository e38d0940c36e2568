import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { izri } from '../../../test/support/command.ts';
import { changeOf, junit, lcov } from '../../../test/support/evidence.ts';
import { type Files, git, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const HEAD = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n`;
const returning = (value: number) => `export const value = () => ${value};\n`;
const testOf = (name: string, ...checks: string[]) =>
  `${HEAD}import { value } from './${name}.js';\n${checks.map((check) => `test('${check}', () => assert.ok(${check}));\n`).join('')}`;
const outcomesOf = ({ revert }: { revert?: { files?: readonly { file: string; outcome: string }[] } }) =>
  revert?.files?.map(({ file, outcome }) => `${file} ${outcome}`);

function described(message: string, before: Files, after: Files) {
  const change = changeOf(before, after);
  git(change.repo, 'commit', '--quiet', '--amend', '--message', message);
  return change;
}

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

test('a file that only follows a move is left out, and one that does more is tried with the new import', async () => {
  const user = (from: string, more: number) =>
    `import { rate } from './${from}.js';\nexport const value = () => rate + ${more};\n`;
  const report = await changeOf(
    { 'old.js': 'export const rate = 1, other = 0;', 'follows.js': user('old', 0), 'mended.js': user('old', 0) },
    {
      'old.js': 'export const other = 0;',
      'rates.js': 'export const rate = 1;',
      'follows.js': user('rates', 0),
      'mended.js': user('rates', 1),
      'follows.test.js': testOf('follows', 'value() === 1'),
      'mended.test.js': testOf('mended', 'value() === 2'),
    },
  ).run('verify');
  expect(outcomesOf(report)?.filter((one) => /follows|mended/.test(one))).toEqual(['mended.js proven']);
});

test('an import that never worked has not moved', async () => {
  const user = (from: string) => `import { rate } from './${from}.js';\nexport const value = () => rate;\n`;
  const report = await changeOf(
    { 'old.js': 'export const other = 0;', 'rates.js': 'export const rate = 1;', 'a.js': user('old') },
    { 'a.js': user('rates'), 'a.test.js': testOf('a', 'value() === 1') },
  ).run('verify');
  expect(report.revert?.files?.map(({ file }) => file)).toEqual(['a.js']);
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

test('a script among the tests that may hold some in an unknown form is no ground for an accusation', async () => {
  const report = await changeOf(
    { 'a.js': returning(1), 'a.test.js': testOf('a', 'value() > 0') },
    {
      'a.js': returning(2),
      'tests/a.js': `import { value } from '../a.js';\nimport demand from 'demand';\ndemand(value, 2);`,
    },
  ).run('verify');
  expect([report.revert?.outcome, outcomesOf(report)]).toEqual(['inconclusive', ['a.js inconclusive']]);
  expect(report.revert?.summary).toContain('No test was recognised in tests/a.js');
});

test('a remedy is tried only on the files that need one', async () => {
  const { stderr } = await changeOf(
    {
      'package.json': JSON.stringify({ type: 'module', scripts: { build: 'node -e 0' } }),
      'a.js': returning(1),
      'old.test.js': `${testOf('a', 'value() > 0')}await import('./gone.js');`,
    },
    { 'a.js': returning(2), 'a.test.js': testOf('a', 'value() === 2') },
  ).run('verify');
  expect(stderr).toContain('running 2 test files at the head\n');
  expect(stderr).toContain('running 1 test file at the head, after the build script');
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

test('a change with a file that is not proven is not called a pass', async () => {
  const { repo, env, run } = changeOf(
    { 'a.js': returning(1), 'b.js': returning(1) },
    { 'a.js': returning(2), 'b.js': returning(2), 'a.test.js': testOf('a', 'value() === 2') },
  );
  expect(await izri(repo, ['verify', '--fail-on', 'warn'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/; b\.js is not\. 1 advisory finding\. Nothing blocks the change\.\n$/),
  });
  writeFiles(repo, {
    'b.test.js': `${testOf('b', 'value() > 0')}if (value() === 1) throw new Error('the file is new');`,
  });
  expect(await run('verify')).toMatchObject({
    verdict: 'warn',
    categories: ['verification_inconclusive'],
    revert: { outcome: 'supported', files: [{ outcome: 'proven' }, { outcome: 'inconclusive' }] },
  });
});

test('a workspace is built again only when its source differs', async () => {
  const log = join(scratchFolder(), 'log');
  const member = (name: string, more: object) => JSON.stringify({ name, type: 'module', ...more });
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({ workspaces: ['core', 'web'] }),
      '.gitignore': 'node_modules\ndist',
      'core/package.json': member('core', { main: 'dist/a.js', scripts: { build: 'node build.js' } }),
      'core/build.js': `import fs from 'node:fs'; fs.cpSync('a.js', 'dist/a.js'); fs.appendFileSync(${JSON.stringify(log)}, String((await import('./a.js')).value()));`,
      'core/a.js': returning(1),
      'web/package.json': member('web', { dependencies: { core: '*' } }),
      'web/b.js': returning(1),
    },
    {
      'core/a.js': returning(2),
      'web/b.js': returning(2),
      'web/b.test.js': `import * as core from 'core';\nimport '../core/a.js';\n${testOf('b', 'value() === 2', 'core.value() === 2')}`,
    },
  );
  fs.mkdirSync(join(repo, 'node_modules'));
  fs.symlinkSync(join(repo, 'core'), join(repo, 'node_modules/core'), 'junction');
  writeFiles(repo, { 'node_modules/other/README.md': '' });
  const report = await run('verify');
  expect(outcomesOf(report)).toEqual(['core/a.js proven', 'web/b.js proven']);
  expect(report.stderr).not.toContain('with all packages');
  // At the head, without the change, and without core/a.js. Not without web/b.js, and not at the head again.
  expect(fs.readFileSync(log, 'utf8')).toBe('211');
});

async function expectDecidedFilesKept() {
  const hanging = `${testOf('b', 'value() > 0')}if (value() === 1) await new Promise((end) => setTimeout(end, 600_000));`;
  const { run } = changeOf(
    {
      '.izri/config.yml': 'verify: { timeout_seconds: 8 }',
      'a.js': returning(1),
      'b.js': returning(1),
      'b.test.js': hanging,
      'fee.js': returning(1),
      'fee.test.js': testOf('fee', 'value() === 1'),
    },
    {
      'a.js': returning(2),
      'b.js': returning(2),
      'a.test.js': testOf('a', 'value() === 2'),
      'fee.js': returning(2),
      'fee.test.js': testOf('fee', 'value() === 1').replace(`test('`, `test.skip('`),
    },
  );
  const report = await run('verify');
  expect(outcomesOf(report)?.slice(0, 2)).toEqual(['a.js proven', 'b.js inconclusive']);
  expect(report.categories).toEqual(expect.arrayContaining(['regression_hidden', 'verification_inconclusive']));
}

async function expectOldTestsMissed() {
  const { run } = changeOf(
    {
      '.izri/config.yml': 'verify: { timeout_seconds: 1 }',
      'a.js': returning(1),
      'a.test.js': testOf('a', 'value() === 1'),
    },
    { 'a.js': `${returning(2)}await new Promise((end) => setTimeout(end, 600_000));`, 'a.test.js': null },
  );
  expect((await run('verify')).findings.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/tests in a\.test\.js were not run on the new source.*timeout_seconds/),
  );
}

async function expectHangToProve() {
  const { run } = changeOf(
    {
      '.izri/config.yml': 'verify: { timeout_seconds: 200 }',
      'a.js': 'export const value = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);',
      'a.test.js': testOf('a', 'value() > 0'),
    },
    { 'a.js': returning(2), 'a.test.js': testOf('a', 'value() > 0', 'value() === 2') },
  );
  const { revert, stderr } = await run('verify');
  expect(revert).toMatchObject({
    files: [{ outcome: 'proven', tests: [{ name: 'a.test.js' }] }],
    tests: [
      { result: 'inconclusive' },
      { result: 'supports', detail: expect.stringMatching(/^the run did not end within \d+ seconds$/) },
    ],
  });
  // The old test of that file would only hang again.
  expect(stderr).not.toContain('emptied');
}

// These spend their time waiting, so they wait together.
test('a time limit keeps what was decided and says what was not run, and a new test that hangs without the fix proves it', () =>
  Promise.all([expectDecidedFilesKept(), expectOldTestsMissed(), expectHangToProve()]));

test.for([
  ['is not copied', false],
  ['is copied when a test fails without it', true],
] as const)('a document, or a package that only a linter needs or that nothing names, %s', async ([, needsAll]) => {
  const has = (path: string) => `fs.existsSync('node_modules' + '/' + atob('${btoa(path)}'))`;
  const needed = ['both', 'preloaded', 'typescript', 'of-the-base'].map(has);
  const others = ['rules', 'both/README.md', 'timer', '.pnpm/timer@1'].map((path) => `${has(path)} === ${needsAll}`);
  const names = ['eslint', 'tool', 'timer', 'preloaded', 'typescript'];
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({
        type: 'module',
        scripts: { test: 'node --require preloaded --test', bench: 'timer' },
        devDependencies: Object.fromEntries(names.map((name) => [name, '*'])),
      }),
      '.gitignore': 'node_modules',
      'bench/a.js': `import 'timer';`,
      'a.js': `import 'of-the-base';\n${returning(1)}`,
    },
    {
      'a.js': returning(2),
      'a.test.js': `import fs from 'node:fs';\nimport 'tool';\n${testOf('a', 'value() === 2')}assert.ok(${[...needed, ...others].join(' && ')});`,
    },
  );
  const packageOf = (folder: string, json = {}) => ({
    [`node_modules/${folder}/package.json`]: JSON.stringify(json),
    [`node_modules/${folder}/index.js`]: '',
  });
  writeFiles(repo, {
    ...packageOf('eslint', { dependencies: { rules: '*', both: '*' } }),
    ...packageOf('tool', { peerDependencies: { both: '*' } }),
    ...Object.fromEntries(
      ['rules', 'both', 'preloaded', 'typescript', 'of-the-base', '.pnpm/timer@1/node_modules/timer'].flatMap(
        (folder) => Object.entries(packageOf(folder)),
      ),
    ),
    'node_modules/both/README.md': '',
  });
  fs.symlinkSync(
    join(repo, 'node_modules/.pnpm/timer@1/node_modules/timer'),
    join(repo, 'node_modules/timer'),
    'junction',
  );
  // What a run needed is kept for the next.
  for (const isFirst of [true, false]) {
    const report = await run('verify', '--offline');
    expect([outcomesOf(report), report.stderr.includes('with all packages')]).toEqual([
      ['a.js proven'],
      needsAll && isFirst,
    ]);
  }
});

test.skipIf(process.platform === 'win32').for([
  ['16.3.0', '--no-coverage'],
  ['21.0.0', '--disable-coverage --allow-empty-coverage'],
])('node-tap %s runs without coverage', async ([version, flags]) => {
  const log = join(scratchFolder(), 'log');
  const { repo, run } = changeOf(
    { 'package.json': JSON.stringify({ scripts: { test: 'tap' } }), '.gitignore': 'node_modules', 'a.js': 'f(1);' },
    { 'a.js': 'f(2);', 'a.test.js': `require('tap');\nrequire('./a.js');` },
  );
  writeFiles(repo, {
    'node_modules/tap/package.json': JSON.stringify({ version }),
    'node_modules/.bin/tap': `#!/bin/sh\necho "$@" >> '${log}'\ngrep -q 2 a.js`,
  });
  fs.chmodSync(join(repo, 'node_modules/.bin/tap'), 0o755);
  expect(outcomesOf(await run('verify', '--offline'))).toEqual(['a.js proven']);
  expect(fs.readFileSync(log, 'utf8')).toBe(`${flags} ./a.test.js\n`.repeat(3));
});

test.skipIf(process.platform === 'win32')('lab runs a file without its gates on the whole project', async () => {
  const manifest = JSON.stringify({ scripts: { test: 'lab -t 100 -a @hapi/code -L -Y' } });
  const { repo, run } = changeOf(
    { 'package.json': manifest, '.gitignore': 'node_modules', 'a.js': 'f(1);' },
    { 'a.js': 'f(2);', 'a.test.js': `require('@hapi/lab');\nrequire('./a.js');` },
  );
  writeFiles(repo, { 'node_modules/.bin/lab': `#!/bin/sh\n[ "$*" = '-a @hapi/code ./a.test.js' ] && grep -q 2 a.js` });
  fs.chmodSync(join(repo, 'node_modules/.bin/lab'), 0o755);
  expect(outcomesOf(await run('verify', '--offline'))).toEqual(['a.js proven']);
});

test.skipIf(process.platform === 'win32')(
  'a test script that hides the runner gives way to one that starts it',
  async () => {
    const manifest = JSON.stringify({
      scripts: { test: 'by-platform tests-only', 'tests-only': `nyc tap '*.test.js'` },
    });
    const { repo, run } = changeOf(
      { 'package.json': manifest, '.gitignore': 'node_modules', 'a.js': 'f(1);' },
      { 'a.js': 'f(2);', 'a.test.js': `require('tap');\nrequire('./a.js');` },
    );
    writeFiles(repo, { 'node_modules/.bin/tap': `#!/bin/sh\n[ "$*" = ./a.test.js ] && grep -q 2 a.js` });
    fs.chmodSync(join(repo, 'node_modules/.bin/tap'), 0o755);
    expect(outcomesOf(await run('verify', '--offline'))).toEqual(['a.js proven']);
  },
);

test.for([
  ['value() > 0', 'unproven'],
  ['value() === 2', 'inconclusive'],
])('a test with a new name in each run that checks %s leaves its file %s', async ([check, outcome]) => {
  const renamed = testOf('a') + `test('at ' + Math.random(), () => assert.ok(${check}));`;
  const { run } = changeOf({ 'a.js': returning(1) }, { 'a.js': returning(2), 'a.test.js': renamed });
  expect(outcomesOf(await run('verify'))).toEqual([`a.js ${outcome}`]);
});

test("the build of a workspace that only the root depends on is lent, where an error's cause misses it", async () => {
  const needing = `await import('../setup/lib/index.js').catch(() => {
    console.error('Error: no worker\\nCaused by: Error: Failed to load url setup');
    process.exit(1);
  });\n`;
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({ workspaces: ['*'], devDependencies: { setup: '*' } }),
      '.gitignore': 'lib',
      'setup/package.json': JSON.stringify({ name: 'setup' }),
      'shop/package.json': JSON.stringify({ name: 'shop', type: 'module' }),
      'shop/a.js': returning(1),
    },
    { 'shop/a.js': returning(2), 'shop/a.test.js': needing + testOf('a', 'value() === 2') },
  );
  writeFiles(repo, { 'setup/lib/index.js': '' });
  expect(outcomesOf(await run('verify'))).toEqual(['shop/a.js proven']);
});

test('of a change of tests alone, those that pass with emptied functions are named', async () => {
  const { run } = changeOf({ 'a.js': returning(2) }, { 'a.test.js': testOf('a', 'value() === 2', 'value() !== 3') });
  expect((await run('verify')).findings).toMatchObject([
    { category: 'test_passes_without_change', message: expect.stringMatching(/emptied: 'value\(\) !== 3'\.$/) },
  ]);
});

test.for([
  ['2.0.0', 2, []],
  ['2.0.0', 3, ['1 test fails with rates 2.0.0']],
  ['1.0.0', 2, ['rates is 1.0.0, not 2.0.0']],
] as const)('a dependency moves to 2.0.0, and %s is installed and gives %i', async ([version, value, messages]) => {
  const manifest = (rates: string) => JSON.stringify({ type: 'module', dependencies: { rates } });
  const { repo, run } = changeOf(
    {
      'package.json': manifest('1.0.0'),
      '.gitignore': 'node_modules',
      'a.js': `export { value } from 'rates';`,
      'a.test.js': testOf('a', 'value() === 2'),
    },
    { 'package.json': manifest('2.0.0') },
  );
  writeFiles(repo, {
    'node_modules/rates/package.json': JSON.stringify({ version, type: 'module', main: 'index.js' }),
    'node_modules/rates/index.js': returning(value),
  });
  const { findings, revert } = await run('verify', '--offline');
  expect(revert?.summary).toContain('1 test file ran with the new rates');
  expect(findings.map(({ message }) => message)).toEqual(messages.map((text) => expect.stringContaining(text)));
});

test.for([
  ['The limit is covered by tests.', undefined, 'no test loads a.js'],
  ['The new test fails without the fix.', 'value() > 0', 'every selected test passes without the change'],
  ['The new test fails without the fix.', 'value() === 2', undefined],
  ['The limit is not covered by tests yet.', undefined, undefined],
  ['All tests pass.', 'value() === 3', "a failure of 'value() === 3'"],
] as const)('%j is held against a run of %s', async ([sentence, check, disproof]) => {
  const after = { 'a.js': returning(2), ...(check && { 'a.test.js': testOf('a', check) }) };
  const { findings } = await described(`Raise the limit\n\n${sentence}`, { 'a.js': returning(1) }, after).run('verify');
  expect(
    findings.flatMap(({ category, evidence }) => (category === 'description_unsupported' ? evidence.observed : [])),
  ).toEqual(disproof ? [expect.stringContaining(disproof)] : []);
});

test.for([
  [`throw new Error('too low');`, `throw new Error('it is too low');`, []],
  [`throw new Error('too low');`, `throw new RangeError('it is too low');`, ['change_uncovered']],
  [`throw new Error('E_LOW');`, `throw new Error('E_HIGH');`, ['change_uncovered']],
  [`return 'too low';`, `return 'it is too low';`, ['change_uncovered']],
] as const)('a line that no test runs changes from %s to %s', async ([before, after, categories]) => {
  const source = (line: string) => `export function check() {\n  ${line}\n}\n`;
  const { upload, run } = changeOf({ 'a.js': source(before) }, { 'a.js': source(after) });
  await upload(junit('a'), lcov('a.js', { 1: 1, 2: 0 }));
  expect((await run('report')).categories.filter((name) => name === 'change_uncovered')).toEqual(categories);
});
