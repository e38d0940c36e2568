import fs from 'node:fs';
import { join } from 'node:path';
import { build, type Options } from 'tsup';
import { deferModules } from './defer.ts';
import { type Loaders, rewriteLibraries, routeLoaders } from './rewrites.ts';
import { shareFs } from './share-fs.ts';

/**
 * Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds.
 * Gives the files that went in.
 */
export async function bundle(options: Options, loaders: Loaders = {}): Promise<string[]> {
  const bundledFiles: string[] = [];
  await build({
    config: false,
    target: 'node20.19',
    silent: true,
    splitting: false,
    removeNodeProtocol: false,
    noExternal: [/^oxc-parser\/src-js\//, ...Object.keys(loaders)],
    esbuildOptions(esbuild) {
      // Libraries' ES builds are preferred, because some of their CommonJS ones load parts by computed names.
      esbuild.mainFields = ['module', 'main'];
    },
    ...options,
    esbuildPlugins: [
      ...(options.esbuildPlugins ?? []),
      rewriteLibraries,
      routeLoaders(loaders),
      {
        name: 'list-inputs',
        setup(esbuild) {
          esbuild.onEnd(({ metafile }) => void bundledFiles.push(...Object.keys(metafile?.inputs ?? {})));
        },
      },
    ],
  });
  return bundledFiles;
}

/** Bundles for `loadUntypedBundle`. Only a script, not an ES module, can start from a code cache on Node 20. */
export async function bundleScripts(
  options: Options & { entry: Record<string, string> },
  loaders?: Loaders,
  deferredLoaders: Loaders = {},
): Promise<string[]> {
  // Every start reads the whole text. Names are kept, so that a crash's stack can be read.
  const script = { format: 'cjs', shims: true, minifyWhitespace: true, minifySyntax: true } as const;
  const bundledFiles = await bundle(
    {
      ...script,
      ...options,
      esbuildPlugins: [deferModules(deferredLoaders), shareFs, ...(options.esbuildPlugins ?? [])],
    },
    loaders,
  );
  for (const name of Object.keys(options.entry)) makeAscii(join(options.outDir ?? 'dist', `${name}.cjs`));
  return bundledFiles;
}

export function bundleModules(options: Options): Promise<string[]> {
  // The bundled CommonJS libraries call require for Node's built-ins.
  const js =
    "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";
  return bundle({ format: 'esm', splitting: true, banner: { js }, ...options });
}

/** esbuild leaves other characters in regular expressions, and one of them doubles the size of the text in memory. */
function makeAscii(file: string): void {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/[\u0080-\uFFFF]/g, escape));
}
