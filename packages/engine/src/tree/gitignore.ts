import ignore, { type Ignore } from 'ignore';
import { memoize } from '../common/collections.ts';
import { childPath, folderOf, foldersUpFrom } from '../common/paths.ts';

/**
 * Tells whether .gitignore files cover a path, which need not exist. A folder is written with a trailing slash.
 * The files are read through `read`, so this also works on a commit in a bare repository.
 */
export function gitignoreMatcher(read: (path: string) => string | undefined): (path: string) => boolean {
  // A monorepo's packages mostly have the same rules, which are slow to compile.
  const compile = memoize((text: string) => ignore({ ignorecase: false, allowRelativePaths: true }).add(text));
  const rulesIn = memoize((folder: string): Ignore | undefined => {
    const text = read(childPath(folder, '.gitignore'));
    return text === undefined ? undefined : compile(text);
  });

  const isIgnored = memoize((path: string): boolean => {
    const parent = folderOf(path.replace(/\/$/, ''));
    if (parent !== '' && isIgnored(`${parent}/`)) return true;
    for (const folder of foldersUpFrom(parent)) {
      const verdict = rulesIn(folder)?.test(folder === '' ? path : path.slice(folder.length + 1));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  });

  return (path) => path !== '' && isIgnored(path);
}
