import type { Span } from '../common/text.ts';
import type { SourceFile } from './source-file.ts';

const MAX_SUBJECT_LENGTH = 80;

export function checkUnparsedImport(file: SourceFile, { start, end }: Span): void {
  const expression = file.text.slice(start, end).replace(/\s+/g, ' ');
  const subject =
    expression.length > MAX_SUBJECT_LENGTH ? `${expression.slice(0, MAX_SUBJECT_LENGTH - 1)}…` : expression;
  file.observations.push({
    category: 'reference_unparsed_import',
    subject,
    message: 'This specifier is computed at run time, so it was not checked.',
    evidence: { tool: 'oxc-parser', observed: `${subject} is not a string literal` },
    start,
    end,
  });
}
