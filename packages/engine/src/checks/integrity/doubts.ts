// A warning needs a loss that nothing else in the change can make up for. Any other is a note, which says what speaks against it.
import { expectationsOf, type TestFate } from './compare-tests.ts';
import type { Expectation } from './expectation.ts';
import type { FileVersions } from './pair-tests.ts';
import { codeWordsOf, isFiller, isGross } from './plain-loss.ts';
import { strengthOf, TELLING } from './strength.ts';
import type { Test } from './test-file.ts';
import type { Weakening } from './weakening.ts';
import { tellingWordsIn, wordsIn } from './words.ts';

const MOVED = 'another test gains assertions on the same thing';
const TEXTS = /(['"`])(?:\\.|(?!\1)[^\\])*\1|(?<=[(,\s])\/(?![/*])(?:\\.|[^\\/\n])+\/[a-z]*/g;
/** With these, an assertion looks at the value that it had. */
const OF_LANGUAGE =
  /^(\d.*|typeof|instanceof|in|null|undefined|false|const|let|String|Number|Boolean|Array|Function|Error|Math|abs|is[A-Z]\w*|includes|(starts|ends)With|soft|test|mock|calls|any|anything|jasmine|sinon|members|should|greaterThan|\w+(Containing|Matching))$/;

export function doubtAbout(
  fate: TestFate,
  all: readonly TestFate[],
  versions: readonly FileVersions[],
): string | undefined {
  if (fate.kind === 'removed') {
    if (versions.some((one) => one.after?.path !== fate.file && gainsCode(one)))
      return 'another test file gains code, which may take its place';
    return mayHaveMoved(expectationsOf(fate.before), all) ? MOVED : undefined;
  }
  if (fate.kind !== 'weakened') return undefined;
  const doubts = fate.weakenings.map((one) => doubtAboutWeakening(one, fate.before, fate.after, all));
  return doubts.includes(undefined) ? undefined : doubts[0];
}

function doubtAboutWeakening(
  weakening: Weakening,
  before: Test,
  after: Test,
  all: readonly TestFate[],
): string | undefined {
  if (weakening.gainsDemand) return 'the test also demands something new';
  const isRetitled = before.title !== after.title;
  if (isRetitled && after.assertions().length > before.assertions().length) return 'the test is rewritten';
  const declared = Array.from(after.text.matchAll(/\b(?:const|let) ([\w$]+)/g), ([, name]) => name);
  const known = new Set([...wordsIn(before.text), ...declared]);
  const isNew = (word: string): boolean => !known.has(word) && !isFiller(word) && !OF_LANGUAGE.test(word);
  if (wordsIn(weakening.after?.text.replace(TEXTS, '') ?? '').some(isNew))
    return 'the new assertion looks at something else too';
  // No new input explains why a test that keeps its title should take anything at all.
  if ((isRetitled || !isGross(weakening)) && changesSetUp(before, after))
    return 'the test has another input or set-up now';
  return /^(dropped|narrowed|rarer)$/.test(weakening.how) && mayHaveMoved(weakening.lost, all) ? MOVED : undefined;
}

function changesSetUp(before: Test, after: Test): boolean {
  const assertions = after.assertions().filter(({ helper }) => helper === undefined);
  const known = new Set([
    ...codeWordsOf(before).keys(),
    ...assertions.flatMap(({ text }) => wordsIn(text)),
    'const',
    'let',
  ]);
  return [...codeWordsOf(after).keys()].some((word) => !known.has(word) && !isFiller(word));
}

/** Whether some test gains an assertion that is as strict, and names the same thing. */
function mayHaveMoved(lost: readonly Expectation[], all: readonly TestFate[]): boolean {
  const namesIn = ({ subject }: Expectation): string[] => tellingWordsIn(`${subject.written} ${subject.resolved}`);
  const named = new Set(lost.flatMap(namesIn));
  const least = Math.min(TELLING, Math.max(...lost.map(strengthOf)));
  return all.some(({ before, after }) => {
    const [old = [], now = []] = [before?.assertions(), after?.assertions()];
    const gained = now.length > old.length ? now.filter(({ text }) => !old.some((one) => one.text === text)) : [];
    return gained
      .flatMap(({ expectations }) => expectations)
      .some((one) => strengthOf(one) >= least && namesIn(one).some((word) => named.has(word)));
  });
}

/** Also in a form that izri does not take for a test. */
function gainsCode({ before, after }: FileVersions): boolean {
  return wordsIn(after?.text ?? '').length > wordsIn(before?.text ?? '').length;
}
