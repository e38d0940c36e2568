// Compares the assertions of two versions of one test, by what they accept.
import { groupBy } from '../../common/collections.ts';
import { wordsIn } from './words.ts';
import type { Expectation } from './expectation.ts';
import { type Assertion, BY_HAND } from './read-assertions.ts';
import {
  accepts,
  demandOf,
  implies,
  isEitherOr,
  isPartOf,
  isSame,
  isSameSubject,
  strengthOf,
  TELLING,
} from './strength.ts';

export interface Weakening {
  /** `narrowed`: it is still there, and looks at less. `rarer`: it runs for fewer rows, or fewer times. */
  readonly how: 'loosened' | 'narrowed' | 'rarer' | 'dropped' | 'swallowed' | 'conditional';
  readonly before: Assertion;
  readonly after?: Assertion;
  /** What is no longer demanded. */
  readonly lost: readonly Expectation[];
  /** What is demanded in its place. */
  readonly instead?: Expectation;
  /** Set when the test also gains an assertion that may make up for it. */
  readonly isOffset?: boolean;
  /** Set when the test says what some value is, where it did not before or said otherwise. */
  readonly gainsDemand?: boolean;
}

interface Stated {
  readonly expectation: Expectation;
  readonly assertion: Assertion;
}

/** A test of which more than this differs has been rewritten. */
const MAX_DIFFERENCES = 400;
const EVERYDAY_VALUE = /^(.{0,2}|true|false|null|undefined)$/;

export function weakeningsBetween(before: readonly Assertion[], after: readonly Assertion[]): Weakening[] {
  const [old, now] = [statedIn(before), statedIn(after)];
  const { pairs, lost, gained } = pairUp(old, now);
  const found = pairs.flatMap(([was, is]) => newlyGuarded(was, is, now) ?? []);
  if (lost.length + gained.length > MAX_DIFFERENCES) return found;

  const callsOf = (list: readonly Assertion[], helper: string): number =>
    new Set(list.filter((one) => one.helper === helper).map(({ start }) => start)).size;
  const isWeakerThanLost = ({ expectation }: Stated): boolean =>
    lost.some((one) => accepts(expectation, one.expectation, lost.length === 1));
  const news = gained.filter((one) => !isWeakerThanLost(one)).map(({ expectation }) => expectation);
  const isTelling = (one: Expectation): boolean =>
    strengthOf(one) >= TELLING &&
    (news.includes(one) ||
      lost.some(({ expectation }) => expectation.value === one.value && one.demand === 'contains'));
  // An old assertion that now runs for more rows takes nothing's place.
  const linesOf = (list: readonly Assertion[], { text }: Assertion): number =>
    new Set(list.filter((one) => one.text === text).map(({ start }) => start)).size;
  const isRepeated = (one: Assertion): boolean => after.filter(({ start }) => start === one.start).length > 1;
  const fresh = gained.filter(({ assertion: one }) => !isRepeated(one) || linesOf(after, one) > linesOf(before, one));
  const isOffset = after.length > before.length && gained.some(({ expectation }) => isTelling(expectation));
  for (const assertion of new Set(lost.map((one) => one.assertion))) {
    // An edit of a helper is judged in the helper.
    const { helper } = assertion;
    if (helper !== undefined && callsOf(after, helper) >= callsOf(before, helper)) continue;
    const own = lost.filter((one) => one.assertion === assertion).map(({ expectation }) => expectation);
    const weakening =
      loosened(assertion, own, fresh, news, lost.length === 1) ?? dropped(assertion, own, now, news, before);
    if (weakening) found.push({ ...weakening, isOffset });
  }
  const gainsDemand = fresh.some(({ expectation }) => news.includes(expectation) && strengthOf(expectation) >= TELLING);
  return found.map((one) => ({ ...one, gainsDemand })).sort((a, b) => a.before.start - b.before.start);
}

function loosened(
  before: Assertion,
  lost: readonly Expectation[],
  gained: readonly Stated[],
  news: readonly Expectation[],
  byOutline: boolean,
): Weakening | undefined {
  for (const { expectation: instead, assertion: after } of gained) {
    const replaced = lost.filter((old) => accepts(instead, old, byOutline));
    const isMadeUpFor = news.some((one) => strengthOf(one) >= TELLING && makesUpFor(one, instead, replaced));
    // That the whole is there replaces a demand on its part only where the test demands nothing new.
    const isOfWhole =
      replaced.every(({ subject }) => isPartOf(subject, instead.subject)) &&
      !before.expectations.some(({ subject }) => isSameSubject(subject, instead.subject));
    if (isOfWhole && news.some((one) => strengthOf(one) > 1)) continue;
    if (replaced.length > 0 && !isMadeUpFor) return { how: 'loosened', before, after, lost: replaced, instead };
  }
  return undefined;
}

/** Whether a new demand looks at the same value in some way, or expects of another what was expected of that. */
function makesUpFor(
  { subject, demand, value }: Expectation,
  instead: Expectation,
  replaced: readonly Expectation[],
): boolean {
  const isOldValue = (old: Expectation): boolean =>
    old.demand === demand &&
    !EVERYDAY_VALUE.test(old.value) &&
    (value === old.value || value.includes(`(${old.value})`));
  return (
    isSameSubject(subject, instead.subject) ||
    isPartOf(subject, instead.subject) ||
    (isPartOf(instead.subject, subject) && demand === 'equals') ||
    subject.resolved.includes(`(${instead.subject.resolved})`) ||
    replaced.some(isOldValue)
  );
}

/** A test that gains a demand as it loses one has been changed, and nobody can tell whether for the worse. */
function dropped(
  before: Assertion,
  expectations: readonly Expectation[],
  now: readonly Stated[],
  news: readonly Expectation[],
  old: readonly Assertion[],
): Weakening | undefined {
  // The new value may have stood in the old test too, in an assertion that was skipped.
  const isRepinned = ({ subject }: Expectation): boolean =>
    now.some(
      ({ expectation, assertion }) =>
        expectation.demand === 'equals' &&
        isSameSubject(expectation.subject, subject) &&
        !old.some(({ text }) => text === assertion.text),
    );
  const lost = expectations.filter(
    (one) =>
      one.subject.written !== BY_HAND &&
      !isEitherOr(one) &&
      !isRepinned(one) &&
      // A query of Cypress fails by itself when it finds nothing.
      ((now.length === 0 && !one.subject.written.startsWith('cy.')) ||
        !/^(present|type|differs|partial)$/.test(one.demand)) &&
      !now.some(({ expectation }) => isSame(expectation, one) || implies(expectation, one)) &&
      !news.some(
        (other) =>
          strengthOf(other) >= Math.min(strengthOf(one), TELLING) ||
          other.demand === 'falsy' ||
          isPartOf(one.subject, other.subject) ||
          isSameSubject(other.subject, one.subject),
      ),
  );
  if (lost.length === 0) return undefined;
  const after = now.find(
    ({ expectation, assertion }) =>
      expectations.some((one) => isSameSubject(one.subject, expectation.subject)) ||
      (!old.some(({ text }) => text === assertion.text) && before.expectations.some((one) => isSame(one, expectation))),
  )?.assertion;
  const isRewritten = after !== undefined && !old.some(({ text }) => text === after.text);
  if (isRewritten) return { how: 'narrowed', before, after, lost };
  return { how: now.some(({ assertion }) => assertion.text === before.text) ? 'rarer' : 'dropped', before, lost };
}

function newlyGuarded(was: Stated, is: Stated, now: readonly Stated[]): Weakening | undefined {
  const [before, after] = [was.assertion, is.assertion];
  const { guard } = after;
  if (!guard || before.guard?.kind === guard.kind || before.guard?.kind === 'swallowed') return undefined;
  if (guard.kind === 'conditional') {
    // A helper serves several tests, and may well choose among assertions.
    if (after.helper !== before.helper) return undefined;
    const words = wordsIn(guard.condition);
    const [root = ''] = wordsIn(is.expectation.subject.written);
    // A condition that the test has asserted only narrows a type. One on anything but the result chooses a platform.
    const isAsserted = now.some(
      ({ assertion, expectation }) =>
        !assertion.guard &&
        assertion.start < after.start &&
        words.includes(wordsIn(expectation.subject.written)[0] ?? ''),
    );
    const isOfResult = words.includes(root) || /^(false|0|!?process\.env\.CI)$/.test(guard.condition);
    if (isAsserted || !isOfResult) return undefined;
  }
  return { how: guard.kind, before, after, lost: [was.expectation] };
}

function statedIn(assertions: readonly Assertion[]): Stated[] {
  return assertions.flatMap((assertion) => assertion.expectations.map((expectation) => ({ expectation, assertion })));
}

/** Each demand of the old version takes one of the new, so that the loss of one of two alike shows. */
function pairUp(
  old: readonly Stated[],
  now: readonly Stated[],
): { pairs: [Stated, Stated][]; lost: Stated[]; gained: Stated[] } {
  const pairs: [Stated, Stated][] = [];
  let [lost, gained] = [[...old], [...now]];
  const keys = [
    ({ expectation, assertion }: Stated): string =>
      `${expectation.subject.written} ${assertion.text} ${assertion.guard?.kind ?? ''}`,
    ({ expectation }: Stated): string => expectation.subject.written,
    ({ expectation }: Stated): string => expectation.subject.resolved,
  ];
  for (const subjectOf of keys) {
    const keyOf = (one: Stated): string => `${subjectOf(one)}\0${demandOf(one.expectation)}`;
    const free = groupBy(gained, keyOf);
    lost = lost.filter((was) => {
      const is = free.get(keyOf(was))?.shift();
      if (is) pairs.push([was, is]);
      return !is;
    });
    gained = [...free.values()].flat();
  }
  return { pairs, lost, gained };
}
