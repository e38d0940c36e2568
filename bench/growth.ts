import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { IZRI, izri } from './commands.ts';
import { type Command, measure, median } from './measure.ts';
import { commitAll } from './scratch-copy.ts';

type Files = [path: string, text: string][];

interface Workload {
  readonly name: string;
  readonly size: number;
  /** They are left uncommitted, so they are also the change. */
  readonly files: (size: number) => Files;
  readonly commands: readonly Command[];
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const moduleAt = (index: number): string => `src/part${Math.floor(index / 25)}/module${index}`;

function modules(count: number, importedName = 'value'): Files {
  return times(count, (index) => {
    const other = (index * 7 + 1) % count;
    const body = times(
      10,
      (step) => `export function step${step}(n: number) {\n  return n + ${importedName}${other} * ${step};\n}`,
    );
    const imports = `import { ${importedName}${other} } from '../../${moduleAt(other)}';`;
    return [`${moduleAt(index)}.ts`, [imports, `export const value${index} = ${index};`, ...body].join('\n')];
  });
}

const TESTS_PER_FILE = 20;

function testedModules(tests: number): Files {
  const count = tests / TESTS_PER_FILE;
  const inEach = (index: number, write: (title: string) => string): string =>
    times(TESTS_PER_FILE, (step) => write(`adds ${index} ${step}`)).join('\n');
  const testFiles = times(count, (index): Files[number] => [
    `${moduleAt(index)}.test.ts`,
    `import { step1 } from './module${index}';\n${inEach(index, (title) => `test('${title}', () => { expect(step1(1)).toBe(2); });`)}`,
  ]);
  const cases = testFiles.map(([file], index) =>
    inEach(index, (title) => `<testcase file="${file}" name="${title}"/>`),
  );
  return [...modules(count), ...testFiles, ['.git/junit.xml', `<testsuite>${cases.join('')}</testsuite>`]];
}

const run = (sign: string, ...args: string[]): Command => ({
  name: `izri ${args.join(' ')}`,
  argv: [process.execPath, IZRI, ...args, '--offline', '--format', 'json'],
  finished: (stdout) => stdout.includes(sign),
});

const WORKLOADS: readonly Workload[] = [
  { name: 'files, `check --all`', size: 2000, files: modules, commands: [izri('--all')] },
  {
    name: 'findings, `check`',
    size: 1000,
    files: (size) => modules(size, 'invented'),
    commands: [run('export_missing', 'check')],
  },
  {
    name: 'tests, `upload` and `report`',
    size: 4000,
    files: testedModules,
    commands: [run('PASSED', 'upload', '--junit', '.git/junit.xml'), run('PASSED', 'report')],
  },
];

/** Generated projects of two sizes. */
export function timeGrowth(rounds: number): void {
  console.log('| Work | Seconds | With ten times as many | Times as long |\n| --- | --- | --- | --- |');
  for (const workload of WORKLOADS) {
    const [small = NaN, large = NaN] = [1, 10].map((factor) => secondsOf(workload, workload.size * factor, rounds));
    const figures = [small.toFixed(2), large.toFixed(2), (large / small).toFixed(1)];
    console.log(`| ${workload.size} ${workload.name} | ${figures.join(' | ')} |`);
  }
}

function secondsOf({ files, commands }: Workload, size: number, rounds: number): number {
  const folder = fs.mkdtempSync(join(tmpdir(), 'izri-bench-'));
  try {
    fs.writeFileSync(join(folder, 'package.json'), '{}');
    commitAll(folder);
    for (const [path, text] of files(size)) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.writeFileSync(join(folder, path), text);
    }
    return median(times(rounds, () => commands.reduce((sum, command) => sum + measure(command, folder).seconds, 0)));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
