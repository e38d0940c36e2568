import { readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { codeCacheOf, compileBundle } from '../../packages/cli/src/code-cache.ts';

export function writeCodeCache(bundle: string): void {
  // esbuild leaves other characters in regular expressions, and one of them doubles the size of the text in memory.
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace(/[\u0080-\uFFFF]/g, escape));
  // V8 compiles a function on its first call, so a plain cache would hold almost nothing. It accepts a cache only
  // under the flags that it was saved with, so the flag is put back first.
  setFlagsFromString('--no-lazy');
  const script = compileBundle(bundle);
  setFlagsFromString('--lazy');
  writeFileSync(codeCacheOf(bundle), script.createCachedData());
}
