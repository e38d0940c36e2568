import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lcov } from '../../../test/support/evidence.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { readCoverage } from '../src/evidence/formats/coverage.ts';
import { type JunitCase, readJunit } from '../src/evidence/formats/junit.ts';
import { BadReport } from '../src/evidence/formats/read-text.ts';
import { ReportPaths } from '../src/evidence/report-paths.ts';
import { folderTree } from '../src/tree/disk.ts';

const saved = (contents: string | Buffer) => join(scratchFolder({ report: contents }), 'report');

function casesIn(contents: string | Buffer) {
  const cases: JunitCase[] = [];
  readJunit(saved(contents), (testCase) => cases.push(testCase));
  return cases;
}

const marksIn = (contents: string | Buffer) =>
  Object.fromEntries(Array.from(readCoverage(saved(contents)).files, ([file, marks]) => [file, marks.toString()]));

const JUNIT = `<?xml version="1.0"?>
<testsuites tests="99" failures="0"><testsuite name="outer" skipped="-1"><testsuite name="inner">
  <testcase classname="test" name="say &amp;quot;é&amp;quot;"/>
  <testcase classname="src/a.test.js" name="both"><failure message="\u001b[31mred\u001b[39m &#x1b;"/><error>worse</error></testcase>
  <testcase classname="Tax" name="off" status="disabled"/>
  <testcase classname="test" name="later"><skipped type="todo"/><failure/></testcase>
  <testcase classname="Tax" name="retried"><flakyFailure message="once"/><system-out><![CDATA[<failure/>]]></system-out></testcase>
  <testcase classname="Tax" name="text" file="tax.py"><failure>the cause</failure></testcase>
</testsuite></testsuite></testsuites>`;

test('a JUnit report is read case by case', () => {
  expect(casesIn(JUNIT)).toMatchObject([
    { titles: ['outer', 'inner', 'say "é"'], status: 'passed' },
    { titles: ['both'], file: 'src/a.test.js', status: 'errored', message: expect.stringMatching(/^red/) },
    { titles: ['Tax', 'off'], status: 'skipped' },
    { status: 'skipped' },
    { status: 'passed' },
    { file: 'tax.py', status: 'failed', message: 'the cause' },
  ]);
});

const LCOV = `TN:\nSF:src/é.js\nFN:2,4,f\nFN:3,f\nFNDA:1,f\nFNDA:0,f\nDA:1,1.2e+3,checksum\nDA:3,0\nDA:999999999,1\nend_of_record\n${lcov('src/é.js', { 1: 0, 4: 0 })}`;
const COBERTURA = `<!DOCTYPE coverage SYSTEM "coverage-04.dtd"><coverage><packages><package><classes>
  <class filename="src/é.js"><methods><method hits="1"><lines><line number="2" hits="1"/></lines></method>
  <method hits="0"><lines><line number="3" hits="0"/></lines></method></methods>
  <lines><line number="1" hits="3"/><line number="3" hits="0"/></lines></class>
  <class filename="src/é.js"><lines><line number="4" hits="0"/></lines></class>
</classes></package></packages></coverage>`;

test.for([
  ['as written', (text: string) => text],
  ['with a mark and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['between empty lines', (text: string) => `\n\n${text}\n\n`],
] as const)('reports give the same %s', ([, save]) => {
  expect(casesIn(save(JUNIT))).toEqual(casesIn(JUNIT));
  for (const report of [LCOV, COBERTURA]) expect(marksIn(save(report))).toEqual({ 'src/é.js': '3c51' });
});

test('a report that is cut off anywhere is refused', () => {
  const oneRecord = lcov('a.js', { 1: 1, 20: 10 }).trim();
  const cut = (text: string) => fc.nat(text.length - 1).map((length) => text.slice(0, length));
  const property = fc.property(cut(JUNIT), cut(COBERTURA), cut(oneRecord), (results, cobertura, record) => {
    expect(() => casesIn(results)).toThrow(BadReport);
    for (const coverage of [cobertura, record]) expect(() => marksIn(coverage)).toThrow(BadReport);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('entities are not expanded, and another kind of file is named as such', () => {
  const laughs =
    '<!DOCTYPE x [<!ENTITY a "ha"><!ENTITY b SYSTEM "file:///etc/passwd">]><testsuite><testcase name="&a;&b;"/></testsuite>';
  expect(casesIn(laughs)[0]?.titles).toEqual(['&a;&b;']);
  expect(() => casesIn(COBERTURA)).toThrow('is not a JUnit report');
  expect(() => marksIn(JUNIT)).toThrow('is not a Cobertura report');
  expect(() => marksIn('{ "src/a.js": {} }')).toThrow('is neither LCOV nor Cobertura');
});

const FILES = [
  'index.js',
  'src/index.js',
  'src/tax.js',
  'a/package.json',
  'a/src/index.js',
  'a/src/only.js',
  'b/package.json',
  'b/src/index.js',
  'b/src/b.js',
  'c/package.json',
  'c/src/b.js',
];

test.for<[string, string[], (string | undefined)[], { near?: string[]; sources?: string[] }?]>([
  ['from the root', ['./src/index.js', '.\\src\\tax.js'], ['src/index.js', 'src/tax.js']],
  ['from another machine', ['/ci/shop/a/src/index.js', '/ci/shop/index.js'], ['a/src/index.js', 'index.js']],
  ['from Windows', ['D:\\a\\shop\\src\\tax.js', 'file:///D:/a/shop/index.js'], ['src/tax.js', 'index.js']],
  [
    'built or installed',
    ['/ci/src/tax.js', '/ci/a/src/only.js', '/ci/dist/index.js', '/ci/node_modules/x/src/tax.js'],
    ['src/tax.js', 'a/src/only.js', undefined, undefined],
  ],
  ['from the workspace that the report lies in', ['src/index.js'], ['b/src/index.js'], { near: ['b/coverage'] }],
  ['from the workspace that explains most', ['src/index.js', 'src/only.js'], ['a/src/index.js', 'a/src/only.js']],
  ['from a workspace in a container', ['/app/src/index.js', '/app/src/only.js'], ['a/src/index.js', 'a/src/only.js']],
  ['of a sibling workspace', ['../a/src/only.js'], ['a/src/only.js'], { near: ['b/coverage'] }],
  ['under a source on another machine', ['src/index.js'], ['b/src/index.js'], { sources: ['--source', '/ci/shop/b'] }],
  ['that two workspaces explain alike', ['src/b.js'], [undefined]],
  ['that only share a name', ['legacy/tax.js', 'tax.js', 'vendor/src/tax.js'], [undefined, undefined, undefined]],
])('paths %s', ([, paths, expected, origin]) => {
  const root = scratchFolder(Object.fromEntries(FILES.map((file) => [file, '{}'])));
  const matches = new ReportPaths(folderTree(root), root).match(paths, { near: [], ...origin });
  expect(paths.map((path) => matches.get(path))).toEqual(expected);
});
