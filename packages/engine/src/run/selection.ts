import { resolve } from 'node:path';
import type { Analysis } from '../analysis/analysis.ts';
import { exclusionsByReach } from '../analysis/reach.ts';
import { type ExclusionOf, exclusionsFor } from '../analysis/scope.ts';
import type { Check } from '../checks/check.ts';
import { groupBy } from '../common/collections.ts';
import { IzriError } from '../common/errors.ts';
import { isWithin } from '../common/paths.ts';
import type { Unchecked } from '../findings/report.ts';
import type { Change } from '../tree/change.ts';
import { type Location, pathFromRoot } from '../tree/location.ts';
import type { Tree } from '../tree/tree.ts';

/** The files that a run reports on. */
export class FileSelection {
  private readonly exclusionOf: ExclusionOf;
  private readonly exclusionByPath: ExclusionOf;
  private readonly tree: Tree;
  private readonly reasons = new Map<string, string>();

  constructor(
    private readonly checks: readonly Check[],
    { project, resolver }: Analysis,
    private readonly named: readonly string[],
  ) {
    this.tree = project.tree;
    this.exclusionByPath = exclusionsFor(project.config, named);
    this.exclusionOf = exclusionsByReach(project, resolver, this.exclusionByPath);
  }

  /**
   * Those of the files, or of all, that no default leaves out. `reached` gives the ones among the rest that checked
   * code imports. That costs less once the others are checked, since they have been parsed by then.
   */
  from(listed?: readonly string[]): { files: string[]; reached: () => string[] } {
    const isNamed = isUnder(this.named);
    const all = listed?.filter((file) => this.tree.kindOf(file) === 'file') ?? this.tree.filesUnrecorded();
    const readable = all.filter((file) => this.checks.some((check) => check.files(file)) && isNamed(file));
    const parts = groupBy(readable, (file) => this.exclusionByPath(file) === undefined);
    return {
      files: parts.get(true) ?? [],
      reached: () => parts.get(false)?.filter((file) => this.isReached(file)) ?? [],
    };
  }

  private isReached(file: string): boolean {
    const exclusion = this.exclusionOf(file);
    if (typeof exclusion === 'object') this.reasons.set(exclusion.place, exclusion.reason);
    return exclusion === undefined;
  }

  /** What the defaults have left out so far, with one entry for each folder. */
  skipped(): Unchecked[] {
    return Array.from(this.reasons, ([place, reason]) => ({ file: place, subject: place, reason }));
  }
}

export function isUnder(named: readonly string[]): (file: string) => boolean {
  return (file) => named.length === 0 || named.some((path) => isWithin(path, file));
}

/** The paths that the user named, from the root. */
export function namedPaths(
  { root, folder, repository }: Location,
  paths: readonly string[],
  tree: Tree,
  change?: Change,
): string[] {
  // Without git the root is a guess made for resolution, so the report keeps to where the user stands.
  return (paths.length === 0 && !repository ? ['.'] : paths).map((written) => {
    const path = repository?.bare
      ? pathFromRoot(root, resolve(root, written))
      : pathFromRoot(root, resolve(folder, written));
    if (path === undefined) throw new IzriError(`${written} is outside the repository.`);
    const wasRemoved = [...(change?.removed.keys() ?? [])].some((removed) => isWithin(path, removed));
    if (tree.kindOf(path) || tree.isFolder(path) || wasRemoved) return tree.realPath(path);
    throw new IzriError(`${written} is not in the repository. Check its spelling, and that git does not ignore it.`);
  });
}
