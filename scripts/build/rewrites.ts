import fs from 'node:fs';
import { join } from 'node:path';
import { npmHighImpact } from 'npm-high-impact';
import type { Options } from 'tsup';
import { cutTypeScript } from './cut-typescript.ts';
import { replaceOrThrow } from './replace.ts';

export type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** For libraries that the engine loads on demand: the expression that loads each in this bundle. */
export type Loaders = Readonly<Record<string, string>>;

interface Rewrite {
  readonly file: RegExp;
  readonly rewrite: (code: string, path: string) => string;
}

export const POPULAR_NAMES = 'popular-packages.txt';

const OWN_REQUIRE = 'createRequire(import.meta.url)';

/** Changes that make a library load or run faster. */
const REWRITES: readonly Rewrite[] = [
  {
    // One text is read many times faster than thousands of strings, and the bundles can share it.
    file: /npm-high-impact[\\/]index\.js$/,
    rewrite: () => `import { readFileSync } from 'node:fs';
      export const npmHighImpact = readFileSync(new URL('${POPULAR_NAMES}', import.meta.url), 'latin1').split('\\n');`,
  },
  ...[/yaml[\\/]dist[\\/]parse[\\/]parser\.js$/, /yaml[\\/]dist[\\/]compose[\\/]composer\.js$/].map(
    (file): Rewrite => ({
      // yaml asks the environment at every token whether to print it, which would also spoil a report on stdout.
      file,
      rewrite: (code, path) => replaceOrThrow(code, /node_process\.env\.LOG_\w+/, () => 'false', path),
    }),
  ),
  {
    // markdown-it unpacks its table of HTML entities as it loads, and few texts have one.
    file: /markdown-it[\\/]dist[\\/]markdown-it\.cjs\.js$/,
    rewrite(code, path) {
      const lazy = replaceOrThrow(
        code,
        'var htmlDecodeTree =',
        () => 'var entityTree, htmlDecodeTree = () => entityTree ??=',
        path,
      );
      return replaceOrThrow(lazy, 'decodeTree = htmlDecodeTree;', () => 'decodeTree = htmlDecodeTree();', path);
    },
  },
  {
    // The native binary must still be looked for from oxc-parser's own folder, where every package manager puts it.
    file: /oxc-parser[\\/]src-js[\\/]bindings\.js$/,
    rewrite: (code, path) =>
      replaceOrThrow(code, OWN_REQUIRE, () => `createRequire(${OWN_REQUIRE}.resolve('oxc-parser/package.json'))`, path),
  },
];

/** The one module that gets TypeScript cut down to its resolver. Any other would get the whole compiler. */
const RESOLVER = /engine[\\/]src[\\/]modules[\\/]resolve[\\/]typescript\.ts$/;
export const COMPILER = 'node_modules/typescript/lib/typescript.js';

const unmatched = new Set([RESOLVER, ...REWRITES.map(({ file }) => file)]);
let cutCompiler: string | undefined;

export const rewriteLibraries: Plugin = {
  name: 'rewrite-libraries',
  setup(esbuild) {
    for (const { file, rewrite } of REWRITES) {
      esbuild.onLoad({ filter: file }, ({ path }) => {
        unmatched.delete(file);
        return { contents: rewrite(fs.readFileSync(path, 'utf8'), path) };
      });
    }
    esbuild.onResolve({ filter: /^typescript$/ }, ({ importer }) =>
      RESOLVER.test(importer) ? { path: 'typescript', namespace: 'cut' } : undefined,
    );
    esbuild.onLoad({ filter: /^typescript$/, namespace: 'cut' }, () => {
      unmatched.delete(RESOLVER);
      return { contents: (cutCompiler ??= cutTypeScript(fs.readFileSync(COMPILER, 'utf8'))) };
    });
  },
};

/** For the end of the build. A file that has moved would otherwise be bundled as it is, and nobody would notice. */
export function assertEveryRewriteMatched(): void {
  if (unmatched.size > 0) throw new Error(`No bundled file matches ${[...unmatched].join(' or ')} any more.`);
}

/** Replaces the engine's calls that load a library on demand. */
export function routeLoaders(loaders: Loaders): Plugin {
  return {
    name: 'route-loaders',
    setup(esbuild) {
      const unseen = new Set(Object.keys(loaders));
      esbuild.onLoad({ filter: /engine[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
        const code = fs.readFileSync(path, 'utf8');
        const contents = code.replace(/createRequire\(import\.meta\.url\)\('([\w-]+)'\)/g, (call, name: string) => {
          unseen.delete(name);
          return loaders[name] ?? call;
        });
        return contents === code ? undefined : { contents, loader: 'ts' };
      });
      esbuild.onEnd(() => ({
        errors: Array.from(unseen, (name) => ({ text: `The engine no longer calls ${OWN_REQUIRE}('${name}').` })),
      }));
    },
  };
}

export function writePopularNames(folder: string): void {
  fs.writeFileSync(join(folder, POPULAR_NAMES), npmHighImpact.join('\n'));
}
