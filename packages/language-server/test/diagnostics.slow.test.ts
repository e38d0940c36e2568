import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import { editorIn, PULLING } from '../../../test/support/editor.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { commit, git, isolatedEnv, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const SHOP = {
  'package.json': '{}',
  'tax.ts': 'export const rate = 1;',
  'cart.ts': `import { rate } from './tax';`,
};
const soon = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 10 });

test('diagnostics are pushed as a file is opened, edited and closed', async () => {
  const editor = await editorIn(repository(SHOP));
  await editor.open('cart.ts');
  await soon(() => editor.shown('cart.ts')).toEqual([]);
  await editor.replace('cart.ts', 'rate', '/* 💶 */ rates');
  await soon(() => editor.shown('cart.ts')).toEqual(['export_missing rates']);
  const [diagnostic] = editor.published('cart.ts').at(-1) ?? [];
  expect(diagnostic).toMatchObject({
    source: 'izri',
    severity: 2,
    message: expect.stringContaining("Did you mean 'rate'"),
  });
  expect(fs.readFileSync(new URL(diagnostic?.codeDescription?.href ?? ''), 'utf8')).toMatch(/^# export_missing/);
  await editor.close('cart.ts');
  await soon(() => editor.shown('cart.ts')).toEqual([]);
});

test('an export that is deleted in one tab lights up its importer, until the tab is closed unsaved', async () => {
  const editor = await editorIn(repository(SHOP));
  await editor.open('cart.ts');
  await editor.open('tax.ts');
  await editor.replace('tax.ts', 'export const rate', 'export const other');
  await soon(() => editor.shown('cart.ts')).toEqual(['export_missing rate']);
  await editor.close('tax.ts');
  await soon(() => editor.shown('cart.ts')).toEqual([]);
});

test('a client that pulls is pushed nothing, and is asked to pull again only when another file differs', async () => {
  const editor = await editorIn(repository(SHOP), { capabilities: PULLING });
  await editor.open('cart.ts');
  await editor.open('tax.ts');
  const textDocument = { uri: editor.uriOf('cart.ts') };
  const { resultId } = await editor.connection.sendRequest<{ resultId: string }>('textDocument/diagnostic', {
    textDocument,
  });
  expect(
    await editor.connection.sendRequest('textDocument/diagnostic', { textDocument, previousResultId: resultId }),
  ).toEqual({
    kind: 'unchanged',
    resultId,
  });
  expect(editor.heard('workspace/diagnostic/refresh')).toEqual([]);

  await editor.replace('tax.ts', 'rate', 'other');
  await soon(() => editor.heard('workspace/diagnostic/refresh')).toHaveLength(1);
  expect(await editor.pulled('cart.ts')).toEqual(['export_missing rate']);
  expect(editor.heard('textDocument/publishDiagnostics')).toEqual([]);
});

const APP = `import '@/tax';\nimport 'pad';\nprocess.env.SHOP_KEY;`;
const FAULTS = ['import_unresolved @/tax', 'dependency_undeclared pad', 'env_undeclared SHOP_KEY'];

test.for([
  ['tsconfig.json', '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }', 0],
  ['package.json', '{ "dependencies": { "pad": "1" } }', 1],
  ['.env.example', 'SHOP_KEY=', 2],
  ['.izri/config.yml', 'references: { env: [SHOP_*] }', 2],
] as const)('an edit to %s counts, unsaved or on disk', async ([file, text, mended]) => {
  const repo = repository({ ...SHOP, 'app.ts': APP });
  const editor = await editorIn(repo, { capabilities: PULLING });
  await editor.open('app.ts');
  expect(await editor.pulled('app.ts')).toEqual(FAULTS);
  await editor.open(file, text);
  expect(await editor.pulled('app.ts')).toEqual(FAULTS.toSpliced(mended, 1));
  await editor.close(file);
  expect(await editor.pulled('app.ts')).toEqual(FAULTS);

  writeFiles(repo, { [file]: text });
  await editor.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: editor.uriOf(file), type: 2 }],
  });
  expect(await editor.pulled('app.ts')).toEqual(FAULTS.toSpliced(mended, 1));
});

test('a branch switch is followed with no word from the editor, even for a file whose tab stays open', async () => {
  const repo = repository(SHOP);
  git(repo, 'switch', '--quiet', '--create', 'other');
  commit(repo, { 'tax.ts': null });
  git(repo, 'switch', '--quiet', 'main');
  const editor = await editorIn(repo);
  await editor.open('cart.ts');
  await editor.open('tax.ts');
  await soon(() => editor.shown('tax.ts')).toEqual([]);
  git(repo, 'switch', '--quiet', 'other');
  await soon(() => editor.shown('cart.ts')).toEqual(['import_unresolved ./tax']);
  git(repo, 'switch', '--quiet', 'main');
  await soon(() => editor.shown('cart.ts')).toEqual([]);
});

test('a test that asserts nothing, or nothing that can fail, is underlined', async () => {
  const editor = await editorIn(repository(SHOP));
  await editor.open('a.test.ts', `it('runs', () => {});\nit('holds', () => expect(1).toBe(1));`);
  expect(await editor.pulled('a.test.ts')).toEqual([
    "assertion_free_test it('runs'",
    'tautological_assertion expect(1).toBe(1)',
  ]);
});

test('an open .env that git ignores declares nothing', async () => {
  const editor = await editorIn(
    repository({ ...SHOP, '.gitignore': '.env', '.env': 'KEY=1', 'a.ts': 'process.env.KEY;' }),
  );
  await editor.open('.env');
  expect(await editor.pulled('a.ts')).toEqual(['env_undeclared KEY']);
});

test('each workspace folder is judged by itself, and one without git needs to be added', async () => {
  const root = scratchFolder({ 'loose/a.ts': `import './gone';` });
  for (const [name, declared] of [
    ['one', 'pad'],
    ['two', 'other'],
  ] as const) {
    writeFiles(join(root, name), {
      'package.json': `{ "dependencies": { "${declared}": "1" } }`,
      'a.ts': `import 'pad';`,
    });
    git(join(root, name), 'init', '--quiet');
  }
  const editor = await editorIn(join(root, 'one'));
  expect(await editor.pulled('a.ts')).toEqual([]);
  expect(await editor.pulled('../two/a.ts')).toEqual(['dependency_undeclared pad']);

  await editor.open('../loose/a.ts');
  await soon(() => editor.shown('../loose/a.ts')).toEqual([]);
  const folders = [{ uri: pathToFileURL(join(root, 'loose')).href, name: 'loose' }];
  await editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
    event: { added: folders, removed: [] },
  });
  await soon(() => editor.shown('../loose/a.ts')).toEqual(['import_unresolved ./gone']);
});

test('while a module is typed letter by letter, neither it nor its importer shows more than one finding', async () => {
  const typed = `import { a, b } from './letters';\nexport const rate = a(process.env.HOME);\nexport { b };\n`;
  const files = { 'letters.ts': 'export const a = 1, b = 2;', 'tax.ts': 'export const rate = 1;' };
  const editor = await editorIn(repository({ ...SHOP, ...files }), { capabilities: PULLING });
  await editor.open('cart.ts');
  await editor.open('tax.ts', '§');
  await editor.open('new.ts', '/*§*/');
  for (const letter of typed) {
    await editor.replace('new.ts', '/*§*/', `${letter}/*§*/`);
    expect((await editor.pulled('new.ts'))?.slice(1)).toEqual([]);
  }
  expect(await editor.pulled('new.ts')).toEqual([]);
  // A module that does not parse may export anything.
  expect(await editor.pulled('tax.ts')).toEqual([expect.stringMatching(/^reference_file_unparseable/)]);
  expect(await editor.pulled('cart.ts')).toEqual([]);
});

test("the registry's answer comes later, holds up nothing, and is not asked for half-typed names", async () => {
  let answer: (() => void) | undefined;
  const respond = (response: import('node:http').ServerResponse) => (answer = () => response.writeHead(404).end('{}'));
  const registry = await standInRegistry({ 'acme-slow': { respond } });
  const repo = repository({ ...SHOP, 'package.json': '{ "dependencies": { "acme-slow": "1" } }' });
  const editor = await editorIn(repo, { env: isolatedEnv(registry.url) });
  await editor.open('package.json');
  await editor.open('a.ts', `import './gone';`);
  await soon(() => answer).toBeDefined();
  await soon(() => editor.shown('a.ts')).toEqual(['import_unresolved ./gone']);
  expect(editor.shown('package.json')).toEqual([]);
  answer?.();
  await soon(() => editor.shown('package.json')).toEqual(['package_not_found acme-slow']);

  await editor.replace('package.json', 'acme-slow', 'acme-t');
  await editor.hover('package.json', 'dependencies');
  await editor.replace('package.json', 'acme-t', 'acme-typed-out');
  await soon(() => editor.shown('package.json')).toEqual(['package_not_found acme-typed-out']);
  expect(registry.asked()).toEqual(['/acme-slow', '/acme-typed-out']);
});

test('settings switch the registry on and leave findings to ESLint, but cannot undo --offline', async () => {
  const registry = await standInRegistry();
  const repo = repository({
    'package.json': '{ "dependencies": { "acme-gone": "1" } }',
    'a.ts': `import './gone'; process.env.KEY;`,
  });
  const env = isolatedEnv(registry.url);
  const locked = await editorIn(repo, { env, flags: ['--stdio', '--offline'], settings: { offline: false } });
  const editor = await editorIn(repo, { env, settings: { offline: true } });
  for (const client of [locked, editor]) {
    expect(await client.pulled('package.json')).toEqual([]);
    expect(await client.connection.sendRequest('izri/status')).toEqual({ offline: true });
  }
  expect(registry.asked()).toEqual([]);

  const settings = { izri: { offline: false, leaveToEslint: 'recommended' } };
  await editor.connection.sendNotification('workspace/didChangeConfiguration', { settings });
  expect(await editor.pulled('package.json')).toEqual(['package_not_found acme-gone']);
  expect(await editor.pulled('a.ts')).toEqual(['env_undeclared KEY']);
  expect(await editor.hover('a.ts', './gone')).toContain('no module at gone');
});

test('a bad config is named once, or on its line when it is open', async () => {
  const config = '.izri/config.yml';
  const editor = await editorIn(repository({ ...SHOP, [config]: 'ignore: []\nrule: {}', 'a.ts': `import './gone';` }));
  for (const file of ['a.ts', 'cart.ts']) expect(await editor.pulled(file)).toEqual([]);
  expect(await editor.hover('a.ts', './gone')).toBeUndefined();
  expect(editor.heard('window/showMessage')).toMatchObject([{ message: expect.stringContaining(`${config}:2: `) }]);

  await editor.open(config);
  expect(await editor.pull(config)).toMatchObject([{ severity: 1, range: { start: { line: 1 } } }]);
  await editor.replace(config, 'rule: {}', 'rules: { import_unresolved: error }');
  expect(await editor.pull(config)).toEqual([]);
  expect(await editor.pull('a.ts')).toMatchObject([{ severity: 1 }]);
});

test('a cancelled or malformed request fails alone, and the server ends when it is told to', async () => {
  const registry = await standInRegistry({ 'acme-mute': { silent: true } });
  const repo = repository({ ...SHOP, 'package.json': '{ "dependencies": { "acme-mute": "1" } }' });
  const editor = await editorIn(repo, { env: isolatedEnv(registry.url) });
  const { connection } = editor;

  const source = new CancellationTokenSource();
  const waiting = connection.sendRequest(
    'textDocument/diagnostic',
    { textDocument: { uri: editor.uriOf('package.json') } },
    source.token,
  );
  await soon(registry.asked).toEqual(['/acme-mute']);
  source.cancel();
  await expect(waiting).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });

  await expect(connection.sendRequest('textDocument/hover', {})).rejects.toMatchObject({
    code: LSPErrorCodes.RequestFailed,
  });
  await connection.sendNotification('textDocument/didChange', { textDocument: null });
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri: 'untitled:1', version: 1, text: 'import' },
  });
  expect(
    await connection.sendRequest('textDocument/diagnostic', { textDocument: { uri: 'untitled:1' } }),
  ).toMatchObject({ items: [] });
  await editor.open('a.ts', `import './gone';`);
  expect(await editor.pulled('a.ts')).toEqual(['import_unresolved ./gone']);

  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await editor.exited).toBe(0);
});

test('the current change is checked on request', async () => {
  const repo = repository({ ...SHOP, 'old.ts': `import './gone';` });
  writeFiles(repo, { 'tax.ts': 'export {};' });
  const { connection, uriOf } = await editorIn(repo);
  expect(await connection.sendRequest('izri/checkChange', { folderUri: uriOf(''), base: '' })).toMatchObject({
    report: { findings: [{ category: 'export_missing', file: 'cart.ts' }] },
  });
  await expect(connection.sendRequest('izri/checkChange', { folderUri: uriOf(''), base: 'nope' })).rejects.toThrow(
    "'nope' is not a commit",
  );
});
