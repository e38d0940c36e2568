import { splitLines, withoutCredentials } from '../common/text.ts';
import type { Change } from '../tree/change.ts';
import { hunksOf } from '../tree/line-diff.ts';
import type { Tree } from '../tree/tree.ts';

export interface DiffRow {
  readonly kind: 'same' | 'added' | 'removed' | 'gap';
  /** At the head. */
  readonly line?: number;
  readonly text: string;
}

/** One file of a change, as the report page shows it. */
export interface FileView {
  readonly file: string;
  readonly status: 'added' | 'edited' | 'renamed' | 'deleted';
  readonly rows: readonly DiffRow[];
  /** Why its lines are not shown. */
  readonly omitted?: string;
}

const CONTEXT = 3;
const MAX_ROWS = 20_000;
const MAX_ROWS_OF_FILE = 2000;
const MAX_LINE_LENGTH = 400;
/** Lockfiles are noise, and the values in env files must not enter a report. */
const NOT_SHOWN = /(^|\/)(\.env(\.[^/]*)?|[^/]*\.env|\.npmrc|[^/]*(\.lockb?|-lock\.\w+|\.pem|\.key))$/;

export function diffViewOf({ touched, removed, baseTree }: Change, tree: Tree): FileView[] {
  const deleted = [...removed.keys()].filter((file) => removed.get(file) === undefined);
  let budget = MAX_ROWS;
  tree.prefetch([...touched.keys()].slice(0, 1000));
  baseTree().prefetch([...touched.values()].filter((path) => path !== undefined).slice(0, 1000));
  return [...touched.keys(), ...deleted].sort().map((file): FileView => {
    const oldPath = touched.get(file);
    const status = !touched.has(file)
      ? 'deleted'
      : oldPath === undefined
        ? 'added'
        : oldPath === file
          ? 'edited'
          : 'renamed';
    const without = (omitted?: string): FileView => ({ file, status, rows: [], omitted });
    if (status === 'deleted') return without();
    if (NOT_SHOWN.test(file)) return without('Files of this kind are not shown.');
    if (budget <= 0) return without('The change is too long to show whole.');
    const after = tree.readOrExplain(file);
    if (typeof after !== 'string') return without(`It ${after.reason}.`);
    const rows = rowsOf(oldPath === undefined ? '' : (baseTree().read(oldPath) ?? ''), after);
    budget -= Math.min(rows.length, MAX_ROWS_OF_FILE);
    const omitted = rows.length > MAX_ROWS_OF_FILE ? `Only the first ${MAX_ROWS_OF_FILE} lines are shown.` : undefined;
    return { file, status, rows: rows.slice(0, MAX_ROWS_OF_FILE), omitted };
  });
}

function rowsOf(before: string, after: string): DiffRow[] {
  const linesOf = (text: string): string[] =>
    text === '' ? [] : splitLines(withoutCredentials(text).replace(/\r?\n$/, ''));
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const rows: DiffRow[] = [];
  let shown = 0;
  const show = (kind: DiffRow['kind'], end: number): void => {
    for (; shown < end; shown += 1)
      rows.push({ kind, line: shown + 1, text: (newLines[shown] ?? '').slice(0, MAX_LINE_LENGTH) });
  };
  const hunks = hunksOf(oldLines, newLines);
  for (const [index, { oldStart, oldEnd, newStart, newEnd }] of hunks.entries()) {
    if (newStart - CONTEXT > shown && index > 0) rows.push({ kind: 'gap', text: '' });
    shown = Math.max(shown, newStart - CONTEXT);
    show('same', newStart);
    for (const text of oldLines.slice(oldStart, oldEnd))
      rows.push({ kind: 'removed', text: text.slice(0, MAX_LINE_LENGTH) });
    show('added', newEnd);
    show('same', Math.min(newEnd + CONTEXT, hunks[index + 1]?.newStart ?? newLines.length));
  }
  return rows;
}
