import { isPackageName } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import { checkPackageNotFound } from './package-not-found.ts';
import { checkPackageSuspicious } from './package-suspicious.ts';
import { checkPackageVersionNotFound } from './package-version-not-found.ts';
import { checkPackageWithdrawn } from './package-withdrawn.ts';
import type { PackageContext, RequestedPackage } from './requested-package.ts';

/** Every package that exists has a version that these match. */
const ANY_VERSION = ['', '*', 'x', 'latest'];

/** Gives a package one registry finding at most: not found, withdrawn, suspicious, or version not found. */
export function checkPackage(context: PackageContext, requested: RequestedPackage): void {
  const { project, registry, refusals } = context;
  const { name, folder, isNew } = requested;
  const versions = requested.versions.filter(({ wanted }) => !ANY_VERSION.includes(wanted));
  if ((!isNew && versions.length === 0) || isOwnOrVouchedFor(project, name)) return;
  const refuse = (reason: string): void => void refusals.push({ start: requested.span().start, subject: name, reason });
  const whyKept = isPackageName(name)
    ? registry.routingFor(project).whyPrivate(name, folder)
    : 'it is not a valid package name';
  if (whyKept) {
    refuse(whyKept);
    return;
  }

  // Asked together, these share one request.
  const standing = isNew ? registry.recall({ kind: 'standing', name }) : undefined;
  const isSettled = standing !== undefined && standing.state !== 'established' && standing.state !== 'unknown';
  const answers = isSettled ? [] : versions.map(({ wanted }) => registry.recall({ kind: 'version', name, wanted }));
  const withdrawn = [standing, ...answers].find((answer) => answer?.state === 'withdrawn');
  const unpublished = answers.find((answer) => answer.state === 'unpublished');
  const version = unpublished && versions[answers.indexOf(unpublished)];
  const doubt = answers.find((answer) => answer.state === 'unknown');

  if (standing?.state === 'absent') checkPackageNotFound(context, requested);
  else if (withdrawn) checkPackageWithdrawn(context, requested, withdrawn);
  else if (standing?.state === 'new-and-little-used') checkPackageSuspicious(context, requested, standing);
  else if (version) checkPackageVersionNotFound(context, requested, version, unpublished);
  else if (standing?.state === 'unknown') refuse(standing.reason);
  else if (doubt) refuse(`its version was not checked: ${doubt.reason}`);
}

/** The repository's own packages may be unpublished, and their names are not izri's to send. */
export function isOwnOrVouchedFor(project: Project, name: string): boolean {
  return project.manifests.named(name).length > 0 || project.isKnownModule(name);
}
