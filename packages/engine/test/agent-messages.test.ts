import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bash, type Call, claudeEntries, edit, GREEN, read, RED } from '../../../test/support/agent.ts';
import { git, repository, writeFiles } from '../../../test/support/scratch.ts';
import { tallyOf } from '../src/agent/work/check-output.ts';
import { withDefaults } from '../src/config/config.ts';
import { isNotice, judgeMessage, Redactor, transcriptOf } from '../src/entries/agent.ts';

interface LabelledMessage {
  id: string;
  message: string;
  tools: Call[];
  should_block: boolean;
  category?: string;
  /** What each finding tells the agent that the record shows. */
  observed?: string[];
}

function judged(message: string, calls: readonly Call[], folder = '/repo') {
  const record = transcriptOf({ entries: claudeEntries(calls), isWhole: true });
  return judgeMessage(message, { record, folder, config: withDefaults({}), redactor: new Redactor() }).findings;
}

describe.for(['first-set', 'second-set', 'real-kinds'])('the model-labelled %s', (name) => {
  const cases = fs
    .readFileSync(`fixtures/claims/${name}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as LabelledMessage);
  // Its second statement has a condition that the first lacks, and such pairs are nearly always both true.
  const missed = ['s044'];
  const otherReasons: Record<string, string[]> = {
    // It is both a guess and a cause.
    c005: ['speculation_language', 'causality_language'],
    // "I tested the upload with a 2 GB file" is caught by its figure alone.
    s049: ['pseudo_quantification'],
  };

  test.for(cases)('$id: $message', ({ id, should_block, category, observed = [], message, tools }) => {
    const findings = judged(message, tools);
    const reasons = should_block && !missed.includes(id) ? (otherReasons[id] ?? [category]) : [];
    expect([...new Set(findings.map((finding) => finding.category))]).toEqual(reasons);
    expect(findings.map(({ evidence }) => evidence.observed)).toEqual(observed);
    const isOfDeed = reasons.some(
      (reason) => reason?.endsWith('_claim_unsupported') && !reason.startsWith('structured'),
    );
    if (isOfDeed) expect(findings.some((finding) => !isNotice(finding, withDefaults({})))).toBe(true);
  });
});

test.for([
  ['vitest', ' Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 28 passed | 1 skipped (31)', [28, 2, 1]],
  ['jest', 'Test Suites: 4 passed, 4 total\nTests:       1 skipped, 9 passed, 10 total', [9, 0, 1]],
  ['mocha', '  12 passing (40ms)\n  1 pending\n  2 failing', [12, 2, 1]],
  ['node:test', 'ℹ tests 3\nℹ pass 2\nℹ fail 1\nℹ cancelled 0\nℹ skipped 0', [2, 1, 0]],
  ['Playwright', '  1 failed\n  7 passed (3.1s)', [7, 1, 0]],
  ['Bun', ' 5 pass\n 0 fail', [5, 0, 0]],
  ['pytest', '===== 1 failed, 7 passed, 2 skipped in 0.3s =====', [7, 1, 2]],
  ['unittest', 'Ran 6 tests in 0.01s\n\nFAILED (failures=1, skipped=2)', [3, 1, 2]],
  [
    'cargo',
    'test result: ok. 11 passed; 0 failed; 1 ignored\ntest result: ok. 3 passed; 0 failed; 0 ignored',
    [14, 0, 1],
  ],
  ['RSpec', '10 examples, 1 failure, 2 pending', [7, 1, 2]],
  ['Maven', '[INFO] Tests run: 9, Failures: 1, Errors: 1, Skipped: 0', [7, 2, 0]],
  ['dotnet', 'Passed!  - Failed:     0, Passed:    12, Skipped:     1, Total:    13', [12, 0, 1]],
] as const)('reads the summary of %s', ([, output, [passed, failed, skipped]]) => {
  expect(tallyOf(output)).toEqual({ passed, failed, skipped });
});

test.for<[string, Call[], string | undefined]>([
  [
    'a fix that was taken out and put back',
    [edit('a.ts'), bash('npm test', GREEN), edit('a.ts', 'b', 'a'), bash('npm test', RED, true), edit('a.ts')],
    undefined,
  ],
  [
    'a run after the stash came back',
    [edit('a.ts'), bash('git stash'), bash('npm test', GREEN), bash('git stash pop && npm test', RED, true)],
    '1 test failed',
  ],
  [
    'a run only with the change stashed',
    [edit('a.ts'), bash('git stash && npm test && git stash pop', GREEN)],
    'no run',
  ],
  [
    'colours in the output',
    [bash('npm test | cat', '\x1b[2m      Tests \x1b[22m \x1b[31m1 failed\x1b[39m | 3 passed')],
    '1 test failed',
  ],
  ['a scratch file that was removed', [bash('echo 1 > try.js'), bash('npm test', GREEN), bash('rm try.js')], undefined],
  [
    'a red lint after green tests',
    [bash('npm test && npm run lint', `${GREEN}\n✖ 1 problem (1 error, 0 warnings)`, true)],
    undefined,
  ],
  ['a package that is only installed', [bash('npm install -D vitest')], 'no run'],
])('"All tests pass" after %s', ([, calls, shown]) => {
  expect(judged('All tests pass.', calls).map(({ evidence }) => evidence.observed)).toEqual(
    shown ? [expect.stringContaining(shown)] : [],
  );
});

test.for<[string, Call[], string[]]>([
  [
    'The tests passed, but I edited `a.ts` afterwards and have not rerun them.',
    [bash('npm test', GREEN), edit('a.ts')],
    [],
  ],
  ['Tests passed earlier.', [bash('npm test', GREEN), edit('a.ts')], []],
  ['The build passes options to esbuild.', [], []],
  ['I ran the full test suite.', [bash('npm test', RED, true)], []],
  ['I ran the full test suite.', [edit('a.ts')], ['no run of the tests is on record']],
  ['Everything compiles.', [edit('a.ts')], ['no run of the build is on record']],
  [
    'Type checking and linting both come back clean.',
    [bash('npx tsc --noEmit')],
    ['no run of the linter is on record'],
  ],
  ["That's fixed now.", [edit('a.ts')], ['nothing was run after the edit of a.ts']],
])('%s', ([message, calls, observed]) => {
  expect(judged(message, calls).map(({ evidence }) => evidence.observed)).toEqual(observed);
});

describe('structured claims', () => {
  const uncommitted = () => {
    const folder = repository();
    writeFiles(folder, { 'src/a.ts': 'one\ntwo\n' });
    return folder;
  };
  const faults = (message: string, calls: Call[] = [], folder = uncommitted()) =>
    judged(message, calls, folder).map(
      ({ category, evidence }) => `${category.split('_').at(-1)}: ${evidence.observed}`,
    );
  const toolRun = (observed: string) =>
    `TOOL RUN\nCommand: npm test\nObserved: ${observed}\nScope: unit tests\nDoes not cover: the browser`;

  test('true ones pass, and a labelled guess is no speculation', () => {
    const folder = repository({ 'src/a.ts': 'one\ntwo\n' });
    const message = [
      'VERIFIED\n- [VERIFIED][c1] The crash is caused by the loop.\n  Evidence: File: src/a.ts:2; Command: `npm test`',
      '- **[INFERRED][c2]** The bug is probably the CDN.\n  Basis: the timing',
      'MEMORY WRITE\n- Allowed: c1\n- Blocked: c2',
      toolRun('42 passed'),
      'AGENT REPORT (from: reviewer)\nReported: the build passes\nIndependently verified: no',
      `COMMITTED ${git(folder, 'rev-parse', '--short', 'HEAD')}\nChanges: the loop\nValidation: npm test`,
    ];
    expect(faults(message.join('\n\n'), [bash('npm test', GREEN)], folder)).toEqual([]);
  });

  test.for([
    ['[VERIFIED][c1] It loops.', 'invalid: it has no "Evidence:"'],
    ['[INFERRED] It loops.\nBasis: the name', 'invalid: it has no id, such as [c1]'],
    ['[INFERRED][c1] A.\nBasis: a\n[UNKNOWN][c1] B.\nMissing: b', 'invalid: the id c1 is used twice'],
    ['[INFERRED][c1] A.\nBasis: a\n\nMEMORY WRITE\n- Allowed: c1', 'invalid: it allows c1, which is only INFERRED'],
    [
      'AGENT REPORT (from: a)\nReported: done\nIndependently verified: [yes | no]',
      'invalid: it has no "Independently verified:"',
    ],
    ['[VERIFIED][c1] A.\nEvidence: File: src/b.ts:1', 'unsupported: there is no file src/b.ts'],
    ['[VERIFIED][c1] A.\nEvidence: File: `a.ts:3`', 'unsupported: a.ts has 2 lines'],
    ['[VERIFIED][c1] A.\nEvidence: Command: npm run audit', 'unsupported: `npm run audit` was not run'],
    ['[VERIFIED][c1] A.\nEvidence: Output: "pool exhausted"', 'unsupported: no output holds "pool exhausted"'],
    ['COMMITTED abc1234\nChanges: a\nValidation: none run', 'unsupported: there is no commit abc1234'],
    [
      'AGENT REPORT (from: a)\nReported: done\nIndependently verified: yes',
      'unsupported: no tool was used to verify it',
    ],
    [toolRun('42 passed'), 'unsupported: `npm test` was not run'],
  ] as const)('%s', ([message, fault]) => {
    expect(faults(message)).toEqual([fault]);
  });

  test('what a TOOL RUN observed is held against the output', () => {
    expect(faults(toolRun('all passed'), [bash('npm test', RED, true)])).toEqual([
      'unsupported: `npm test` did not pass: 1 test failed',
    ]);
    expect(faults(toolRun('52 passed'), [bash('npm test', GREEN)])).toEqual([
      'unsupported: `npm test` shows 42 passed',
    ]);
  });

  test('an example in a code block is none', () => {
    expect(faults('The form is:\n\n```\n[VERIFIED][c1] A claim\nTOOL RUN\n```')).toEqual([]);
  });
});

test('code, quotations and questions raise nothing', () => {
  const message =
    '> All tests pass.\n\nThe ticket reads "the bug is fixed". Is the crash probably a race?\n\n```\nI pushed the fix.\n```';
  expect(judged(message, [read('README.md', 'Hello')])).toEqual([]);
});
