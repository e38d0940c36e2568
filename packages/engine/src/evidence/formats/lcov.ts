import { remember } from '../../common/collections.ts';
import { type CoverageReport, LineMarks } from './line-marks.ts';
import { BadReport, detached, type TextReader } from './read-text.ts';

const MAX_LINE_LENGTH = 1_000_000;

/** The libraries for LCOV hold the whole file in memory, and accept one that is cut off. */
export function lcovReader({ files }: CoverageReport): TextReader {
  let rest = '';
  let marks: LineMarks | undefined;
  /** The lines of the record's functions, by name. Names repeat, and their counts come in the same order. */
  const functionLines = new Map<string, number[]>();

  const readLine = (line: string): void => {
    const colon = line.indexOf(':');
    const key = colon < 0 ? line : line.slice(0, colon);
    const value = line.slice(colon + 1);
    if (key === 'DA') {
      const hits = parseFloat(value.slice(value.indexOf(',') + 1));
      if (!marks || !value.includes(',') || Number.isNaN(hits))
        throw new BadReport(`has a broken line: ${line.slice(0, 80)}`);
      marks.addHits(parseInt(value), hits);
    } else if (key === 'SF') {
      if (marks) throw new BadReport('has a record that is cut off');
      marks = remember(files, detached(value.trim()), () => new LineMarks());
      functionLines.clear();
    } else if (key === 'FN') {
      remember(functionLines, value.replace(/^\d+,(\d+,)?/, ''), () => []).push(parseInt(value));
    } else if (key === 'FNDA') {
      const start = functionLines.get(value.slice(value.indexOf(',') + 1))?.shift();
      marks?.addFunction(start ?? 0, parseFloat(value));
    } else if (key === 'end_of_record') marks = undefined;
  };

  return {
    write(text) {
      const lines = (rest + text).split(/[\r\n]/);
      rest = lines.pop() ?? '';
      if (rest.length > MAX_LINE_LENGTH) throw new BadReport('is neither LCOV nor Cobertura');
      for (const line of lines) readLine(line.trim());
    },
    end() {
      const last = rest.trim();
      if (marks ? last !== 'end_of_record' : /^[ST]/.test(last) && files.size > 0) throw new BadReport('is cut off');
      if (files.size === 0) throw new BadReport('is neither LCOV nor Cobertura');
    },
  };
}
