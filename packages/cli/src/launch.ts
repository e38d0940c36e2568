// Starts the bundled command from V8's code cache, which spares a small check a fifth of its time.
import { access, existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { codeCacheOf, compileBundle } from './code-cache.ts';

// Files are parsed on these threads. With more of them than spare cores, they crowd out the one that reads the results.
if (process.env.UV_THREADPOOL_SIZE === undefined) {
  process.env.UV_THREADPOOL_SIZE = String(Math.min(Math.max(availableParallelism() - 1, 1), 4));
  // The first use fixes the pool's size, and then child processes need not inherit it.
  access(__filename, () => undefined);
  delete process.env.UV_THREADPOOL_SIZE;
}

const bundle = join(__dirname, 'cli.cjs');
const cache = codeCacheOf(bundle);
const script = compileBundle(bundle, existsSync(cache) ? readFileSync(cache) : undefined);
const start = script.runInThisContext() as (require: NodeJS.Require, file: string, folder: string) => void;
start(require, bundle, __dirname);
