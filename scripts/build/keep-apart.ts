import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Plugin } from './rewrites.ts';

/** Leaves a module of izri's out of a bundle until one of its exports is used. `loader` is the expression that gives them. */
export function keepApart(file: string, loader: string): Plugin {
  const namespace = `apart-${basename(file)}`;
  const declared =
    fs.readFileSync(file, 'utf8').match(/(?<=^export (?:function|const) )\w+|(?<=^export \{)[^}]+/gm) ?? [];
  const getters = declared
    .flatMap((names) => names.match(/\w+/g) ?? [])
    .map((name) => `get ${name}() { return ${loader}.${name}; }`);
  return {
    name: namespace,
    setup(esbuild) {
      esbuild.onResolve({ filter: new RegExp(`/${basename(file)}$`) }, ({ path, resolveDir }) =>
        resolve(resolveDir, path) === resolve(file) ? { path: basename(file), namespace } : undefined,
      );
      esbuild.onLoad({ filter: /./, namespace }, () => ({
        contents: `module.exports = { ${getters.join()} };`,
        resolveDir: process.cwd(),
      }));
    },
  };
}
