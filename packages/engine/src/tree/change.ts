import { memoize, once } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { isManifest, isSourceFile, nameOf } from '../common/paths.ts';
import { findBase, unknownRef } from './base.ts';
import { workingTree, workingTreeSoon } from './disk.ts';
import { commitTree, indexTree } from './git-objects.ts';
import { gitRecords, type Repository, resolveCommit } from './git.ts';
import { addedLines, similarity } from './line-diff.ts';
import type { Tree } from './tree.ts';

export interface RevisionRequest {
  readonly head?: string;
  readonly staged?: boolean;
}

/** The files under judgement. */
export interface Revision {
  readonly tree: Tree;
  /** The commit that `tree` was read from, when it is one. */
  readonly commit?: string;
  readonly staged?: boolean;
  readonly untracked?: readonly string[];
}

export interface Change {
  readonly baseCommit: string | undefined;
  /** The last commit of the change. Uncommitted work may lie on top of it. */
  readonly headCommit: string | undefined;
  readonly baseTree: () => Tree;
  /** Each added, edited or renamed file, with its path at the base if it had one. */
  readonly touched: ReadonlyMap<string, string | undefined>;
  /** Each path that is gone, with its new path if it was renamed. */
  readonly removed: ReadonlyMap<string, string | undefined>;
  readonly isAddedLine: (file: string, line: number) => boolean;
}

type Side = Pick<Revision, 'commit' | 'staged'>;

/** What git says of a change, which leaves out untracked files. */
interface Comparison extends Pick<Change, 'baseCommit' | 'headCommit' | 'baseTree'> {
  readonly records: readonly string[];
}

const RENAME_SIMILARITY = 0.5;
const MAX_RENAME_COMPARISONS = 10_000;

export function readRevision(repository: Repository, { head, staged }: RevisionRequest): Revision {
  if (head !== undefined) {
    const commit = resolveCommit(repository, head);
    if (!commit) throw unknownRef(repository, head, '--head');
    return { tree: commitTree(repository, commit), commit };
  }
  if (repository.bare) throw new IzriError('This repository has no working tree. Name a commit with --head.');
  return staged ? { tree: indexTree(repository), staged } : workingTree(repository);
}

/** What a revision changes since its merge base with `ref`, or with the branch that it will be merged into. */
export function readChange(
  repository: Repository,
  revision: Revision,
  ref: string | undefined,
  env: Environment,
): Change {
  return changeOf(revision, compareWithBase(repository, revision, ref, env));
}

/** `readRevision` and `readChange` for the working tree, with git's commands side by side. */
export async function readWorkingChange(
  repository: Repository,
  ref: string | undefined,
  env: Environment,
): Promise<{ revision: Revision; change: Change }> {
  const [revision, comparison] = await workingTreeSoon(repository, () => {
    const found = compareWithBase(repository, {}, ref, env);
    if (found.records.length > 0) found.baseTree();
    return found;
  });
  return { revision, change: changeOf(revision, comparison) };
}

/** What a revision changes since one commit. Without one, every file is new. */
export function changeSince(repository: Repository, revision: Revision, baseCommit: string | undefined): Change {
  return changeOf(revision, compare(repository, revision, baseCommit));
}

function compareWithBase(repository: Repository, side: Side, ref: string | undefined, env: Environment): Comparison {
  const head = side.commit ?? resolveCommit(repository, 'HEAD');
  const baseCommit = findBase(repository, { ref, head, judgesCommit: side.commit !== undefined, env });
  return { ...compare(repository, side, baseCommit), headCommit: head };
}

function compare(repository: Repository, { commit, staged }: Side, baseCommit: string | undefined): Comparison {
  const baseTree = once(() => commitTree(repository, baseCommit));
  // Plumbing commands neither refresh the index nor follow the user's diff settings.
  const command = commit ? ['diff-tree', '-r'] : ['diff-index', ...(staged ? ['--cached'] : [])];
  const records =
    baseCommit === undefined
      ? []
      : diffRecords(repository, [...command, '--name-status', baseCommit, ...(commit ? [commit] : [])]);
  return { baseCommit, headCommit: commit, baseTree, records };
}

function changeOf(revision: Revision, { records, baseCommit, headCommit, baseTree }: Comparison): Change {
  const touched = new Map<string, string | undefined>();
  const removed = new Map<string, string | undefined>();

  if (baseCommit === undefined) for (const path of revision.tree.entries.keys()) touched.set(path, undefined);
  else {
    for (let index = 0; index < records.length;) {
      const status = records[index++]?.[0];
      const oldPath = records[index++] ?? '';
      const path = status === 'R' ? (records[index++] ?? '') : oldPath;
      if (status === 'D' || status === 'R') removed.set(oldPath, status === 'R' ? path : undefined);
      if (status !== 'D') touched.set(path, status === 'A' ? undefined : oldPath);
    }
    for (const path of revision.untracked ?? []) touched.set(path, removed.delete(path) ? path : undefined);
    if (revision.untracked) {
      dropUnedited(revision.tree, baseTree, touched);
      pairUnstagedRenames(revision, baseTree, touched, removed);
    }
  }

  const addedIn = memoize((file: string) =>
    addedLines(baseTree().read(touched.get(file) ?? file) ?? '', revision.tree.read(file) ?? ''),
  );
  const isAddedLine = (file: string, line: number): boolean =>
    touched.has(file) && (touched.get(file) === undefined || addedIn(file).has(line));
  return { baseCommit, headCommit, baseTree, touched, removed, isAddedLine };
}

/** Finding an edited rename needs the files' contents, which a partial or damaged clone may lack. */
function diffRecords({ root }: Repository, [command = '', ...args]: readonly string[]): string[] {
  const diff = (renames: string): string[] =>
    gitRecords(root, [command, '-z', renames, '-l5000', '--ignore-submodules', ...args, '--']);
  try {
    return diff('--find-renames');
  } catch {
    return diff('--find-renames=100%');
  }
}

function isChecked(path: string): boolean {
  return isSourceFile(path) || isManifest(path) || /\.(mdx?|ya?ml|sh)$/.test(path);
}

/** Without a refreshed index, git also lists files of which only the timestamp changed. */
function dropUnedited(tree: Tree, baseTree: () => Tree, touched: Map<string, string | undefined>): void {
  const listed = [...touched.keys()].filter((path) => touched.get(path) === path && isChecked(path));
  if (listed.length > 0) baseTree().prefetch(listed);
  for (const path of listed) {
    const text = tree.read(path);
    if (text !== undefined && text === baseTree().read(path)) touched.delete(path);
  }
}

/** git sees a file moved without `git add` as one deletion and one unrelated new file. */
function pairUnstagedRenames(
  { tree, untracked = [] }: Revision,
  baseTree: () => Tree,
  touched: Map<string, string | undefined>,
  removed: Map<string, string | undefined>,
): void {
  const gone = [...removed.keys()].filter((path) => removed.get(path) === undefined && isChecked(path));
  const fresh = untracked.filter((path) => touched.get(path) === undefined && isChecked(path));
  if (gone.length === 0 || fresh.length === 0) return;

  baseTree().prefetch(gone);
  const compareAll = gone.length * fresh.length <= MAX_RENAME_COMPARISONS;
  const pairs = gone.flatMap((from) =>
    fresh
      .filter((to) => compareAll || nameOf(to) === nameOf(from))
      .map((to) => ({ from, to, score: similarity(baseTree().read(from) ?? '', tree.read(to) ?? '') }))
      .filter(({ score }) => score >= RENAME_SIMILARITY),
  );
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) {
    if (removed.get(from) !== undefined || touched.get(to) !== undefined) continue;
    removed.set(from, to);
    touched.set(to, from);
  }
}
