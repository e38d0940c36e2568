// Picks the old tests whose failure on the new source would say something. Most changes have none, and cost no run.
import type { ChangedFiles } from '../../analysis/changed-files.ts';
import { groupBy } from '../../common/collections.ts';
import { childPath, folderOf, nameOf } from '../../common/paths.ts';
import { expectationsOf, type TestFate } from '../../checks/integrity/compare-tests.ts';
import type { Expectation } from '../../checks/integrity/expectation.ts';
import { compact } from '../../checks/integrity/expression.ts';
import { testChangesOf } from '../../checks/integrity/test-changes.ts';
import { readTestFile, type Test } from '../../checks/integrity/test-file.ts';
import { goneNamesIn } from './gone-names.ts';

export interface Suspect {
  /** Its path at the head, or at the base where the file is gone. */
  readonly file: string;
  readonly before: Test;
  readonly after?: Test;
  readonly loss?: 'disabled' | 'weakened' | 'removed';
  /** Whether its new form expects another value. */
  readonly isRepinned: boolean;
  /** Whether a weakened test also loses other lines, which may be why its old form fails. */
  readonly isAdapted: boolean;
}

export interface Suspects {
  readonly suspects: readonly Suspect[];
  /** Every test of their files, by the path at the base. */
  readonly oldTests: ReadonlyMap<string, readonly Test[]>;
}

export function suspectsIn(changed: ChangedFiles): Suspects {
  const { versions, asWritten } = testChangesOf(changed);
  const fates = new Map(asWritten.map((fate) => [fate.before, fate]));
  const weakenedHelpers = asWritten.flatMap(({ kind, before }) =>
    kind === 'weakened' && !before.block ? before.title : [],
  );
  const namesWhatIsGone = goneNamesIn(changed);
  const lossOf = (test: Test, fate: TestFate | undefined): Suspect['loss'] => {
    if (fate?.kind === 'disabled') return fate.kind;
    if (fate?.kind === 'removed') return namesWhatIsGone(test.text) ? undefined : fate.kind;
    if (fate?.kind === 'weakened')
      return fate.weakenings.every(({ before }) => namesWhatIsGone(before.text)) ? undefined : fate.kind;
    return test.assertions().some(({ helper = '' }) => weakenedHelpers.includes(helper)) ? 'weakened' : undefined;
  };

  const ofSnapshots = testsOfEditedSnapshots(changed);
  const untouched = ofSnapshots.flatMap((path) => {
    const file = changed.change.touched.has(path) ? undefined : readTestFile(path, changed.textOf(path));
    return file ? { before: file, after: file } : [];
  });
  const oldTests = new Map<string, readonly Test[]>();
  const suspects = [...versions, ...untouched].flatMap(({ before: old, after: now }) => {
    if (!old || changed.isExcluded(now?.path ?? old.path)) return [];
    oldTests.set(old.path, old.tests);
    const namesakes = groupBy(now?.tests ?? [], ({ name }) => name);
    return old.tests.flatMap((before): Suspect | [] => {
      const fate = fates.get(before);
      const [namesake, another] = namesakes.get(before.name) ?? [];
      const after = fate ? fate.after : another ? undefined : namesake;
      const hasNewSnapshot = ofSnapshots.includes(after?.file ?? '') && /snapshot/i.test(before.text);
      const isRepinned =
        after !== undefined && !after.off() && (hasNewSnapshot || expectsOtherValue(before, after, fate));
      const loss = lossOf(before, fate);
      const file = fate?.file ?? now?.path ?? old.path;
      return !before.off() && (loss || isRepinned)
        ? { file, before, after, loss, isRepinned, isAdapted: losesOtherLines(fate) }
        : [];
    });
  });
  return { suspects, oldTests };
}

/** A test that only calls the code in a new way, or watches other calls, may follow a refactoring. */
function expectsOtherValue(before: Test, after: Test, fate: TestFate | undefined): boolean {
  const isWrittenOut = ({ subject, literal, demand, value }: Expectation): boolean =>
    !subject.written.includes('<calls>') &&
    (literal !== undefined || /^(shape|truthy|falsy)$/.test(demand) || value.startsWith('/'));
  const keyOf = ({ demand, value }: Expectation): string => `${demand} ${value}`;
  const weakened = fate?.kind === 'weakened' ? fate.weakenings.map((one) => one.before) : [];
  const old = before.assertions().flatMap((one) => (weakened.includes(one) ? [] : one.expectations));
  const free = groupBy(expectationsOf(after), keyOf);
  const lost = old.filter((one) => !free.get(keyOf(one))?.shift());
  return lost.some(isWrittenOut) && [...free.values()].some((gained) => gained.length > 0);
}

function losesOtherLines(fate: TestFate | undefined): boolean {
  if (fate?.kind !== 'weakened') return false;
  const { before, after, weakenings } = fate;
  const lines = before.text.split('\n').slice(1).map(compact);
  const [kept, weakened] = [after.text.split('\n').map(compact), weakenings.map((one) => compact(one.before.text))];
  return lines.some(
    (line) =>
      !line.startsWith('//') &&
      !kept.includes(line) &&
      !weakened.some((one) => one.includes(line) || line.includes(one)),
  );
}

function testsOfEditedSnapshots({ change, tree }: ChangedFiles): string[] {
  return [...change.touched]
    .filter(([path, oldPath]) => path.endsWith('.snap') && oldPath !== undefined)
    .map(([path]) => childPath(folderOf(folderOf(path)), nameOf(path).slice(0, -'.snap'.length)))
    .filter((path) => tree.isFile(path));
}
