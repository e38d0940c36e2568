import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileBundle } from './code-cache.ts';

type Start = (require: NodeJS.Require, file: string, folder: string, module: object, exports: object) => void;

const loaded = new Map<string, unknown>();

/** Starts one of the files in dist/, and gives its exports. The build also routes the engine's on-demand parsers here. */
export function loadUntypedBundle(name: string): unknown {
  if (!loaded.has(name)) {
    // This code runs from dist/.
    const file = join(__dirname, `${name}.cjs`);
    const module = { exports: {} };
    (compileBundle(file).runInThisContext() as Start)(createRequire(file), file, __dirname, module, module.exports);
    loaded.set(name, module.exports);
  }
  return loaded.get(name);
}
