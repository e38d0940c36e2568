// An assertion that is gone may have gone anywhere: into other code of the test, or with a branch that it no longer needs.
import { groupBy } from '../../common/collections.ts';
import { compact } from './expression.ts';
import { CHAIN_WORD, MATCHERS } from './matchers.ts';
import { strengthOf, TELLING } from './strength.ts';
import type { Test } from './test-file.ts';
import type { Weakening } from './weakening.ts';
import { wordsIn } from './words.ts';

/** What is written in an assertion's place to keep a test from failing, or from looking empty. */
const FILLER =
  /^(try|catch|e|err|error|_\w*|console|log|warn|return|void|await|t|pass|expect|assert|ok|true|to[A-Z]\w*|if|length|first|Object)$/;
const REMARKS = /(^|\s)\/\/.*|^\s*\/?\*.*|\bconsole\.\w+\(.*/gm;
/** What the rest of a test would fail without, or a call that only sounds like an assertion. */
const PRECONDITION = /^(\w+\.)?exists\w*\(|^(waitFor|check|verify|ensure|(get|find)(All)?By)\w*$/;

/** Whether a test does nothing but lose what it loses. */
export function isPlainLoss({ how, lost, isOffset, after: narrowed }: Weakening, before: Test, after: Test): boolean {
  if (how !== 'dropped' && how !== 'narrowed' && how !== 'rarer')
    return how !== 'loosened' || !(isOffset || handsResultOn(before, after));
  const [old, now] = [codeWordsOf(before), codeWordsOf(after)];
  // A list that was written out is narrowed to its length or to one index, and neither number stood there.
  const numbers = narrowed?.text.match(/\b\d+\b/g) ?? [];
  const named = new Set([...lost.flatMap(({ subject }) => wordsIn(subject.written)), ...numbers]);
  const gained = [...now].filter(
    ([word, uses]) => uses.length > (old.get(word)?.length ?? 0) && !isFiller(word) && !named.has(word),
  );
  const losesBranch = after.text.split(/\belse\b/).length < before.text.split(/\belse\b/).length;
  // A variable that only recorded what happened goes with the stand-in that set it.
  const isGoneProbe = (name: string): boolean => before.text.includes(`let ${name} `) && !now.has(name);
  const isIncidental = lost.every(({ subject: { written } }) => PRECONDITION.test(written) || isGoneProbe(written));
  return gained.length === 0 && !callsAnew(before, after) && !losesBranch && !isIncidental;
}

/** Whether a value becomes a range, a choice or anything at all, or its assertion can no longer fail. */
export function isGross({ how, instead, lost }: Weakening): boolean {
  if (!instead) return how === 'swallowed';
  const wasPinned = lost.some(({ demand }) => demand === 'equals');
  return strengthOf(instead) < TELLING || (wasPinned && /^(above|below|oneOf)$/.test(instead.demand));
}

/** A call that is new, or gets other arguments, may have taken the assertion over. */
function callsAnew(before: Test, after: Test): boolean {
  const old = compact(before.text);
  const calls = after.text
    .slice(after.heading.end - after.start)
    .replace(REMARKS, '')
    .matchAll(/([\w$]+)\([^()]*\)?/g);
  return [...calls].some(
    ([call, name = '']) => !isFiller(name) && !/^(async|function)$/.test(name) && !old.includes(compact(call)),
  );
}

export function isFiller(word: string): boolean {
  return FILLER.test(word) || CHAIN_WORD.test(word) || MATCHERS.has(word);
}

/** A new statement that only calls a function may be an assertion that izri cannot read. */
function handsResultOn(before: Test, after: Test): boolean {
  const calledIn = ({ text }: Test): string[] =>
    Array.from(text.matchAll(/\n[ \t]*(?:await )?([\w$]+)\([^)]/g), ([, name = '']) => name);
  const old = new Set(calledIn(before));
  return calledIn(after).some((name) => !old.has(name) && !FILLER.test(name) && !MATCHERS.has(name));
}

export function codeWordsOf({ text, start, heading }: Test): Map<string, string[]> {
  const code = text.slice(0, Math.max(heading.start - start, 0)) + text.slice(heading.end - start);
  return groupBy(wordsIn(code.replace(REMARKS, '')), (word) => word);
}
