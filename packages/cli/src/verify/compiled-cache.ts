// jest and Babel know a compiled file by that file alone. So their caches would hide an edit of what was compiled into another.
import { join } from 'node:path';
import { type ChangedFiles, isSourceFile } from '@izri/engine/verify';

const INLINING_PLUGIN = /babel-plugin-.*(macros|preval|codegen|inline)|\.macro$/;
const CONST_ENUM = /\bconst\s+enum\b/;

/** Node's own cache goes by the very text that it runs, so every run may share it. */
export function cacheVariables(scratch: string, cacheFolder: string): Record<string, string> {
  return { NODE_COMPILE_CACHE: join(scratch, '.bytecode'), BABEL_CACHE_PATH: join(cacheFolder, 'babel-register.json') };
}

/** Whether tests may use what was compiled at the head, while the `edited` files differ from it. */
export function mayUseHeadCache(edited: readonly string[], tests: readonly string[], changed: ChangedFiles): boolean {
  const others = edited.filter((file) => !tests.includes(file));
  if (others.length === 0) return true;
  const { manifests } = changed.analysis.project;
  if (manifests.all().some(({ dependencies }) => [...dependencies.keys()].some((name) => INLINING_PLUGIN.test(name))))
    return false;
  // A script that no test imports may be a part of the compiler.
  const importers = changed.imports.distancesTo(others, tests);
  return others.every(
    (file) =>
      isSourceFile(file) &&
      (importers.get(file)?.size ?? 0) > 0 &&
      !CONST_ENUM.test(changed.textOf(file) + (changed.textBefore(file) ?? '')),
  );
}
