// Which packages of a repository a file belongs to, and which of them depend on which.
import { type Assessment, folderOf, isWithin, type Manifest, unique } from '@izri/engine/verify';

export function manifestsAbove(file: string, { changed }: Assessment): readonly Manifest[] {
  return changed.analysis.project.manifests.above(folderOf(file));
}

export function workspacesOf(files: readonly string[], assessment: Assessment): Manifest[] {
  const homes = files.flatMap((file) => manifestsAbove(file, assessment).slice(0, 1));
  return unique(homes.flatMap((home) => workspacesUnder(home, assessment)));
}

/** The workspaces that a package depends on, each after those that it depends on itself. */
function workspacesUnder(manifest: Manifest, assessment: Assessment, seen = new Set([manifest])): Manifest[] {
  const { manifests } = assessment.changed.analysis.project;
  return [...manifest.dependencies.keys()].flatMap((name) => {
    const [member] = manifests.named(name);
    if (!member || seen.has(member)) return [];
    seen.add(member);
    return [...workspacesUnder(member, assessment, seen), member];
  });
}

/** A build that may hold any of the change would hide its revert. */
export function untouchedWorkspacesOf(files: readonly string[], assessment: Assessment): string[] {
  const { touched, removed } = assessment.changed.change;
  const edited = [...touched.keys(), ...removed.keys()].map((file) => manifestsAbove(file, assessment)[0]);
  // The root's dependencies count too, since the runner's config may load one.
  const above = unique(files.flatMap((file) => manifestsAbove(file, assessment)));
  return unique(above.flatMap((manifest) => workspacesUnder(manifest, assessment)))
    .filter((member) => ![member, ...workspacesUnder(member, assessment)].some((one) => edited.includes(one)))
    .map(({ folder }) => folder);
}

/** A workspace's scripts are taken to read any file but those of a workspace beside it that it does not depend on. */
export function mayRead(folder: string, file: string, assessment: Assessment): boolean {
  const [reader] = assessment.changed.analysis.project.manifests.above(folder);
  const owners = manifestsAbove(file, assessment).filter((owner) => owner.folder !== '');
  if (!reader || owners.length === 0 || isWithin(reader.folder, file)) return true;
  return [reader, ...workspacesUnder(reader, assessment)].some((one) => owners.includes(one));
}
