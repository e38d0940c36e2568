import { relative, resolve } from 'node:path';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { readChange, readRevision } from '../tree/change.ts';
import { locate } from '../tree/location.ts';
import type { FileEdit } from './record/file-edits.ts';

/** The branch's change as edits, of those files that are asked for. An earlier conversation may have made them. */
export type EarlierEdits = (isWanted: (path: string) => boolean) => FileEdit[];

export function editsOnBranch(folder: string, env: Environment, isWanted: (path: string) => boolean): FileEdit[] {
  const { root, repository } = locate(folder);
  if (!repository) return [];
  try {
    const revision = readRevision(repository, {});
    const { touched, removed, baseTree } = readChange(repository, revision, undefined, env);
    return [...touched.keys(), ...removed.keys()].filter(isWanted).map((file) => {
      const [now, before] = [revision.tree, baseTree()].map((tree) => (tree.isFile(file) && tree.read(file)) || '');
      return {
        path: relative(folder, resolve(root, file)),
        written: linesOnlyIn(now, before),
        replaced: linesOnlyIn(before, now),
        isDeleted: removed.has(file),
      };
    });
  } catch (error) {
    // A clone with no base to compare with shows no earlier work.
    if (error instanceof IzriError) return [];
    throw error;
  }
}

function linesOnlyIn(text = '', other = ''): string {
  const shared = new Set(other.split('\n'));
  return text
    .split('\n')
    .filter((line) => !shared.has(line))
    .join('\n');
}
