import type { SyntaxProblem } from '../modules/facts.ts';
import type { SourceFile } from './source-file.ts';

export function checkFileUnparseable(file: SourceFile, { message, start, end }: SyntaxProblem): void {
  file.observations.push({
    category: 'reference_file_unparseable',
    subject: file.path,
    message: 'This file has syntax errors, so references in it may have been missed.',
    evidence: { tool: 'oxc-parser', observed: message },
    start,
    end,
  });
}
