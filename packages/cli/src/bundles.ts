import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { codeCacheOf, compileBundle } from './code-cache.ts';
import type * as AgentCommands from './agent-commands.ts';
import type * as HookChecks from './hook/checks.ts';
import type * as Hook from './hook/run-hook.ts';
import { underDefaultFlags } from './long-run.ts';
import type * as TestCommands from './test-commands.ts';

/**
 * The files in dist/, and what each exports. They are apart so that a command loads only the code that it uses.
 * The build also routes the engine's on-demand parsers through `loadBundle`.
 */
interface Bundles {
  cli: unknown;
  'language-server': unknown;
  'test-commands': typeof TestCommands;
  'agent-commands': typeof AgentCommands;
  hook: typeof Hook;
  'hook-checks': typeof HookChecks;
}

type Start = (require: NodeJS.Require, file: string, folder: string, module: object) => void;

/** Starts a bundle from V8's code cache where the build has made one, which spares a small check a fifth of its time. */
export function loadBundle<Name extends keyof Bundles>(name: Name): Bundles[Name] {
  // This code runs from dist/.
  const file = join(__dirname, `${name}.cjs`);
  const cache = codeCacheOf(file);
  const load = createRequire(file);
  // izri-ignore reference_unparsed_import: the build writes every bundle
  if (!existsSync(cache)) return load(file) as Bundles[Name];
  const module = { exports: {} };
  const script = underDefaultFlags(() => compileBundle(file, readFileSync(cache)));
  (script.runInThisContext() as Start)(load, file, __dirname, module);
  return module.exports as Bundles[Name];
}
