import fs from 'node:fs';
import { npmHighImpact } from 'npm-high-impact';
import type { Options } from 'tsup';
import { cutTypeScript } from './cut-typescript.ts';

const OWN_REQUIRE = 'createRequire(import.meta.url)';
let resolver: string | undefined;

/** Rewrites some libraries as they are bundled, so that they load or run faster. */
export const slimLibraries: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'slim-libraries',
  setup(esbuild) {
    esbuild.onLoad({ filter: /typescript[\\/]lib[\\/]typescript\.js$/ }, ({ path }) => ({
      contents: (resolver ??= cutTypeScript(fs.readFileSync(path, 'utf8'))),
    }));
    // One string is read many times faster than thousands.
    esbuild.onLoad({ filter: /npm-high-impact[\\/]index\.js$/ }, () => ({
      contents: `export const npmHighImpact = ${JSON.stringify(npmHighImpact.join(' '))}.split(' ');`,
    }));
    // yaml asks the environment at every token whether to print it, which would also spoil a report on stdout.
    esbuild.onLoad({ filter: /yaml[\\/]dist[\\/](parse[\\/]parser|compose[\\/]composer)\.js$/ }, ({ path }) => ({
      contents: fs.readFileSync(path, 'utf8').replace(/node_process\.env\.LOG_\w+/, 'false'),
    }));
    // The native binary must still be looked for from oxc-parser's own folder, where every package manager puts it.
    esbuild.onLoad({ filter: /oxc-parser[\\/]src-js[\\/]bindings\.js$/ }, ({ path }) => {
      const code = fs.readFileSync(path, 'utf8');
      if (!code.includes(OWN_REQUIRE)) throw new Error(`${path} no longer has ${OWN_REQUIRE}`);
      return {
        contents: code.replace(OWN_REQUIRE, `createRequire(${OWN_REQUIRE}.resolve('oxc-parser/package.json'))`),
      };
    });
  },
};
