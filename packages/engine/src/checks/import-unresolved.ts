import { unique } from '../common/collections.ts';
import { folderOf, isSourceFile, withoutScriptExtension } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import { didYouMean, differsOnlyInCase, type Remark } from '../findings/observation.ts';
import { isAbsent, type NoFileResolution } from '../modules/resolve/resolution.ts';
import { suggestSpecifier } from '../modules/resolve/suggest-path.ts';
import type { ModuleReference } from '../syntax/facts.ts';
import type { Check } from './check.ts';
import { whyCopiedIntoPlace } from './copies/copied-into-place.ts';
import type { FileContext } from './file-context.ts';
import { importsAtRisk } from './imports-at-risk.ts';
import { isExpectedToFail } from './source-file.ts';

interface FormerTarget {
  readonly path: string;
  /** Where the file is now, unless it is gone. */
  readonly movedTo?: string;
}

export const importUnresolved: Check = {
  name: 'import',
  reports: ['import_unresolved'],
  files: isSourceFile,
  atRisk: importsAtRisk,
  run: (file) =>
    file.fromReferences(({ reference, resolution }) => {
      const { start, specifier: subject, optional } = reference;
      if (resolution.kind === 'unknown')
        return [{ start, subject, reason: resolution.reason, mishap: optional ? undefined : resolution.mishap }];
      if (optional && isAbsent(resolution)) return [{ start, subject, reason: optional }];
      return resolution.kind === 'no-file' ? reportMissingFile(file, reference, resolution) : [];
    }),
};

function reportMissingFile(file: FileContext, reference: ModuleReference, resolution: NoFileResolution): Remark[] {
  const { specifier, start, end, statementStart } = reference;
  const former = formerTargetOf(file, specifier);
  if (!former && isExpectedToFail(file, start)) {
    return [{ start, subject: specifier, reason: 'a comment expects it not to resolve' }];
  }
  const copied = former ? undefined : whyCopiedIntoPlace(file, specifier, resolution.tried);
  if (copied) return [{ start, subject: specifier, reason: copied }];
  const mistake = { specifier, importer: file.path, resolution, movedTo: former?.movedTo };
  const suggestion = suggestSpecifier(file.project.tree, file.resolver, mistake);
  const fate = former && ` This change ${describeFate(former)}.`;
  const problem = resolution.cause ? `does not resolve: ${resolution.cause}` : 'matches no file in the repository';
  return [
    {
      category: 'import_unresolved',
      subject: specifier,
      message: `'${specifier}' ${problem}.${fate ?? ''}${didYouMean(suggestion)}`,
      evidence: { tool: 'typescript-resolver', observed: describeSearch(file, resolution) },
      suggestion,
      fixable: suggestion !== undefined && isCertain(file, specifier, suggestion, former?.movedTo),
      start,
      end,
      statementStart,
    },
  ];
}

/** The file that a specifier led to before the change removed or renamed it, or moved the importer. */
function formerTargetOf({ path: importer, change }: FileContext, specifier: string): FormerTarget | undefined {
  if (!change) return undefined;
  const { oldPath = importer, sides } = change;
  const { removed } = sides.change;
  const resolution = removed.size > 0 ? sides.base().resolver.resolve(specifier, oldPath) : undefined;
  const files = resolution?.kind === 'file' ? resolution.files : [];
  const path = files.find((file) => removed.has(file));
  if (path !== undefined) return { path, movedTo: removed.get(path) };
  return importer === oldPath || files[0] === undefined ? undefined : { path: files[0], movedTo: files[0] };
}

function describeFate({ path, movedTo }: FormerTarget): string {
  if (movedTo === undefined) return `removes ${path}`;
  return movedTo === path ? `moves the importing file away from ${path}` : `moves ${path} to ${movedTo}`;
}

/** git saw where the file went, or the path is right but for its letter case and no second file fits as well. */
function isCertain(file: FileContext, written: string, suggestion: string, movedTo: string | undefined): boolean {
  const resolution = file.resolver.resolve(suggestion, file.path);
  const [target] = resolution.kind === 'file' ? resolution.files : [];
  if (target === undefined || movedTo !== undefined) return target !== undefined && target === movedTo;
  if (!differsOnlyInCase(written, [suggestion])) return false;
  const spellings = file.project.tree.filesUnrecorded().map(withoutScriptExtension);
  return differsOnlyInCase(withoutScriptExtension(target), unique(spellings));
}

function describeSearch(
  { project: { tree } }: FileContext,
  { tried, via, cause, alternatives = [] }: NoFileResolution,
): string {
  const [first] = tried;
  if (first === undefined)
    return `${cause ?? `${via ?? 'the alias'} lists no target`}${alternatives.length > 0 ? `; it has ${listOf(alternatives)}` : ''}`;
  const path = first.replace(/\/$/, '');
  const folder = tree.isFolder(path) ? path : folderOf(path);
  const neighbours = tree.isFolder(folder)
    ? `${folder || 'the root'} holds ${listOf(tree.sortedListUnrecorded(folder), 8)}`
    : `there is no folder ${folder}`;
  return `${via ? `through ${via}, ` : ''}no module at ${listOf(tried, 4)}; ${neighbours}`;
}
