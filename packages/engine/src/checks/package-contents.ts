import { folderOf, isSourceFile } from '../common/paths.ts';
import type { Doubt } from '../common/unknown.ts';
import { isRefusal, type Observation, type Remark } from '../findings/observation.ts';
import { isAbsent } from '../modules/resolve/resolution.ts';
import { parsePackageSpecifier } from '../project/manifests.ts';
import type { Check } from './check.ts';
import type { FileContext, ResolvedReference } from './file-context.ts';
import { checkBuiltin, checkPackageExportMissing } from './package-export-missing.ts';
import { checkPackageSubpathMissing } from './package-subpath-missing.ts';
import { breakingBumps, isWorthReading } from './packages-at-risk.ts';
import { fullyReadBefore, namedImportsOf } from './source-file.ts';

export const packageContents: Check = {
  name: 'package contents',
  reports: ['package_export_missing', 'package_subpath_missing'],
  asks: { package_export_missing: ['entry'], package_subpath_missing: ['entry'] },
  files: isSourceFile,
  atRisk: (sides) => ({ words: breakingBumps(sides) }),
  isBrokenByChange,
  run: (file) => file.fromReferences((resolved) => lookInside(file, resolved)),
};

/** Looks inside the built-in or the package that a reference names. */
export function lookInside(file: FileContext, { reference, resolution }: ResolvedReference): Remark[] {
  const { specifier, optional } = reference;
  const names = namedImportsOf(reference).map(({ name }) => name);
  // Code that probes for a module is written for several versions of it.
  if (optional !== undefined) return [];
  if (resolution.kind === 'supplied' && resolution.by === 'Node.js') return checkBuiltin(file, reference);
  if (resolution.kind !== 'package' || !file.thirdParty || /[!?*#]|\/\.\.?(\/|$)/.test(specifier)) return [];
  if (!isWorthReading(file, reference)) return [];

  const { name: key, subpath = '.' } = parsePackageSpecifier(specifier) ?? {};
  const declarer = file.project.manifests.in(folderOf(resolution.manifest));
  // Another key means that an alias led here.
  if (key !== resolution.name || !declarer || subpath === './package.json') return [];
  const copy = file.thirdParty.copyOf(key, declarer);
  // A package has its main entry point nearly always, which is not worth a download to confirm.
  if (subpath === '.' && names.length === 0 && !('installed' in copy)) return [];
  if ('installed' in copy && copy.installed.entry(subpath).offers(names)) return [];

  const surface = 'state' in copy ? copy : file.thirdParty.surfaceOf(key, copy, subpath, folderOf(file.path));
  // Said of the dependency, so that a run lists it once however many files import it.
  const refuse = ({ reason, mishap }: Doubt): Remark[] => [
    { file: declarer.path, subject: key, reason: `its exports are not known: ${reason}`, mishap },
  ];
  if (surface.state === 'unknown' || surface.state === 'unlistable') return refuse(surface);
  if ('state' in copy) return [];
  const remarks =
    surface.state === 'no-entry'
      ? checkPackageSubpathMissing(file, reference, { key, subpath, copy }, surface)
      : checkPackageExportMissing(file, reference, copy, surface);
  return copy.doubt && !remarks.every(isRefusal) ? refuse(copy.doubt) : remarks;
}

/** A line that a new version breaks is the change's doing only if the version before is known to have had the name. */
function isBrokenByChange({ subject, within: specifier = subject }: Observation, file: FileContext): boolean {
  const old = fullyReadBefore(file);
  if (!old) return false;
  const doubted = [subject, specifier, parsePackageSpecifier(specifier)?.name];
  const wasSound = (resolved: ResolvedReference): boolean =>
    resolved.resolution.kind !== 'unknown' &&
    !isAbsent(resolved.resolution) &&
    !lookInside(old, resolved).some((remark) => doubted.includes(remark.subject));
  return old
    .references()
    .filter(({ reference }) => reference.specifier === specifier)
    .every(wasSound);
}
