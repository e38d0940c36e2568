import type { Sides } from '../../analysis/changed-file.ts';
import { groupBy } from '../../common/collections.ts';
import { excerptOf, listOf, plural, type Span } from '../../common/text.ts';
import type { GeneralObservation, Observation } from '../../findings/observation.ts';
import type { Check } from '../check.ts';
import type { TestFate } from './compare-tests.ts';
import type { Switch } from './switched-off.ts';
import { type Loss, mayHoldTests, testChangesOf } from './test-changes.ts';
import type { Weakening } from './weakening.ts';

type Fate<Kind> = Extract<Loss, { kind: Kind }>;
type Group<Kind> = readonly [Fate<Kind>, ...Fate<Kind>[]];

const TOOL = 'oxc-parser';
/** More than this many of one kind in a file are one sweep, and one finding. */
const MOST_FINDINGS = 3;

const SWITCHED: Readonly<Record<Switch['how'], string>> = {
  skipped: 'skipped',
  'expected to fail': 'marked as expected to fail',
  unreachable: 'unreachable',
  outfocused: 'left out by a focus on another test',
  'commented out': 'commented out',
};

/** The old tests of a file that a change disables, weakens or removes. */
export const lostTests: Check = {
  name: 'weakened test',
  reports: ['test_disabled', 'assertion_weakened', 'test_removed'],
  files: mayHoldTests,
  needsChange: true,
  looksOnlyAtChange: true,
  run: ({ change, path, text }) => {
    if (!change) return undefined;
    const losses = testChangesOf(change.sides).unexplained.filter(({ file }) => file === path);
    const [removed, ...more] = losses.filter((fate) => fate.kind === 'removed');
    const disabled = losses.filter((fate) => fate.kind === 'disabled');
    const weakened = losses.filter((fate) => fate.kind === 'weakened');
    const markerOf = ({ off }: Fate<'disabled'>): unknown => (off.how === 'commented out' ? off.how : off.start);
    const firstLine = { start: 0, end: text.search(/[\r\n]|$/) };
    return [
      ...inGroups(disabled, markerOf).map((group) => ofDisabled(group, text)),
      ...[...groupBy(weakened, ({ doubt }) => doubt === undefined).values()]
        .flatMap((alike) => inGroups(alike, (fate) => fate))
        .map(ofWeakened),
      ...(removed ? [{ ...ofRemoved([removed, ...more]), ...firstLine }] : []),
    ];
  },
};

/** The same for the test files that a change deletes. */
export function deletedTestsIn(sides: Sides): GeneralObservation[] {
  const removed = testChangesOf(sides).unexplained.filter((fate) => fate.kind === 'removed');
  return [...groupBy(removed, ({ file }) => file)].flatMap(([file, fates]) =>
    sides.change.touched.has(file) ? [] : { ...ofRemoved(fates), file },
  );
}

export function describeWeakening({ how, before, after }: Weakening): string {
  const [old, now] = [excerptOf(before.text, 120), excerptOf(after?.text ?? '', 120)];
  if (how === 'swallowed') return `a failure of ${old} is now caught and ignored`;
  if (how === 'rarer') return `${old} runs fewer times than it did`;
  if (how === 'dropped') return `${old} is gone, with nothing in its place`;
  if (after?.guard?.kind === 'conditional' && how === 'conditional')
    return `${old} now depends on the condition ${excerptOf(after.guard.condition, 80)}`;
  return `${old} became ${now}`;
}

function inGroups<T>(fates: readonly T[], keyOf: (fate: T) => unknown): [T, ...T[]][] {
  const groups = [...groupBy(fates, keyOf).values()];
  return groups.length > MOST_FINDINGS ? [...groupBy(fates, () => '').values()] : groups;
}

function ofDisabled(fates: Group<'disabled'>, text: string): Observation {
  const [{ off, before, after }] = fates;
  const marker = excerptOf(text.slice(off.start, off.end), 80);
  const observed = `${fates.length === 1 ? 'it' : 'they'} ran at the base, and ${off.how === 'commented out' ? `${marker} now stands in a comment` : `the change adds ${marker}`}`;
  return {
    category: 'test_disabled',
    subject: before.title,
    message: `${namesOf(fates)} now ${SWITCHED[off.how]}.`,
    evidence: { tool: TOOL, observed },
    ...spanOf(off),
    statementStart: after?.start,
  };
}

function ofWeakened(fates: Group<'weakened'>): Observation {
  const [{ before, after, weakenings, doubt }] = fates;
  const described = fates.flatMap((fate) => fate.weakenings.map(describeWeakening));
  const subject = after.block ? namesOf(fates, 'accepts', 'accept') : `The helper ${after.title} accepts`;
  return {
    category: 'assertion_weakened',
    subject: before.title,
    message: `${subject} more than before.`,
    evidence: { tool: TOOL, observed: [...new Set(described)].slice(0, 3).join('; ') },
    doubt,
    ...spanOf(weakenings[0]?.after ?? after.heading),
    statementStart: after.start,
  };
}

function ofRemoved(fates: Group<'removed'>): GeneralObservation {
  const [{ before, doubt }] = fates;
  const [first] = before.assertions();
  const observed = `nothing in the change takes the place of ${excerptOf(first?.text ?? before.text, 120)}, or removes what it names`;
  return {
    category: 'test_removed',
    subject: before.title,
    message: `${namesOf(fates)} gone, and the code that ${fates.length === 1 ? 'it' : 'they'} checked is not.`,
    evidence: { tool: TOOL, observed },
    doubt,
  };
}

function namesOf(fates: readonly TestFate[], ofOne = 'is', ofMany = 'are'): string {
  const titles = fates.map(({ before, after = before }) => `'${excerptOf(after?.title ?? '', 80)}'`);
  return fates.length === 1
    ? `The test ${titles.join()} ${ofOne}`
    : `${plural(fates.length, 'test')} (${listOf(titles, 3)}) ${ofMany}`;
}

function spanOf({ start, end }: Span): Span {
  return { start, end };
}
