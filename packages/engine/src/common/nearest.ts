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

const MAX_EDITS = 2;
/** Verbs that an author who half remembers a name will swap for one another. */
const ACCESS_VERB = /^(get|find|fetch|load|read|create|make|build|new|init)$/;

function costOfMistake(written: string, candidate: string): number | undefined {
  // A shared scope or folder says nothing about how alike two names are.
  const shared = written.lastIndexOf('/') + 1;
  const skip = candidate.startsWith(written.slice(0, shared)) ? shared : 0;
  const a = written.slice(skip).toLowerCase();
  const b = candidate.slice(skip).toLowerCase();
  const edits = distance(a, b);
  const shorter = Math.min(a.length, b.length);
  if (edits <= Math.min(MAX_EDITS, Math.floor(shorter / 4))) return edits;
  if (shorter < 4) return undefined;
  if (edits === 2 && sortedLetters(a) === sortedLetters(b)) return edits;
  return areSameWords(wordsOf(written), wordsOf(candidate)) ? edits : undefined;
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

/** True for `calcTax` and `calculateTax`, and for `getUser` and `findUser`. */
function areSameWords(a: string[], b: string[]): boolean {
  if (a.length !== b.length || a.length === 0) return false;
  return a.every((word, index) => {
    const other = b[index] ?? '';
    if (word === other || (index === 0 && a.length > 1 && ACCESS_VERB.test(word) && ACCESS_VERB.test(other)))
      return true;
    return Math.min(word.length, other.length) >= 3 && (other.startsWith(word) || word.startsWith(other));
  });
}
