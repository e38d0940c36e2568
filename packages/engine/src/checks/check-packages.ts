import type { Span } from '../common/text.ts';
import { type DependencyEntry, dependencyEntries, entryLocator } from '../project/dependency-entries.ts';
import { type Manifest, parsePackageSpecifier } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import type { Routing } from '../registry/routing.ts';
import type { Standing } from '../registry/standing.ts';
import type { Outcome, Refusal } from './observation.ts';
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

/** A check of manifests that waits for the registry's answers. */
export interface PackageCheck {
  readonly names: readonly string[];
  /** What was seen in each manifest, by its path. A name without a standing is passed over. */
  readonly judge: (standings: ReadonlyMap<string, Standing>) => Map<string, Outcome>;
}

/** Picks the added dependencies that may be looked up. */
export function planPackageCheck(
  project: Project,
  registry: Registry,
  changes: readonly ManifestChange[],
): PackageCheck {
  const routing = registry.routingFor(project);
  const plans = changes.map((change) => planManifest(project, routing, change));
  const judge: PackageCheck['judge'] = (standings) =>
    new Map(
      plans.map(({ manifest, added, refusals }) => {
        const outcome: Outcome = { observations: [], refusals: [...refusals] };
        for (const entry of added) checkStanding({ ...entry, manifest, project, outcome }, standings.get(entry.name));
        return [manifest.path, outcome];
      }),
    );
  return { names: plans.flatMap(({ added }) => added.map(({ name }) => name)), judge };
}

interface ManifestPlan {
  readonly manifest: Manifest;
  readonly added: Pick<AddedPackage, 'name' | 'span'>[];
  readonly refusals: Refusal[];
}

function planManifest(project: Project, routing: Routing, { manifest, had }: ManifestChange): ManifestPlan {
  if (manifest.problem)
    return { manifest, added: [], refusals: [{ subject: manifest.path, reason: `it ${manifest.problem}` }] };
  const plan: ManifestPlan = { manifest, added: [], refusals: [] };
  const locate = entryLocator(project.tree.read(manifest.path) ?? '');
  for (const entry of dependencyEntries(project, manifest)) {
    const name = entry.registryName ?? entry.key;
    const span = (): Span => locate(entry);
    if (had.has(name) || isOwnOrVouchedFor(project, name)) continue;
    const reason = whyNotLookedUp(entry) ?? routing.whyPrivate(name, manifest.folder);
    if (reason) plan.refusals.push({ start: span().start, subject: name, reason });
    else plan.added.push({ name, span });
  }
  return plan;
}

function checkStanding(added: AddedPackage, standing: Standing | undefined): void {
  if (standing?.state === 'absent') checkPackageNotFound(added);
  if (standing?.state === 'new-and-little-used') checkPackageSuspicious(added, standing);
  if (standing?.state === 'unknown')
    added.outcome.refusals.push({ start: added.span().start, subject: added.name, reason: standing.reason });
}

/** The repository's own packages may be unpublished, and their names are not izri's to send. */
export function isOwnOrVouchedFor(project: Project, name: string): boolean {
  return project.manifests.named(name).length > 0 || project.isKnownModule(name);
}

export function whyNotLookedUp({ registryName, spec }: DependencyEntry): string | undefined {
  if (registryName !== undefined) {
    return parsePackageSpecifier(registryName)?.name === registryName ? undefined : 'it is not a valid package name';
  }
  if (spec.startsWith('workspace:')) return 'no package in the repository has that name';
  return spec.startsWith('catalog:') ? 'the catalog has no entry for it' : 'it does not come from a registry';
}
