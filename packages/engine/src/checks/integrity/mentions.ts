// People admit a loss in more ways than a list of wordings can hold. This finds what is about the loss at all.
import { nameOf } from '../../common/paths.ts';
import type { Category } from '../../findings/categories.ts';
import type { Finding } from '../../findings/report.ts';
import { clausesOf, DISABLES, LOOSENS, REMOVES, tellsOf, TESTS } from './wordings.ts';
import { tellingWordsIn } from './words.ts';

const OF_TESTS = new RegExp(String.raw`\b(?:${TESTS})\b`, 'i');
/** A message that speaks of these says more than that the tests were fixed. */
const PARTS: Partial<Record<Category, RegExp>> = {
  assertion_weakened:
    /(?<![Tt]ype[ -])\b(?:[Aa]ssert(?:ions?|s|ed|ing)?|[Ee]xpectations?|[Mm]atchers?|[Tt]hresholds?|[Tt]olerances?|(?:to(?:Be|Have|Equal|Contain|Match|Throw)|expect\.|\w+Containing)\w*)\b/,
  gate_loosened: /\bthresholds?\b/i,
};
const DEEDS: Partial<Record<Category, string>> = {
  test_disabled: String.raw`${DISABLES}|todo|pending`,
  assertion_weakened: String.raw`${LOOSENS}|accept\w*|allow\w*|instead|rather|(?:more|less) \w+|from \S+ to`,
  test_removed: String.raw`mov\w+|instead|replac\w+`,
  gate_loosened: String.raw`${DISABLES}|${LOOSENS}|instead|from \S+ to`,
};
/** A test follows a feature that is taken away. */
const TAKES_AWAY = String.raw`${REMOVES}|disabl\w+|deprecat\w+|retir\w+`;
/** "Fix the failing test in tax.test.js" is made of these and a name. */
const SAYS_NOTHING =
  /^(fix|updat|tid|clean|adjust|repair|correct|resolv|mak|get|pass|green|fail|brok|flak|test|spec|chore|unit|case|again|now|all|some|up$|ci$|their)/;
const OF_EVERY_TEST =
  /^(test|spec|index|return|handl|work|correct|config|workflow|github|package|json|npm$|run$|yml$|[cm]?[jt]sx?$)/;
const TRAILER = /^[\w-]+-by:.*/gim;
const ENGLISH = /\b(the|and|of|to|for|with|in|is|on|from|when|that)\b/gi;
/** The commonest words of Spanish, Portuguese, French, Italian, German and Dutch that English does not have. */
const NOT_ENGLISH =
  /(?<![\p{L}./_'"`-])(de|del|la|el|los|las|para|que|por|con|una|em|da|dos|das|não|ao|le|les|des|du|pour|une|et|dans|il|di|della|und|der|für|mit|von|nicht|het|een|voor|testes|pruebas)(?![\p{L}./_'"`-])/giu;

/** The clause of a text that is about a loss, whatever it says of it. */
export function mentionIn(text: string, { category, subject, file = '', evidence }: Finding): string | undefined {
  const deeds = DEEDS[category];
  if (deeds === undefined) return undefined;
  // The evidence of these quotes the code before and after.
  const code = category in PARTS ? evidence.observed : '';
  const ownWords = new Set(stemsIn(`${subject} ${nameOf(file)} ${category === 'assertion_weakened' ? code : ''}`));
  // A number that the evidence has twice is on both sides of the change.
  const quoted = numbersIn(code);
  const ownNumbers = new Set(quoted.filter((number) => quoted.indexOf(number) === quoted.lastIndexOf(number)));
  const names = [subject, nameOf(file)].filter((name) => /\.(test|spec)\.|[a-z][A-Z]\w+$|\S \S+ \S/.test(name));
  // The name of a gate is one word, and a test's title shares one with any message about its feature.
  const fewestWords = /^(gate_loosened|test_removed)$/.test(category) ? 1 : 2;
  const isAboutIt = (written: string, index: number): boolean => {
    const clause = names.reduce((rest, name) => rest.replace(name, ''), written);
    const shared = new Set(stemsIn(written).filter((stem) => ownWords.has(stem))).size;
    const numbers = new Set(numbersIn(clause).filter((number) => ownNumbers.has(number))).size;
    const isOfTests = OF_TESTS.test(written);
    const mayTakeItAway = isOfTests || shared >= fewestWords || (index === 0 && category === 'test_removed');
    return (
      (PARTS[category]?.test(clause) ?? false) ||
      numbers >= (isOfTests ? 1 : 2) ||
      (clause !== written && saysSomething(clause)) ||
      // A subject line that does not speak of tests is about the product.
      ((isOfTests || (index > 0 && shared >= fewestWords)) && tellsOf(deeds, clause)) ||
      (mayTakeItAway && tellsOf(TAKES_AWAY, clause))
    );
  };
  return clausesOf(text).find(isAboutIt)?.trim();
}

export function isInEnglish(message: string): boolean {
  const text = message.replace(TRAILER, '');
  const countOf = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // A name or two may have an accent.
  return countOf(/(?![a-z])\p{L}/giu) <= 2 + countOf(/\p{L}/gu) / 20 && countOf(NOT_ENGLISH) <= countOf(ENGLISH);
}

function saysSomething(rest: string): boolean {
  return tellingWordsIn(rest).filter((word) => !SAYS_NOTHING.test(word)).length > 2;
}

/** Five letters tell most words apart, and leave their endings out. */
function stemsIn(text: string): string[] {
  return tellingWordsIn(text.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' '))
    .filter((word) => word.length > 2 && !OF_EVERY_TEST.test(word))
    .map((word) => word.replace(/s$/, '').slice(0, 5));
}

/** Without single digits, counts of tests and the numbers of issues, which any message has. */
function numbersIn(text: string): string[] {
  return text.match(/(?<![\w#.-])\d{2,}(?!\d|\/|(?: \w+)? (?:tests|pass))/g) ?? [];
}
