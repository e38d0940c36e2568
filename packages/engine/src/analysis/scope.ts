import ignore from 'ignore';
import type { Config } from '../config/config.ts';
import { FIXTURE_PLACE } from './file-roles.ts';

/** Why a file is left out. A folder that is skipped by default is named, so that the report can list it once. */
export type Exclusion = 'ignored' | { readonly place: string; readonly reason: string };

export type ExclusionOf = (file: string) => Exclusion | undefined;

const SKIPPED_BY_DEFAULT = [
  {
    reason: 'fixtures and snapshots are skipped by default',
    pattern: FIXTURE_PLACE,
  },
  {
    reason: "a generator's templates are skipped by default",
    pattern: /^(?:.*?\/)??blueprints\/[^/]+\/files(?=\/)/,
  },
  {
    // Most skills are installed from elsewhere, and bring code for a library that the repository need not use.
    reason: "the files that come with an agent's skill are skipped by default",
    pattern: /^(?:.*?\/)??(?:\.[\w-]+\/skills\/[^/]+(?=\/(?!SKILL\.md$))|skills\/[^/]+\/references(?=\/))/,
  },
  {
    reason: 'built and vendored code is skipped by default',
    pattern:
      /^(?:.*?\/)??(?:(?:node_modules|bower_components|vendor|vendored|flow-typed|third[-_]party|dist(?:-[a-z]+)?|\.yarn|\.next|\.nuxt)(?=\/)|[^/]*\.(?:min|bundle)\.[cm]?js$|\.pnp\.[^/]+$)/,
  },
];

/** Tells which files are not checked. `named` holds the paths that the user asked for, which lifts the defaults. */
export function exclusionsFor(config: Config, named: readonly string[] = []): ExclusionOf {
  const rules = config.ignore.length > 0 ? ignore({ ignorecase: false }).add(config.ignore) : undefined;
  const broughtBack = ignore({ ignorecase: false }).add(
    config.ignore.filter((rule) => rule.startsWith('!')).map((rule) => rule.slice(1)),
  );
  return (file) => {
    if (rules?.ignores(file)) return 'ignored';
    for (const { pattern, reason } of SKIPPED_BY_DEFAULT) {
      const place = pattern.exec(file)?.[0];
      if (place === undefined) continue;
      const isNamed = named.some((path) => path.length >= place.length && `${file}/`.startsWith(`${path}/`));
      return isNamed || broughtBack.ignores(file) ? undefined : { place, reason };
    }
    return undefined;
  };
}
