import diffSequences from '@jest/diff-sequences';
import { splitLines } from '../common/text.ts';

/** The 1-based lines of `after` that are not carried over from `before`. Line endings are not compared. */
export function addedLines(before: string, after: string): Set<number> {
  const newLines = splitLines(after);
  const added = new Set(newLines.map((_, index) => index + 1));
  for (const [, newIndex] of matchLines(splitLines(before), newLines)) added.delete(newIndex + 1);
  return added;
}

/** A run of lines that was replaced, as 0-based ranges whose ends are exclusive. */
export interface Hunk {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
}

export function hunksOf(oldLines: readonly string[], newLines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [oldStart, newStart] = [0, 0];
  for (const [oldEnd, newEnd] of [...matchLines(oldLines, newLines), [oldLines.length, newLines.length] as const]) {
    if (oldEnd > oldStart || newEnd > newStart) hunks.push({ oldStart, oldEnd, newStart, newEnd });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
  return hunks;
}

/** The old and the new index of each line that is carried over. */
function matchLines(oldLines: readonly string[], newLines: readonly string[]): (readonly [number, number])[] {
  const inOld = new Set(oldLines);
  const inNew = new Set(newLines);
  // A line that only one side has can match nothing. Leaving those out keeps a rewritten file quick to compare.
  const oldShared = oldLines.flatMap((text, index) => (inNew.has(text) ? [index] : []));
  const newShared = newLines.flatMap((text, index) => (inOld.has(text) ? [index] : []));

  const pairs: (readonly [number, number])[] = [];
  diffSequences(
    oldShared.length,
    newShared.length,
    (oldIndex, newIndex) => oldLines[oldShared[oldIndex] ?? 0] === newLines[newShared[newIndex] ?? 0],
    (length, oldIndex, newIndex) => {
      for (let step = 0; step < length; step += 1)
        pairs.push([oldShared[oldIndex + step] ?? 0, newShared[newIndex + step] ?? 0]);
    },
  );
  return pairs;
}

/** The share of two texts, from 0 to 1, that lies in lines they both have. */
export function similarity(a: string, b: string): number {
  const unmatched = new Map<string, number>();
  for (const line of splitLines(a)) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  let shared = 0;
  for (const line of splitLines(b)) {
    const left = unmatched.get(line) ?? 0;
    if (left === 0) continue;
    unmatched.set(line, left - 1);
    shared += line.length + 1;
  }
  return Math.min(1, shared / Math.max(a.length, b.length, 1));
}
