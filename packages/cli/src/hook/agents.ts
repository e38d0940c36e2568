// Where each agent keeps its hooks, and what izri's entries there look like.
import type { AgentName, HookName } from './names.ts';

export interface Agent {
  readonly title: string;
  readonly file: string;
  /** Files and folders that show the agent to be in use. */
  readonly signs: readonly string[];
  /** How a command names the project's root. Empty where hooks start there. */
  readonly root: string;
  readonly events: Readonly<Record<string, HookName>>;
  readonly entry: (command: string, hook: HookName) => object;
  readonly note?: string;
}

const TIMEOUT_SECONDS = 60;

const grouped =
  (shell: string, timeout: number): Agent['entry'] =>
  (command, hook) => ({
    ...(hook === 'pre-tool' && { matcher: shell }),
    hooks: [{ type: 'command', command, timeout }],
  });

const SHARED_EVENTS = {
  SessionStart: 'session-start',
  PreToolUse: 'pre-tool',
  PostToolUse: 'post-tool',
  Stop: 'stop',
  SubagentStop: 'stop',
} as const;

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    title: 'Claude Code',
    file: '.claude/settings.json',
    signs: ['.claude', 'CLAUDE.md'],
    root: '$CLAUDE_PROJECT_DIR/',
    events: { ...SHARED_EVENTS, PostToolUseFailure: 'post-tool' },
    entry: grouped('Bash', TIMEOUT_SECONDS),
  },
  codex: {
    title: 'Codex',
    file: '.codex/hooks.json',
    signs: ['.codex'],
    root: '$(git rev-parse --show-toplevel)/',
    events: SHARED_EVENTS,
    entry: grouped('Bash', TIMEOUT_SECONDS),
    note: 'Codex skips new hooks until you trust them with /hooks.',
  },
  gemini: {
    title: 'Gemini CLI',
    file: '.gemini/settings.json',
    signs: ['.gemini', 'GEMINI.md'],
    root: '',
    events: { SessionStart: 'session-start', BeforeTool: 'pre-tool', AfterTool: 'post-tool', AfterAgent: 'stop' },
    entry: grouped('run_shell_command', TIMEOUT_SECONDS * 1000),
  },
  cursor: {
    title: 'Cursor',
    file: '.cursor/hooks.json',
    signs: ['.cursor', '.cursorrules'],
    root: '',
    events: {
      sessionStart: 'session-start',
      beforeShellExecution: 'pre-tool',
      postToolUse: 'post-tool',
      postToolUseFailure: 'post-tool',
      afterFileEdit: 'post-tool',
      afterAgentResponse: 'stop',
      stop: 'stop',
      subagentStop: 'stop',
    },
    entry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
  },
  opencode: {
    title: 'OpenCode',
    file: '.opencode/plugins/izri.js',
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    root: '',
    events: {},
    entry: () => ({}),
    note: 'OpenCode has no hook that blocks, so the plugin prompts again. `opencode run` may end before it can.',
  },
};
