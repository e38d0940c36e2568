import { expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.ts';
import { edited } from '../src/common/edits.ts';
import { LiveWorkspace } from '../src/editor/live/live-workspace.ts';
import { keepToLockfile, quickInfoAt, takeSuggestion } from '../src/entries/editor.ts';
import { check } from '../src/entries/public.ts';

const SHOP = {
  'package.json': '{ "dependencies": { "next": "15", "i18next": "25" } }',
  'app/orders/[id]/page.tsx': '',
  'app/api/cart/route.ts': 'export function POST() {}',
  'public/logo.svg': '',
  'supabase/functions/receipt/index.ts': '',
  'tax.js': 'export const rate = 1, Table = 2;',
  'card.module.css': '.card {}\n.card-footer {}',
  'locales/en/shop.json': '{ "cart": { "title": "Cart" } }',
  'schema.prisma': 'model User {\n  email String @id\n}',
  'docs/set up.md': '',
  'docs/rules.md': '',
  'docs/cache.yml': '',
  'scripts/seed.js': '',
};
const TAX = `import * as tax from './tax.js';`;
const CARD = `import s from './card.module.css';`;

// `[wrong|right]` stands for the text before and after the quick fix.
test.for([
  ['a.tsx', '<Link href={`[/order/|/orders/]${id}`} />', 'app/orders/[id]/page.tsx'],
  ['a.tsx', '<img src="[/logo.png|/logo.svg]" />', 'public/logo.svg'],
  ['a.ts', `supabase.functions.invoke('[reciept|receipt]')`, 'supabase/functions/receipt/index.ts'],
  ['a.ts', `${TAX} tax.[rates|rate]`, 'tax.js'],
  ['a.tsx', `${TAX} <tax.[Tables|Table]>a</tax.[Tables|Table]>`, 'tax.js'],
  ['a.ts', `${TAX} const { [rates|rate: rates] } = tax`, 'tax.js'],
  ['a.ts', `prisma.user.groupBy({ by: ['[emial|email]'] })`, 'schema.prisma:2'],
  ['a.ts', `i18n.t(a ? 'shop:[cart.titel|cart.title]' : 'shop:cart.title')`, 'locales/en/shop.json'],
  ['CLAUDE.md', 'Read @[docs/rule.md|docs/rules.md].', 'docs/rules.md'],
  ['compose.yml', 'include: [ [docs/caches.yml|docs/cache.yml] ]', 'docs/cache.yml'],
  ['a.ts', `${CARD} s.[cards|card]`, 'card.module.css:1'],
  ['a.ts', `i18n.t('shop:[cart.titel|cart.title]')`, 'locales/en/shop.json'],
  ['a.ts', 'prisma.[users|user].findMany()', 'schema.prisma:1'],
  ['a.ts', 'prisma.user.create({ data: { [emial|email: emial] } })', 'schema.prisma:2'],
  ['README.md', 'Run [it]([scripts/seeds.js|scripts/seed.js]).', 'scripts/seed.js'],
  ['README.md', 'See [it]([set%20up.md|docs/set%20up.md]).', 'docs/set up.md'],
  ['Dockerfile', 'COPY [scripts/seed.ts|scripts/seed.js] .', 'scripts/seed.js'],
])('in %s, the quick fix mends %s, and a hover then shows %s', ([file = '', marked = '', target]) => {
  const choice = /\[([^[|\]]+)\|([^\]]+)\]/g;
  const [wrong, right] = [marked.replace(choice, '$1'), marked.replace(choice, '$2')];
  const workspace = new LiveWorkspace(scratchFolder({ ...SHOP, [file]: wrong }), { env: {} });
  const [finding, ...others] = workspace.checkFile(file).findings;
  const edits = takeSuggestion(finding!, wrong)?.edits ?? [];
  expect(others).toEqual([]);
  expect(edits.reduceRight((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), wrong)).toBe(
    right,
  );

  workspace.setOverlay(file, right);
  expect(workspace.checkFile(file).findings).toEqual([]);
  const link = quickInfoAt(file, marked.search(choice) + 1, workspace.analysis(), workspace.registry)
    ?.sentences[0]?.[1];
  expect(
    Object.values(link ?? {})
      .filter(Boolean)
      .join(':'),
  ).toBe(target);
});

test.for([
  [`fetch('/api/cart')`, `fetch('/api/cart', { method: 'POST' })`],
  [`fetch("/api/cart", { body })`, `fetch("/api/cart", { method: "POST", body })`],
  [`fetch('/api/cart', { method: 'PATCH' as const })`, `fetch('/api/cart', { method: 'POST' as const })`],
  [`axios.put('/api/cart', cart)`, `axios.post('/api/cart', cart)`],
  [`axios.get('/api/cart', { params })`, `axios.get('/api/cart', { params })`],
])('the quick fix for the method of %s gives %s', ([wrong = '', right]) => {
  const [finding] = new LiveWorkspace(scratchFolder({ ...SHOP, 'a.ts': wrong }), { env: {} }).checkFile(
    'a.ts',
  ).findings;
  expect(finding?.suggestion).toBe('POST');
  expect(edited(wrong, takeSuggestion(finding!, wrong)?.edits ?? [])).toBe(right);
});

test.for([
  ['package-lock.json', '{ "packages": { "node_modules/a": { "version": "1.2.0" } } }', '^1.2.0'],
  [
    'pnpm-lock.yaml',
    'importers:\n  .:\n    dependencies:\n      a:\n        specifier: ~1.2.0\n        version: 1.2.0\n',
    '~1.2.0',
  ],
  ['yarn.lock', 'a@1.x:\n  version "1.2.0"\n', '1.x'],
  [
    'yarn.lock',
    '\n__metadata:\n"a@npm:^2.0.0":\n  version: 2.0.0\n"a@npm:1":\n  version: 1.2.0\n"app@workspace:.":\n  dependencies:\n    a: "npm:1"\n',
    '1',
  ],
])('a quick fix keeps to %s, and a hover then shows the version', async ([lockfile = '', text = '', spec = '']) => {
  const asking = (range: string) => `{ "dependencies": { "a": "${range}" } }`;
  const workspace = new LiveWorkspace(scratchFolder({ 'package.json': asking('^2.0.0'), [lockfile]: text }), {
    env: {},
    offline: true,
  });
  const [finding] = (await workspace.checkDependencies('package.json')).findings;
  const mended = edited(asking('^2.0.0'), keepToLockfile(finding!, workspace.analysis().project)?.edits ?? []);
  expect(mended).toBe(asking(spec));

  workspace.setOverlay('package.json', mended);
  expect((await workspace.checkDependencies('package.json')).findings).toEqual([]);
  const hover = quickInfoAt('package.json', mended.indexOf('a"'), workspace.analysis(), workspace.registry);
  expect(hover?.sentences[1]).toEqual([{ file: lockfile }, ' locks it at 1.2.0.']);
});

test('--all reports each lockfile once, with the dependencies as its places', async () => {
  const cwd = scratchFolder({
    'package.json': '{ "dependencies": { "a": "1",\n"b": "1" } }',
    'package-lock.json': '{ "packages": {} }',
    'web/package.json': '{ "optionalDependencies": { "a": "file:../a" } }',
    'web/package-lock.json': '{ "lockfileVersion": 3 }',
  });
  const { report } = await check({ cwd, all: true, offline: true, cache: false });
  expect(report.findings.map(({ message, places }) => [message.split(', so')[0], places?.length])).toEqual([
    ["package-lock.json is out of sync for 'a', 'b'", 2],
    ["web/package-lock.json does not have 'a'", undefined],
  ]);
});

test('a cached result is renewed by an edit to what the name was held against', async () => {
  const cwd = scratchFolder({
    ...SHOP,
    'a.tsx': `${CARD} s.wide; i18n.t('cart.total'); prisma.user.count({ where: { age } }); <a href="/old" />;`,
    'middleware.ts': '',
    'db.ts': '',
  });
  const env = { IZRI_CACHE_DIR: scratchFolder({}) };
  const after = async (files: Record<string, string>) => {
    writeFiles(cwd, files);
    const { report } = await check({ cwd, all: true, offline: true, env });
    return report.findings.map(({ subject }) => subject).sort();
  };
  expect(await after({})).toEqual(['/old', 'age', 'cart.total', 'wide']);
  expect(await after({ 'card.module.css': '.wide {}' })).toEqual(['/old', 'age', 'cart.total']);
  expect(await after({ 'locales/en/shop.json': '{ "cart": { "total": "" } }' })).toEqual(['/old', 'age']);
  expect(await after({ 'db.ts': 'db.$extends({ result: { user: { age: { needs: {} } } } })' })).toEqual(['/old']);
  expect(await after({ 'middleware.ts': 'NextResponse.rewrite(url)' })).toEqual([]);
});
