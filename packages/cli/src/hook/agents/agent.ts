// What izri knows of one coding agent. Claude Code's payloads and replies are the norm, and each says where it differs.
import type { HookName } from '../names.ts';

export type Fields = Record<string, unknown>;
/** No answer at all lets the agent go on. */
export type Reply = Fields | undefined;

export interface Replies {
  readonly sendBack: (reason: string) => Reply;
  readonly denyTool: (reason: string) => Reply;
  readonly addContext: (text: string, event: string) => Reply;
  readonly warnUser: (text: string) => Reply;
  readonly goOn: Reply;
}

export interface Agent {
  readonly title: string;
  /** Where its hooks are kept. */
  readonly file: string;
  /** The `version` that a new file must have. */
  readonly version?: number;
  /** Files and folders that show the agent to be in use. */
  readonly signs: readonly string[];
  /** The variable that names the project, where a hook may start in another folder. */
  readonly projectVariable?: string;
  readonly events: Readonly<Record<string, HookName>>;
  readonly entry: (command: string, hook: HookName) => object;
  readonly note?: string;
  /** Set where only the transcript has the last message, and the agent may write it after the hook has started. */
  readonly writesLate?: boolean;
  /** A payload in Claude Code's words. Nothing for one that is not this agent's. */
  readonly translate?: (fields: Fields) => Fields | undefined;
  readonly replies?: Partial<Replies>;
}

export const TIMEOUT_SECONDS = 60;

export const USUAL_EVENTS = {
  SessionStart: 'session-start',
  PreToolUse: 'pre-tool',
  PostToolUse: 'post-tool',
  Stop: 'stop',
  SubagentStop: 'stop',
} as const;

export const USUAL_REPLIES: Replies = {
  sendBack: (reason) => ({ decision: 'block', reason }),
  denyTool: (reason) => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  }),
  addContext: (text, event) => ({ hookSpecificOutput: { hookEventName: event, additionalContext: text } }),
  warnUser: (text) => ({ systemMessage: text }),
  goOn: undefined,
};

/** An entry that holds a list of hooks, and for `pre-tool` the names of the shell tools. */
export function groupedEntry(shells: string, timeout = TIMEOUT_SECONDS): Agent['entry'] {
  return (command, hook) => ({
    ...(hook === 'pre-tool' && { matcher: shells }),
    hooks: [{ type: 'command', command, timeout }],
  });
}
