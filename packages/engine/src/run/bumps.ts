import satisfies from 'semver/functions/satisfies.js';
import lowestVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { requestsIn } from '../checks/check-dependencies.ts';
import type { Project } from '../project/project.ts';
import { holdsVersions } from '../project/version-entries.ts';
import type { Change } from '../tree/change.ts';

/** The dependencies that a change moves to a version that may have dropped exports: a new major, or an older one. */
export function breakingBumps({ touched }: Change, head: Project, base: () => Project): Set<string> {
  const bumped = new Set<string>();
  for (const [path, oldPath] of touched) {
    if (oldPath === undefined || !holdsVersions(path)) continue;
    const before = new Map(requestsIn(base(), oldPath).versions.map((entry) => [entry.at.join('\0'), entry]));
    for (const { at, key, name, range } of requestsIn(head, path).versions) {
      const old = before.get(at.join('\0'));
      if (old && (old.name !== name || !isCompatible(old.range, range))) bumped.add(key);
    }
  }
  return bumped;
}

function isCompatible(before: string, after: string): boolean {
  if (before === after) return true;
  const [from, to] = [before, after].map((range) => (validRange(range) === null ? null : lowestVersion(range)));
  return from != null && to != null && satisfies(to, `^${from.version}`);
}
