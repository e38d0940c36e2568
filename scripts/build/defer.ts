// A bundle starts every module that it imports, although a small check uses few of them. These start on first use.
import type { Loaders, Plugin } from './rewrites.ts';

/** Each is imported by names alone, and importing it does nothing else. */
const DEFERRED = /^(node:(crypto|worker_threads|zlib)|yaml|npm-high-impact)$/;

/**
 * Puts a module of getters in the place of each. esbuild reads an imported name anew wherever it is used.
 * One that has a loader stays out of the bundle.
 */
export const deferModules = (loaders: Loaders): Plugin => ({
  name: 'defer-modules',
  setup(esbuild) {
    esbuild.onResolve({ filter: DEFERRED }, ({ path, kind, resolveDir }) =>
      kind === 'import-statement' ? { path, namespace: 'deferred', pluginData: resolveDir } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: 'deferred' }, async ({ path, pluginData }) => {
      // izri-ignore reference_unparsed_import: it is one of the list above
      const names = Object.keys((await import(path)) as object).filter((name) => name !== 'default');
      const getters = names.map((name) => `get ${name}() { return load().${name}; }`);
      const loader = loaders[path] ?? `require('${path}')`;
      return {
        contents: `let real; const load = () => (real ??= ${loader}); module.exports = { ${getters.join()} };`,
        resolveDir: pluginData as string,
      };
    });
  },
});
