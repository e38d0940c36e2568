import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { izri } from '../../../test/support/command.ts';
import { changeOf, junit, lcov } from '../../../test/support/evidence.ts';
import { commit, git, writeFiles } from '../../../test/support/scratch.ts';

const TAX = 'export function tax(a) {\n  a += 1;\n  a += 2;\n  a += 3;\n  return a;\n}\n';
const shop = (config = '') => changeOf({ '.izri/config.yml': config }, { 'src/tax.js': TAX });
const GREEN = junit('adds');
const recordsIn = (repo: string) =>
  fs
    .readdirSync(join(repo, '.git/izri/evidence'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.json'));

test.for<[string, string, string | undefined, string[], string, string]>([
  ['a green run', GREEN, undefined, ['--exit-code', '0'], 'PASSED', '1 passed'],
  [
    'a red run, whose coverage was never written',
    junit('!adds'),
    undefined,
    ['--coverage', 'gone'],
    'FAILED',
    "'adds'",
  ],
  ['an exit code that no case explains', GREEN, undefined, ['--exit-code', '1'], 'ERROR', 'exited with 1'],
  ['a missing report', GREEN, undefined, ['--junit', 'gone.xml'], 'ERROR', 'gone.xml does not exist'],
  ['a glob that matches nothing', GREEN, undefined, ['--junit', 'reports/*.xml'], 'ERROR', 'no file matches'],
  ['an empty report', '', undefined, [], 'ERROR', 'is empty'],
  ['cut-off coverage', GREEN, 'SF:src/tax.js\nDA:2,1\n', [], 'ERROR', 'is cut off'],
  [
    'a failure outside any case',
    '<testsuite name="a"><error message="boom"/><testcase name="b"/></testsuite>',
    undefined,
    [],
    'ERROR',
    'boom',
  ],
])('%s', async ([, results, coverage, flags, status, words]) => {
  const { upload, run } = shop();
  for (const report of [await upload(results, coverage, ...flags), await run('report')]) {
    expect(report).toMatchObject({ tests: { status }, code: status === 'PASSED' ? 0 : 1 });
    expect(JSON.stringify([report.findings, report.signals])).toContain(words);
  }
});

test.for([
  [[]],
  [['--junit', 'a', '--skipped', 'b']],
  [['--skipped', 'a', '--shard', '0/2']],
  [['--junit', 'a', '--exit-code', 'x']],
])('upload %j is refused in one line', async ([flags = []]) => {
  const { repo } = shop();
  expect(await izri(repo, ['upload', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^izri: .*\n$/),
  });
});

test('evidence belongs to the exact source, which the reports in the working tree are not', async () => {
  const { repo, run } = shop();
  const files = {
    'out/a.xml': GREEN,
    'out/b.xml': junit('b', 'c'),
    'coverage/lcov.info': lcov('src/tax.js', { 2: 1 }),
  };
  writeFiles(repo, { ...files, 'coverage/sorter.js': `import './gone';`, 'src/new.js': '// a' });
  await run('upload', '--junit', 'out/*.xml', 'out/a.xml', '--coverage', 'coverage/lcov.info');
  await izri(repo, ['report', '--format', 'sarif', '--output', 'result.json']);
  writeFiles(repo, { out: null });
  expect(await run('report')).toMatchObject({ verdict: 'pass', tests: { counts: { passed: 3 }, diffCoverage: 100 } });

  for (const edit of [
    { 'src/tax.js': `${TAX}//` },
    { 'src/new.js': '// b' },
    { 'data.json': '{}' },
    { 'fixtures/a.xml': GREEN },
    { 'src/tax.js': null },
  ]) {
    writeFiles(repo, edit);
    expect(await run('report')).toMatchObject({
      verdict: 'unknown',
      code: 3,
      signals: { tests: { summary: expect.stringContaining('have changed') } },
    });
    writeFiles(repo, { 'src/tax.js': TAX, 'src/new.js': '// a', 'data.json': '' });
    fs.rmSync(join(repo, 'fixtures'), { recursive: true, force: true });
  }
  expect((await run('report')).verdict).toBe('pass');
  expect((await run('report', '--head', 'HEAD')).verdict).toBe('unknown');
  commit(repo);
  expect((await run('report')).verdict).toBe('unknown');
});

test('shards upload at once, and the run is pending until all have come', async () => {
  const { upload, run } = shop();
  const shard = (index: number, results = junit(`test ${index}`)) =>
    upload(results, lcov('src/tax.js', { 2: 0, 3: 0, 4: 0, 5: 0, [index + 1]: 1 }), '--shard', `${index}/4`);
  expect((await Promise.all([1, 2, 3].map((index) => shard(index)))).map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(await run('report')).toMatchObject({
    code: 3,
    categories: [],
    tests: { status: 'PENDING', shards: { missing: [4] } },
  });
  await shard(2, junit('!test 2'));
  expect(await run('report')).toMatchObject({ code: 1, categories: ['test_failure'], tests: { status: 'PENDING' } });
  await Promise.all([shard(2), shard(4)]);
  expect(await run('report')).toMatchObject({
    score: 100,
    tests: { status: 'PASSED', counts: { passed: 4 }, diffCoverage: 100 },
  });
});

test('a rerun replaces the earlier attempt and says so, and a repeat changes nothing', async () => {
  const { repo, upload, run } = shop();
  await upload(junit('!adds'));
  await upload(GREEN);
  const report = await run('report');
  expect(report).toMatchObject({ verdict: 'pass', tests: { earlierAttempts: ['FAILED'] } });
  expect(report.signals.tests.summary).toContain('replaces 1 earlier attempt (FAILED)');
  await upload(GREEN);
  expect(recordsIn(repo)).toHaveLength(2);
  expect(await run('report')).toEqual(report);
});

test('a damaged record lets no earlier green show, and a new upload mends that', async () => {
  const { repo, upload, run } = shop();
  await upload(GREEN);
  await upload(junit('!adds'));
  fs.writeFileSync(join(repo, '.git/izri/evidence', recordsIn(repo).sort().at(-1) ?? ''), '{"vers');
  expect(await run('report')).toMatchObject({ verdict: 'unknown', notices: [expect.stringContaining('is damaged')] });
  await upload(GREEN);
  expect((await run('report')).verdict).toBe('pass');
});

test('evidence in format 1 opens', async () => {
  const { repo, run } = shop();
  const [head, base] = ['HEAD', 'main'].map((ref) => git(repo, 'rev-parse', ref));
  for (const kind of ['tests', 'revert']) {
    const record = fs
      .readFileSync(`fixtures/stored/evidence-1/${kind}.json`, 'utf8')
      .replace('{commit}', head ?? '')
      .replace('{base}', base ?? '');
    writeFiles(repo, { [`.git/izri/evidence/${kind}/${head}/1-a.json`]: record });
  }
  expect(await run('report')).toMatchObject({
    categories: ['change_unverified', 'test_failure', 'change_partially_covered'],
    tests: { status: 'FAILED', diffCoverage: 75, failures: [{ name: 'rounds' }] },
  });
});

test('the grace window runs from the commit, or from the last edit', async () => {
  const { repo, run } = shop('tests: { evidence: ci_upload, grace_hours: 2 }');
  const env = { ...process.env, GIT_COMMITTER_DATE: new Date(Date.now() - 3 * 3_600_000).toISOString() };
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-q', '--amend', '--no-edit'], {
    cwd: repo,
    env,
  });
  expect(await run('report')).toMatchObject({ code: 1, categories: ['evidence_missing'] });
  writeFiles(repo, { 'src/tax.js': `${TAX}//` });
  expect(await run('report')).toMatchObject({ code: 3, categories: [] });
});

test('the config cannot lower a hard rule, and an edit to it is named', async () => {
  const { repo, upload, run } = shop('rules: { test_failure: off, change_lacks_test: off }');
  commit(repo, { '.izri/config.yml': 'ignore: ["**"]' });
  await upload(junit('!adds'));
  const { findings, notices } = await run('report');
  expect(findings).toMatchObject([{ category: 'test_failure', blocking: true }, { category: 'gate_loosened' }]);
  expect(notices).toEqual([
    expect.stringContaining('edits .izri/config.yml'),
    expect.stringContaining('cannot lower test_failure'),
  ]);
});

test('uncovered lines are annotated in every format', async () => {
  const { repo, env, upload, run } = shop();
  await upload(GREEN, lcov('src/tax.js', { 2: 0, 3: 1, 4: 0, 5: 0 }));
  const shown = async (format: string) => (await izri(repo, ['report', '--format', format], env)).stdout;
  expect((await run('report')).tests?.files).toEqual([
    { file: 'src/tax.js', bucket: 'partial', coveredLines: [3], uncoveredLines: [2, 4, 5] },
  ]);
  expect(await shown('pretty')).toMatch(/2 \| +a \+= 1;\n +4 \| +a \+= 3;\n +5 \| +return a;/);
  expect(await shown('github')).toMatch(/file=src\/tax.js,line=2,endLine=2,.*\n.*file=src\/tax.js,line=4,endLine=5,/s);
  expect(await shown('markdown')).toContain('No test ran lines 2, 4-5 of src/tax.js');
  const result = JSON.parse(await shown('sarif')).runs[0].results.find(
    ({ ruleId }: { ruleId: string }) => ruleId === 'change_partially_covered',
  );
  expect(result.relatedLocations).toMatchObject([
    { physicalLocation: { region: { startLine: 2 } } },
    { physicalLocation: { region: { startLine: 4, endLine: 5 } } },
  ]);
});

test('a coverage report with no path in the repository is said to be one', async () => {
  const { upload, run } = shop();
  for (const report of [await upload(GREEN, lcov('/other/lib/money.js', { 1: 1 })), await run('report')]) {
    expect(report.tests?.diffCoverage).toBeNull();
    expect(report.signals.tests.summary).toContain(
      'no path in the coverage report is in this repository (one is /other/lib/money.js)',
    );
  }
});

test('an edit inside a statement is measured by that statement, and one to layout alone is not measured', async () => {
  const call = (argument: string) => `export function f() {\n  return g(\n    ${argument},\n  );\n}\n`;
  const { upload, run } = changeOf(
    { 'a.js': call('1'), 'b.js': call(`'b'`), 'c.py': '' },
    { 'a.js': call('2'), 'b.js': call('"b"'), 'c.py': 'a = 1\nb = 2\n' },
  );
  await upload(GREEN, lcov('a.js', { 2: 0 }) + lcov('b.js', { 2: 0 }) + lcov('c.py', { 1: 1, 2: 1 }));
  expect((await run('report')).tests?.files).toMatchObject([
    { file: 'a.js', uncoveredLines: [3] },
    { file: 'c.py', bucket: 'covered' },
  ]);
});

test.for([
  [`throw new Error('too low');`, `throw new Error('it is too low');`, []],
  [`throw new Error('too low');`, `throw new RangeError('it is too low');`, ['change_uncovered']],
  [`throw new Error('E_LOW');`, `throw new Error('E_HIGH');`, ['change_uncovered']],
  [`return 'too low';`, `return 'it is too low';`, ['change_uncovered']],
] as const)('a line that no test runs changes from %s to %s', async ([before, after, categories]) => {
  const source = (line: string) => `export function check() {\n  ${line}\n}\n`;
  const { upload, run } = changeOf({ 'a.js': source(before) }, { 'a.js': source(after) });
  await upload(junit('a'), lcov('a.js', { 1: 1, 2: 0 }));
  expect((await run('report')).categories.filter((name) => name === 'change_uncovered')).toEqual(categories);
});
