import { expect, test } from 'vitest';
import { changeOf } from '../support/evidence.ts';
import { MODULES } from './install.ts';
import {
  expectEachResult,
  expectNoStaleInlining,
  expectSupportBesideRejection,
  expectSupportFromStrayError,
  expectSupportFromThrow,
  expectTimeOutNamed,
  type Installation,
  RUNNERS,
} from './scenarios.ts';

test.for(Object.keys(RUNNERS) as Installation['runner'][])('%s gives each test its result', (runner) => {
  expectEachResult({ runner, modules: MODULES });
});

test('a throw that ends tape is the failure of its test', () =>
  expectSupportFromThrow({ runner: 'tape', modules: MODULES }));

test('an error that no test catches under vitest is the failure of the test that was running', () =>
  expectSupportFromStrayError({ runner: 'vitest', modules: MODULES }));

test('a failed assertion counts under AVA beside an unhandled rejection', () =>
  expectSupportBesideRejection({ runner: 'ava', modules: MODULES }));

test('a time-out under vitest is named as one', () => expectTimeOutNamed(MODULES));

test('jest compiles anew where an edited file may be inlined into another', () => expectNoStaleInlining(MODULES));

test('a runner that is not installed is named', async () => {
  const after = { 'tax.js': 'f();', 'a.test.js': `import 'vitest'; import './tax.js';` };
  expect((await changeOf({}, after).run('verify')).revert).toMatchObject({
    outcome: 'inconclusive',
    summary: expect.stringContaining('vitest is not installed'),
  });
});
