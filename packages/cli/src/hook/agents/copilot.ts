import { type Agent, TIMEOUT_SECONDS } from './agent.ts';

export const copilot: Agent = {
  title: 'Copilot CLI',
  file: '.github/hooks/izri.json',
  version: 1,
  signs: ['.github/copilot-instructions.md', '.github/copilot', '.github/hooks'],
  events: {
    sessionStart: 'session-start',
    preToolUse: 'pre-tool',
    postToolUse: 'post-tool',
    postToolUseFailure: 'post-tool',
    agentStop: 'stop',
  },
  entry: (command, hook) => ({
    type: 'command',
    ...(hook === 'pre-tool' && { matcher: 'bash|powershell' }),
    command,
    timeoutSec: TIMEOUT_SECONDS,
  }),
  writesLate: true,
  // Its own hooks get names in camel case. Those in Claude Code's settings get that agent's names, and a few of its own.
  translate: (fields) => {
    const isOwn = 'sessionId' in fields;
    if (!isOwn && !('timestamp' in fields && 'hook_event_name' in fields)) return undefined;
    const { sessionId, transcriptPath, toolName, toolArgs, toolResult = fields.tool_result } = fields;
    return {
      session_id: sessionId,
      transcript_path: transcriptPath,
      tool_name: toolName,
      tool_input: toolArgs,
      tool_response: toolResult,
      ...fields,
    };
  },
  replies: {
    denyTool: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
    addContext: (text) => ({ additionalContext: text }),
  },
};
