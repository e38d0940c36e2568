import { memoize, once, placeIn } from '../common/collections.ts';
import { folderOf, isSourceFile, isWithin, nameOf } from '../common/paths.ts';
import { escapeRegExp } from '../common/text.ts';
import type { Resolver } from '../modules/resolve/resolver.ts';
import type { Project } from '../project/project.ts';
import { type Exclusion, exclusionsFor } from './scope.ts';

/** A package manager's or a bundler's output, which nobody wrote. */
const NEVER_WRITTEN =
  /(^|\/)(node_modules|bower_components|\.yarn|\.next|\.nuxt|\.pnp\.[^/]+)(\/|$)|\.(min|bundle)\.\w+$/;

/** As `exclusionsFor`, but code that checked code imports is checked, whatever its folder is called. */
export function exclusionsByReach(
  project: Project,
  resolver: Resolver,
  named: readonly string[] = [],
): (file: string) => Exclusion | undefined {
  const { tree, facts, manifests, config } = project;
  const exclusionOf = exclusionsFor(config, named);
  const packageOf = (file: string): string => manifests.above(folderOf(file))[0]?.folder ?? '';
  const sorted = once(() => tree.filesUnrecorded().toSorted());
  const checkedIn = memoize((home: string): string[] => {
    // '0' is the character after '/'.
    const within =
      home === '' ? sorted() : sorted().slice(placeIn(sorted(), `${home}/`), placeIn(sorted(), `${home}0`));
    return within.filter((file) => isSourceFile(file) && !exclusionOf(file) && packageOf(file) === home);
  });

  const reachedIn = memoize((place: string): ReadonlySet<string> => {
    const checked = checkedIn(packageOf(place));
    const clue = new RegExp(`['"/@~#]${escapeRegExp(nameOf(place).replace(/(?<=.)\.\w+$/, ''))}['"/.]`);
    tree.prefetch(checked);
    const reached = new Set(checked.filter((file) => clue.test(tree.readUnrecorded(file) ?? '')));
    for (const file of reached) {
      const read = facts.of(file, tree.readUnrecordedOrExplain(file), 'everything');
      for (const { specifier, optional } of 'reason' in read ? [] : read.references) {
        const resolution = optional ? undefined : resolver.resolve(specifier, file);
        for (const target of resolution?.kind === 'file' ? resolution.files : [])
          if (isWithin(place, target) && isSourceFile(target) && !NEVER_WRITTEN.test(target)) reached.add(target);
      }
    }
    return reached;
  });

  return (file) => {
    const exclusion = exclusionOf(file);
    const mayBeReached = typeof exclusion === 'object' && isSourceFile(file) && !NEVER_WRITTEN.test(file);
    return mayBeReached && reachedIn(exclusion.place).has(file) ? undefined : exclusion;
  };
}
