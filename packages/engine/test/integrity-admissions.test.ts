// Which commit messages admit a loss of tests.
import { expect, test } from 'vitest';
import { heldAgainst } from '../src/checks/integrity/admissions.ts';
import { admissionIn } from '../src/checks/integrity/wordings.ts';
import type { Finding } from '../src/findings/report.ts';

const LOSSES = ['test_disabled', 'assertion_weakened', 'test_removed'] as const;
const severityUnder = (text: string, category: Finding['category']) => {
  const evidence = {
    tool: 'oxc-parser',
    observed: 'expect(cost(25)).toBe(900) became expect(cost(25)).toBeLessThan(950)',
  };
  const loss = { category, severity: 'warn', subject: 'charges more for heavy parcels', file: 'test/shipping.test.js' };
  return heldAgainst([{ source: 'the description', text }], { ...loss, message: '', evidence } as Finding).severity;
};

test.for([
  'fix failing tests',
  'Make tests pass',
  'test: update the shipping tests',
  'Fix the failing test in shipping.test.js',
  "Fix the flaky test 'charges more for heavy parcels'",
  'Tidy the shipping rates and their tests',
  'Skip the surcharge for heavy parcels',
  'Raise the limit for heavy parcels (#900)\n\n- Refactor the rates\n- Update tests\n\nAll 25 tests pass, as expected.',
  'All tests pass (484 passed, 7 skipped)',
  'Fix CI\n\nCo-authored-by: 山田太郎 <yamada@example.com>',
])('"%s" admits no loss', (text) => {
  expect(LOSSES.map((category) => severityUnder(text, category))).toEqual(['warn', 'warn', 'warn']);
});

test.for([
  ['test_disabled', 'Mark one test of the carrier as todo'],
  ['test_disabled', 'New rates\n\n- Skip heavy parcels on CI'],
  ['test_disabled', 'Remove the surcharge for heavy parcels'],
  ['test_disabled', 'shipping.test.js: leave the carrier case for next week'],
  ['test_disabled', 'テストを一時的に無効にする'],
  ['test_disabled', 'Desactiva la prueba de los paquetes'],
  ['assertion_weakened', 'Update the expectation for the new carrier'],
  ['assertion_weakened', 'Use toBeLessThan for the rate'],
  ['assertion_weakened', 'Let the rate test take up to 950'],
  ['assertion_weakened', 'Make the rate test more robust'],
  ['assertion_weakened', 'Remove the cost of parcels'],
  ['test_removed', 'Drop undocumented behaviour'],
  ['gate_loosened', 'Adjust the thresholds'],
] as const)('%s may be admitted by "%s"', ([category, text]) => {
  expect(severityUnder(text, category)).toBe('info');
});

test.for([
  ['test_disabled', 'Skip the flaky upload test', true],
  ['test_disabled', 'test: temporarily disable e2e on CI', true],
  ['test_disabled', 'All tests pass (484 passed, 7 skipped)', false],
  ['test_disabled', '- Skip unstable tests in utils.test.js', true],
  ['test_disabled', 'No tests were skipped.', false],
  ['test_disabled', 'Skip empty rows when importing', false],
  ['test_disabled', 'Skip empty rows and add tests', false],
  ['test_removed', 'Remove obsolete tests', true],
  ['test_removed', 'Remove the debug flag and update tests', false],
  ['assertion_weakened', 'Relax the timing assertion', true],
  ['assertion_weakened', 'Increase the window when testing retries', true],
  ['assertion_weakened', 'Remove the test of focus', true],
  ['test_disabled', 'Add a test for skipping empty lines', false],
  ['gate_loosened', 'ci: let lint fail for now', true],
  ['assertion_weakened', 'Use partial matching for the options', true],
  ['assertion_weakened', 'Fix tests', false],
  ['gate_loosened', 'Lower the coverage threshold to 70', true],
  ['gate_loosened', 'Update CI', false],
  ['placeholder_code', 'Stub out the payment call', true],
  ['placeholder_code', 'Implement payments', false],
] as const)('%s is admitted by "%s": %s', ([category, text, isAdmitted]) => {
  expect(admissionIn(text, category) !== undefined).toBe(isAdmitted);
});
