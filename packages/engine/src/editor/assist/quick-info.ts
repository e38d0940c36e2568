import type { Analysis } from '../../analysis/analysis.ts';
import { whyNotLookedUp } from '../../checks/dependencies.ts';
import { whyNeedsNoDeclaration } from '../../checks/env-undeclared.ts';
import { FileContext } from '../../checks/file-context.ts';
import { NAME_CHECKS } from '../../checks/table.ts';
import { asRecord } from '../../common/collections.ts';
import { folderOf, isManifest, isSourceFile } from '../../common/paths.ts';
import { LineMap, type Span } from '../../common/text.ts';
import type { Resolution } from '../../modules/resolve/resolution.ts';
import { dependencyEntries, type DependencyEntry, entryLocator } from '../../project/dependency-entries.ts';
import { DEPENDENCY_FIELDS, type Manifest } from '../../project/manifests.ts';
import type { Project } from '../../project/project.ts';
import type { Registry } from '../../registry/registry.ts';
import type { EnvRead } from '../../syntax/facts.ts';
import { whyNotSent } from './package-info.ts';

/** A sentence in parts, so that a surface can link the files that it names. */
export type LinkedSentence = readonly (string | { readonly file: string; readonly line?: number })[];

export interface QuickInfo extends Span {
  readonly sentences: readonly LinkedSentence[];
  /** The package that the registry may be asked about, which takes longer. */
  readonly packageName?: string;
}

type Description = Omit<QuickInfo, keyof Span>;

/** What izri knows of the specifier, dependency, variable or other name at an offset. */
export function quickInfoAt(
  file: string,
  offset: number,
  analysis: Analysis,
  registry: Registry,
): QuickInfo | undefined {
  return importInfoAt(file, offset, analysis, registry) ?? targetAt(file, offset, analysis);
}

/** Where a path, a route, a member, a message or a field is. */
function targetAt(path: string, offset: number, analysis: Analysis): QuickInfo | undefined {
  const file = FileContext.open(analysis, path);
  if ('reason' in file) return undefined;
  const found = NAME_CHECKS.flatMap(({ files, find }) => (find && files(path) ? find(file) : [])).find(
    ({ start, end }) => start <= offset && offset <= end,
  );
  if (!found) return undefined;
  const { start, end, subject, target } = found;
  const line =
    found.offset === undefined ? undefined : new LineMap(file.read(target) ?? '').positionOf(found.offset).line;
  return { start, end, sentences: [[`'${subject}' leads to `, { file: target, line }, '.']] };
}

function importInfoAt(
  file: string,
  offset: number,
  { project, resolver }: Analysis,
  registry: Registry,
): QuickInfo | undefined {
  const covers = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  const at = ({ start, end }: Span, description: Description): QuickInfo => ({ start, end, ...description });

  const manifest = isManifest(file) ? project.manifests.in(folderOf(file)) : undefined;
  if (manifest) {
    const locate = entryLocator(project.tree.read(file) ?? '');
    const entry = dependencyEntries(project, manifest).find((candidate) => covers(locate(candidate)));
    return entry && at(locate(entry), describeDependency(entry, manifest, project, registry));
  }

  const facts = isSourceFile(file) ? project.facts.get(project.tree, file, 'everything') : undefined;
  if (!facts || 'reason' in facts) return undefined;
  const read = facts.envReads.find(covers);
  if (read) return at(read, { sentences: describeVariable(read, file, project) });
  const reference = facts.references.find(covers);
  return (
    reference && at(reference, describeModule(resolver.resolve(reference.specifier, file), file, project, registry))
  );
}

function describeModule(resolution: Resolution, importer: string, project: Project, registry: Registry): Description {
  switch (resolution.kind) {
    case 'file': {
      const files = resolution.files.flatMap((file, index) => (index === 0 ? [{ file }] : [' or ', { file }]));
      return { sentences: [['Resolves to ', ...files, resolution.via ? ` through ${resolution.via}.` : '.']] };
    }
    case 'package': {
      const manifest = project.manifests.in(folderOf(resolution.manifest));
      const entry = manifest && dependencyEntries(project, manifest).find(({ key }) => key === resolution.name);
      if (entry) return describeDependency(entry, manifest, project, registry);
      return { sentences: [[`${resolution.name} is declared in `, { file: resolution.manifest }, '.']] };
    }
    case 'undeclared':
      return fromRegistry(resolution.name, whyNotSent(resolution.name, folderOf(importer), project, registry), []);
    case 'supplied':
      return { sentences: [[`Supplied by ${resolution.by}.`]] };
    case 'unknown':
      return { sentences: [[`Not checked: ${resolution.reason}.`]] };
    case 'no-file':
      return { sentences: [] };
  }
}

function describeDependency(
  entry: DependencyEntry,
  manifest: Manifest,
  project: Project,
  registry: Registry,
): Description {
  const { key, spec, registryName: name = key } = entry;
  const text = project.tree.read(manifest.path) ?? '';
  const { line } = new LineMap(text).positionOf(entryLocator(text)(entry).start);
  const fields = DEPENDENCY_FIELDS.filter((field) => Object.hasOwn(asRecord(manifest.json[field]), key));
  const declared = [`${key} ${spec} is declared in ${fields.join(' and ')} of `, { file: manifest.path, line }, '.'];
  const own = project.workspaces.linkedPackage(key, manifest.folder, manifest);
  if (own) return { sentences: [declared, ['It is the package at ', { file: own.path }, '.']] };
  const locked = project.lockfiles
    .pinsOf(key, manifest)
    .flatMap(({ lockfile, version }) => (version ? [[{ file: lockfile }, ` locks it at ${version}.`]] : []));
  const refusal = whyNotLookedUp(entry) ?? whyNotSent(name, manifest.folder, project, registry);
  return fromRegistry(name, refusal, [declared, ...locked]);
}

function fromRegistry(packageName: string, refusal: string | undefined, sentences: LinkedSentence[]): Description {
  return refusal ? { sentences: [...sentences, [`Not looked up: ${refusal}.`]] } : { sentences, packageName };
}

function describeVariable(read: EnvRead, file: string, project: Project): LinkedSentence[] {
  const reason = whyNeedsNoDeclaration(project, file, read);
  const place = project.env.find(read.name, file);
  if (place) return [[`${read.name} is declared in `, place, '.']];
  return reason ? [[`${read.name} needs no declaration: ${reason}.`]] : [];
}
