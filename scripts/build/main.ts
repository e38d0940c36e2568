import fs from 'node:fs';
import { build, type Options } from 'tsup';
import { cutTypeScript } from './cut-typescript.ts';
import { thirdPartyNotices } from './notices.ts';
import { writeCodeCache } from './write-code-cache.ts';

const bundledFiles: string[] = [];
let resolver: string | undefined;

// Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds.
const shared: Options = {
  config: false,
  target: 'node20.19',
  silent: true,
  splitting: false,
  removeNodeProtocol: false,
  esbuildPlugins: [
    {
      name: 'izri',
      setup(esbuild) {
        esbuild.onLoad({ filter: /typescript[\\/]lib[\\/]typescript\.js$/ }, ({ path }) => ({
          contents: (resolver ??= cutTypeScript(fs.readFileSync(path, 'utf8'))),
        }));
        esbuild.onEnd(({ metafile }) => void bundledFiles.push(...Object.keys(metafile?.inputs ?? {})));
      },
    },
  ],
  esbuildOptions(options) {
    // Libraries' ES builds are preferred, because some of their CommonJS ones load parts by computed names.
    options.mainFields = ['module', 'main'];
  },
};

fs.rmSync('dist', { recursive: true, force: true });
await build({ ...shared, entry: { launch: 'packages/cli/src/launch.ts' }, format: 'esm' });
// Only a script, not an ES module, can be started from a code cache on Node 20.
await build({ ...shared, entry: { cli: 'packages/cli/src/main.ts' }, format: 'cjs', shims: true });
await build({
  ...shared,
  entry: { engine: 'packages/engine/src/index.ts' },
  format: 'esm',
  dts: !process.argv.includes('--no-types') && { compilerOptions: { ignoreDeprecations: '6.0' } },
  // The bundled CommonJS libraries call require for Node's built-ins.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});
writeCodeCache('dist/cli.cjs');
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(bundledFiles));
