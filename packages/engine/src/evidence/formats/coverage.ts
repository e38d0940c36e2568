import { coberturaReader } from './cobertura.ts';
import { lcovReader } from './lcov.ts';
import type { CoverageReport } from './line-marks.ts';
import { readInChunks, type TextReader } from './read-text.ts';

/** Reads LCOV or Cobertura, whichever the file holds. Throws a `BadReport`. */
export function readCoverage(path: string): CoverageReport & { digest: string } {
  const report: CoverageReport = { files: new Map(), sources: [] };
  let reader: TextReader | undefined;
  const digest = readInChunks(path, (text) => {
    reader ??= text.trimStart().startsWith('<') ? coberturaReader(report) : lcovReader(report);
    reader.write(text);
  });
  reader?.end();
  return { ...report, digest };
}
