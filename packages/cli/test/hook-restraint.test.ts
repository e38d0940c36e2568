// When the stop hook lets an agent go.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  askProcess,
  bash,
  claudeEntries,
  conversation,
  edit,
  GREEN,
  RED,
  transcriptFile,
} from '../../../test/support/agent.ts';
import { isolatedEnv, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const CLAIM = 'All tests pass.';
const NEVER_RAN = expect.stringMatching(/test_claim_unsupported: .*no run of the tests is on record/) as string;
const configured = (config: string, ask?: typeof askProcess) =>
  conversation(scratchFolder({ '.izri/config.yml': config }), undefined, ask);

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
