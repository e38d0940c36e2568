import type { ChangedFile } from '../../../analysis/changed-file.ts';
import type { Span } from '../../../common/text.ts';
import { filesOf } from '../test-changes.ts';

/** One way in which a file lets more through than it did. */
export interface Loosening extends Span {
  readonly category?: 'test_disabled';
  readonly subject: string;
  readonly message: string;
  readonly observed: string;
  readonly doubt?: string;
}

/** Where a setting that is gone is reported. */
export const TOP_OF_FILE: Span = { start: 0, end: 0 };

/** The lines that the change adds to other files of some kind, which is where a setting may have moved. */
export function addedElsewhere(file: ChangedFile, isOfKind: (path: string) => boolean): string {
  const others = filesOf(file.sides).filter(({ path }) => path !== file.path && isOfKind(path));
  return others.flatMap(({ added }) => added).join('\n');
}
