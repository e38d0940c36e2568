import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editorIn } from '../../../test/support/editor.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { isolatedEnv, repository, scratchFolder } from '../../../test/support/scratch.ts';

const titles = (actions: { title: string }[]) => actions.map(({ title }) => title);

test('a suggestion is preferred, and an ignore comment is offered after it', async () => {
  const editor = await editorIn(repository({ 'package.json': '{}', 'format.ts': '' }));
  await editor.open('a.ts', `\uFEFFimport './formt';\r\n`);
  const actions = await editor.actions('a.ts', 'formt');
  expect(actions).toMatchObject([
    {
      title: "Change to './format'",
      kind: 'quickfix',
      isPreferred: true,
      diagnostics: [{ code: 'import_unresolved' }],
    },
    { title: 'Ignore import_unresolved on this line', isPreferred: false },
  ]);
  expect(editor.after(actions[0], 'a.ts')).toBe(`\uFEFFimport './format';\r\n`);
  expect(editor.after(actions[1], 'a.ts')).toBe(
    `\uFEFF// izri-ignore import_unresolved: reason\r\nimport './formt';\r\n`,
  );
  expect(titles(await editor.actions('a.ts', 'import'))).toEqual(titles(actions));
});

test('only a package that the registry knows and that is not suspicious can be declared', async () => {
  const registry = await standInRegistry({
    'acme-old': { age: 900, latest: '2.1.0' },
    'acme-new': { age: 2, weekly: 3 },
    'acme-held': { age: 900, latest: '0.0.1-security' },
    'acme-down': { status: 503 },
    '@corp/ledger': { age: 900 },
  });
  const refused = ['acme-gone', 'acme-new', 'acme-held', 'acme-down', '@corp/ledger'];
  const repo = repository({
    'package.json': '{}',
    '.npmrc': '@corp:registry=https://npm.corp.example',
    'a.ts': ['acme-old/sub', ...refused].map((name) => `import '${name}';`).join('\n'),
  });
  const editor = await editorIn(repo, { env: isolatedEnv(registry.url) });
  for (const name of refused)
    expect(titles(await editor.actions('a.ts', name))).toEqual(['Ignore dependency_undeclared on this line']);
  expect(registry.asked().join()).not.toContain('corp');

  // The edit is made to the manifest as the editor has it, in its own layout.
  await editor.open('package.json', '{\r\n\t"dependencies": {\r\n\t\t"a": "1",\r\n\t\t"z": "1"\r\n\t}\r\n}\r\n');
  const [asDependency, asDevelopment] = await editor.actions('a.ts', 'acme-old');
  expect(asDependency?.title).toBe('Add acme-old@^2.1.0 to dependencies in package.json');
  expect(editor.after(asDependency, 'package.json')).toBe(
    '{\r\n\t"dependencies": {\r\n\t\t"a": "1",\r\n\t\t"acme-old": "^2.1.0",\r\n\t\t"z": "1"\r\n\t}\r\n}\r\n',
  );
  expect(JSON.parse(editor.after(asDevelopment, 'package.json')).devDependencies).toEqual({ 'acme-old': '^2.1.0' });
});

test("a test's import goes to the nearest package's devDependencies, in the version that the repository uses", async () => {
  const repo = repository({
    'package.json': '{}',
    'web/package.json': '{ "dependencies": { "react": "~18.2.0" } }',
    'api/package.json': '{ "name": "api" }',
    'api/esm/package.json': '{ "type": "module" }',
    'api/esm/a.test.ts': `import 'react';`,
  });
  const [first] = await (await editorIn(repo)).actions('api/esm/a.test.ts', 'react');
  expect(first?.title).toBe('Add react@~18.2.0 to devDependencies in api/package.json');
});

test('a variable goes to the nearest template, by the path that the editor knows the repository under', async () => {
  const repo = repository({
    'package.json': '{}',
    '.env.example': '',
    'web/.env.production': '',
    'web/.env.sample': 'A=1\r\nB=2',
    'web/a.ts': 'process.env.SHOP_KEY;',
  });
  const link = join(scratchFolder(), 'link');
  fs.symlinkSync(repo, link, 'junction');
  const editor = await editorIn(link);
  const [add] = await editor.actions('web/a.ts', 'SHOP_KEY');
  expect(editor.after(add, 'web/.env.sample')).toBe('A=1\r\nB=2\r\nSHOP_KEY=\r\n');
});

test('a template is started only for a client that can create files', async () => {
  const repo = repository({ 'package.json': '{}', 'a.ts': 'process.env.SHOP_KEY;' });
  expect(titles(await (await editorIn(repo)).actions('a.ts', 'SHOP_KEY'))).toEqual([
    'Ignore env_undeclared on this line',
  ]);
  const editor = await editorIn(repo, {
    capabilities: { workspace: { workspaceEdit: { resourceOperations: ['create'] } } },
  });
  const uri = editor.uriOf('.env.example');
  expect((await editor.actions('a.ts', 'SHOP_KEY'))[0]?.edit).toMatchObject({
    documentChanges: [
      { kind: 'create', uri },
      { textDocument: { uri }, edits: [{ newText: 'SHOP_KEY=\n' }] },
    ],
  });
});
