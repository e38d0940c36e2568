import { loadBundle } from './bundles.ts';
import { isHookName } from './hook/names.ts';

const [command, hook, ...flags] = process.argv.slice(2);
// A hook runs after every tool call, and an exit code of 2 would block the agent. So it has no parser of flags to fail.
if (command === 'hook' && isHookName(hook) && !flags.some((flag) => /^(-h|--help)$/.test(flag)))
  void loadBundle('hook').runHook(hook, flags.includes('--offline'));
else loadBundle('cli');
