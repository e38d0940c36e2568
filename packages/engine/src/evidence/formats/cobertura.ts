import { remember } from '../../common/collections.ts';
import { type CoverageReport, LineMarks } from './line-marks.ts';
import { BadReport, detached, type TextReader, xmlReader } from './read-text.ts';

export function coberturaReader({ files, sources }: CoverageReport): TextReader {
  let marks: LineMarks | undefined;
  let inSource = false;
  /** Istanbul's writer gives a method its count of calls, and one line, on which it starts. */
  let calls: string | undefined;
  return xmlReader({
    open({ name, attributes }, parents) {
      if (parents.length === 0 && name !== 'coverage')
        throw new BadReport(`is not a Cobertura report: its root is <${name}>`);
      if (name === 'project' && parents.length === 1)
        throw new BadReport('is a Clover report. Write LCOV or Cobertura');
      inSource = name === 'source';
      if (name === 'class') marks = remember(files, detached(attributes.filename ?? ''), () => new LineMarks());
      if (name === 'method') calls = attributes.hits;
      if (name !== 'line') return;
      const line = Number(attributes.number);
      if (parents.at(-2) === 'class') marks?.addHits(line, Number(attributes.hits));
      else if (calls !== undefined) marks?.addFunction(line, Number(calls));
    },
    close: () => void (inSource = false),
    text(text) {
      if (inSource && text.trim() !== '') sources.push(detached(text.trim()));
    },
  });
}
