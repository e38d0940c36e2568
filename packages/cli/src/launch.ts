import { access } from 'node:fs';
import { availableParallelism } from 'node:os';
import { loadBundle } from './bundles.ts';
import { isHookName } from './hook/names.ts';

// Files are parsed on these threads. With more of them than spare cores, they crowd out the one that reads the results.
if (process.env.UV_THREADPOOL_SIZE === undefined) {
  process.env.UV_THREADPOOL_SIZE = String(Math.min(Math.max(availableParallelism() - 1, 1), 4));
  // The first use fixes the pool's size, and then child processes need not inherit it.
  access(__filename, () => undefined);
  delete process.env.UV_THREADPOOL_SIZE;
}

const [command, hook, ...flags] = process.argv.slice(2);
// A hook runs after every tool call, and an exit code of 2 would block the agent. So it has no parser of flags to fail.
if (command === 'hook' && isHookName(hook) && !flags.some((flag) => /^(-h|--help)$/.test(flag)))
  void loadBundle('hook').runHook(hook, flags.includes('--offline'));
else loadBundle('cli');
