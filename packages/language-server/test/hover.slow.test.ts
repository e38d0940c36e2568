import { expect, test } from 'vitest';
import { editorIn } from '../../../test/support/editor.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { isolatedEnv, repository } from '../../../test/support/scratch.ts';

const FILES = {
  'package.json': `{
  "dependencies": { "acme-dates": "^1.0.0", "@corp/ledger": "2", "acme-mute": "1" },
  "devDependencies": { "tools": "file:./tools" }
}`,
  'tools/package.json': '{}',
  '.npmrc': '@corp:registry=https://npm.corp.example',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  '.env.example': '# Keys\nSHOP_KEY=do-not-show',
  'src/tax_rate.ts': 'export const rate = 1;',
  'src/app.ts': `import { rates } from '@/tax_rate';
import './tax_rate.js';
import 'acme-dates/iso';
import '@corp/ledger';
import '@corp/undeclared';
import 'acme-gone';
import 'acme-mute';
import 'node:fs';
import '/served';
process.env.SHOP_KEY, process.env.NODE_ENV, process.env.UNSET;`,
};

async function hovering(options = {}) {
  const registry = await standInRegistry({
    'acme-dates': { age: 1200, weekly: 12_345, latest: '1.4.0' },
    'acme-mute': { silent: true },
  });
  return { registry, editor: await editorIn(repository(FILES), { env: isolatedEnv(registry.url), ...options }) };
}

test('a hover says where a specifier leads and where a variable is declared, and gives evidence', async () => {
  const { editor, registry } = await hovering();
  const hover = (needle: string) => editor.hover('src/app.ts', needle);
  expect(await hover('@/tax')).toBe('Resolves to src/tax_rate.ts through "@/*" in tsconfig.json.');
  expect(await hover('./tax')).toBe('Resolves to src/tax_rate.ts.');
  expect(await hover('node:fs')).toBe('Supplied by Node.js.');
  expect(await hover('/served')).toBe('Not checked: a server decides what an absolute path names.');
  expect(await hover('SHOP_KEY')).toBe('SHOP_KEY is declared in .env.example:2.');
  expect(await hover('NODE_ENV')).toBe('NODE_ENV needs no declaration: the platform sets it.');
  expect(await hover('UNSET')).toMatch(/^Evidence for env_undeclared .* not in .env.example/);
  expect(await hover('rates')).toBe('Evidence for export_missing (typescript-resolver): src/tax_rate.ts exports rate');
  expect(await hover('import')).toBeUndefined();
  expect(registry.asked()).toEqual([]);
});

test('a package shows its manifest, age and downloads, in source and in package.json', async () => {
  const { editor } = await hovering();
  for (const file of ['src/app.ts', 'package.json']) {
    expect((await editor.hover(file, 'acme-dates'))?.split('\n\n')).toEqual([
      'acme-dates ^1.0.0 is declared in dependencies of package.json:2.',
      expect.stringMatching(
        /^acme-dates on npm: 3 years old \(created [\d-]+\), 12,345 weekly downloads, latest version 1.4.0.$/,
      ),
    ]);
  }
  expect(await editor.hover('src/app.ts', 'acme-gone')).toMatch(/^Evidence .*acme-gone is not on the npm registry.$/s);
  expect(await editor.hover('package.json', 'tools')).toContain('It is the package at tools/package.json.');
  expect(await editor.hover('src/app.ts', 'acme-mute')).toMatch(/package.json:2.*The registry has not answered yet/s);
});

test('a private name is not sent, and offline no name is', async () => {
  const { editor, registry } = await hovering();
  for (const name of ['@corp/ledger', '@corp/undeclared'])
    expect(await editor.hover('src/app.ts', name)).toContain('Not looked up: routed to a private registry by .npmrc.');
  await editor.connection.sendNotification('workspace/didChangeConfiguration', { settings: { offline: true } });
  expect(await editor.hover('src/app.ts', 'acme-dates')).toContain('the registry is not asked offline');
  expect(registry.asked()).toEqual([]);
});

test("in Markdown, files are links and the user's text stays text", async () => {
  const { editor } = await hovering({ capabilities: { textDocument: { hover: { contentFormat: ['markdown'] } } } });
  expect(await editor.hover('src/app.ts', 'SHOP_KEY')).toBe(
    `SHOP_KEY is declared in [.env.example:2](<${editor.uriOf('.env.example')}#L2>).`,
  );
  await editor.open('a.ts', `import './[x](y)<b>__z__';`);
  expect(await editor.hover('a.ts', './')).toContain(String.raw`no module at \[x\](y)\<b\>\_\_z\_\_`);
});
