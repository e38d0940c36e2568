import { build, type Options } from 'tsup';
import { slimLibraries } from './slim-libraries.ts';

/** Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds. */
export async function bundle(options: Options): Promise<string[]> {
  const bundledFiles: string[] = [];
  await build({
    config: false,
    target: 'node20.19',
    silent: true,
    splitting: false,
    removeNodeProtocol: false,
    noExternal: [/^oxc-parser\/src-js\//],
    esbuildPlugins: [
      slimLibraries,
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
