// What the runs prove of each file, and of a description.
import { expect, test } from 'vitest';
import { izri } from '../../../test/support/command.ts';
import { changeOf } from '../../../test/support/evidence.ts';
import { type Files, git, writeFiles } from '../../../test/support/scratch.ts';
import { outcomesOf, returning, testOf } from '../../../test/support/value-project.ts';

function described(message: string, before: Files, after: Files) {
  const change = changeOf(before, after);
  git(change.repo, 'commit', '--quiet', '--amend', '--message', message);
  return change;
}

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

test.for([
  ['value() > 0', 'unproven'],
  ['value() === 2', 'inconclusive'],
])('a test with a new name in each run that checks %s leaves its file %s', async ([check, outcome]) => {
  const renamed = testOf('a') + `test('at ' + Math.random(), () => assert.ok(${check}));`;
  const { run } = changeOf({ 'a.js': returning(1) }, { 'a.js': returning(2), 'a.test.js': renamed });
  expect(outcomesOf(await run('verify'))).toEqual([`a.js ${outcome}`]);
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
