// What the agents send to a hook, in one shape.
import {
  asRecord,
  asString,
  type ToolCall,
  toolCallOf,
  type Transcript,
  transcriptOf,
  withResult,
} from '@izri/engine/agent';
import { type Agent, type Fields, type Replies, USUAL_REPLIES } from './agents/agent.ts';
import { AGENTS } from './agents/table.ts';

export interface Payload {
  /** Claude Code stands for Codex and for izri's plugin in OpenCode too, which speak as it does. */
  readonly agent: Agent;
  readonly replies: Replies;
  readonly event: string;
  readonly session: string;
  readonly turn: string | undefined;
  /** When the agent called the hook, in milliseconds. 0 where it does not say. */
  readonly calledAt: number;
  readonly folder: string;
  readonly transcriptFile: string | undefined;
  /** OpenCode has no file, so its plugin sends the messages themselves. */
  readonly transcript: Transcript | undefined;
  readonly message: string | undefined;
  /** Gemini gives all that was said in the turn, and not the last message. */
  readonly turnText: string | undefined;
  readonly isSubagent: boolean;
  readonly isAborted: boolean;
  /** Whether a hook has already sent the agent back in this turn. Unknown where the agent does not say. */
  readonly isContinuation: boolean | undefined;
  readonly loopCount: number;
  readonly call: ToolCall | undefined;
}

export function readPayload(given: Fields): Payload {
  const agent = Object.values(AGENTS).find(({ translate }) => translate?.(given)) ?? AGENTS.claude;
  const fields = agent.translate?.(given) ?? given;
  const text = (...keys: string[]): string | undefined => keys.map((key) => asString(fields[key])).find(Boolean);
  const event = text('hook_event_name') ?? '';
  const isSubagent = event.toLowerCase() === 'subagentstop';
  const { stop_hook_active: isActive, messages } = fields;
  const folder = text('cwd') ?? process.cwd();
  return {
    agent,
    replies: { ...USUAL_REPLIES, ...agent.replies },
    event,
    session: text('session_id', 'transcript_path') ?? folder,
    turn: text('turn_id', 'prompt_id'),
    calledAt: Number(fields.timestamp) || Date.parse(text('timestamp') ?? '') || 0,
    folder,
    transcriptFile: isSubagent ? text('agent_transcript_path') : text('transcript_path'),
    transcript: Array.isArray(messages) ? transcriptOf({ entries: messages.map(asRecord), isWhole: true }) : undefined,
    message: text('last_assistant_message'),
    turnText: text('turn_text'),
    isSubagent,
    isAborted: fields.is_aborted === true,
    isContinuation: typeof isActive === 'boolean' ? isActive : undefined,
    loopCount: Number(fields.loop_count) || 0,
    call: callIn(fields, event),
  };
}

function callIn(
  { tool_name: name, tool_input: input, tool_response, error }: Fields,
  event: string,
): ToolCall | undefined {
  if (typeof name !== 'string') return undefined;
  const call = toolCallOf(name, input);
  const result = tool_response ?? error;
  const isFailure = event.endsWith('Failure') || Boolean(error);
  return result === undefined && !isFailure ? call : withResult(call, result, isFailure);
}
