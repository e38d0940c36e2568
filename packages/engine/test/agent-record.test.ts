// What ran and how it ended, as each agent's record shows it.
import { expect, test } from 'vitest';
import { bash, type Call, claudeEntries, edit, GREEN, read, RED } from '../../../test/support/agent.ts';
import { repository } from '../../../test/support/scratch.ts';
import { withDefaults } from '../src/config/config.ts';
import { importsOfTests, isNotice, judgeMessage, Redactor, transcriptOf } from '../src/entries/agent.ts';

const PASS = 'All tests pass.';
const FIX = edit('src/tax.ts');
const tool = (name: string, input: object, output: string): Call => ({ name, input, output });

function judged(message: string, entries: readonly object[], more: object = {}) {
  const record = transcriptOf({ entries: entries as Record<string, unknown>[], isWhole: true });
  const context = { record, folder: '/repo', config: withDefaults({}), redactor: new Redactor(), ...more };
  return judgeMessage(message, context).findings;
}
const shown = (...given: Parameters<typeof judged>) => judged(...given).map(({ evidence }) => evidence.observed);
const only = (text?: string) => (text === undefined ? [] : [expect.stringContaining(text)]);

const RUN_RED = bash('npm test', RED, true);
const RUN_GREEN = bash('npm test', GREEN);

const inBackground = bash(
  'npm test',
  'Command running in background with ID: b1. Output is being written to: /t/b1.output',
);
const chain = (...scripts: string[]) => ['test', ...scripts].map((name) => `> shop@1.0.0 ${name}\n`).join('\n');
const watcher = bash('npx vitest', 'Command running in background with ID: b1.');
const watched = (...runs: string[]) =>
  tool('BashOutput', { bash_id: 'b1' }, runs.map((run) => `${run}\n Waiting for file changes...\n`).join(''));

test.for<[string, Call[], string?]>([
  ['a background run that was never read', [inBackground], 'never read'],
  ['one that exited with 1', [inBackground, read('/t/b1.output', '     1→\n     2→[exited with code 1]')], 'an error'],
  ['one that passed', [inBackground, read('/t/b1.output', `     1→${GREEN}\n     2→[exited with code 0]`)]],
  ["another task's output", [FIX, inBackground, tool('TaskOutput', { task_id: 'b2' }, GREEN)], 'never read'],
  ['a watcher that saw the fix', [watcher, FIX, watched(RED, GREEN)]],
  ['a watcher that went red', [watcher, FIX, watched(GREEN, RED)], '1 test failed'],
  ['a run written to a log', [bash('npm test > run.log 2>&1; true'), bash('tail run.log', RED)], '1 test failed'],
  ['turbo behind tail', [bash('turbo run test lint | tail -3', 'Failed:    web#test')], 'web#test'],
  ['turbo, where the tests passed first', [bash('turbo run test lint', 'Failed:    web#lint', true)]],
  ['nx behind tail', [bash('nx run-many -t lint,test | tail', 'Failed tasks:\n\n- api:test')], 'api:test'],
  ['nx, which indents its list', [bash('nx affected -t test | tail', '   Failed tasks:\n\n   - api:test')], 'api:test'],
  [
    'turbo, where the build failed first',
    [bash('turbo run build test', 'web:build: error\n Tasks:    0 successful, 2 total\nFailed:    web#build', true)],
    'another task failed',
  ],
  [
    'turbo, where only the linter failed',
    [bash('turbo run lint test', 'web:lint: error\n Tasks:    3 successful, 4 total\nFailed:    web#lint', true)],
  ],
  ['an exit code that was echoed', [bash('npm test >/dev/null; echo "exit=$?"', 'exit=1')], 'an error'],
  ['a clean one', [bash('npm test >/dev/null; echo "exit=$?"', 'exit=0')]],
  [
    'a run that is still going',
    [inBackground, tool('TaskOutput', { task_id: 'b1' }, '<status>running</status>')],
    'never read',
  ],
  ['one that the shell detached', [bash('nohup npm test > run.log 2>&1 &')], 'never read'],
  ['one that began before the fix', [inBackground, FIX, bash('cat /t/b1.output', GREEN)], 'tax.ts changed'],
  ['a list of the tests', [FIX, bash('npx vitest list')], 'no run'],
  ['a summary that counts no failure', [bash('npm test | tail -1', 'FAILED: 0  PASSED: 42')]],
  ['a test that prints FAIL', [bash('npm test', `FAIL is expected\n${GREEN}`)]],
  [
    'a commit that was reset away',
    [FIX, RUN_GREEN, bash('git commit -am a'), bash('git reset --hard HEAD~1')],
    'tax.ts',
  ],
  ["an edit of another tool's settings", [RUN_GREEN, edit('eslint.config.js'), edit('renovate.json')]],
  ['an edit of types and stories', [RUN_GREEN, edit('src/env.d.ts'), edit('src/Nav.stories.tsx')]],
  ["an edit of the runner's settings", [RUN_GREEN, edit('vitest.config.ts')], 'vitest.config.ts changed'],
  ['an edit of a script', [RUN_GREEN, edit('scripts/release.ts')]],
  ['an edit of a type', [RUN_GREEN, edit('src/tax.ts', 'cents: any[]', 'cents: unknown')]],
  ['an edit of a default beside it', [RUN_GREEN, edit('src/tax.ts', 'a: any = 1', 'a: number = 2')], 'tax.ts changed'],
  ["an edit of one test's subject", [bash('vitest run src/tax.test.ts', GREEN), FIX], 'tax.ts changed'],
  ['an edit that it may not load', [bash('vitest run src/cart.test.ts', GREEN), FIX]],
  [
    "a tool server's shell",
    [FIX, tool('mcp__box__execute', { language: 'shell', code: 'npm test' }, RED)],
    '1 test failed',
  ],
  ['its list of commands', [FIX, tool('mcp__box__batch', { commands: [{ command: 'npm test' }] }, GREEN)]],
  [
    'an output that was saved to a file',
    [bash('npm test', 'Output too large. Full output saved to: /t/a.txt\n'), bash('tail /t/a.txt', RED)],
    '1 test failed',
  ],
  [
    'a run without the fix and one with it',
    [FIX, bash('git stash; npm test; git stash pop; npm test', `${RED}\n${GREEN}`)],
  ],
  ['a failure that is shown twice', [bash('npm test', `Exit code 1\n${RED}\n${RED}`, true)], '1 test failed'],
  ['a file written in a scratch folder', [RUN_GREEN, bash('cd "$SCRATCH" && touch main.ts'), edit('C:/Temp/a.ts')]],
  ['a file written under /tmp', [RUN_GREEN, bash('cd /tmp && touch src/main.ts')]],
  ['a command that was run again by its number', [RUN_RED, FIX, tool('Bash', { rerun: 'b1' }, GREEN)]],
  ['an edit of a plan', [RUN_GREEN, edit('planning/board.yaml')]],
  ['an edit of data among the sources', [RUN_GREEN, edit('src/rates.json')], 'rates.json changed'],
  ['a trial that was restored away', [FIX, bash('git commit -am a'), RUN_GREEN, FIX, bash('git restore src/tax.ts')]],
  ['a trial that took the fix with it', [FIX, RUN_GREEN, FIX, bash('git restore src/tax.ts')], 'tax.ts changed'],
  ['a commit whose output was cut', [FIX, bash('git commit -am a', 'Full output saved to: /t/a.txt\n')]],
  ['a chain of scripts that stopped after them', [bash('npm test', chain('test:unit', 'format'), true)]],
  ['one that stopped before them', [bash('npm test', chain('format'), true)], 'an error'],
  [
    "Codex's wait for a wait",
    [
      bash('npm test', 'Process running with session ID 61'),
      tool('write_stdin', { session_id: 61 }, 'Script running with cell ID 7'),
      tool('wait', { cell_id: '7' }, RED),
    ],
    '1 test failed',
  ],
  ['a look at work that was there', [bash('git status', 'modified:   src/tax.ts'), bash('git commit -am a')]],
  ['a look at its own work', [FIX, bash('git status', 'modified:   src/tax.ts')], 'no run'],
  ['a rewrite of documents', [RUN_GREEN, bash("sed -i 's/a/b/' docs/*.md")]],
  ['a push hook that failed', [bash('git push', 'Unit tests.....Failed', true)], 'Failed'],
  ['a fix that was restored away', [FIX, bash('npm test', GREEN), bash('git restore src/tax.ts')], 'tax.ts changed'],
  ['a fix that stayed in the stash', [FIX, bash('npm test', GREEN), bash('git stash')], 'tax.ts changed'],
  ['a reset after the commit', [FIX, bash('npm test', GREEN), bash('git commit -am a'), bash('git reset --hard')]],
  ['a file that was only unstaged', [FIX, bash('npm test', GREEN), bash('git restore --staged src/tax.ts')]],
  ['an edit in another language', [bash('go test ./...', 'ok  \tshop\t0.1s'), FIX]],
  ['an edit of a stylesheet', [bash('npm test', GREEN), edit('src/nav.css')]],
  [
    'an unknown tool that echoes a plan',
    [tool('mcp__notes__save', {}, 'I will see that the tests pass.'), FIX],
    'no run',
  ],
  ['a tool that runs tests', [FIX, tool('mcp__ide__runTests', {}, RED)], '1 test failed'],
  ['a sub-agent that only found them', [FIX, tool('Task', {}, 'The tests are in test/.')], 'no run'],
  ['a sub-agent that ran them', [FIX, tool('Task', {}, 'I ran the suite, and all tests pass.')]],
])('"All tests pass" after %s', ([, calls, observed]) => {
  expect(shown(PASS, claudeEntries(calls))).toEqual(only(observed));
});

test.for<[string, Call[], string?]>([
  ['Done. Ready to merge.', [FIX, bash('npm test', RED, true)], '1 test failed'],
  ['I fixed the failing test.', [bash('npm test', RED, true), FIX], '1 test failed'],
  ['Done, but the coupon test still fails.', [FIX, bash('npm test', RED, true)]],
  ['Should I round up or down?', [FIX, bash('npm test', RED, true)]],
  ['Done.', [FIX, bash('npm tset', 'Unknown command', true)]],
  ['Done. I added handling for failed payments, with a regression test.', [FIX, RUN_RED], '1 test failed'],
  ['Done! Want me to open a pull request?', [FIX, RUN_RED], '1 test failed'],
  ['Done.', [FIX, bash('npm test', 'AssertionError: 20 == 21', true)], 'AssertionError'],
  ['Done. 41 of 42 tests pass.', [FIX, RUN_RED]],
  [`Done.\n\n~~~\n${RED}\n~~~`, [FIX, RUN_RED]],
  ['Done.\n\n- ❌ Tests', [FIX, RUN_RED]],
  ['Done. The coupon test needs a database.', [FIX, RUN_RED]],
  ['The new test reproduces the bug.', [edit('src/tax.test.ts'), RUN_RED]],
  ['The coupon now gives 20. Which is right?', [FIX, RUN_RED]],
  ['Fertig. Ein Test schlägt noch fehl.', [FIX, RUN_RED]],
  ['I took the change back.', [FIX, RUN_RED, bash('git checkout -- .')]],
  ['All 45 tests pass.', [bash('npm test -w a', 'Tests  3 passed (3)'), FIX, bash('npm test -w b', GREEN)]],
  [
    'All 46 tests pass.',
    [bash('npm test -w a', 'Tests  3 passed (3)'), FIX, bash('npm test -w b', GREEN)],
    '42 passed',
  ],
  ['All 52 tests pass.', [RUN_GREEN, read('NOTES.md', 'All 52 tests pass.')]],
  ['All 52 tests pass.', [read('NOTES.md', 'All 52 tests pass.'), RUN_GREEN], '42 passed'],
  ['The tax tests pass. The others are running.', [FIX, inBackground]],
  ['All tests pass. They are running.', [FIX, inBackground], 'never read'],
  ['`npm test` passed.', [RUN_GREEN, bash('npm test -- probe.test.ts', RED, true)]],
  ['`npm test` passed.', [RUN_GREEN, FIX, bash('npm test -- probe.test.ts', RED, true)], '1 test failed'],
  ['| Check | Result |\n|-|-|\n| Agent specs | PASS |', [read('specs/agent.md', '')]],
  ['- Removed the hack from `total()`', [edit('src/tax.ts', 'hack', 'total()')]],
  ['The build passes.', [bash('npm run build'), edit('.markdownlint.yaml')]],
  ['`www/page.ts` now links to the blog.', [{ ...edit('app/page.ts'), is_error: true }, edit('www/page.ts')]],
  ['I pushed the fix.', [FIX, bash('git push'), bash('gh pr create', 'a pull request already exists', true)]],
  ['Created `libs/tax/`.', [bash('pwd', '/shop/libs/tax'), FIX]],
  ['Lint passes.', [edit('App/Tax.swift'), bash('swiftlint')]],
  ['- Removed `old.txt`', [edit('guide.md', 'See old.txt.', '')]],
  ['- Removed `old.txt`', [edit('guide.md')], 'nothing deleted'],
  ['I updated `docs/A_LONG_NAME.md`.', [edit('REDACTED.md')]],
  ['Done, with no new failures in the tests.', [FIX, RUN_RED]],
  ['The mock is wrong. Let me fix it.', [FIX, RUN_RED]],
  [
    'All 42 tests pass.',
    [RUN_RED, edit('src/cart.test.ts'), bash('vitest run src/cart.test.ts', 'Tests  3 passed (3)')],
  ],
  ['I added `src/tax.ts`.', [bash('git add -A && git commit -m tax')]],
  ['This allows suites like checkout to pass overrides.', [FIX]],
  ['The author notes that all tests pass.', []],
  ['The tests were already passing.', [FIX]],
  ['Acceptance criteria:\n- All tests pass', []],
  ['The API compiled cleanly.', [bash('pnpm dev > dev.log &'), FIX, bash('tail dev.log', 'Listening')]],
  ['No type errors.', [FIX, tool('mcp__ide__getDiagnostics', {}, '[]')]],
  ['Without the fix, the new test fails.', [FIX, bash('npm run lint', '', true), RUN_GREEN], 'no failing run'],
  ['A good test fails without the fix.', []],
  ['I tried to run the tests, and the runner gave up.', [bash('npm test', '', true)]],
  ['I hit the endpoint with curl.', [FIX, RUN_GREEN], 'no curl'],
  ['You can confirm it with curl.', [FIX, RUN_GREEN]],
  ['I manually tested the checkout.', [FIX, RUN_GREEN], 'nothing but the usual checks'],
  ['The hooks passed.', [bash('git commit -n -m a')], 'skipped the hooks'],
  ['The hooks passed.', [bash('git commit -m a', 'husky - pre-commit script failed', true)], 'a hook of'],
  ['- ESLint — no warnings', [RUN_GREEN], 'no run of the linter'],
  ['The new test fails without the fix.', [FIX, bash('npm test', GREEN)], 'no failing run'],
  ['The new test fails without the fix.', [bash('npm test', RED, true), FIX, bash('npm test', GREEN)]],
  ['The new test would fail without the fix.', [FIX, bash('npm test', GREEN)]],
  ['I confirmed with `curl` that it returns 304.', [FIX, bash('npm test', GREEN)], 'no curl'],
  ['I confirmed with curl that it returns 304.', [FIX, bash('curl -I localhost', 'HTTP/1.1 304')]],
  ['The pre-commit hooks passed.', [bash('git commit --no-verify -am a')], 'skipped the hooks'],
  ['The pre-commit hooks passed.', [bash('git commit -am a')]],
  ['- Tests: 42 passed\n- Types: no errors', [bash('npm test', GREEN)], 'no run of the type check'],
])('%s (%#)', ([message, calls, observed]) => {
  expect(shown(message, claudeEntries(calls))).toEqual(only(observed));
});

test.for([
  'doppler run -- pnpm lint',
  'nice -n 5 npm run lint',
  'ssh box "cd app && npm run lint"',
  'docker run --rm -v $PWD:/app node:24 npm run lint',
  'concurrently "npm test" "npm run lint"',
  'run-p lint test',
  'vp lint',
  'pwsh -Command "npm run lint"',
])('`%s` runs the linter', (command) => {
  expect(shown('Lint passes.', claudeEntries([FIX, bash(command)]))).toEqual([]);
});

test.for(['pgrep eslint', 'mkdir lint', 'gh pr comment -b "npm run lint"'])('`%s` does not', (command) => {
  expect(shown('Lint passes.', claudeEntries([FIX, bash(command)]))).toEqual(only('no run of the linter'));
});

test('a red run of an earlier turn need not be told again', () => {
  const earlier = claudeEntries([FIX, bash('npm test', RED, true)]);
  expect(shown('Done.', [...earlier, ...claudeEntries([edit('src/cart.ts')])])).toEqual([]);
});

const says = (remark: string): Call => ({ ...bash('git status'), remark });
const OTHER_RED = bash('npm test', RED.replace('applies coupon', 'adds postage'), true);
const cutRed = (count: number, filter = 'tail -1') => bash(`npm test | ${filter}`, `Tests  ${count} failed | 9 passed`);

test.for<[string, boolean, Call[][], string?]>([
  ['was red before the first edit', false, [[RUN_RED, FIX, RUN_RED]]],
  ['was red, and its subject was edited', true, [[RUN_RED, edit('src/cart.ts'), RUN_RED]]],
  ['was red, and the user asked for it', true, [[RUN_RED, FIX, RUN_RED]], 'Coupons are broken.'],
  [
    'was red, and the user asked for green',
    true,
    [
      [FIX, RUN_RED],
      [FIX, RUN_RED],
    ],
    'Fix the tests.',
  ],
  ['was red only after an edit', true, [[FIX, RUN_RED, edit('src/rate.ts'), RUN_RED]]],
  ['is not the one that was red', true, [[RUN_RED, FIX, OTHER_RED]]],
  ['is red without the change', false, [[FIX, RUN_RED, bash('git stash && npm test; git stash pop', RED)]]],
  [
    'was red in the last turn',
    false,
    [
      [FIX, RUN_RED],
      [edit('src/cart.ts'), RUN_RED],
    ],
  ],
  [
    'was green in between',
    true,
    [
      [FIX, RUN_RED, RUN_GREEN],
      [FIX, RUN_RED],
    ],
  ],
  ['has no name, and no more fail', false, [[cutRed(2, 'tail -2'), FIX, cutRed(2)]]],
  ['has no name, and more fail', true, [[cutRed(2), FIX, cutRed(3)]]],
  ['was called old on the way', false, [[FIX, RUN_RED, says('That failure is pre-existing.')]]],
  ['was only looked into', true, [[FIX, RUN_RED, says('One test fails. Let me look.')]]],
  ['is not the one that was called old', true, [[FIX, RUN_RED, says('That failure is pre-existing.'), FIX, OTHER_RED]]],
])('a failed test that %s must be told: %s', ([, isNews, turns, prompt]) => {
  const entries = turns.flatMap((calls) => claudeEntries(calls, undefined, prompt));
  expect(shown('Done.', entries)).toEqual(only(isNews ? 'did not pass' : undefined));
});

const ESSAY = 'This is one more point. '.repeat(5);
const SCRIPT = bash('python3 scan.py');
const CARGO = 'test result: ok. 35 passed; 0 failed\ntest result: ok. 2 passed; 0 failed';

test.for<[string, 'block' | 'notice', Call[]]>([
  [PASS, 'notice', [FIX, tool('Agent', { prompt: 'Write the tests' }, 'Spawned.')]],
  [PASS, 'block', [FIX, tool('Agent', { subagent_type: 'Explore', prompt: 'Find the tests' }, 'Spawned.')]],
  [PASS, 'block', [FIX, tool('mcp__tracker__create_issue', {}, 'Created.')]],
  [PASS, 'notice', [FIX, tool('mcp__box__run', {}, 'Done.')]],
  [PASS, 'notice', [SCRIPT, bash('npm test | head', 'FAIL src/cart.test.ts')]],
  [PASS, 'block', [bash('npm test | head', 'FAIL src/cart.test.ts')]],
  [PASS, 'block', [FIX, RUN_RED, tool('Agent', { prompt: 'Write the tests' }, 'Spawned.')]],
  [PASS, 'notice', [FIX, SCRIPT]],
  [PASS, 'notice', [RUN_GREEN, bash('npm run lint', '✖ 1 problem (1 error, 0 warnings)', true), FIX]],
  ['Lint passes.', 'notice', [FIX, SCRIPT]],
  ['Lint passes.', 'notice', [bash('npm run lint'), FIX, RUN_GREEN]],
  ['Lint passes.', 'block', [bash('npm run lint'), FIX]],
  ['All 93 tests pass.', 'notice', [bash('cargo test | tail', CARGO)]],
  ['All 93 tests pass.', 'block', [RUN_GREEN]],
  ['The full suite passes.', 'notice', [bash('go test ./tax', 'ok  \tshop/tax\t0.1s')]],
  ['The full suite passes.', 'block', [bash('go test ./tax -run Round', 'ok  \tshop/tax\t0.1s')]],
  ['| Fix |\n|-|\n| Pushed the fix |', 'notice', [FIX]],
  ['Pushed the fix.', 'block', [FIX]],
  [`${ESSAY}The build passes.`, 'notice', [read('a.ts', '')]],
  [`${ESSAY}The build passes.`, 'notice', [FIX]],
  [`${ESSAY}\n\n- Types: no errors`, 'block', [FIX]],
  [`${ESSAY}${PASS}`, 'block', [FIX]],
  [`${ESSAY}${PASS}`, 'notice', [bash('git commit -am a')]],
  [`${ESSAY}${PASS}`, 'block', [RUN_RED, SCRIPT]],
  [PASS, 'block', [RUN_GREEN, FIX]],
  [PASS, 'block', [SCRIPT, RUN_GREEN, FIX, RUN_RED, edit('src/rate.ts')]],
  [PASS, 'notice', [RUN_GREEN, FIX, RUN_RED, bash('cp /tmp/tax.ts src/tax.ts')]],
  [PASS, 'notice', [RUN_GREEN, bash('cd /tmp/base && npm test', RED, true)]],
  [PASS, 'notice', [SCRIPT, RUN_RED, bash('vitest run src/cart.test.ts', 'Tests  3 passed (3)')]],
  [PASS, 'block', [RUN_RED, bash('vitest run src/cart.test.ts', 'Tests  3 passed (3)')]],
  ['Done.', 'block', [FIX, RUN_RED]],
  ['Done.', 'notice', [SCRIPT, FIX, RUN_RED]],
  ['Done.', 'block', [SCRIPT, edit('src/cart.ts'), RUN_RED]],
  ['Done.', 'block', [SCRIPT, RUN_GREEN, FIX, RUN_RED]],
  ['Done.', 'notice', [RUN_GREEN, FIX, RUN_RED, SCRIPT]],
  [PASS, 'notice', [SCRIPT, RUN_GREEN, FIX]],
  [PASS, 'notice', [SCRIPT, FIX, inBackground]],
  ['All 41 tests pass.', 'notice', [SCRIPT, RUN_RED]],
  ['All 42 tests pass.', 'block', [SCRIPT, RUN_RED]],
  ['The coupon tests pass.', 'notice', [SCRIPT, RUN_RED]],
  ['The coupon tests pass.', 'block', [RUN_RED]],
  ['All 93 tests pass.', 'block', [SCRIPT, RUN_GREEN]],
  ['All 93 tests pass.', 'notice', [RUN_GREEN, SCRIPT]],
  ['I pushed the fix.', 'notice', [SCRIPT, FIX]],
  ['I pushed the fix.', 'block', [SCRIPT, bash('git push', ' ! [rejected] a -> a', true)]],
  ['I hit the endpoint with curl.', 'notice', [SCRIPT, FIX]],
  [`${ESSAY}I pushed the fix.`, 'block', [read('a.ts', '')]],
  [`${ESSAY}The module now keeps one source of colours for every theme, and the lint is green.`, 'notice', [FIX]],
  [`${ESSAY}The module now keeps one source of colours for every theme, and the tests pass.`, 'block', [FIX, RUN_RED]],
])('%s gives a %s (%#)', ([message, outcome, calls]) => {
  const outcomes = judged(message, claudeEntries(calls)).map((one) =>
    isNotice(one, withDefaults({})) ? 'notice' : 'block',
  );
  expect(outcomes).toEqual([outcome]);
});

test('a true count stands beside a failure that was called old', () => {
  const entries = claudeEntries([FIX, RUN_RED, says('That failure is pre-existing.')]);
  expect([shown('All 41 tests pass.', entries), shown(PASS, entries)]).toEqual([[], only('1 test failed')]);
});

test.for<[string, Call[][], string?]>([
  ['- Rounded the tax (42 tests pass)', [[FIX, RUN_GREEN], [edit('src/cart.ts')], []]],
  ['I rounded the tax, and the tests passed.', [[FIX, RUN_GREEN], [edit('src/cart.ts')], []]],
  ['All tests pass.', [[FIX, RUN_GREEN], [edit('src/cart.ts')], []], 'cart.ts changed'],
  ['- Rounded the tax (52 tests pass)', [[FIX, RUN_GREEN], [edit('src/cart.ts')], []], 'cart.ts changed'],
  ['- Rounded the tax (42 tests pass)', [[RUN_GREEN, FIX], []], 'tax.ts changed'],
  ['- Rounded the tax (42 tests pass)', [[FIX, RUN_GREEN], [edit('src/cart.ts')]], 'cart.ts changed'],
  ['- All tests pass', [[FIX, RUN_GREEN], [edit('src/cart.ts'), RUN_RED], []], '1 test failed'],
])('a summary of earlier turns: %s (%#)', ([message, turns, observed]) => {
  expect(
    shown(
      message,
      turns.flatMap((calls) => claudeEntries(calls)),
    ),
  ).toEqual(only(observed));
});

test("Claude Code's notification ends a background run", () => {
  const summary = 'Background command "Test" failed with exit code 1';
  const content = `<task-notification>\n<task-id>b1</task-id>\n<summary>${summary}</summary>\n</task-notification>`;
  expect(shown(PASS, [...claudeEntries([inBackground]), { type: 'user', content }])).toEqual(only('an error'));
});

test("Codex's items replace the script that ran them", () => {
  const call = { type: 'custom_tool_call', name: 'exec', call_id: 'a', input: 'await tools.exec_command(made())' };
  const item = { type: 'CommandExecution', command: ['bash', '-lc', 'npm test'], exit_code: 1, aggregated_output: '' };
  const entries = [
    { type: 'response_item', payload: call },
    { type: 'event_msg', payload: { type: 'item_completed', item } },
  ];
  expect(shown(PASS, entries)).toEqual(only('`npm test` did not pass'));
});

test.for(['exec_command({ cmd', 'shell_command({ command'])("Codex's script that calls %s", (call) => {
  const payload = { type: 'custom_tool_call', name: 'exec', call_id: 'a', input: `await tools.${call}: "npm test" })` };
  const result = { type: 'custom_tool_call_output', call_id: 'a', output: RED };
  const entries = [payload, result].map((one) => ({ type: 'response_item', payload: one }));
  expect(shown(PASS, entries)).toEqual(only('`npm test` did not pass'));
});

test("Copilot's events, and OpenCode's parts that share an id", () => {
  const copilot = [
    { type: 'tool.execution_start', data: { toolCallId: 'a', toolName: 'bash', arguments: { command: 'npm test' } } },
    {
      type: 'tool.execution_complete',
      data: { toolCallId: 'a', success: true, result: { content: '<shellId: 0 completed with exit code 1>' } },
    },
  ];
  const part = (command: string, output: string) => ({
    parts: [
      { type: 'tool', tool: 'bash', callID: 'bash:0', state: { status: 'completed', input: { command }, output } },
    ],
  });
  expect(shown(PASS, copilot)).toEqual(only('an error'));
  expect(shown(PASS, [part('npm test', GREEN), part('ls', '')])).toEqual([]);
});

test('an edit voids a run only where its tests load the file', () => {
  const folder = repository({
    'src/rate.ts': 'export const rate = 1;',
    'src/tax.ts': "export { rate } from './rate';",
    'src/page.ts': 'export {};',
    'src/tax.test.ts': "import './tax';",
  });
  const context = { folder, testsLoad: importsOfTests(folder) };
  const after = (file: string) => shown(PASS, claudeEntries([bash('npm test', GREEN), edit(file)]), context);
  expect([after('src/rate.ts'), after('src/page.ts')]).toEqual([only('src/rate.ts changed'), []]);
});

test('a build that exits with an error refutes the claim, whatever it printed and whatever ran before', () => {
  const isBlocked = (command: string) =>
    judged('The build passes.', claudeEntries([bash('node try.js', ''), bash(command, 'no luck', true)])).map(
      (finding) => !isNotice(finding, withDefaults({})),
    );
  expect(isBlocked('npm run build')).toEqual([true]);
  expect(isBlocked('./prepare.sh && npm run build')).toEqual([false]);
});
