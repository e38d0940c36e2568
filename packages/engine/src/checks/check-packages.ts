import type { Span } from '../common/text.ts';
import { type DependencyEntry, dependencyEntries, entryLocator } from '../project/dependency-entries.ts';
import { type Manifest, parsePackageSpecifier } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import type { Outcome } from './observation.ts';
import { checkPackageNotFound } from './package-not-found.ts';
import { checkPackageSuspicious } from './package-suspicious.ts';

export interface ManifestChange {
  readonly manifest: Manifest;
  /** The registry packages that it already had, which are not looked up. */
  readonly had: ReadonlySet<string | undefined>;
}

export interface AddedPackage {
  readonly name: string;
  /** Most packages are fine, so their places are found only on demand. */
  readonly span: () => Span;
  readonly manifest: Manifest;
  readonly project: Project;
  readonly outcome: Outcome;
}

/** Looks up the dependencies that manifests add. Returns what was seen in each, by its path. */
export async function checkPackages(
  project: Project,
  registry: Registry,
  changes: readonly ManifestChange[],
): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  const added: AddedPackage[] = [];
  const routing = registry.routingFor(project);
  for (const { manifest, had } of changes) {
    const outcome: Outcome = { observations: [], refusals: [] };
    outcomes.set(manifest.path, outcome);
    if (manifest.problem) {
      outcome.refusals.push({ subject: manifest.path, reason: `it ${manifest.problem}` });
      continue;
    }
    const locate = entryLocator(project.tree.read(manifest.path) ?? '');
    for (const entry of dependencyEntries(project, manifest)) {
      const name = entry.registryName;
      const span = (): Span => locate(entry);
      if (had.has(name ?? entry.key) || isFirstParty(project, entry) || project.isKnownModule(name ?? entry.key))
        continue;
      const reason = whyNotLookedUp(entry) ?? routing.whyPrivate(name ?? '', manifest.folder);
      if (reason) outcome.refusals.push({ start: span().start, subject: name ?? entry.key, reason });
      else if (name) added.push({ name, span, manifest, project, outcome });
    }
  }

  const standings = await registry.lookUp(added.map(({ name }) => name));
  for (const entry of added) {
    const standing = standings.get(entry.name);
    if (standing?.state === 'absent') checkPackageNotFound(entry);
    if (standing?.state === 'new-and-little-used') checkPackageSuspicious(entry, standing);
    if (standing?.state === 'unknown')
      entry.outcome.refusals.push({ start: entry.span().start, subject: entry.name, reason: standing.reason });
  }
  return outcomes;
}

/** The repository's own packages may be unpublished, and their names are not izri's to send. */
function isFirstParty({ manifests }: Project, { key, registryName }: DependencyEntry): boolean {
  return manifests.named(registryName ?? key).length > 0;
}

function whyNotLookedUp({ registryName, spec }: DependencyEntry): string | undefined {
  if (registryName !== undefined) {
    return parsePackageSpecifier(registryName)?.name === registryName ? undefined : 'it is not a valid package name';
  }
  if (spec.startsWith('workspace:')) return 'no package in the repository has that name';
  return spec.startsWith('catalog:') ? 'the catalog has no entry for it' : 'it does not come from a registry';
}
