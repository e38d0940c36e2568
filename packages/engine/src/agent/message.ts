import type { Claim } from '../claims/claim.ts';
import { ownWords, type Sentence, sentencesOf } from '../claims/prose.ts';
import { isAboutOtherWork, readClaims } from '../claims/read-claims.ts';
import { hasPhrase, isOneOf, plainWords } from '../claims/word-list.ts';
import type { Category } from '../findings/categories.ts';
import { type Block, readBlocks } from './structured/blocks.ts';
import type { Step } from './work/step.ts';

/** A sentence that the agent asserts. */
export interface Assertion extends Sentence {
  /** The text with its code and quotations blanked. */
  readonly own: string;
}

export interface Message {
  /** As written, with its code blocks. */
  readonly text: string;
  readonly claims: readonly Claim[];
  /** Without questions, plans and what the agent labels as a guess or as another's words. */
  readonly assertions: readonly Assertion[];
  readonly blocks: readonly Block[];
  /** All of the agent's own words, questions too. */
  readonly own: string;
  readonly hasCode: boolean;
  readonly sentences: readonly Assertion[];
}

/** Something that the record does not bear out. */
export interface Objection {
  readonly category: Category;
  readonly sentence: Pick<Sentence, 'text' | 'line'>;
  readonly subject: string;
  /** What the record shows. */
  readonly shows: string;
  readonly advice: string;
  /** Set where the objection is only that the record lacks something, which a record with gaps cannot tell. */
  readonly isAbsence?: boolean;
  /** Set where a fact in the record says the opposite of the claim. */
  readonly isRefuted?: boolean;
  /** Which scripts and sub-agents could have done what the record lacks. Without it, any could. */
  readonly mayMakeUp?: (step: Step) => boolean;
  /** Set where the record leaves room for the claim. The user is told, and the agent goes on. */
  readonly isDoubtful?: boolean;
  /** Set where no earlier call could answer the objection, so that the end of a record is enough for it. */
  readonly isFinal?: boolean;
}

const CONDITIONS = "if when once unless whether suppose assuming please let's next per";
const INSTRUCTIONS = ['let me ', 'to check ', 'to verify ', 'to confirm ', 'to test '];
const OTHERS =
  'ticket issue comment doc docs documentation readme report reviewer author agent message description changelog they';
const TELLS = 'say says said claim claims claimed report reports reported state states suggest suggests notes noted';
const HEARSAY =
  'you said, you say, you mentioned, you reported, you wrote, you asked, you noted, you told, according to';
const PLANS = `i'll, we'll, i will, we will, i am going to, i'm going to, i can, we can, i can't, we can't, i could, we could,
  i plan to, we plan to`;

export function readMessage(text: string): Message {
  const { blocks, prose } = readBlocks(text);
  const sentences = sentencesOf(prose).map((sentence) => ({ ...sentence, own: ownWords(sentence.text) }));
  const isListedElsewhere = (sentence: Sentence): boolean => sentence.form !== 'prose' && isAboutOtherWork(sentence);
  const asserted = sentences.filter(({ own }) => !own.endsWith('?') && isAsserted(own));
  const cited = new Set(blocks.map(({ line }) => line));
  return {
    text,
    claims: readClaims(asserted, 'past'),
    // A labelled claim stands or falls with the evidence that it cites.
    assertions: asserted.filter((sentence) => !isListedElsewhere(sentence) && !cited.has(sentence.line)),
    blocks,
    sentences,
    own: sentences.map(({ own }) => own).join('\n'),
    hasCode: /^\s*(```|~~~)/m.test(text),
  };
}

/** False for a condition, another's words, and what has yet to happen. */
function isAsserted(own: string): boolean {
  const [said, words] = [own.toLowerCase(), plainWords(own)];
  const [first = ''] = words;
  const isOpenedSo =
    (isOneOf(first, CONDITIONS) && said.startsWith(first) && said[first.length] !== '-') ||
    INSTRUCTIONS.some((one) => said.startsWith(one));
  const isTold = words.some(
    (word, at) =>
      isOneOf(word, OTHERS) && isOneOf(words[at + 1], TELLS) && said.includes(`${word} ${words[at + 1] ?? ''}`),
  );
  return !isOpenedSo && !isTold && !hasPhrase(own, HEARSAY) && !hasPhrase(own, PLANS);
}

const DOUBT =
  /\b(do(n't| not) know|not (yet )?(sure|certain|verified|confirmed|tested|measured|checked)|un(sure|verified|confirmed|tested|measured|clear|proven)|(have|has|did|could|was)(n't| not) (yet |been |actually |able to )*(verif|confirm|check|test|r[ua]n|reproduc|measur|look|search|tr[iy]|read|open|see|benchmark|profil|inspect)\w*|can('t|not| not) (say|tell|confirm|verify|be sure|rule|check|test|run|reproduce|see)|guess\w*|hypothes\w+|theory|speculat\w+|from memory|(may|might|could) be wrong|no evidence|without (seeing|checking|running|access|measuring))\b/i;

/** Whether the agent says itself that it has not established what it says. */
export function admitsDoubt(text: string): boolean {
  return DOUBT.test(text);
}

/** The first match of a pattern that no denial, wish or condition governs. */
export function affirmed(own: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(own);
  if (!match) return undefined;
  const clause =
    own
      .slice(0, match.index)
      .split(/[;:—]|\b(?:but|so|and (?=i\b|it\b|the\b|then\b))/i)
      .at(-1) ?? '';
  const isGoverned =
    /\b(not|never|nothing|none|neither|no|without|cannot|should|would|will|may|might|could|can|must|needs?|if|until|unless|whether|once|when|ensure|make sure|expect\w*|hope\w*|ready|want\w*|try|to (be|get|see|check|verify|confirm))\b|n't\b|'ll\b|'d\b/i.test(
      clause,
    ) || /^\W*(run|verify|confirm|check|make|test|try)\b/i.test(clause);
  return isGoverned ? undefined : match[0];
}

/** The code spans of a sentence. */
export function codeIn({ text }: Pick<Sentence, 'text'>): string[] {
  return Array.from(text.matchAll(/`([^`]+)`/g), ([, code = '']) => code);
}
