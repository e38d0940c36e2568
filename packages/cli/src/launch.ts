// Starts the bundled command from V8's code cache, which spares a small check a fifth of its time.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { codeCacheOf, compileBundle } from './code-cache.ts';

const bundle = fileURLToPath(new URL('cli.cjs', import.meta.url));
const cache = codeCacheOf(bundle);
const script = compileBundle(bundle, existsSync(cache) ? readFileSync(cache) : undefined);
const start = script.runInThisContext() as (require: NodeJS.Require, file: string, folder: string) => void;
start(createRequire(bundle), bundle, dirname(bundle));
