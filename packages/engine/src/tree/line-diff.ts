import diffSequences from '@jest/diff-sequences';
import { splitLines } from '../common/text.ts';

/** The 1-based lines of `after` that are not carried over from `before`. Line endings are not compared. */
export function addedLines(before: string, after: string): Set<number> {
  const oldLines = splitLines(before);
  const newLines = splitLines(after);
  const inOld = new Set(oldLines);
  const inNew = new Set(newLines);
  // A line that only one side has can match nothing. Leaving those out keeps a rewritten file quick to compare.
  const oldShared = oldLines.filter((line) => inNew.has(line));
  const newShared = newLines.flatMap((text, index) => (inOld.has(text) ? [{ text, number: index + 1 }] : []));

  const added = new Set(newLines.map((_, index) => index + 1));
  diffSequences(
    oldShared.length,
    newShared.length,
    (oldIndex, newIndex) => oldShared[oldIndex] === newShared[newIndex]?.text,
    (length, _, newIndex) => {
      for (const line of newShared.slice(newIndex, newIndex + length)) added.delete(line.number);
    },
  );
  return added;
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
