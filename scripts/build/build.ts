import fs from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import serverManifest from '../../packages/server/package.json' with { type: 'json' };
import { bundle, bundleModules, bundleScripts } from './bundle.ts';
import { keepApart } from './keep-apart.ts';
import { thirdPartyNotices } from './notices.ts';
import { assertEveryRewriteMatched, COMPILER, writePopularNames } from './rewrites.ts';

const LIBRARIES = {
  engine: 'packages/engine/src/entries/public.ts',
  'eslint-plugin': 'packages/eslint-plugin/src/index.ts',
};
/** Few changes need these, and those that do load them several times faster from a bundle with a code cache. */
const PARSERS = ['markdown-it', 'unbash', 'dockerfile-ast'];
/** Modules that bring a large library, keep no state of izri's, and are not needed by most runs. Each is a bundle. */
const APART = {
  'mcp-libraries': 'packages/cli/src/mcp/libraries.ts',
  'typescript-resolver': 'packages/engine/src/modules/resolve/typescript.ts',
  'prisma-parser': 'packages/engine/src/checks/database/parse-schema.ts',
};

export async function build(withTypes: boolean): Promise<void> {
  fs.rmSync('dist', { recursive: true, force: true });
  const bundledFiles = await Promise.all([...buildCommand(), buildLibraries(withTypes)]);
  await buildServer();
  assertEveryRewriteMatched();
  writePopularNames('dist');
  fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices([COMPILER, ...bundledFiles.flat()]));
}

function buildCommand(): Promise<string[]>[] {
  const loader = JSON.stringify(resolve('packages/cli/src/load-bundle.ts'));
  const load = (name: string): string => `require(${loader}).loadUntypedBundle('${name}')`;
  return [
    bundle({
      entry: {
        launch: 'packages/cli/src/launch.ts',
        'task-program': 'packages/cli/src/team/task-program.ts',
        'gate-capture': 'packages/cli/src/gate/capture/preload.ts',
        'browser-coverage': 'packages/cli/src/verify/browser/preload.ts',
        'mocha-reporter': 'packages/cli/src/verify/runners/mocha-reporter.ts',
        'uvu-watcher': 'packages/cli/src/verify/runners/uvu-watcher.ts',
      },
      format: 'cjs',
    }),
    bundle({ entry: { 'node-test-reporter': 'packages/cli/src/verify/runners/node-test-reporter.ts' }, format: 'esm' }),
    bundleScripts(
      {
        entry: {
          cli: 'packages/cli/src/main.ts',
          'other-commands': 'packages/cli/src/other-commands.ts',
          'hook-checks': 'packages/cli/src/hook/checks.ts',
        },
        esbuildPlugins: Object.entries(APART).map(([name, file]) => keepApart(file, load(name))),
      },
      byName(PARSERS, load),
    ),
    bundleScripts({
      // izri-ignore reference_unparsed_import: each is a dependency of this package
      entry: byName([...PARSERS, 'yaml'], (name) => createRequire(import.meta.url).resolve(name)),
      noExternal: [...PARSERS, 'yaml'],
    }),
    bundleScripts({
      entry: {
        ...APART,
        'parse-worker': 'packages/engine/src/syntax/parse-worker.ts',
      },
    }),
    // Nearly every run of a hook needs these two, so they belong in its own bundle. Only a config needs yaml.
    bundleScripts(
      { entry: { hook: 'packages/cli/src/hook/run-hook.ts' } },
      byName(['markdown-it', 'unbash'], (name) => `require('${name}')`),
      byName(['yaml'], load),
    ),
  ];
}

async function buildLibraries(withTypes: boolean): Promise<string[]> {
  const bundledFiles = await bundleModules({
    entry: { ...LIBRARIES, 'eslint-registry-worker': 'packages/eslint-plugin/src/registry-worker.ts' },
    minifyWhitespace: true,
    // Checking the types here too would triple the time of a build. `npm run typecheck` does it.
    dts: withTypes && { entry: LIBRARIES, compilerOptions: { ignoreDeprecations: '6.0', noCheck: true } },
  });
  // `require` gives the plugin itself, so that it is the same object as the one in its configs.
  fs.writeFileSync('dist/eslint-plugin.cjs', "module.exports = require('./eslint-plugin.js').default;\n");
  fs.writeFileSync(
    'dist/eslint-plugin.d.cts',
    "declare const plugin: import('./eslint-plugin.js', { with: { 'resolution-mode': 'import' } }).IzriPlugin;\nexport = plugin;\n",
  );
  return bundledFiles;
}

async function buildServer(): Promise<void> {
  await bundle({
    entry: { server: 'packages/server/src/index.ts' },
    outDir: 'packages/server/dist',
    format: 'esm',
    splitting: true,
    clean: true,
    external: Object.keys(serverManifest.dependencies),
  });
  fs.copyFileSync('LICENSE', 'packages/server/dist/LICENSE');
}

function byName(names: readonly string[], valueOf: (name: string) => string): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}
