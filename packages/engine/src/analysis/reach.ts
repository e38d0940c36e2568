import { memoize } from '../common/collections.ts';
import { isSourceFile, isWithin, nameOf } from '../common/paths.ts';
import { escapeRegExp } from '../common/text.ts';
import type { Resolver } from '../modules/resolve/resolver.ts';
import type { Project } from '../project/project.ts';
import { packageFolderOf, packageSources } from './package-sources.ts';
import { type ExclusionOf, exclusionsFor } from './scope.ts';

/** A package manager's or a bundler's output, which nobody wrote. */
const NEVER_WRITTEN =
  /(^|\/)(node_modules|bower_components|\.yarn|\.next|\.nuxt|\.pnp\.[^/]+)(\/|$)|\.(min|bundle)\.\w+$/;

/** As `exclusionOf`, but code that checked code imports is checked, whatever its folder is called. */
export function exclusionsByReach(
  project: Project,
  resolver: Resolver,
  exclusionOf: ExclusionOf = exclusionsFor(project.config),
): ExclusionOf {
  const { tree, facts } = project;
  const checkedIn = packageSources(project, exclusionOf);

  const reachedIn = memoize((place: string): ReadonlySet<string> => {
    const checked = checkedIn(packageFolderOf(project, place));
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
