import fs from 'node:fs';
import { defineConfig, type Options } from 'tsup';
import { cutTypeScript } from './scripts/build/cut-typescript.ts';
import { thirdPartyNotices } from './scripts/build/notices.ts';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

const resolverOnly: Plugin = {
  name: 'cut-typescript',
  setup(build) {
    build.onLoad({ filter: /typescript[\\/]lib[\\/]typescript\.js$/ }, ({ path }) => ({
      contents: cutTypeScript(fs.readFileSync(path, 'utf8')),
    }));
  },
};

const notices: Plugin = {
  name: 'third-party-notices',
  setup(build) {
    build.onEnd(({ metafile }) => {
      fs.mkdirSync('dist', { recursive: true });
      fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(Object.keys(metafile?.inputs ?? {})));
    });
  },
};

// Everything but the root's own dependencies is bundled, since one file loads far faster than hundreds.
export default defineConfig({
  entry: { cli: 'packages/cli/src/main.ts', engine: 'packages/engine/src/index.ts' },
  format: 'esm',
  target: 'node20.19',
  clean: true,
  silent: true,
  removeNodeProtocol: false,
  dts: { entry: { engine: 'packages/engine/src/index.ts' }, compilerOptions: { ignoreDeprecations: '6.0' } },
  esbuildPlugins: [resolverOnly, notices],
  esbuildOptions(options) {
    // Libraries' ES builds are preferred, because their CommonJS ones load parts by computed names.
    options.mainFields = ['module', 'main'];
    // The bundled CommonJS libraries call require for Node's built-ins.
    options.banner = {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    };
  },
});
