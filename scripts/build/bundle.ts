import { readFileSync } from 'node:fs';
import { build, type Options } from 'tsup';
import { slimLibraries } from './slim-libraries.ts';

/** For libraries that the engine loads on demand: the expression that loads each in this bundle. */
export type Loaders = Readonly<Record<string, string>>;

/** Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds. */
export async function bundle(options: Options, loaders: Loaders = {}): Promise<string[]> {
  const bundledFiles: string[] = [];
  await build({
    config: false,
    target: 'node20.19',
    silent: true,
    splitting: false,
    removeNodeProtocol: false,
    noExternal: [/^oxc-parser\/src-js\//, ...Object.keys(loaders)],
    esbuildPlugins: [
      slimLibraries,
      {
        name: 'bundle-lazy-libraries',
        setup(esbuild) {
          esbuild.onLoad({ filter: /engine[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
            const onDemand = /createRequire\(import\.meta\.url\)\('([\w-]+)'\)/g;
            const code = readFileSync(path, 'utf8');
            const contents = code.replace(onDemand, (call, name: string) => loaders[name] ?? call);
            return contents === code ? undefined : { contents, loader: 'ts' };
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
