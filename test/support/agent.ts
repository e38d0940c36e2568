import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { HookName } from '../../packages/cli/src/hook/names.ts';
import type * as Hook from '../../packages/cli/src/hook/run-hook.ts';
import { izri, izriProcess } from './command.ts';
import { isolatedEnv, scratchFolder } from './scratch.ts';

/** A tool call as Claude Code records it. */
export interface Call {
  name: string;
  input: object;
  output: string;
  is_error?: boolean;
  /** What the agent says before it. */
  remark?: string;
}

export const GREEN = '      Tests  42 passed (42)';
export const RED = ' FAIL  src/cart.test.ts > applies coupon\n      Tests  1 failed | 41 passed (42)';

export const bash = (command: string, output = '', is_error = false): Call => ({
  name: 'Bash',
  input: { command },
  output,
  is_error,
});
export const read = (file_path: string, output: string): Call => ({ name: 'Read', input: { file_path }, output });
export const write = (file_path: string, content: string): Call => ({
  name: 'Write',
  input: { file_path, content },
  output: 'Done',
});
export const edit = (file_path: string, old_string = 'a', new_string = 'b'): Call => ({
  name: 'Edit',
  input: { file_path, old_string, new_string },
  output: 'Done',
});

export function claudeEntries(calls: readonly Call[], message?: string, prompt = 'Please go on.') {
  const entry = (role: string, content: unknown) => ({ type: role, message: { role, content } });
  return [
    entry('user', prompt),
    ...calls.flatMap(({ name, input, output, is_error, remark }, index) => [
      ...(remark === undefined ? [] : [entry('assistant', [{ type: 'text', text: remark }])]),
      entry('assistant', [{ type: 'tool_use', id: `call${index}`, name, input }]),
      entry('user', [{ type: 'tool_result', tool_use_id: `call${index}`, content: output, is_error }]),
    ]),
    ...(message === undefined ? [] : [entry('assistant', [{ type: 'text', text: message }])]),
  ];
}

export function transcriptFile(entries: readonly object[]) {
  return join(
    scratchFolder({ 'transcript.jsonl': entries.map((entry) => `${JSON.stringify(entry)}\n`).join('') }),
    'transcript.jsonl',
  );
}

interface Reply {
  decision?: string;
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: Record<string, string>;
  [other: string]: unknown;
}

type Ask = (name: HookName, input: string, cwd: string, env: ReturnType<typeof isolatedEnv>) => Promise<string>;

/** The built hook in this process, which is many times faster than starting one. */
const askHere: Ask = async (name, input, _, env) => {
  const { replyTo } = createRequire(import.meta.url)('../../dist/hook.cjs') as typeof Hook;
  return JSON.stringify((await replyTo(name, input, env)) ?? {});
};

/** As an agent starts it. A hook that exits with anything but 0 fails the test. */
export const askProcess: Ask = async (name, input, cwd, env) => {
  const { code, stdout, stderr } = await izriProcess(cwd, ['hook', name], env, input);
  if (code !== 0) throw new Error(`izri hook ${name} exited with ${code}: ${stderr}`);
  return stdout || '{}';
};

/** One conversation in a folder. */
export function conversation(cwd = scratchFolder(), env = isolatedEnv(), ask = askHere) {
  const hook = async (name: HookName, payload: object | string) => {
    const input = typeof payload === 'string' ? payload : JSON.stringify({ session_id: 'one', cwd, ...payload });
    return JSON.parse(await ask(name, input, cwd, env)) as Reply;
  };
  const stop = (calls: readonly Call[], message: string, more: object = {}) =>
    hook('stop', {
      hook_event_name: 'Stop',
      stop_hook_active: false,
      transcript_path: transcriptFile(claudeEntries(calls, message)),
      ...more,
    });
  const stats = async () =>
    JSON.parse((await izri(cwd, ['hook', 'stats', '--format', 'json'], env)).stdout) as Record<string, unknown>;
  return { cwd, env, hook, stop, stats };
}
