import { compareText, memoize } from '../../common/collections.ts';
import { excerptOf, LineMap } from '../../common/text.ts';
import { TEST_CHANGE_KINDS, type TestChange, type TestChangesReport } from '../../findings/test-changes.ts';
import type { ChangeCheck, ChangeSubject } from '../check.ts';
import type { TestFate } from './compare-tests.ts';
import { compact } from './expression.ts';
import { deletedGatesIn } from './gate-loosened.ts';
import { deletedTestsIn } from './lost-tests.ts';
import type { Test } from './test-file.ts';
import { testChangesOf } from './test-changes.ts';

const MAX_LISTED = 500;
const MAX_EXCERPT = 200;

/** What a change does to the tests as a whole, and what it loses with the files that it deletes. */
export const testSummary: ChangeCheck = {
  name: 'test comparison',
  reports: ['test_removed', 'gate_loosened'],
  run: (subject, { paths = [] }) => {
    const { changed } = subject;
    if (paths.length > 0) return {};
    const general = [...deletedTestsIn(changed), ...deletedGatesIn(changed)];
    return { general: general.filter(({ file = '' }) => !changed.isExcluded(file)), testChanges: summaryOf(subject) };
  },
};

function summaryOf({ changed }: ChangeSubject): TestChangesReport | undefined {
  const rankOf = ({ kind }: TestFate): number => TEST_CHANGE_KINDS.indexOf(kind);
  const fates = testChangesOf(changed)
    .fates.filter(({ file }) => !changed.isExcluded(file))
    .sort(
      (a, b) => rankOf(a) - rankOf(b) || compareText(a.file, b.file) || (a.after?.start ?? 0) - (b.after?.start ?? 0),
    );
  if (fates.length === 0) return undefined;
  const counts = { disabled: 0, weakened: 0, removed: 0, changed: 0, added: 0 };
  for (const { kind } of fates) counts[kind] += 1;
  const linesOf = memoize((file: string) => new LineMap(changed.textOf(file)));
  const tests = fates.slice(0, MAX_LISTED).map((fate): TestChange => {
    const { kind, file, before, after } = fate;
    const start = after?.start ?? (kind === 'disabled' ? fate.off.start : undefined);
    const [old, now] = sidesOf(fate, linesOf(file)).map((text) => text && excerptOf(text, MAX_EXCERPT));
    return {
      kind,
      file,
      ...(start !== undefined && { line: linesOf(file).positionOf(start).line }),
      name: (after ?? before).name,
      ...(old && { before: old }),
      ...(now && { after: now }),
    };
  });
  return { counts, tests };
}

/** The part of a test that shows its fate, at the base and at the head. */
function sidesOf(fate: TestFate, lines: LineMap): (string | undefined)[] {
  const { kind, before, after } = fate;
  const lineAt = (offset: number): string => lines.line(lines.positionOf(offset).line);
  if (kind === 'disabled') return [before.text.split('\n', 1)[0], lineAt(fate.off.start)];
  if (kind === 'weakened') {
    const [first] = fate.weakenings;
    const guard = first?.after?.guard;
    if (!first?.after || !guard || !/swallowed|conditional/.test(first.how))
      return [first?.before.text, first?.after?.text];
    const { text } = first.after;
    return [
      first.before.text,
      guard.kind === 'swallowed' ? `try { ${text} } catch { … }` : `${text}, depending on ${guard.condition}`,
    ];
  }
  return [onlyIn(before, after), onlyIn(after, before)];
}

/** The lines of a test's body that the other version lacks, those with an assertion first. */
function onlyIn(test: Test | undefined, other: Test | undefined): string | undefined {
  const linesOf = (one: Test | undefined): string[] => one?.text.split(/\r?\n/) ?? [];
  const [lines, others] = [new Set(linesOf(test)), new Set(linesOf(other))];
  const known = new Set([...others].filter((line) => !lines.has(line)).map(compact));
  const own = [...lines].filter((line) => !others.has(line) && /\w/.test(line) && !known.has(compact(line)));
  const asserting = own.filter((line) => /\b(expect|assert|should\.|t\.(?!test)\w+\()/.test(line));
  return (asserting.length > 0 ? asserting : own).slice(0, 5).join(' ');
}
