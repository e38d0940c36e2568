import fs from 'node:fs';
import type { Plugin } from './rewrites.ts';

/** esbuild copies all of `node:fs` for each module that imports its default. Through one module, it does so once. */
export const shareFs: Plugin = {
  name: 'share-fs',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^node:fs$/ }, ({ path, kind, namespace }) =>
      kind === 'import-statement' && namespace !== 'shared' ? { path, namespace: 'shared' } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: 'shared' }, () => ({
      contents: `export { default, ${Object.keys(fs).join()} } from 'node:fs';`,
    }));
  },
};
