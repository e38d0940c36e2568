import { readFileSync } from 'node:fs';
import { build, type Options } from 'tsup';
import { slimLibraries } from './slim-libraries.ts';

/** Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds. */
export async function bundle(options: Options, alsoBundled: readonly string[] = []): Promise<string[]> {
  const bundledFiles: string[] = [];
  await build({
    config: false,
    target: 'node20.19',
    silent: true,
    splitting: false,
    removeNodeProtocol: false,
    noExternal: [/^oxc-parser\/src-js\//, ...alsoBundled],
    esbuildPlugins: [
      slimLibraries,
      {
        name: 'bundle-lazy-libraries',
        setup(esbuild) {
          esbuild.onLoad({ filter: /engine[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
            const inline = (code: string, name: string): string =>
              code.replace(`createRequire(import.meta.url)('${name}')`, `require('${name}')`);
            return alsoBundled.length > 0
              ? { contents: alsoBundled.reduce(inline, readFileSync(path, 'utf8')), loader: 'ts' }
              : undefined;
          });
        },
      },
      {
        name: 'list-inputs',
        setup(esbuild) {
          esbuild.onEnd(({ metafile }) => void bundledFiles.push(...Object.keys(metafile?.inputs ?? {})));
        },
      },
    ],
    esbuildOptions(esbuild) {
      // Libraries' ES builds are preferred, because some of their CommonJS ones load parts by computed names.
      esbuild.mainFields = ['module', 'main'];
    },
    ...options,
  });
  return bundledFiles;
}
