export { runAudit } from './commands/audit.ts';
export { runHookInstall, runHookUninstall } from './commands/hook-install.ts';
export { runHookStats } from './commands/hook-stats.ts';
export { runMcp } from './mcp/server.ts';
