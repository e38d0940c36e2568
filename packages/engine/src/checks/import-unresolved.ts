import { folderOf } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import type { ModuleReference } from '../modules/facts.ts';
import type { NoFileResolution } from '../modules/resolve/resolution.ts';
import { suggestSpecifier } from '../modules/resolve/suggest-path.ts';
import { didYouMean } from './observation.ts';
import { isExpectedToFail, type SourceFile } from './source-file.ts';

export function checkImportUnresolved(
  file: SourceFile,
  reference: ModuleReference,
  resolution: NoFileResolution,
): void {
  const { specifier, start, end, statementStart } = reference;
  const former = file.formerTarget?.(specifier);
  if (!former && isExpectedToFail(file, start)) {
    file.refusals.push({ start, subject: specifier, reason: 'a comment expects it not to resolve' });
    return;
  }
  const mistake = { specifier, importer: file.path, resolution, movedTo: former?.movedTo };
  const suggestion = suggestSpecifier(file.project.tree, file.resolver, mistake);
  const fate =
    former &&
    ` This change ${former.movedTo ? `moves ${former.path} to ${former.movedTo}` : `removes ${former.path}`}.`;
  const problem = resolution.cause ? `does not resolve: ${resolution.cause}` : 'matches no file in the repository';
  file.observations.push({
    category: 'import_unresolved',
    subject: specifier,
    message: `'${specifier}' ${problem}.${fate ?? ''}${didYouMean(suggestion)}`,
    evidence: { tool: 'typescript-resolver', observed: describeSearch(file, resolution) },
    suggestion,
    start,
    end,
    statementStart,
  });
}

function describeSearch(
  { project: { tree } }: SourceFile,
  { tried, via, cause, alternatives = [] }: NoFileResolution,
): string {
  const [first] = tried;
  if (first === undefined)
    return `${cause ?? `${via ?? 'the alias'} lists no target`}${alternatives.length > 0 ? `; it has ${listOf(alternatives)}` : ''}`;
  const path = first.replace(/\/$/, '');
  const folder = tree.isFolder(path) ? path : folderOf(path);
  const neighbours = tree.isFolder(folder)
    ? `${folder || 'the root'} holds ${listOf(tree.list(folder).toSorted(), 8)}`
    : `there is no folder ${folder}`;
  return `${via ? `through ${via}, ` : ''}no module at ${listOf(tried, 4)}; ${neighbours}`;
}
