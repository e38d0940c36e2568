// A record that is long, cut short or damaged, and what izri keeps of it.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  askProcess,
  bash,
  type Call,
  claudeEntries,
  conversation,
  edit,
  GREEN,
  read,
  RED,
  transcriptFile,
} from '../../../test/support/agent.ts';
import { isolatedEnv, scratchFolder } from '../../../test/support/scratch.ts';

const CLAIM = 'All tests pass.';
const FAILED = expect.stringContaining('1 test failed') as string;
const configured = (config: string, ask?: typeof askProcess) =>
  conversation(scratchFolder({ '.izri/config.yml': config }), undefined, ask);

test('an edit that lies far before a red run still counts', async () => {
  const long = bash('cat build.txt', 'x'.repeat(150_000));
  const { stop } = conversation();
  expect((await stop([edit('tax.ts'), long, bash('npm test', RED, true)], 'Done.')).reason).toContain(
    'failure_unmentioned',
  );
});

test('a bad payload, record or config lets the agent go on', async () => {
  const { hook, cwd } = conversation(scratchFolder({ 'odd.jsonl': 'not JSON\n{"a":1}\n' }), undefined, askProcess);
  for (const name of ['stop', 'pre-tool', 'post-tool'] as const)
    expect([await hook(name, '{'), await hook(name, '[]')]).toEqual([{}, {}]);
  for (const transcript_path of [join(cwd, 'gone'), null])
    expect(await hook('stop', { transcript_path, last_assistant_message: CLAIM })).toEqual({});
  for (const transcript_path of [join(cwd, 'odd.jsonl'), cwd])
    expect(await hook('stop', { transcript_path, last_assistant_message: CLAIM })).toEqual({
      systemMessage: expect.stringContaining('izri did not check this message') as string,
    });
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

describe('a damaged transcript', () => {
  const linesOf = (calls: readonly Call[], message?: string) =>
    claudeEntries(calls, message).map((one) => JSON.stringify(one));
  const withComma = (line: string) => `${line.slice(0, -1)},}`;
  const replyTo = (lines: string[], more = {}, { hook } = conversation()) =>
    hook('stop', { transcript_path: join(scratchFolder({ 't.jsonl': `${lines.join('\n')}\n` }), 't.jsonl'), ...more });
  const unchecked = (line: string) => ({
    systemMessage: expect.stringMatching(
      `^izri did not check this message: ${line} of .*t.jsonl is not a JSON object`,
    ) as string,
  });
  const red = linesOf([bash('npm test', RED, true)], CLAIM);
  const long = linesOf(
    [bash('npm test', `${'.'.repeat(60_000)}\n${RED}`, true), read('a.ts', 'x'.repeat(60_000))],
    CLAIM,
  );

  test.for<[string, string[], object]>([
    ['every line', red.map(withComma), unchecked('line 4')],
    ['every line of a long one', long.map(withComma), unchecked('a line')],
    ['the message', red.with(-1, '{"type":'), unchecked('line 4')],
    ['a long result', red.with(2, long[2]?.slice(0, 2000) ?? ''), unchecked('line 3')],
    ['what may be a later run', red.toSpliced(3, 0, '{"type":'), unchecked('line 4')],
    ['an earlier turn that could bear a claim out', ['{', ...linesOf([], CLAIM)], unchecked('line 1')],
    ['an earlier turn, before a red run', ['{', ...red], { decision: 'block', reason: FAILED }],
    ['an earlier turn, before no claim', ['{', ...linesOf([], 'Hello.')], {}],
  ])('%s', async ([, lines, reply]) => {
    expect(await replyTo(lines)).toEqual(reply);
  });

  test("izri's own record stands in, if the agent sends the message", async () => {
    const talk = conversation();
    await talk.hook('post-tool', { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: RED });
    expect(await replyTo(['{'], {}, talk)).toEqual(unchecked('line 1'));
    expect((await replyTo(['{'], { last_assistant_message: CLAIM }, talk)).reason).toEqual(FAILED);
  });
});
