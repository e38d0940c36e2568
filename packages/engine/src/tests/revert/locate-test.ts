import { memoize } from '../../common/collections.ts';
import { isSourceFile } from '../../common/paths.ts';
import { escapeRegExp, LineMap } from '../../common/text.ts';
import { walk } from '../../modules/syntax/ast.ts';
import { parseFile } from '../../modules/syntax/read-facts.ts';
import type { ChangedFiles } from '../changed-files.ts';
import { testBlocksIn } from '../test-blocks.ts';
import type { CaseResult } from './test-runner.ts';

export interface TestPlace {
  readonly line?: number;
  readonly written: boolean;
}

/** Finds where tests stand, and whether the change wrote them. It is called for each in the order that they ran. */
export function testLocator(changed: ChangedFiles): (test: CaseResult) => TestPlace {
  const { touched, isAddedLine } = changed.change;
  const blocksIn = memoize((file: string) => {
    const lines = new LineMap(changed.textOf(file));
    return parseFile(file, changed.textOf(file))
      .flatMap(({ program, code }) => testBlocksIn(program, code))
      .filter(({ isInactive }) => !isInactive)
      .map((block) => ({ block, lines: lines.linesOf(block), isTaken: false }));
  });

  const newValuesIn = memoize((file: string): RegExp | undefined => {
    const old = literalsIn(file, changed.textBefore(file) ?? '');
    const values = [...literalsIn(file, changed.textOf(file))].filter((value) => value.length > 1 && !old.has(value));
    const edge = String.raw`[^\s"'(),[\]]`;
    return values.length > 0 ? new RegExp(`(?<!${edge})(${values.map(escapeRegExp).join('|')})(?!${edge})`) : undefined;
  });

  return ({ file, title, line }) => {
    if (file === undefined || !touched.has(file)) return { line, written: false };
    const isNewFile = touched.get(file) === undefined;
    const matching = isSourceFile(file) ? blocksIn(file).filter(({ block }) => block.pattern.test(title)) : [];
    const fixed = matching.filter(({ block }) => block.hasFixedTitle);
    // Not every runner gives a line, and tests of one title run in the order that they are written.
    const found =
      matching.find(({ lines }) => line !== undefined && lines.includes(line)) ??
      fixed.find(({ isTaken }) => !isTaken) ??
      (matching.length === 1 ? matching[0] : undefined);
    if (found) found.isTaken = true;
    const candidates = found ? [found] : matching;
    const isEdited =
      candidates.length > 0 && candidates.every(({ lines }) => lines.some((one) => isAddedLine(file, one)));
    // In a table of tests, a new row shows as a new value in the title.
    const isNewRow = candidates.some(({ block }) => !block.hasFixedTitle) && newValuesIn(file)?.test(title) === true;
    return { line: found?.lines[0] ?? line, written: isNewFile || isEdited || isNewRow };
  };
}

function literalsIn(file: string, text: string): Set<string> {
  const values = new Set<string>();
  for (const { program } of parseFile(file, text))
    walk(program, (node) => node.type !== 'Literal' || values.add(String(node.value)));
  return values;
}
