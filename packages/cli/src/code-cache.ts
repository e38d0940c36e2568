import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** The build writes the cache for its own Node. Any other finds none, and compiles the bundle as usual. */
export function codeCacheOf(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}

/** The build has made the bundle plain ASCII, which needs no decoding. */
export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  const code = `(function (require, __filename, __dirname, module) {${readFileSync(bundle, 'latin1')}\n})`;
  return new Script(code, { filename: bundle, cachedData });
}
