// What the agent hooks, `izri audit` and the MCP server need from the engine. It is not exported to users.
export type { Config } from '../config/config.ts';
export { audit } from './audit.ts';
export { checkWrittenCode } from './check-written-code.ts';
export { type Decision, DecisionLog } from './decisions.ts';
export { judgeMessage, scoreOf } from './judge-message.ts';
export { parseObject } from './record/json-lines.ts';
export { redactor } from '../common/redact.ts';
export { Session, type SessionState } from './record/session.ts';
export { type AgentRecord, EMPTY_RECORD, type ToolCall, toolCallOf, withResult } from './record/tool-call.ts';
export { BLOCK_OPENING, type Transcript, transcriptOf } from './record/transcript.ts';
export { vetInstall, vetPackage } from './vet-packages.ts';
export { mayBeChecked, Workplace } from './workplace.ts';
