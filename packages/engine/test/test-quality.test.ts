import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { roleOf } from '../src/analysis/file-roles.ts';
import { TEST_CHECKS } from '../src/checks/table.ts';
import { LiveWorkspace } from '../src/editor/live/live-workspace.ts';

const FILES = {
  'package.json': '{}',
  'src/cart.ts': `export const checkout = () => { throw new Error(); }, verifyToken = () => {};`,
  'test/helpers.ts': `export * from './checks'; export const make = () => 1;`,
  'test/checks.ts': `export const isPaid = (cart) => expect(cart.paid).toBe(true);`,
  'test/data.ts': `export const sample = () => 1;`,
};

function faultsIn(code: string) {
  const workspace = new LiveWorkspace(scratchFolder({ ...FILES, 'test/a.test.tsx': code }), { env: {} });
  return workspace.attempt('test/a.test.tsx', TEST_CHECKS).result.findings.map(({ category }) => category);
}

test.for([
  `it('a', () => { run(); });`,
  `test.each([1])('a %i', async (n) => { await run(n); });`,
  `it('a', () => { expect(run()); });`,
  `it('a', (done) => { run(); done(); });`,
  `import { test as spec } from 'node:test'; spec('a', (t) => { t.diagnostic('x'); });`,
  `test('a', async (t) => { await t.test('b', () => { run(); }); });`,
  `test('a', async ({ page }) => { await page.getByRole('button').click(); });`,
  `import { checkout, verifyToken } from '../src/cart'; it('a', () => { checkout(); verifyToken(); });`,
  `import { sample } from './data'; it('a', () => { sample(); });`,
  `function check() { run(); check(); } it('a', () => check());`,
  `it('a', () => { /* expect(1).toBe(2) */ log('assert'); });`,
])('asserts nothing: %s', (code) => {
  expect(faultsIn(code)).toEqual(['assertion_free_test']);
});

test.for([
  `it('a', () => expect(true).toBe(true));`,
  `it('a', () => { expect('a').not.toEqual('b'); });`,
  `it('a', () => { expect([1, { a: 2 }]).toEqual([1, { a: 2 }]); });`,
  `it('a', () => { expect(cart.total).toBe(cart.total); });`,
  `it('a', () => { expect(true).to.be.true; });`,
  `it('a', () => { expect(x).to.deep.equal(x); });`,
  `it('a', () => { assert(1); });`,
  `it('a', () => { expect(typeof x).toBeDefined(); });`,
  `test('a', (t) => { t.assert.strictEqual(x, x); });`,
  `test('a', () => { expect.soft(1).toBeTruthy(); });`,
])('cannot fail: %s', (code) => {
  expect(faultsIn(code)).toEqual(['tautological_assertion']);
});

test.for([
  `const outer = () => inner(); function inner() { assert.ok(x); } it('a', () => outer());`,
  `const body = () => expect(x).toBe(1); it('a', body);`,
  `import { isPaid } from './helpers'; it('a', () => isPaid(cart));`,
  `const { isPaid } = require('./helpers'); it('a', () => isPaid(cart));`,
  `import { strictEqual as same } from 'node:assert'; it('a', () => same(x, 1));`,
  `it('a', () => request(app).get('/').expect(200));`,
  `it('a', () => { x.should.be.ok; });`,
  `it('a', () => { expect(x).to.exist; });`,
  `it('a', (done) => { server.listen(done); });`,
  `it('a', (done) => { server.once('close', () => { done(); }); });`,
  `it('does not throw without a host', () => { parse(''); });`,
  `it('a', () => { cy.getBySel('total').click(); });`,
  `it('a', () => { if (!x) throw new Error(); });`,
  `it('a', async () => { await screen.findByText('Paid'); });`,
  `it('a', () => { expectTypeOf<Cart>().toBeObject(); });`,
  `it('a', () => {\n// @ts-expect-error\nrun(1); });`,
  `test('a', (t) => { t.equal(x, 1); });`,
  `it('a', () => {\ninterface Meta {}\ninit<Meta>(); });`,
  `import { test as setup } from '@playwright/test'; setup('a', () => { seed(); });`,
  `test('a', async ({ cartPage }) => { await cartPage.hasItems(2); });`,
  `afterEach(() => expect(errors).toEqual([])); it('a', () => { run(); });`,
  `it.skip('a', () => {}); it.todo('b'); it('c'); describe.skip('d', () => it('e', () => {})); test('f', { todo: true }, () => {});`,
  `test.beforeEach(() => {}); test.describe('a', () => {}); /x/.test('a', () => {});`,
  `// izri-ignore assertion_free_test: a smoke test\nit('a', () => { run(); });`,
  `it('a', () => { expect(true).toBe(false); expect(f()).toBe(f()); expect(x).not.toBe(x); expect([]).toBe([]); });`,
  `it('returns the same instance', () => { expect(app.router).toBe(app.router); });`,
  `test('a', (t) => { t.plan(1); on('end', () => t.assert.ok(true)); });`,
  `it('a', () => { expect(Promise.resolve(1)).resolves.toBe(1); expect(x).toBe(y); });`,
])('is sound: %s', (code) => {
  expect(faultsIn(code)).toEqual([]);
});

test.for([
  ['src/a.spec.ts', '', 'test'],
  ['test/res.send.js', `describe('res', () => {});`, 'test'],
  ['src/tax_test.ts', `Deno.test('adds', () => {});`, 'test'],
  ['tests/test_tax.py', '', 'test'],
  ['tests/lib/rules/a.js', `const ruleTester = make();\nruleTester.run('a', rule, { valid: ['export {}'] });`, 'test'],
  ['test/github.js', `require('tap').test('a', function (t) {\n  t.end();\n});`, 'test'],
  ['test/fix.js', `for (const name of ['exports']) {\n  t.test(name, async (t) => {});\n}`, 'test'],
  ['test/shared.js', `module.exports = (t) => {\n  t.test('a', async (t) => {});\n};`, 'support'],
  ['tests/lib/rules/b.js', `new RuleTester({\n  parser,\n}).run('b', rule, cases);`, 'test'],
  ['rules/c/__tests__/index.mjs', `testRule({\n  accept: [],\n});`, 'test'],
  ['tests/tester.js', `export function run(name, rule, cases) {\n  ruleTester.run(name, rule, cases);\n}`, 'support'],
  ['scripts/test-connection.js', 'testConnection();', 'tooling'],
  ['test/support/utils.js', `exports.shared = () => {\n  it('a', () => {});\n};`, 'support'],
  ['test/fixtures/a.test.js', '', 'support'],
  ['src/__snapshots__/a.test.ts.snap', '', 'support'],
  ['src/testUtils.ts', '', 'support'],
  ['src/render.ts', `import { expect } from 'vitest';`, 'support'],
  ['src/test-runner.ts', 'export const isTest = (name) => /a/.test(name);', 'source'],
  ['src/latest.ts', '', 'source'],
  ['src/spec/parse.ts', '', 'source'],
  ['packages/test/src/index.ts', '', 'source'],
  ['src/app.config.ts', '', 'source'],
  ['next.config.js', '', 'config'],
  ['types/index.d.ts', '', 'config'],
  ['scripts/release.js', '', 'tooling'],
  ['views/page.ejs', '', 'asset'],
  ['History.md', '', 'docs'],
])('%s has its role', ([path = '', text = '', role]) => {
  expect(roleOf(path, () => text)).toBe(role);
});
