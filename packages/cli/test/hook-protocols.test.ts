// What each agent sends to a hook, and the reply that it understands.
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { askProcess, bash, conversation, GREEN, RED, transcriptFile } from '../../../test/support/agent.ts';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const CLAIM = 'All tests pass.';
const FAILED = expect.stringContaining('1 test failed') as string;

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
  const toolCalls = [{ id: 'a', name: 'run_shell_command', args: { command: 'npm test' }, result, status: 'success' }];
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

test('Copilot CLI: a transcript that is written after the hook has started', async () => {
  const { hook, cwd } = conversation();
  const reply = hook('stop', { sessionId: 'one', transcriptPath: join(cwd, 'events.jsonl') });
  writeFiles(cwd, { 'events.jsonl': `${JSON.stringify({ type: 'assistant.message', data: { content: CLAIM } })}\n` });
  expect((await reply).reason).toContain('no run of the tests');
});

test.for([
  ['its own settings', (path: string) => ({ sessionId: 'one', transcriptPath: path, timestamp: Date.now() - 5000 })],
  [
    'those of Claude Code',
    (path: string) => ({ hook_event_name: 'Stop', transcript_path: path, timestamp: new Date(Date.now() - 5000) }),
  ],
] as const)('Copilot CLI, from %s: the message before is not judged again', async ([, payloadOf]) => {
  const line = (type: string, content: string) => `${JSON.stringify({ type, data: { content } })}\n`;
  const { hook, cwd } = conversation(scratchFolder({ 'events.jsonl': line('assistant.message', CLAIM) }));
  const path = join(cwd, 'events.jsonl');
  fs.utimesSync(path, 1, 1);
  const reply = hook('stop', payloadOf(path));
  await setTimeout(100);
  fs.appendFileSync(path, line('user.message', 'Did they?') + line('assistant.message', 'I pushed the fix.'));
  expect((await reply).reason).toMatch(/^[^"]*"I pushed the fix\."[^"]*$/);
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
