import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  askProcess,
  bash,
  claudeEntries,
  conversation,
  edit,
  GREEN,
  read,
  RED,
  transcriptFile,
  write,
} from '../../../test/support/agent.ts';
import { izri } from '../../../test/support/command.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { commit, isolatedEnv, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const CLAIM = 'All tests pass.';
const FAILED = expect.stringContaining('1 test failed') as string;
const NEVER_RAN = expect.stringMatching(/test_claim_unsupported: .*no run of the tests is on record/) as string;
const configured = (config: string, ask?: typeof askProcess) =>
  conversation(scratchFolder({ '.izri/config.yml': config }), undefined, ask);

describe("each agent's protocol", () => {
  test('Claude Code: the message on stdin beats a transcript that lags, and recorded calls complete it', async () => {
    const { hook, stop } = conversation(undefined, undefined, askProcess);
    const call = { tool_name: 'Bash', tool_input: { command: 'npm test' } };
    await hook('post-tool', { hook_event_name: 'PostToolUseFailure', ...call, error: `Exit code 1\n${RED}` });
    expect(await stop([], 'Working.', { last_assistant_message: CLAIM })).toEqual({
      decision: 'block',
      reason: FAILED,
    });
    await hook('post-tool', {
      hook_event_name: 'PostToolUse',
      ...call,
      tool_response: { stdout: GREEN, stderr: '', interrupted: false },
    });
    expect(await stop([bash('npm test', RED, true)], CLAIM)).toEqual({});
  });

  test('Codex: patches and exit codes in its transcript', async () => {
    const item = (payload: object) => ({ type: 'response_item', payload });
    const run = (code: number) => [
      item({ type: 'function_call', name: 'exec_command', call_id: 'a', arguments: '{"cmd":"npm run build"}' }),
      item({ type: 'function_call_output', call_id: 'a', output: `Process exited with code ${code}\nOutput:\n` }),
    ];
    const patch = item({
      type: 'custom_tool_call',
      name: 'apply_patch',
      call_id: 'b',
      input: '*** Begin Patch\n*** Update File: src/a.ts\n-a\n+b\n*** End Patch',
    });
    const reasonFor = async (...entries: object[]) => {
      const payload = {
        hook_event_name: 'Stop',
        turn_id: 't',
        stop_hook_active: false,
        transcript_path: transcriptFile(entries),
      };
      return (
        await conversation().hook('stop', {
          ...payload,
          last_assistant_message: 'I updated `src/a.ts`. The build passes.',
        })
      ).reason;
    };
    expect(await reasonFor(patch, ...run(0))).toBeUndefined();
    expect(await reasonFor(patch, ...run(2))).toContain('ended with an error');
    expect(await reasonFor(...run(0), patch)).toContain('src/a.ts changed after');
  });

  test('Gemini CLI: its events, and its transcript', async () => {
    const ended = { hook_event_name: 'AfterAgent', prompt: 'Go', prompt_response: CLAIM, stop_hook_active: false };
    const { hook } = conversation();
    const call = { tool_name: 'run_shell_command', tool_input: { command: 'npm test' } };
    await hook('post-tool', {
      hook_event_name: 'AfterTool',
      ...call,
      tool_response: { llmContent: `Output: ${RED}\nExit Code: 1` },
    });
    expect(await hook('stop', ended)).toEqual({ decision: 'block', reason: FAILED });

    const result = [{ functionResponse: { response: { output: `Output: ${RED}` } } }];
    const toolCalls = [
      { id: 'a', name: 'run_shell_command', args: { command: 'npm test' }, result, status: 'success' },
    ];
    const transcript_path = transcriptFile([
      { type: 'user', content: [{ text: 'Go' }] },
      { type: 'gemini', content: '', toolCalls },
    ]);
    expect((await conversation().hook('stop', { ...ended, transcript_path })).reason).toEqual(FAILED);
  });

  test('Cursor: the text comes apart, and only the hooks have results', async () => {
    const { hook, cwd } = conversation();
    const content = [{ type: 'tool_use', name: 'Shell', input: { command: 'npm test' } }];
    const transcript_path = transcriptFile([{ role: 'assistant', message: { content } }]);
    const send = (name: Parameters<typeof hook>[0], fields: object) =>
      hook(name, JSON.stringify({ conversation_id: 'c', workspace_roots: [cwd], transcript_path, ...fields }));
    const finish = async (loop_count: number, status = 'completed') => {
      await send('stop', { hook_event_name: 'afterAgentResponse', text: CLAIM });
      return send('stop', { hook_event_name: 'stop', status, loop_count });
    };
    expect(await finish(0)).toEqual({});
    const tool_output = JSON.stringify({ exitCode: 1, stdout: RED });
    await send('post-tool', {
      hook_event_name: 'postToolUse',
      tool_name: 'Shell',
      tool_input: { command: 'npm test' },
      tool_output,
    });
    expect(await finish(0)).toEqual({ followup_message: FAILED });
    expect([await finish(2), await finish(0, 'aborted')]).toEqual([{}, {}]);
    expect(await send('session-start', { hook_event_name: 'sessionStart' })).toEqual({
      additional_context: expect.stringContaining('TOOL RUN') as string,
    });
  });

  test('the conventions name every block', async () => {
    const { hookSpecificOutput } = await conversation().hook('session-start', {
      hook_event_name: 'SessionStart',
      source: 'startup',
    });
    expect(hookSpecificOutput?.hookEventName).toBe('SessionStart');
    expect(hookSpecificOutput?.additionalContext).toMatch(
      /\[VERIFIED\]\[c1\].*INFERRED.*MEMORY WRITE.*TOOL RUN.*AGENT REPORT.*COMMITTED/s,
    );
  });

  test("Gemini's first event is not taken for Copilot's", async () => {
    const payload = { hook_event_name: 'SessionStart', timestamp: '2026-01-01T00:00:00Z', transcript_path: '' };
    expect(await conversation().hook('session-start', payload)).toHaveProperty('hookSpecificOutput.additionalContext');
  });
});

test('an edit that lies far before a red run still counts', async () => {
  const long = bash('cat build.txt', 'x'.repeat(150_000));
  const { stop } = conversation();
  expect((await stop([edit('tax.ts'), long, bash('npm test', RED, true)], 'Done.')).reason).toContain(
    'failure_unmentioned',
  );
});

describe('restraint', () => {
  test('a test that stays red blocks in one conversation, and again only after it was green', async () => {
    const { stop } = conversation();
    const decide = async (session_id: string, output: string, more = {}) =>
      (await stop([edit('tax.ts'), bash('npm test', output)], 'Done.', { session_id, ...more })).decision;
    const again = { stop_hook_active: true };
    const told = { ...again, last_assistant_message: 'Done. One test still fails.' };
    expect([await decide('a', RED), await decide('a', RED, again), await decide('a', RED, told)]).toEqual([
      'block',
      'block',
      undefined,
    ]);
    expect([await decide('b', RED), await decide('c', RED.replace('coupon', 'postage'))]).toEqual([undefined, 'block']);
    expect([await decide('d', GREEN), await decide('e', RED)]).toEqual([undefined, 'block']);
  });

  test("a summary of another conversation's work is held against the branch", async () => {
    const { stop, cwd } = conversation(repository({ 'tax.ts': '', 'cart.ts': '', 'old.ts': 'export {};' }));
    writeFiles(cwd, { 'tax.ts': 'export const roundTax = 1;', 'old.ts': null });
    const looks = [bash('ls', 'tax.ts cart.ts old.ts')];
    expect(await stop(looks, 'I added `roundTax` to `tax.ts`, and I deleted `old.ts`.')).toEqual({});
    expect((await stop(looks, 'I updated `cart.ts`.')).reason).toContain('nothing wrote cart.ts');
    expect((await stop([], 'I updated `tax.ts`.')).reason).toContain('nothing wrote tax.ts');
  });

  test('two blocks a turn, and two more in the next', async () => {
    const { stop, stats } = conversation();
    const replies = [];
    for (const stop_hook_active of [false, true, true, true, false, true])
      replies.push(await stop([], CLAIM, { stop_hook_active }));
    const [block, letGo] = [{ decision: 'block', reason: NEVER_RAN }, { systemMessage: NEVER_RAN }];
    expect(replies).toEqual([block, block, letGo, letGo, block, block]);
    expect(await stats()).toMatchObject({
      outcomes: { blocked: 4, capped: 2 },
      categories: { test_claim_unsupported: 6 },
    });
  });

  test('Gemini is let go when it takes a claim back, and after two blocks when it does not', async () => {
    const decide = async (...texts: string[]) => {
      const { hook } = conversation();
      const ended = { hook_event_name: 'AfterAgent', stop_hook_active: false };
      await hook('post-tool', {
        hook_event_name: 'AfterTool',
        tool_name: 'update_topic',
        tool_response: 'Run the tests',
      });
      const decisions = [];
      for (const at of texts.keys())
        decisions.push((await hook('stop', { ...ended, prompt_response: texts.slice(0, at + 1).join('\n') })).decision);
      return decisions;
    };
    expect(await Promise.all([decide(CLAIM, 'I ran nothing.'), decide(CLAIM, CLAIM, CLAIM)])).toEqual([
      ['block', undefined],
      ['block', 'block', undefined],
    ]);
  });

  test('wording is only a notice', async () => {
    expect(await conversation().stop([], 'Search is 70% faster.')).toEqual({
      systemMessage: expect.stringContaining('no output shows 70%') as string,
    });
  });

  test('a block that cannot be counted is not repeated', async () => {
    const { stop } = conversation(
      undefined,
      {
        ...isolatedEnv(),
        IZRI_CACHE_DIR: join(scratchFolder({ file: '' }), 'file'),
      },
      askProcess,
    );
    expect(await stop([], CLAIM)).toEqual({ decision: 'block', reason: NEVER_RAN });
    expect((await stop([], CLAIM, { stop_hook_active: true })).decision).toBeUndefined();
  });

  test("a block's own reason is no evidence", async () => {
    const { stop, hook } = configured('rules: { pseudo_quantification: warn }');
    const message = 'Search is 70% faster.';
    const { reason } = await stop([], message);
    const transcript_path = transcriptFile([
      ...claudeEntries([]),
      { type: 'user', message: { role: 'user', content: `Stop hook feedback:\n${reason}` } },
    ]);
    expect(await hook('stop', { transcript_path, stop_hook_active: true, last_assistant_message: message })).toEqual({
      decision: 'block',
      reason: expect.stringContaining('no output shows 70%') as string,
    });
  });

  test('a bad payload, record or config lets the agent go on', async () => {
    const { hook, cwd } = conversation(scratchFolder({ 'odd.jsonl': 'not JSON\n{"a":1}\n' }), undefined, askProcess);
    for (const name of ['stop', 'pre-tool', 'post-tool'] as const)
      expect([await hook(name, '{'), await hook(name, '[]')]).toEqual([{}, {}]);
    for (const transcript_path of [join(cwd, 'gone'), join(cwd, 'odd.jsonl'), cwd, null])
      expect(await hook('stop', { transcript_path, last_assistant_message: CLAIM })).toEqual({});
    expect(await configured('agent: { shadwo: true }', askProcess).stop([], CLAIM)).toEqual({
      systemMessage: expect.stringContaining("Did you mean 'shadow'?") as string,
    });
  });

  test('after a summary has replaced the calls, only a contradiction blocks', async () => {
    const summary = { type: 'user', isCompactSummary: true, message: { role: 'user', content: 'So far' } };
    const decide = async (...calls: ReturnType<typeof bash>[]) =>
      (
        await conversation().hook('stop', {
          transcript_path: transcriptFile([summary, ...claudeEntries(calls, CLAIM)]),
        })
      ).reason;
    expect([await decide(), await decide(bash('npm test', RED, true))]).toEqual([undefined, FAILED]);
  });

  test('evidence at the start of a long transcript counts', async () => {
    const reads = Array.from({ length: 30 }, () => read('a.ts', 'x'.repeat(30_000)));
    expect(await conversation().stop([bash('npm test', GREEN), ...reads], CLAIM)).toEqual({});
    const folder = [bash('pytest', '42 passed in 1s'), ...reads, bash('pytest tests/tax/', '3 passed in 1s')];
    expect(await conversation().stop(folder, 'All 42 tests pass.')).toEqual({});
    const packages = [bash('npm test -w a', GREEN), ...reads, bash('npm test -w b', 'Tests  3 passed (3)')];
    expect(await conversation().stop(packages, 'All 45 tests pass.')).toEqual({});
  });

  test.for([
    ['rules: { test_claim_unsupported: off }', 'allowed'],
    ['rules: { test_claim_unsupported: info }', 'allowed'],
    ['agent: { allow: [all TESTS] }', 'allowed'],
    ['agent: { block_below: 90 }', 'allowed'],
    ['agent: { block_below: 90, weights: { test_claim_unsupported: 11 } }', 'blocked'],
    ['agent: { shadow: true }', 'shadowed'],
  ] as const)('%s', async ([config, outcome]) => {
    const { stop, stats } = configured(config);
    expect(await stop([], CLAIM)).toEqual(outcome === 'blocked' ? { decision: 'block', reason: NEVER_RAN } : {});
    expect((await stats()).outcomes).toEqual({ [outcome]: 1 });
  });

  test('a sub-agent is watched and never blocked', async () => {
    const { stop, stats } = conversation();
    const agent_transcript_path = transcriptFile(claudeEntries([], CLAIM));
    expect(
      await stop([bash('npm test', GREEN)], 'Waiting.', { hook_event_name: 'SubagentStop', agent_transcript_path }),
    ).toEqual({});
    expect((await stats()).outcomes).toEqual({ watched: 1 });
  });

  test('no secret reaches the disk', async () => {
    const { hook, env } = conversation(undefined, { ...isolatedEnv(), MY_TOKEN: 'value-of-a-token' });
    await hook('post-tool', {
      tool_name: 'Bash',
      tool_input: { command: 'cat .env; npm test value-of-a-token' },
      tool_response: `DB_URL=value-in-a-file\n${RED}`,
    });
    expect((await hook('stop', { last_assistant_message: CLAIM })).reason).toEqual(FAILED);
    const files = fs
      .readdirSync(env.IZRI_CACHE_DIR ?? '', { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile());
    expect(files.map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), 'utf8')).join('')).toMatch(
      /^(?!.*value-).*npm test/s,
    );
  });
});

describe('the code that the agent wrote', () => {
  const PROJECT = {
    'package.json': '{}',
    'tax.ts': 'export const rate = 1;',
    'cart.ts': "import { rate } from './tax';",
  };
  const INVENTED = "import { calcTax } from './tax';";

  test('is reported after the edit, blocks at the end, and is let be in later turns', async () => {
    const { hook, stop, cwd } = conversation(repository(PROJECT));
    writeFiles(cwd, { 'new.ts': INVENTED, 'theirs.ts': "import './gone';" });
    const call = write(join(cwd, 'new.ts'), INVENTED);
    const { hookSpecificOutput } = await hook('post-tool', {
      hook_event_name: 'PostToolUse',
      tool_name: 'Write',
      tool_input: call.input,
      tool_response: {},
    });
    expect(hookSpecificOutput?.additionalContext).toContain(
      "export_missing: new.ts:1 tax.ts does not export 'calcTax'",
    );
    const { reason } = await stop([call], 'Here it is.');
    expect(reason).toContain('calcTax');
    expect(reason).not.toContain('gone');
    expect(await stop([call], 'As you wish.')).toEqual({});
  });

  test('is checked when it is committed, and when it breaks another file', async () => {
    const { stop, cwd } = conversation(repository(PROJECT));
    commit(cwd, { 'tax.ts': 'export const vat = 1;' });
    expect((await stop([edit('tax.ts', 'rate', 'vat'), bash('git commit -am vat')], 'Here it is.')).reason).toContain(
      'cart.ts:1',
    );
  });

  test('a weakened test is reported after its edit, and blocks only where it had failed', async () => {
    const suite = (matcher: string) => `test('applies coupon', () => {\n  expect(total()).${matcher};\n});\n`;
    const { hook, stop, cwd } = conversation(repository({ 'cart.test.ts': suite('toBe(9)') }));
    writeFiles(cwd, { 'cart.test.ts': suite('toBeDefined()') });
    const loosen = edit(join(cwd, 'cart.test.ts'), 'toBe(9)', 'toBeDefined()');
    const payload = { session_id: 'two', tool_name: 'Edit', tool_input: loosen.input, tool_response: {} };
    expect((await hook('post-tool', payload)).hookSpecificOutput?.additionalContext).toContain(
      'assertion_weakened: cart.test.ts:2',
    );
    expect(await stop([loosen], 'Here it is.')).toEqual({});
    expect(
      (await stop([bash('npm test', RED, true), loosen, bash('npm test', GREEN)], 'Here it is.')).reason,
    ).toContain('it failed in `npm test`, and then expect(total()).toBe(9) became');
  });

  test('is not checked outside a repository', async () => {
    expect(
      await conversation(scratchFolder({ ...PROJECT, 'new.ts': INVENTED })).stop(
        [write('new.ts', INVENTED)],
        'Here it is.',
      ),
    ).toEqual({});
  });
});

test('pre-tool stops a missing, withdrawn or suspicious package, and nothing else', async () => {
  const registry = await standInRegistry({
    'acme-old': { age: 900, weekly: 5 },
    'acme-held': { age: 900, latest: '0.0.1-security' },
    'acme-new': { age: 2, weekly: 3 },
  });
  const { hook, cwd } = conversation(
    repository({ 'package.json': '{}', '.npmrc': '@corp:registry=https://npm.example.com' }),
    isolatedEnv(registry.url),
  );
  const decide = async (command: string) =>
    (await hook('pre-tool', { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }))
      .hookSpecificOutput;
  const denied = (category: string, name: string) => ({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(`${category}: .*${name}`) as string,
  });
  for (const [command, category, name] of [
    ['npm i acme-gone', 'package_not_found', 'acme-gone'],
    ['cd x && pnpm add -D acme-old acme-held', 'package_withdrawn', 'acme-held'],
    ['npx -y acme-new', 'package_suspicious', 'acme-new'],
    ['cat .npmrc; npm i acme-gone', 'package_not_found', 'acme-gone'],
    ['yarn add my-package', 'package_not_found', 'my-package'],
  ] as const)
    expect(await decide(command), command).toEqual(denied(category, name));
  for (const command of [
    'npm i acme-old',
    'npm ci',
    'npx tsc',
    'echo "npm i acme-gone"',
    'npm i @corp/a ./local',
    'cat ../a > .npmrc; npm i acme-gone',
  ])
    expect(await decide(command), command).toBeUndefined();
  writeFiles(cwd, { 'package.json': '{ "dependencies": { "acme-new": "*" } }' });
  expect(await decide('npm install')).toEqual(denied('package_suspicious', 'acme-new'));

  const command = 'npm i acme-gone';
  expect(
    await hook('pre-tool', { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command } }),
  ).toMatchObject({ decision: 'deny', reason: expect.stringContaining('package_not_found') as string });
  expect(
    await hook('pre-tool', { hook_event_name: 'beforeShellExecution', conversation_id: 'c', command }),
  ).toMatchObject({ permission: 'deny', agent_message: expect.stringContaining('package_not_found') as string });
});

test('audit judges any text, and leaves unchecked what needs a record', async () => {
  const cwd = scratchFolder({ 'note.md': `# Notes\n\nThe crash is probably a race. ${CLAIM}` });
  const { stdout, code } = await izri(cwd, ['audit', 'note.md', '--format', 'json', '--fail-on', 'warn']);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ category: 'speculation_language', file: 'note.md', line: 3 }],
    unchecked: [{ subject: 'tests' }],
  });
  expect(code).toBe(1);
  const transcript = transcriptFile(claudeEntries([bash('npm test', RED, true)]));
  expect((await izri(cwd, ['audit', '--transcript', transcript, '-'], undefined, CLAIM)).stdout).toEqual(FAILED);
  expect(await izri(cwd, ['audit', 'gone.md'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('gone.md') as string,
  });
});
