// What `izri verify` learns from the old form of a change's tests, and from wrong versions of its source.
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { commit, type Files } from '../../../test/support/scratch.ts';

const testOf = (names: string, ...lines: string[]) =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${names} } from './fee.js';\n${lines.join('\n')}\n`;
const sourceOf = (fee: number, more = '') =>
  `export const fee = () => ${fee};\nexport const name = () => 'post';\n${more}`;
const FEE = `test('charges', () => assert.equal(fee(), 4));`;
const NAME = `test('is named', () => assert.equal(name(), 'post'));`;
const BOTH = testOf('fee, name', FEE, NAME);

test.for<[string, Files, Files, string[]]>([
  ['deletes its file', {}, { 'fee.test.js': null }, ['fee.test.js charges: removed']],
  [
    'moves its file and skips it',
    {},
    { 'fee.test.js': null, 'post.test.js': BOTH.replace(`test('charges`, `test.skip('charges`) },
    ['post.test.js charges: disabled'],
  ],
  [
    'also removes a function that the file imported',
    {
      'fee.js': sourceOf(4, 'export const old = () => 1;'),
      'fee.test.js': testOf('old, fee, name', FEE, NAME, `test('is old', () => assert.equal(old(), 1));`),
    },
    { 'fee.test.js': testOf('name', NAME) },
    ['fee.test.js charges: removed'],
  ],
  [
    'writes another in its place',
    {},
    {
      'fee.test.js': testOf(
        'fee, name',
        NAME,
        `test('costs a fiver', () => { const due = fee(); assert.strictEqual(due, 5, 'by the new list'); });`,
      ),
    },
    ['fee.test.js charges: updated'],
  ],
  [
    'loosens it while it calls the code in a new way',
    { 'fee.test.js': testOf('fee', `test('charges', () => {\nconst due = fee();\nassert.equal(due, 4);\n});`) },
    {
      'fee.js': 'export const fee = () => ({ cents: 4 });',
      'fee.test.js': testOf('fee', `test('charges', () => {\nconst due = fee().cents;\nassert.ok(due > 0);\n});`),
    },
    [],
  ],
  [
    'skips it, but it failed at the base too',
    { 'fee.js': sourceOf(3) },
    { 'fee.test.js': BOTH.replace(`test('charges`, `test.skip('charges`) },
    [],
  ],
])('an old test fails on the new source, and the change %s', async ([, before, after, expected]) => {
  const change = changeOf(
    { 'fee.js': sourceOf(4), 'fee.test.js': BOTH, ...before },
    { 'fee.js': sourceOf(5), ...after },
  );
  const { revert } = await change.run('verify');
  expect((revert?.oldTests ?? []).map(({ file, name, fate }) => `${file} ${name}: ${fate}`)).toEqual(expected);
});

test('old tests beyond the budget are named as not run', async () => {
  const before = { 'fee.js': sourceOf(4), 'a.test.js': BOTH, 'b.test.js': BOTH };
  const { revert } = await changeOf(
    { ...before, '.izri/config.yml': 'verify: { max_test_files: 1 }' },
    { 'fee.js': sourceOf(5), 'a.test.js': null, 'b.test.js': null },
  ).run('verify');
  expect(revert).toMatchObject({
    oldTests: [{ file: 'a.test.js', fate: 'removed' }],
    gaps: [{ cause: 'oldTestsNotRun', message: expect.stringMatching(/b\.test\.js were not run.*max_test_files/) }],
  });
});

test('a commit that keeps the behaviour is not blamed for an earlier one that changes it', async () => {
  const { repo, run } = changeOf(
    { 'fee.js': sourceOf(4), 'fee.test.js': BOTH },
    { 'fee.js': sourceOf(5), 'fee.test.js': BOTH.replace('4', '5') },
  );
  commit(repo, { 'fee.js': `${sourceOf(5)}\n` }, 'Tidy up. No behavior change.');
  expect((await run('verify')).categories).toEqual(['behavior_changed']);
});

test('a mutant that hangs is stopped, and nothing inside an untested branch is tried', async () => {
  const source = `export function fee(n) {\n  if (n === null) {\n    return n * 2;\n  }\n  while (n > 0) {\n    n -= 1;\n  }\n  return n;\n}\n`;
  const tests = testOf('fee', `test('counts down', () => assert.equal(fee(3), 0));`);
  const { revert } = await changeOf({}, { 'fee.js': source, 'fee.test.js': tests }).run('verify', '--mutants');
  expect(revert?.mutants).toMatchObject({ untried: 0, survivors: [{ line: 2, after: 'if (false) {' }] });
});
