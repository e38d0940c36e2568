import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN, izri } from '../../../test/support/command.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { git, isolatedEnv, places, repository, writeFiles } from '../../../test/support/scratch.ts';

const read = (repo: string, path: string) => fs.readFileSync(join(repo, path), 'utf8');
const report = async (repo: string, ...args: string[]) =>
  JSON.parse((await izri(repo, ['check', '--format', 'json', ...args])).stdout);
const BODY = Array.from({ length: 9 }, (_, n) => `export const v${n} = ${n};`).join('\n');

test('--fix mends letter case and moved files, and leaves guesses alone', async () => {
  const repo = repository({
    'package.json': '{}',
    'src/tax.ts': `export const calculateTax = 1;\n${BODY}`,
    'src/cart.ts': `import { v1 } from './tax.js';\n`,
    'src/till.ts': `import './Money';\n${BODY}\n// till`,
    'src/Money.ts': 'export const toCents = 1, a = 1, A = 2;',
    'src/twin.ts': '',
  });
  fs.mkdirSync(join(repo, 'src/lib'));
  git(repo, 'mv', 'src/tax.ts', 'src/lib/vat.ts');
  git(repo, 'mv', 'src/till.ts', 'src/lib/till.ts');
  writeFiles(repo, {
    'src/new.ts': `import { tocents, toCent } from './money';\nimport './twinn';\nimport { readfile } from 'node:fs';\nuse(tocents);\n`,
  });

  const { stdout, stderr } = await izri(repo, ['check', '--fix', '--format', 'json']);
  expect(read(repo, 'src/cart.ts')).toBe(`import { v1 } from './lib/vat.js';\n`);
  expect(read(repo, 'src/lib/till.ts')).toContain(`import '../Money';`);
  expect(read(repo, 'src/new.ts')).toBe(
    `import { toCents, toCent } from './Money';\nimport './twinn';\nimport { readFile } from 'node:fs';\nuse(toCents);\n`,
  );
  expect(stderr).toContain("fixed src/cart.ts:1: './tax.js' is now './lib/vat.js'");
  expect(JSON.parse(stdout).findings).toMatchObject([{ subject: 'toCent' }, { subject: './twinn' }]);
});

test('--fix keeps encodings, line endings and modes, and never writes a file that it would damage', async () => {
  const repo = repository({ 'Money.js': '' });
  const files = (name: string) => ({
    'bom.js': Buffer.from(`\uFEFF// é\r\nimport './${name}';\r\n`),
    'wide.js': Buffer.from(`\uFEFFimport './${name}';`, 'utf16le'),
  });
  const latin = Buffer.from("// é\nimport './money';", 'latin1');
  writeFiles(repo, { ...files('money'), 'latin.js': latin });
  fs.chmodSync(join(repo, 'bom.js'), 0o755);
  const { mode } = fs.statSync(join(repo, 'bom.js'));
  expect(places((await report(repo, '--fix')).findings)).toEqual(['import_unresolved latin.js:2']);
  for (const [path, bytes] of Object.entries({ ...files('Money'), 'latin.js': latin }))
    expect(fs.readFileSync(join(repo, path))).toEqual(bytes);
  expect(fs.statSync(join(repo, 'bom.js')).mode).toBe(mode);
  expect(await izri(repo, ['check', '--fix', '--staged'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Drop --staged'),
  });
});

test('a baseline hides what was known, survives moved lines, and is pruned of what is fixed', async () => {
  const repo = repository({
    'package.json': '{}',
    'a.js': `import './one';\nimport './two';`,
    'lib/b.js': `import './three';`,
  });
  expect(await izri(repo, ['check', '--write-baseline', '--fail-on', 'warn'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('3 added'),
  });
  writeFiles(repo, { 'a.js': `\n\nimport './new';\nimport './two';`, 'lib/b.js': '' });

  expect(await report(repo, '--all')).toMatchObject({
    findings: [{ subject: './new' }],
    baseline: { known: 1, fixed: [{ subject: './one' }, { subject: './three' }] },
  });
  expect((await report(repo, '--all', '--no-baseline')).findings).toHaveLength(2);
  const subjects = () =>
    JSON.parse(read(repo, '.izri/baseline.json')).findings.map(({ subject }: { subject: string }) => subject);
  expect((await report(repo, '--prune-baseline', 'a.js')).findings).toMatchObject([{ subject: './new' }]);
  expect(subjects()).toEqual(['./two', './three']);
  await report(repo, '--write-baseline');
  expect(subjects()).toEqual(['./new', './two']);
});

test('what could not be checked is not pruned', async () => {
  const repo = repository({ 'package.json': '{ "dependencies": { "acme-gone": "1" } }' });
  await izri(repo, ['check', '--write-baseline'], isolatedEnv((await standInRegistry()).url));
  await izri(repo, ['check', '--prune-baseline', '--offline']);
  expect(read(repo, '.izri/baseline.json')).toContain('acme-gone');
});

test('the baseline of format 1 keeps opening, also as Windows saves it', async () => {
  const stored = fs.readFileSync('fixtures/stored/baseline-1.json', 'utf8');
  const repo = repository({
    'package.json': '{}',
    'src/a.js': `import './gone';\nimport './gone';`,
    'old.json': `\uFEFF${stored.replaceAll('\n', '\r\n')}`,
  });
  expect(await report(repo, '--all', '--baseline', 'old.json')).toMatchObject({
    findings: [],
    baseline: { known: 2, fixed: [] },
  });
});

test.for([
  ['<<<<<<< HEAD\n{}', 'unresolved merge conflict'],
  ['{ "version": 2 }', 'a later izri wrote'],
  ['{ "version": 1, "findings": [{ "file": "a" }] }', 'has no "category" in entry 1'],
  ['', 'is not a baseline'],
])('a bad baseline is named, and not overwritten: %s', async ([text = '', cause = '']) => {
  const repo = repository({ '.izri/baseline.json': text });
  const { code, stderr } = await izri(repo, ['check', '--write-baseline']);
  expect([code, stderr, read(repo, '.izri/baseline.json')]).toEqual([
    2,
    expect.stringMatching(`baseline.json .*${cause}`),
    text,
  ]);
});

test('the report lists the ignore comments that a change adds, and those that hide nothing', async () => {
  const old = `// izri-ignore import_unresolved: old\nimport './old';\n// izri-ignore import_unresolved: stale\nimport 'node:fs';\n`;
  const repo = repository({ 'package.json': '{}', 'a.js': old });
  writeFiles(repo, {
    'a.js': `${old}/* izri-ignore import-unresolved: built later */\nimport './new';
// izri-ignore import_unresolvd\nrun();\nconst sample = \`\n// izri-ignore export_missing\n\`;
// izri-ignore assertion_free_test: a smoke test\nrun();`,
  });
  expect(await report(repo)).toMatchObject({
    score: 100,
    ignores: [
      { line: 3, added: false, used: false },
      { line: 5, added: true, used: true, categories: ['import_unresolved'], reason: 'built later' },
      { line: 7, added: true, used: false },
      { line: 12, added: true, used: null },
    ],
  });
  for (const format of ['pretty', 'markdown', 'github'])
    expect((await izri(repo, ['check', '--format', format])).stdout).toMatch(
      /hides nothing.*built later.*there is no category/s,
    );
  expect((await report(repo, '--all')).ignores).toMatchObject([{ line: 3 }, { line: 7 }]);
});

test('--watch checks again on a save, in a new folder too, and outlives a broken config', async () => {
  const repo = repository({ 'package.json': '{}' });
  const child = spawn(process.execPath, [BIN, 'check', '--watch'], { cwd: repo, env: isolatedEnv() });
  onTestFinished(async () => void (await new Promise((ended) => child.on('close', ended).kill())));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const shows = async (text: string, files = {}) => {
    output = '';
    writeFiles(repo, files);
    await vi.waitFor(() => expect(output).toContain(text), { timeout: 20_000 });
  };
  await shows('watching for changes');
  await shows("'./gone' matches no file", { 'src/a.js': `import './gone';` });
  await shows('.izri/config.yml:1', { '.izri/config.yml': 'ignor: []' });
  await shows('No invented references', { '.izri/config.yml': '', 'src/gone.js': '' });
});
