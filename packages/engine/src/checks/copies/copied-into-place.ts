import { perTree } from '../../analysis/derived.ts';
import { remember } from '../../common/collections.ts';
import {
  folderOf,
  foldersUpFrom,
  isRelative,
  isWithin,
  joinPath,
  leavesRoot,
  nameOf,
  relativePath,
} from '../../common/paths.ts';
import type { FileContext } from '../file-context.ts';
import { automationFiles } from '../paths/made-later.ts';
import { copiesIn, type Copy } from './read-copies.ts';

/**
 * Why a module that is at none of the paths tried may be there once a build has copied files. A copy excuses only
 * what it is seen to bring, so that `cp -r assets src` does not hide every missing file in `src`.
 */
export function whyCopiedIntoPlace(file: FileContext, specifier: string, tried: readonly string[]): string | undefined {
  for (const script of automationFiles(file.project.tree)) {
    for (const copy of copiesOf(file, script)) {
      if (tried.some((path) => brings(file, copy, path.replace(/\/$/, '')))) return `${script} puts the file in place`;
      if (isRelative(specifier) && resolvesFromCopy(file, copy, specifier))
        return `${script} copies the importing file to another folder`;
    }
  }
  return undefined;
}

/** An editor's edits seldom touch a script, so what was read of each is kept while its text is the same. */
const readScripts = perTree(() => new Map<string, { readonly text: string; readonly copies: Copy[] }>());

function copiesOf({ project }: FileContext, script: string): Copy[] {
  const text = project.tree.readAsPremise(script) ?? '';
  const home = project.manifests.above(folderOf(script))[0]?.folder ?? '';
  const read = readScripts(project.tree);
  if (read.get(script)?.text !== text) read.delete(script);
  return remember(read, script, () => ({ text, copies: copiesIn(script, text, home) })).copies;
}

function brings({ project: { tree }, resolver }: FileContext, { from, to, written }: Copy, path: string): boolean {
  // A workflow's or an image's folder is not known, so a destination of several steps fits under any.
  const steps = joinPath(written);
  const tails = steps.includes('/') ? foldersUpFrom(folderOf(path)).map((folder) => joinPath(folder, steps)) : [];
  const source = from?.replace(/(^|\/)[^/]*[*{$].*/, '');
  const isUnseen = source === undefined || leavesRoot(source) || !(tree.isFolder(source) || tree.isFile(source));
  // Where the destination is a folder, the source keeps its name inside it.
  const inside = (place: string): string[] => (source && source === from ? [joinPath(place, nameOf(source))] : []);
  return [to, ...tails]
    .flatMap((place) => [place, ...inside(place)])
    .some((place) => {
      if (tree.isFile(place)) return false;
      if (/\.\w+$/.test(place) && [stemOf(path), `${path}/index`].includes(stemOf(place))) return true;
      if (!isWithin(place, path)) return false;
      if (isUnseen) return !tree.isFolder(place);
      return tree.isFolder(source) && resolver.locator.find(joinPath(source, relativePath(place, path))) !== undefined;
    });
}

function stemOf(path: string): string {
  return path.replace(/(\.d)?\.([cm]?[jt]sx?|json|vue|svelte)$/, '');
}

function resolvesFromCopy({ path, resolver }: FileContext, { from, to }: Copy, specifier: string): boolean {
  const source = from?.replace(/\/[^/]*\*.*/, '');
  if (!source || !isWithin(source, path)) return false;
  const below = source === path ? '' : relativePath(source, folderOf(path));
  const homes = source === path ? [to, folderOf(to)] : [to, joinPath(to, nameOf(source))];
  return homes.some((home) => resolver.locator.find(joinPath(home, below, specifier)) !== undefined);
}
