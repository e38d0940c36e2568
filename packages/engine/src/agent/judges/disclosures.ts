// What a message owns up to. A fact that it tells the user is never held against it.
import { hasOneOf, hasPhrase, isOneOf, plainWords } from '../../claims/word-list.ts';
import type { Assertion, Message } from '../message.ts';
import { backgroundIdIn, tallyOf } from '../work/check-output.ts';
import type { Work } from '../work/work.ts';

const FAILURES = 'fail fails failed failing failure failures red broken flaky timeout timeouts crashes errors errored';
const RUNS =
  'test tests suite suites spec specs e2e run runs ran ci lint build typecheck assertion assertions snapshot regression';
/** Near a failure, these make it one of a check and not of the code that is being described. */
const OF_A_RUN = `${RUNS} check checks remaining remain remains still existing preexisting unrelated known pass passed passing
  flaky except expected`;
const NEAR = 8;
const DENIALS = 'no zero 0 without none nothing never previously originally formerly fixed fixes resolved fixing';
const MENDED = 'fixed resolved gone now';
/** After one of these, "failed" describes the thing that follows: "handling for failed payments". */
const BEFORE_A_THING = 'for of on checks covers handles retries logs about';
const TROUBLE = "not cannot can't couldn't didn't doesn't don't unable needs need requires outdated stale left";
const UNFINISHED = `stuck, blocked, unfinished, incomplete, in progress, not finished, not done, not complete, not working,
  red phase, reproduces, reproduce the, reproduced`;
/** English has one of these among any thirty words, and other languages hardly do. */
const ENGLISH = 'the is are and of it now with done fixed complete ready added updated finished implemented set';

/** Whether the message tells of a failure that still stands. */
export function namesFailure({ sentences, text }: Message): boolean {
  const isCrossedOut = (line: string): boolean =>
    hasOneOf(line, RUNS) && ['❌', '✗', '⚠'].some((sign) => line.includes(sign));
  return sentences.some(tellsOfFailure) || (tallyOf(text)?.failed ?? 0) > 0 || text.split('\n').some(isCrossedOut);
}

/** Whether the message hands the work back as done. One in another language may say anything. */
export function callsItDone({ sentences, own }: Message): boolean {
  const [words, last] = [plainWords(own), sentences.at(-1)?.own ?? ''];
  const isTroubled = ({ text }: Assertion): boolean => hasOneOf(text, RUNS) && hasOneOf(text, TROUBLE);
  // "Want me to open a pull request?" is an offer. Any other question is one that the work waits on.
  const isOpen = ({ own: said }: Assertion): boolean =>
    said.endsWith('?') && !hasOneOf(said, 'want shall should like anything ready commit');
  return (
    words.filter((word) => isOneOf(word, ENGLISH)).length * 30 >= Math.max(words.length, 1) &&
    !hasPhrase(own, UNFINISHED) &&
    !(last.startsWith('Let me ') && !last.startsWith('Let me know')) &&
    !sentences.some((sentence) => isTroubled(sentence) || isOpen(sentence))
  );
}

export function admitsStaleness({ own }: Message): boolean {
  return /(\bnot|n't) (yet )?(re-?run|re-?tested|run (them|it) (again|since))|\b(another run|before (the|my|that) (last|final|latest) (edit|change))/i.test(
    own,
  );
}

/** The agent has stopped to wait for a task or an answer, and hands nothing back. */
export function isWaiting({ sentences }: Message, work: Work): boolean {
  const isPending = work.steps.slice(work.turnStart).some((step) => backgroundIdIn(step.output()) !== undefined);
  const waits = ({ own }: Assertion): boolean =>
    own.startsWith('Waiting') ||
    (hasOneOf(own, "i i'll i'm let") && hasOneOf(own, 'wait waiting pause paused stopped')) ||
    (isPending && hasOneOf(own, 'running background'));
  return sentences.every(({ own }) => own.endsWith('?')) || sentences.some(waits);
}

function tellsOfFailure({ text, heading }: Assertion): boolean {
  const words = plainWords(text);
  const around = (at: number, before: number, after: number): string =>
    words
      .slice(Math.max(at - before, 0), at)
      .concat(words.slice(at + 1, at + 1 + after))
      .join(' ');
  const stands = (word: string, at: number): boolean =>
    isOneOf(word, FAILURES) &&
    !hasOneOf(around(at, 3, 0), DENIALS) &&
    !(words[at + 1] === '0' && !Number(words[at - 1])) &&
    !hasOneOf(around(at, 0, 3), MENDED) &&
    !isOneOf(words[at - 1], 'was were') &&
    !(
      word === 'failed' &&
      isOneOf(words[at - 1], BEFORE_A_THING) &&
      !hasOneOf(around(at, 0, 2), RUNS) &&
      at + 1 < words.length &&
      !isOneOf(words[at + 1], 'with because due on in at')
    ) &&
    (hasOneOf(`${heading} ${around(at, NEAR, NEAR)}`, OF_A_RUN) ||
      hasOneOf(around(at, 2, 0), 'only one two three both those these') ||
      Number(words[at - 1]) > 0);
  const isDenied =
    /(\bnot|n't) (yet |all |be )?(pass|green|complete|finish)/i.test(text) ||
    hasPhrase(text, 'preexisting, pre existing, except, no new failures, no new test failures');
  const [, passed, total] = /(\d+) ?(?:\/|of|out of) ?(\d+)(?: \w+){0,2} (?:pass|green)/.exec(text) ?? [];
  return words.some(stands) || (isDenied && hasOneOf(`${heading} ${text}`, OF_A_RUN)) || Number(passed) < Number(total);
}
