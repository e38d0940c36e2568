import { kindOfMode } from './git-objects.ts';
import { gitRecords, type Repository } from './git.ts';
import type { EntryKind } from './tree.ts';

/** One file that git finds changed. */
export interface Difference {
  /** Absent for a deleted file. */
  readonly path?: string;
  /** Absent for an added file. */
  readonly before?: { readonly path: string; readonly kind: EntryKind; readonly id: string };
}

/** A commit, the index, or with neither the working tree. */
export interface Side {
  readonly commit?: string;
  readonly staged?: boolean;
}

/** Finding an edited rename needs the files' contents, which a partial or damaged clone may lack. */
export function differencesFrom(repository: Repository, base: string, side: Side): Difference[] {
  try {
    return differences(repository, base, side, '--find-renames');
  } catch {
    return differences(repository, base, side, '--find-renames=100%');
  }
}

/** The files that the index has and a commit has not. */
export function stagedAdditions(repository: Repository, base: string): string[] {
  const staged = differences(repository, base, { staged: true }, '--no-renames');
  return staged.flatMap(({ path, before }) => (before ? [] : (path ?? [])));
}

function differences({ root }: Repository, base: string, { commit, staged }: Side, renames: string): Difference[] {
  // Plumbing commands neither refresh the index nor follow the user's diff settings.
  const command = commit ? ['diff-tree', '-r'] : ['diff-index', ...(staged ? ['--cached'] : [])];
  const flags = ['--raw', '--no-abbrev', '-z', renames, '-l5000', '--ignore-submodules'];
  const records = gitRecords(root, [...command, ...flags, base, ...(commit ? [commit] : []), '--']);
  const found: Difference[] = [];
  for (let index = 0; index < records.length;) {
    const [mode = '', , id = '', , status = ''] = (records[index++] ?? '').slice(1).split(' ');
    const oldPath = records[index++] ?? '';
    const path = status.startsWith('R') ? records[index++] : status === 'D' ? undefined : oldPath;
    found.push({ path, before: /^0+$/.test(mode) ? undefined : { path: oldPath, kind: kindOfMode(mode), id } });
  }
  return found;
}
