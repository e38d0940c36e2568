import { asStrings, memoize } from '../common/collections.ts';
import { folderOf, joinPath } from '../common/paths.ts';
import { CONFIG_DIR, type Tsconfig } from './tsconfig.ts';

export interface PathsMatch {
  readonly pattern: string;
  readonly targets: string[];
}

const matchers = new WeakMap<Tsconfig, (specifier: string) => PathsMatch | undefined>();

/** Applies `paths` as TypeScript does: an exact key first, else the pattern with the longest prefix. */
export function matchPaths(tsconfig: Tsconfig, specifier: string): PathsMatch | undefined {
  if (!matchers.has(tsconfig)) matchers.set(tsconfig, compile(tsconfig));
  return matchers.get(tsconfig)?.(specifier);
}

function compile({ paths, baseUrl, path }: Tsconfig): (specifier: string) => PathsMatch | undefined {
  if (!paths) return () => undefined;
  const wildcards = Object.keys(paths.map)
    .filter((pattern) => pattern.includes('*'))
    .map((pattern) => ({
      pattern,
      prefix: pattern.slice(0, pattern.indexOf('*')),
      suffix: pattern.slice(pattern.indexOf('*') + 1),
    }))
    .sort((a, b) => b.prefix.length - a.prefix.length);

  const matchOf = (pattern: string, rest: string): PathsMatch => ({
    pattern,
    targets: asStrings(paths.map[pattern]).map((template) => {
      const target = template.replaceAll('\\', '/').replace('*', () => rest);
      if (target.startsWith(CONFIG_DIR)) return joinPath(folderOf(path), target.slice(CONFIG_DIR.length));
      return joinPath(baseUrl ?? folderOf(paths.declaredIn), target);
    }),
  });

  return memoize((specifier: string) => {
    if (Object.hasOwn(paths.map, specifier)) return matchOf(specifier, '');
    const best = wildcards.find(
      ({ prefix, suffix }) =>
        specifier.length >= prefix.length + suffix.length && specifier.startsWith(prefix) && specifier.endsWith(suffix),
    );
    return best && matchOf(best.pattern, specifier.slice(best.prefix.length, specifier.length - best.suffix.length));
  });
}
