import { groupBy } from '../common/collections.ts';
import { folderOf, isManifest } from '../common/paths.ts';
import type { Span } from '../common/text.ts';
import { parseYamlObject } from '../common/yaml.ts';
import { type DependencyEntry, dependencyEntries, entryLocator } from '../project/dependency-entries.ts';
import { isPackageName } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import { keyLocator, versionEntries, type VersionEntry } from '../project/version-entries.ts';
import { checkPackage, isOwnOrVouchedFor } from './check-package.ts';
import type { PackageContext, RequestedPackage } from './requested-package.ts';

/** The packages that a package.json, or a workspace's settings, ask for. */
export interface Requests {
  readonly dependencies: readonly DependencyEntry[];
  readonly versions: readonly VersionEntry[];
  readonly problem?: string;
}

export const NO_REQUESTS: Requests = { dependencies: [], versions: [] };

export function requestsIn(project: Project, path: string): Requests {
  const manifest = isManifest(path) ? project.manifests.in(folderOf(path)) : undefined;
  const settings = manifest?.json ?? parseYamlObject(project.tree.read(path) ?? '');
  return {
    dependencies: manifest ? dependencyEntries(project, manifest) : [],
    versions: versionEntries(settings ?? {}),
    problem: settings ? manifest?.problem : 'is not valid YAML',
  };
}

/**
 * Checks the names and versions that a file did not have `before`. Without that, no change is being judged.
 * Says whether the file asks for any package.
 */
export function checkDependencies(context: PackageContext, path: string, before: Requests | undefined): boolean {
  const { project, registry, refusals } = context;
  const { dependencies, versions, problem } = requestsIn(project, path);
  if (problem) {
    refusals.push({ subject: path, reason: `it ${problem}` });
    return true;
  }
  const folder = folderOf(path);
  const text = project.tree.read(path) ?? '';
  const [locateDependency, locateKey] = [entryLocator(text), keyLocator(path, text)];
  const oldNames = new Set([...(before?.dependencies.map(nameOfEntry) ?? []), ...(before?.versions.map(nameOf) ?? [])]);
  const oldVersions = new Set(before?.versions.map(({ name, range }) => `${name}@${range}`));
  // Outside a change nothing was just made up, so only a version that the lockfile lacks is worth a request.
  const isInQuestion = (entry: VersionEntry): boolean =>
    before
      ? !oldVersions.has(`${entry.name}@${entry.range}`)
      : !registry.options.offline && !isLocked(project, folder, entry);
  const changed = groupBy(versions.filter(isInQuestion), nameOf);
  const takeVersionsOf = (name: string): RequestedPackage['versions'] => {
    const entries = changed.get(name) ?? [];
    changed.delete(name);
    return entries.map(({ range, at }) => ({ wanted: range, span: () => locateKey(at).value }));
  };

  for (const entry of dependencies) {
    const name = nameOfEntry(entry);
    const isNew = !oldNames.has(name);
    const span = (): Span => locateDependency(entry);
    const reason = whyNotLookedUp(entry);
    if (reason === undefined) checkPackage(context, { name, folder, isNew, span, versions: takeVersionsOf(name) });
    else if (isNew && !isOwnOrVouchedFor(project, name)) refusals.push({ start: span().start, subject: name, reason });
  }
  for (const [name, [first]] of changed) {
    if (first.role === 'dependency' || isReportedByDependent(context, first, folder)) continue;
    // An override of a package that nothing installs does nothing, unless it brings in another.
    const bringsName = first.role === 'catalog' ? !isInUse(project, first) : first.name !== first.key;
    const span = (): Span => {
      const { key, value } = locateKey(first.at);
      const start = text.indexOf(name, value.start);
      return first.name === first.key || start < 0 ? key : { start, end: start + name.length };
    };
    const isNew = bringsName && !oldNames.has(name);
    checkPackage(context, { name, folder, isNew, span, versions: takeVersionsOf(name) });
  }
  return versions.length > 0;
}

export function whyNotLookedUp({ registryName, spec }: DependencyEntry): string | undefined {
  if (registryName !== undefined) return isPackageName(registryName) ? undefined : 'it is not a valid package name';
  if (spec.startsWith('workspace:')) return 'no package in the repository has that name';
  return spec.startsWith('catalog:') ? 'the catalog has no entry for it' : 'it does not come from a registry';
}

function nameOfEntry({ key, registryName = key }: DependencyEntry): string {
  return registryName;
}

function nameOf({ name }: VersionEntry): string {
  return name;
}

function isInUse({ manifests }: Project, { key }: VersionEntry): boolean {
  return manifests.all().some(({ dependencies }) => dependencies.get(key)?.startsWith('catalog:'));
}

/** What is wrong with a catalog entry's name is said where a package.json depends on it. */
function isReportedByDependent({ project, registry }: PackageContext, entry: VersionEntry, folder: string): boolean {
  const { role, name } = entry;
  if (role !== 'catalog' || !isPackageName(name) || !isInUse(project, entry)) return false;
  if (isOwnOrVouchedFor(project, name) || registry.routingFor(project).whyPrivate(name, folder)) return true;
  const { state } = registry.recall({ kind: 'standing', name });
  return state !== 'established' && state !== 'unknown';
}

function isLocked({ lockfiles }: Project, folder: string, { key, name, range }: VersionEntry): boolean {
  return lockfiles.hasCopy(key, range, folder) || (name !== key && lockfiles.hasCopy(name, range, folder));
}
