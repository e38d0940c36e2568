import ignore, { type Ignore } from 'ignore';
import { memoize } from '../common/collections.ts';
import { childPath, folderOf, foldersUpFrom } from '../common/paths.ts';

interface Rule {
  readonly line: string;
  /** A text that every path holds which the rule matches. */
  readonly literal: string;
}

/**
 * Tells whether .gitignore files cover a path, which need not exist. A folder is written with a trailing slash.
 * The files are read through `read`, so this also works on a commit in a bare repository.
 */
export function gitignoreMatcher(read: (path: string) => string | undefined): (path: string) => boolean {
  // A monorepo's packages mostly have the same rules.
  const [readRules, compile] = [memoize(rulesOf), memoize(compileRules)];
  const rulesIn = memoize((folder: string): readonly Rule[] => readRules(read(childPath(folder, '.gitignore')) ?? ''));
  // Rules are slow to compile, and nearly all of them name something that the path lacks.
  const verdictOf = (rules: readonly Rule[], path: string): ReturnType<Ignore['test']> | undefined => {
    const lines = rules.filter(({ literal }) => path.includes(literal)).map(({ line }) => line);
    return lines.length === 0 ? undefined : compile(lines.join('\n')).test(path);
  };

  const isIgnored = memoize((path: string): boolean => {
    const parent = folderOf(path.replace(/\/$/, ''));
    if (parent !== '' && isIgnored(`${parent}/`)) return true;
    for (const folder of foldersUpFrom(parent)) {
      const verdict = verdictOf(rulesIn(folder), folder === '' ? path : path.slice(folder.length + 1));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  });

  return (path) => path !== '' && isIgnored(path);
}

function rulesOf(text: string): Rule[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
  return lines.map((line) => {
    const words = line.replace(/[[\\].*/s, '').match(/[\w.-]+/g) ?? [];
    return { line, literal: words.toSorted((a, b) => b.length - a.length)[0] ?? '' };
  });
}

function compileRules(text: string): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
}
