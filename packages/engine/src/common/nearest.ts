import { distance } from 'fastest-levenshtein';
import { compareText } from './collections.ts';

/** The candidate that the author most likely meant, or nothing when none is close. */
export function nearest(written: string, candidates: Iterable<string>): string | undefined {
  let best: { name: string; cost: number } | undefined;
  for (const name of candidates) {
    if (name === written) continue;
    const cost = costOfMistake(written, name);
    if (cost === undefined) continue;
    if (!best || cost < best.cost || (cost === best.cost && compareText(name, best.name) < 0)) best = { name, cost };
  }
  return best?.name;
}

function costOfMistake(written: string, candidate: string): number | undefined {
  const a = written.toLowerCase();
  const b = candidate.toLowerCase();
  if (a === b) return 0;
  const edits = distance(a, b);
  const shorter = Math.min(a.length, b.length);
  if (edits <= Math.floor(shorter / 4)) return edits;
  if (edits === 2 && shorter >= 4 && sortedLetters(a) === sortedLetters(b)) return edits;
  return shorter >= 4 && abbreviates(wordsOf(written), wordsOf(candidate)) ? edits : undefined;
}

function sortedLetters(text: string): string {
  return text.split('').sort().join('');
}

function wordsOf(name: string): string[] {
  return name
    .split(/[^\p{L}\d]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
}

/** True for `calcTax` and `calculateTax`: the same words, some of them cut short. */
function abbreviates(a: string[], b: string[]): boolean {
  if (a.length !== b.length || a.length === 0) return false;
  return a.every((word, index) => {
    const other = b[index] ?? '';
    return (
      word === other || (Math.min(word.length, other.length) >= 3 && (other.startsWith(word) || word.startsWith(other)))
    );
  });
}
