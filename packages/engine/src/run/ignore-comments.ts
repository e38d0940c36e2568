import type { LineMap } from '../common/text.ts';
import type { Category } from '../report/categories.ts';

const IGNORE_COMMENT = /(?:^|[\s{;,])(?:\/\/|\/\*+|<!--)\s*izri-ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/;
const COMMENT_LINE = /^\s*(\/\/|\{?\/\*.*\*\/\}?\s*$|<!--)/;

/** Whether an `izri-ignore` comment covers a line. Several may be stacked, also among other tools' comments. */
export function isIgnoredByComment(lines: LineMap, line: number, category: Category): boolean {
  for (let above = line - 1; above >= 1; above -= 1) {
    const text = lines.line(above);
    const isOwnLine = COMMENT_LINE.test(text);
    const names = IGNORE_COMMENT.exec(text)?.[1]
      ?.replaceAll('-', '_')
      .split(/\s*,\s*/);
    if (names?.includes(category) && (isOwnLine || above === line - 1)) return true;
    if (!isOwnLine || !/izri-ignore|eslint-disable|biome-ignore|oxlint-disable|prettier-ignore|@ts-/.test(text))
      return false;
  }
  return false;
}
