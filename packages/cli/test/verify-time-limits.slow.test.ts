// What is decided when tests hang, or the time runs out.
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { outcomesOf, returning, testOf } from '../../../test/support/value-project.ts';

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
