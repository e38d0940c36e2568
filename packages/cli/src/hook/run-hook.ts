import { fstatSync, readSync } from 'node:fs';
import type { Environment } from '@izri/engine';
import { describeError, parseObject, printable, Redactor, withoutBom } from '@izri/engine/agent';
import type { Reply } from './agents/agent.ts';
import { contextOf, type HookContext } from './context.ts';
import { isDoubled } from './doubled.ts';
import type { HookName } from './names.ts';
import { readPayload } from './payload.ts';
import { onSessionStart } from './session-start.ts';
import { onStop } from './stop.ts';
import { onPostTool, onPreTool } from './tools.ts';

const HANDLERS: Record<HookName, (context: HookContext) => Reply | Promise<Reply>> = {
  stop: onStop,
  'session-start': onSessionStart,
  'pre-tool': onPreTool,
  'post-tool': onPostTool,
};

/** Always exits with 0, and writes nothing but its reply to stdout. Whatever goes wrong, the agent goes on. */
export async function runHook(hook: HookName, offline: boolean): Promise<void> {
  const env = offline ? { ...process.env, IZRI_OFFLINE: '1' } : process.env;
  const reply = await readInput()
    .then((input) => replyTo(hook, withoutBom(input), env))
    .catch(complain);
  if (!reply) process.exit(0);
  process.stdout.on('error', () => undefined).write(`${JSON.stringify(reply)}\n`, () => process.exit(0));
}

export async function replyTo(hook: HookName, input: string, env: Environment): Promise<Reply> {
  const fields = parseObject(input.trim() === '' && hook === 'session-start' ? '{}' : input);
  if (!fields) throw new Error("standard input is not an agent's JSON payload");
  const payload = readPayload(fields);
  const context = contextOf(hook, payload, env);
  try {
    if (isDoubled(context)) return undefined;
    const reply = await HANDLERS[payload.event === 'afterAgentResponse' ? 'stop' : hook](context);
    // The conventions are izri's own words. Every other reply quotes the agent's work.
    if (reply && hook !== 'session-start') return context.redactor.data(reply);
    return reply ?? payload.replies.goOn;
  } catch (error) {
    const reason = context.redactor.text(describeError(error));
    complain(reason);
    context.log({ outcome: 'unjudged', findings: [], reason });
    // Once a turn is often enough to hear of a broken config.
    return hook === 'stop' ? payload.replies.warnUser(`izri did not check this message: ${reason}`) : undefined;
  }
}

/** A stream is slow to start, so one is used only for a pipe that does not block. */
async function readInput(): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return '';
  const chunks: Buffer[] = [];
  try {
    for (let size = 1; size > 0;) {
      const chunk = Buffer.allocUnsafe(65_536);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks).toString();
}

function complain(error: unknown): undefined {
  const reason = Redactor.around(process.cwd(), process.env).text(describeError(error));
  process.stderr.write(`izri: ${printable(reason)}. The agent goes on.\n`);
}
