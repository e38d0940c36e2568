import { isBuiltin } from 'node:module';
import { distance } from 'fastest-levenshtein';
import { npmHighImpact } from 'npm-high-impact';
import { once } from '../common/collections.ts';

const popularNames = once((): ReadonlySet<string> => new Set(npmHighImpact));

/** The most used packages exist and are not new. `fs` and its like are much installed too, but by mistake. */
export function isPopular(name: string): boolean {
  return popularNames().has(name) && !isBuiltin(name);
}

const SHORTEST_FOR_ONE_EDIT = 4;
const SHORTEST_FOR_TWO_EDITS = 10;

/** The most used package that a name looks like. Many honest names do, so this only ever adds to a finding. */
export function popularLookAlike(written: string): string | undefined {
  const name = written.toLowerCase();
  const [letters, words] = [withoutSeparators(name), sortedWords(name)];
  const likenesses: ((other: string) => boolean)[] = [
    (other) => withoutSeparators(other) === letters,
    (other) => other.length >= SHORTEST_FOR_ONE_EDIT && (distance(name, other) === 1 || isSwap(name, other)),
    (other) => sortedWords(other) === words,
    (other) => other.slice(other.indexOf('/') + 1).length >= SHORTEST_FOR_TWO_EDITS && distance(name, other) === 2,
  ];
  // The list starts with the most downloaded.
  const candidates = npmHighImpact.filter((other) => other !== written && Math.abs(other.length - name.length) <= 3);
  return likenesses.map((isLike) => candidates.find((other) => isLike(other) && isPopular(other))).find(Boolean);
}

function withoutSeparators(name: string): string {
  return name.replace(/[@/._-]/g, '');
}

function sortedWords(name: string): string {
  return name
    .split(/[@/._-]/)
    .filter(Boolean)
    .sort()
    .join(' ');
}

function isSwap(name: string, other: string): boolean {
  let at = 0;
  while (at < name.length && name[at] === other[at]) at += 1;
  return name.slice(0, at) + name.charAt(at + 1) + name.charAt(at) + name.slice(at + 2) === other;
}
