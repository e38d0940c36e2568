import fs from 'node:fs';
import { join } from 'node:path';
import { IZRI } from './commands.ts';
import { measure } from './measure.ts';
import type { ScratchCopy } from './scratch-copy.ts';

const REPORT_BYTES = 200 * 1024 * 1024;
const LINES = Array.from({ length: 400 }, (_, index) => index + 1);

const FORMATS = {
  LCOV: {
    start: '',
    record: (path: string) => `SF:${path}\n${LINES.map((line) => `DA:${line},${line % 7}\n`).join('')}end_of_record\n`,
    end: '',
  },
  Cobertura: {
    start: '<coverage><packages><package><classes>\n',
    record: (path: string) =>
      `<class filename="${path.replace(/["<&]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"><lines>\n${LINES.map((line) => `<line number="${line}" hits="${line % 7}"/>\n`).join('')}</lines></class>\n`,
    end: '</classes></package></packages></coverage>\n',
  },
};

/** Uploads a generated coverage report of 200 MB, in which no file comes twice. */
export function timeLargeCoverage({ folder, sources }: ScratchCopy): void {
  const [junit, coverage] = [join(folder, '.git', 'junit.xml'), join(folder, '.git', 'coverage')];
  fs.writeFileSync(junit, '<testsuite><testcase name="passes"/></testsuite>');
  for (const [name, { start, record, end }] of Object.entries(FORMATS)) {
    const file = fs.openSync(coverage, 'w');
    let size = fs.writeSync(file, start);
    let count = 0;
    for (; size < REPORT_BYTES; count += 1)
      size += fs.writeSync(file, record(`/ci/project/${sources[count] ?? `generated/${count}.js`}`));
    fs.writeSync(file, end);
    fs.closeSync(file);

    const argv = [process.execPath, IZRI, 'upload', '--junit', junit, '--coverage', coverage, '--format', 'json'];
    const finished = (stdout: string): boolean => stdout.includes(`"lines": ${count * LINES.length},`);
    const { seconds, megabytes } = measure({ name: 'izri upload', argv, finished }, folder);
    console.log(
      `200 MB of ${name}, ${count} files: ${seconds.toFixed(1)} s, peak ${megabytes?.toFixed(0) ?? 'unmeasured'} MB.\n`,
    );
  }
}
