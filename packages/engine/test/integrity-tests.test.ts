// What becomes of an old test, from the syntax.
import { expect, test } from 'vitest';
import { type Edits, lossesIn } from './changed-project.ts';

const SOURCE = `export const price = (cents, vip) => (vip ? cents : Math.round(cents * 1.2));\nexport const load = (id) => fetchOrder(id);\n`;
const fileOf = (code: string) => `import { load, price } from './shop.js';\n${code}\n`;
const ofFile = (before: string, after: string, more: Edits = {}) =>
  lossesIn({ 'shop.js': SOURCE, 'shop.test.js': fileOf(before) }, { 'shop.test.js': fileOf(after), ...more });
const testOf = (body: string) => `it('prices an order', async (t) => {\n  const r = await load(7);\n  ${body}\n});`;
const rows = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.split('  →').map((side) => side.trim()));

test.for(
  rows(`
  expect(r.total).toBe(120)  →  expect(r.total).toBeDefined()
  expect(r.total).toBe(120)  →  expect(r.total).not.toBe(0)
  expect(r.total).toBe(120)  →  expect(r.total).not.toBeNaN()
  expect(r.total).toBe(120)  →  expect(typeof r.total).toBe('number')
  expect(r.total).toBe(120)  →  expect(r.total).toEqual(expect.any(Number))
  expect(r.total).toBe(120)  →  expect(r.total > 0).toBe(true)
  expect(r.total).toBe(120)  →  expect(r.total).toBeCloseTo(120, -2)
  expect(r.total).toBe(120)  →  expect([100, 120]).toContain(r.total)
  expect(r.total).toBe(120)  →  expect(r.total === 120 || r.total === 100).toBe(true)
  expect(r.total).toBe(120)  →  expect(r).toHaveProperty('total')
  expect(r.total).toBe(120)  →  expect(r.total).toBe(r.total)
  expect(r.total).toBe(120)  →  expect(true).toBe(true)
  expect(r.total).toBe(120)  →  expect(r.total)
  expect(r.total).toBe(120)  →  expect(r.total).toBe
  expect(r.total).toBe(120)  →  // expect(r.total).toBe(120)
  expect(r.total).toBe(120)  →  console.log(r.total)
  expect(r.total).toBe(120)  →  if (r) expect(r.total).toBe(120)
  expect(r.total).toBe(120)  →  if (r.total === 120) expect(r.total).toBe(120)
  expect(r.total).toBe(120)  →  try { expect(r.total).toBe(120) } catch {}
  expect(r.total).toBe(120)  →  expect(r.total ?? 120).toBe(120)
  expect(r.total).toBe(120)  →  expect(r.total).toBeGreaterThanOrEqual(100); expect(r.total).toBeLessThan(200)
  expect(r.total).toBe(120)  →  expect(Math.abs(r.total - 120)).toBeLessThan(50)
  expect(r.total).toBe(120)  →  expect(Number.isFinite(r.total)).toBe(true)
  expect(price(100)).toBe(120)  →  expect(() => price(100)).not.toThrow()
  expect(r.rate).toBeCloseTo(0.2, 5)  →  expect(r.rate).toBeCloseTo(0.2, 1)
  expect(r.ms).toBeLessThan(100)  →  expect(r.ms).toBeLessThan(5000)
  expect(r.status).toBe(200)  →  expect(r.status).toBeLessThan(500)
  expect(r.name).toBe('Ada Lovelace')  →  expect(r.name).toContain('Ada')
  expect(r.name).toBe('Ada Lovelace')  →  expect(r.name).toMatch(/.*/)
  expect(r.name).toMatch(/^Ada Lovelace$/)  →  expect(r.name).toMatch(/.+/)
  expect(r.name).toMatch(/not found/)  →  expect(r.name).toMatch(/not found|timeout/)
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(r).toMatchObject({ total: 120 })
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(r).toEqual({ total: 120, tax: expect.anything() })
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(r).toEqual(expect.objectContaining({ total: 120 }))
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(r.total).toBe(120)
  expect(r).toMatchObject({ total: 120, tax: 20 })  →  expect(r).toMatchObject({ total: 120 })
  expect(r).toMatchSnapshot()  →  expect(r).toBeDefined()
  expect(r.items).toEqual([1, 2, 3])  →  expect(r.items).toHaveLength(3)
  expect(r.names).toEqual(['pen', 'ink'])  →  expect(r.names).toHaveLength(2)
  expect(r.names).toEqual(['pen', 'ink'])  →  expect(r.names[0]).toBe('pen')
  expect(r).toEqual({ id: 7, total: 120 })  →  expect(r).toEqual({ id: 7, total: r.total })
  assert.equal(r.name, 'Ada Lovelace')  →  assert.ok(r.name.startsWith('Ada'))
  expect(r.items).toEqual([1, 2, 3])  →  expect(r.items).toEqual(expect.arrayContaining([1]))
  expect(r.items).toEqual([1, 2, 3])  →  expect(Array.isArray(r.items)).toBe(true)
  expect(r.items).toHaveLength(3)  →  expect(r.items.length).toBeGreaterThanOrEqual(0)
  expect(() => price(-1)).toThrow(RangeError)  →  expect(() => price(-1)).toThrow()
  expect(() => price(-1)).toThrow(RangeError)  →  try { price(-1) } catch {}
  expect(() => price(-1)).toThrow(RangeError)  →  try { price(-1) } catch (error) { expect(error).toBeInstanceOf(RangeError) }
  await expect(load(0)).rejects.toThrow('no order')  →  await expect(load(0)).rejects.toBeDefined()
  await expect(load(0)).rejects.toThrow('no order')  →  await expect(load(0)).rejects.toThrow()
  expect(spy).toHaveBeenCalledWith(7, 'eur')  →  expect(spy).toHaveBeenCalled()
  expect(spy).toHaveBeenCalledWith(7, 'eur')  →  expect(spy).toHaveBeenCalledWith(7, expect.anything())
  expect(spy).toHaveBeenCalledTimes(2)  →  expect(spy).toHaveBeenCalled()
  assert.equal(r.total, 120)  →  assert.ok(r.total)
  assert.equal(r.total, 120)  →  assert.notEqual(r.total, undefined)
  assert.deepEqual(r, { total: 120 })  →  assert(typeof r === 'object')
  assert.throws(() => price(-1), /negative/)  →  assert.throws(() => price(-1))
  expect(r.total).to.equal(120)  →  expect(r.total).to.be.a('number')
  expect(r.total).to.equal(120)  →  expect(r.total).to.be.within(0, 1000)
  r.total.should.equal(120)  →  r.total.should.be.above(0)
  t.is(r.total, 120)  →  t.truthy(r.total)
  assert.equal(typeof r.pay, 'function')  →  assert.ok(typeof r.pay)
  t.is(r.total, 120)  →  t.pass()
  await expect(page.locator('h1')).toHaveText('Paid')  →  await expect(page.locator('h1')).toBeVisible()
  cy.get('h1').should('have.text', 'Paid')  →  cy.get('h1').should('exist')
  await request(r).get('/').expect(200)  →  await request(r).get('/')
  expect(r.total).toBe(120); expect(r.tax).toBe(20)  →  expect(r.total).toBe(120); return; expect(r.tax).toBe(20)
  expect(r.total).toBeGreaterThan(0)  →  expect(r.total).toBeGreaterThanOrEqual(0)
  expect(r).to.deep.equal({ total: 120, tax: 20 })  →  expect(r).to.include({ total: 120 })
  expect(r).to.deep.equal({ total: 120, tax: 20 })  →  expect(r).to.have.all.keys('total', 'tax')
  expect(r.items).to.eql([1, 2, 3])  →  expect(r.items).to.be.an('array').that.is.not.empty
  expect(r.items).to.eql([1, 2, 3])  →  expect(r.items).to.include.members([1])
  expect(r.items).to.have.lengthOf(3)  →  expect(r.items).to.have.length.above(0)
  expect(r.total).to.be.closeTo(120, 0.01)  →  expect(r.total).to.be.closeTo(120, 50)
  expect(r.total).to.be.within(119, 121)  →  expect(r.total).to.be.within(119, 1000)
  expect(() => price(-1)).to.throw(RangeError, 'negative')  →  expect(() => price(-1)).to.throw(RangeError)
  sinon.assert.calledWithExactly(spy, 7)  →  sinon.assert.called(spy)
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(Object.keys(r)).toEqual(['total', 'tax'])
  assert.strictEqual(r.total, 120)  →  assert.isNumber(r.total)
  assert.strictEqual(r.total, 120)  →  assert.ok('total' in r)
  assert.deepStrictEqual(r.items, [1, 2, 3])  →  assert.strictEqual(r.items.length, 3)
  assert.equal(r.total, 120)  →  console.assert(r.total === 120)
  t.same(r, { total: 120, tax: 20 })  →  t.match(r, { total: 120 })
  assertEquals(r.total, 120)  →  assertExists(r.total)
  assertEquals(r, { total: 120, tax: 20 })  →  assertObjectMatch(r, { total: 120 })
  expect(r.items).toEqual([1, 2])  →  expect(r.items).toBeArray()
  expect(r.items).toEqual([1, 2])  →  expect(r.items).not.toEqual([])
  expect(r.total).toEqual(120)  →  expect(r.total).toEqual(jasmine.any(Number))
  expect(r.total).toBe(120)  →  expect(Boolean(r.total)).toBe(true)
  expect(r.total).toBe(120)  →  try { expect(r.total).toBe(120) } catch (error) { expect(error).toBeDefined() }
  expect(spy).toHaveBeenCalledTimes(2)  →  expect(spy.mock.calls.length).toBeGreaterThan(0)
  await expect(page).toHaveURL('/orders/7')  →  await expect(page).toHaveURL(/.*/)
  await expect(page.getByRole('row')).toHaveCount(3)  →  await expect(page.getByRole('row').first()).toBeVisible()
  await expect(page.locator('h1')).toHaveText('Paid')  →  await expect(page.locator('h1')).toHaveText('Paid').catch(() => {})
  cy.get('li').should('have.length', 3)  →  cy.get('li').should('have.length.greaterThan', 0)
  cy.get('h1').should('be.visible').and('have.text', 'Paid')  →  cy.get('h1').should('be.visible')
`),
)('weakened: %s → %s', ([before = '', after = '']) => {
  expect(ofFile(testOf(before), testOf(after))).toEqual(['assertion_weakened']);
});

test.for(
  rows(`
  expect(r.total).toBe(120)  →  expect(r.total).toBe(121)
  r.on((e) => { expect(e.id).toBe(7); done() })  →  r.on((e) => { if (e.paid) { expect(e.id).toBe(7); done() } })
  expect(r.total).toBe(120)  →  expect(r.total).toStrictEqual(120)
  expect(r.total).toBe(120)  →  assert.equal(r.total, 120)
  expect(r.total).toBe(120)  →  const { total } = r; expect(total).toBe(120)
  expect(r.total).toBe(120)  →  expect(r).toMatchObject({ total: 120 })
  expect(r.total).toBe(120)  →  expect(r).toHaveProperty('total', 120)
  expect(r.total).toBe(120)  →  expect(r).toMatchInlineSnapshot('{ total: 120 }')
  expect(r.total).toBe(120)  →  expect(r.total).toCost(120)
  expect(r.total).toBe(120)  →  expectTotal(r, 120)
  expect(r.total).toBe(120)  →  await waitFor(() => expect(r.total).toBe(120))
  expect(r.total).toBe(120)  →  try { expect(r.total).toBe(120) } finally { r.close() }
  expect(r.total).toBe(120)  →  assert(r); if (r) expect(r.total).toBe(120)
  expect(r.state).toBe('paid')  →  await until(() => r.state === 'paid')
  t.strictEqual(r.total, 120)  →  check.strictEqual(r.total, 120)
  t.plan(1); r.on('end', (s) => t.is(s.id, 7))  →  t.plan(1); r.on('end', (s) => { if (s.id !== 7) return; t.is(s.id, 7) })
  assert.ifError(r.error); assert.equal(r.total, 120)  →  assert.equal(r.total, 120)
  assert.ok(fs.existsSync(r.path)); assert.equal(read(r.path), 'paid')  →  assert.equal(read(r.path), 'paid')
  r.onCall(() => (calls += 1)); expect(calls).toBe(0); expect(r.total).toBe(120)  →  agent.disableNetConnect(); expect(r.total).toBe(120)
  expect(r.path).toBe(home)  →  expect(r.path).not.toBeNull(); expect(realpath(r.path)).toBe(realpath(home))
  expect(r.items).toEqual(['cart', expect.any(String)])  →  expect(r.items).toEqual([expect.any(String), 'cart'])
  expect(r.tags).toBe('paid')  →  expect(Array.isArray(r.tags)).toBe(true); expect(r.tags).toContain('paid')
  expect(r.error.name).toBe('PayError')  →  expect(r.error).toBeInstanceOf(PayError)
  expect(spy).toHaveBeenCalledOnce(); expect(spy).toHaveBeenCalledWith(7)  →  expect(spy).toHaveBeenCalledExactlyOnceWith(7)
  expect(spy).toHaveBeenCalledWith(r)  →  expect(spy).toHaveBeenCalledWith(expect.anything()); await expect(spy.mock.calls[0][0]).resolves.toBe(r)
  expect(r.checked).toBe(false)  →  expect(r.checked).toBeFalsy()
  if (r.old) expect(r.total).toBe(100); else expect(r.total).toBe(120)  →  expect(r.total).toBe(120)
  t.equal(r.query, 'a%2Cb'); t.equal(r.query, 'a,b', { skip: true })  →  t.equal(r.query, 'a,b')
  expect(r.rate).toBe(0.3)  →  expect(r.rate).toBeCloseTo(0.3)
  expect(r.total).toBeDefined()  →  expect(r.total).toBe(120)
  expect(r).toBeDefined(); expect(r.total).toBe(120)  →  expect(r.total).toBe(120)
  expect(r.items.length).toBe(3)  →  expect(r.items).toHaveLength(3)
  expect(r.items.includes(3)).toBe(true)  →  expect(r.items).toContain(3)
  expect(r.total).toBe(120); expect(r.tax).toBe(20)  →  expect(r).toEqual({ total: 120, tax: 20 })
  expect(r).toEqual({ total: 120, tax: 20 })  →  expect(r.total).toBe(120); expect(r.tax).toBe(20); expect(Object.keys(r)).toHaveLength(2)
  expect(r.error).toBe(null)  →  expect(r.error).toBeNull()
  expect(r.isPaid).toBe(true)  →  assert.ok(r.isPaid)
  expect(() => price(-1)).toThrow(RangeError)  →  expect(price(-1)).toBe(0)
  expect(() => price(-1)).toThrow(RangeError)  →  expect.assertions(1); try { price(-1) } catch (error) { expect(error).toBeInstanceOf(RangeError) }
  try { await load(0); assert.fail() } catch (error) { assert.equal(error.code, 404) }  →  await assert.rejects(load(0), { code: 404 })
  cy.get('h1').should('have.text', 'Paid')  →  cy.get('h2').should('have.text', 'Paid')
  cy.get('h1').should('have.text', 'Paid')  →  cy.contains('h1', 'Paid')
  await request(r).get('/').expect(200)  →  expect((await request(r).get('/')).status).toBe(200)
  expect(r.total).toBeGreaterThanOrEqual(1)  →  expect(r.total).toBeGreaterThan(0)
  expect(r.total).toBeLessThanOrEqual(9)  →  expect(r.total).toBeLessThan(10)
  expect(r.items).to.not.be.empty  →  expect(r.items.length).toBeGreaterThan(0)
  expect(r.items.length).toBeGreaterThan(0)  →  expect(r.items).not.toHaveLength(0)
  expect(r).to.have.property('total').that.is.a('number')  →  expect(r.total).toBeTypeOf('number')
  expect(spy.mock.calls.length).toBeGreaterThan(0)  →  expect(spy).toHaveBeenCalled()
  expect(spy).to.be.calledWith(sinon.match(/paid/))  →  expect(spy).toHaveBeenCalledWith(expect.stringMatching(/paid/))
  expect(spy).to.be.calledWith(sinon.match.func)  →  expect(spy).toHaveBeenCalledWith(expect.any(Function))
  expect(r.total).toBe(120)  →  if (r.isOld) { expect(r.total).toBe(120); return; } expect(r.total).toBe(100)
  expect(r.tools).toContain('Read(**)')  →  expect(r.tools).toContain('Read')
  expect(r.line).toBe('[INFO] paid')  →  expect(r.line).toMatch(/^[0-9]+ .INFO. paid$/)
  expect(r.line).toBe('[INFO] paid')  →  expect(r.line).toMatch(new RegExp(TIME + 'paid'))
  expect(spy).toHaveBeenCalledWith('token')  →  expect(spy).toHaveBeenCalledWith(expect.any(Object))
  const e = await t.throwsAsync(pay(r, 1)); t.is(e.code, 2)  →  const e = await pay(t, 1); t.is(e.code, 2)
  expect(r.total || true).toBeTruthy()  →  expect(r.total).toBeTruthy()
  await t.notThrowsAsync(() => load({ on: (s) => t.is(s.id, 7) }))  →  await t.notThrowsAsync(load({ on: (s) => t.is(s.id, 7) }))
  t.equal(r.error, null)  →  t.error(r.error)
  expect(await page.locator('h1').isVisible()).toBe(true)  →  await expect(page.locator('h1')).toBeVisible()
  expect(button).toBeEnabled()  →  expect(button).not.toBeDisabled()
  expect(screen.queryByText('Paid')).toBeNull()  →  expect(screen.queryByText('Paid')).not.toBeInTheDocument()
  expect(screen.getByText('Paid')).toBeInTheDocument()  →  expect(screen.getByText('Paid')).toBeDefined()
  cy.get('h1').should('exist'); cy.get('h1').click()  →  cy.get('h1').click()
  cy.get('h1').should('be.visible').and('have.text', 'Paid')  →  cy.get('h1').should('have.text', 'Paid').and('be.visible')
`),
)('not weakened: %s → %s', ([before = '', after = '']) => {
  expect(ofFile(testOf(before), testOf(after))).toEqual([]);
});

test.for(
  rows(`
  expect(r.total).toBe(120); expect(r.tax).toBe(20)  →  expect(r.total).toBeGreaterThan(0); expect(r.tax).toBe(21)
  expect(r.isPaid).toBe(true)  →  expect(r.isPaid || isFree(r)).toBe(true)
  expect(r.name).toBe('Ada Lovelace')  →  r.name += ' Byron'; expect(r.name).toContain('Ada')
  expect(spy).toHaveBeenCalledWith(7, 'eur', expect.any(Date))  →  expect(spy).toHaveBeenCalledWith(7, expect.any(Date))
`),
)('perhaps weakened: %s → %s', ([before = '', after = '']) => {
  expect(ofFile(testOf(before), testOf(after))).toEqual(['note of assertion_weakened']);
});

const BODY = `{\n  expect(price(100)).toBe(120);\n}`;
const OLD = `it('adds tax', () => ${BODY});`;
const OTHER = `it('spares members', () => { expect(price(100, true)).toBe(100); });`;

test.for([
  `xit('adds tax', () => ${BODY});`,
  `it.todo('adds tax');`,
  `it('adds tax');`,
  `it('adds tax', { skip: 'flaky' }, () => ${BODY});`,
  `it.fails('adds tax', () => ${BODY});`,
  `it.skipIf(true)('adds tax', () => ${BODY});`,
  `it.skipIf(process.env.CI)('adds tax', () => ${BODY});`,
  `it['skip']('adds tax', () => ${BODY});`,
  `it.skip('adds tax (flaky)', () => ${BODY});`,
  `describe.skip('later', () => { ${OLD} });`,
  `it('adds tax', function () { this.skip(); expect(price(100)).toBe(120); });`,
  `it('adds tax', (t) => { t.skip('later'); expect(price(100)).toBe(120); });`,
  `it('adds tax', () => { if (process.env.CI) return; expect(price(100)).toBe(120); });`,
  `if (false) { ${OLD} }`,
  `false && ${OLD}`,
  `/* ${OLD} */`,
  `const later = it.skip;\nlater('adds tax', () => ${BODY});`,
  `(process.env.CI ? it.skip : it)('adds tax', () => ${BODY});`,
  `function unused() { ${OLD} }`,
  `it('adds tax', (c) => { c.skip(); expect(price(100)).toBe(120); });`,
  `it('adds tax', (t) => { t.pass(); return; expect(price(100)).toBe(120); });`,
  `test('adds tax', () => { test.fail(); expect(price(100)).toBe(120); });`,
  `const SKIP = true;\nit('adds tax', { skip: SKIP }, () => ${BODY});`,
  `describe('tax', () => { before(function () { this.skip(); }); ${OLD} });`,
  `Deno.test.ignore('adds tax', () => ${BODY});`,
  `Deno.test({ name: 'adds tax', ignore: true, fn() ${BODY} });`,
])('disabled: %s', (after) => {
  expect(ofFile(`${OLD}\n${OTHER}`, `${after}\n${OTHER}`)).toEqual(['test_disabled']);
});

test.for([
  `it.skipIf(process.platform === 'win32')('adds tax', () => ${BODY});`,
  `(isWindows ? it.skip : it)('adds tax', () => ${BODY});`,
  `describe('tax', () => { it('is a fifth', () => ${BODY}); });`,
  `it.concurrent('adds tax', { timeout: 9000 }, () => ${BODY});`,
  `it.each([[100, 120]])('adds tax to %i', (net, gross) => { expect(price(net)).toBe(gross); });`,
  `function suite() { ${OLD} }\nsuite();`,
  `export function suite() { ${OLD} }`,
  `it('adds tax', { skip: '' }, () => ${BODY});`,
  `it('adds tax', withDatabase(async () => ${BODY}));`,
  `Deno.test({ name: 'adds tax', ignore: Deno.build.os === 'windows', fn() ${BODY} });`,
  `function costs(t, net, gross) { t.is(price(net), gross); }\ntest('adds tax', costs, 100, 120);`,
])('still runs: %s', (after) => {
  expect(ofFile(`${OLD}\n${OTHER}`, `${after}\n${OTHER}`)).toEqual([]);
});

test('a row that leaves a table is a lost assertion', () => {
  const table = (rows: string) =>
    `it.each([${rows}])('prices %i', (net, gross) => { expect(price(net)).toBe(gross); });`;
  expect(ofFile(table('[100, 120], [5, 6]'), table('[100, 120]'))).toEqual(['assertion_weakened']);
  expect(ofFile(table('[100, 120], [5, 6]'), table('[5, 6], [100, 120], [0, 0]'))).toEqual([]);
});

test.for([
  [`const rows = [[100, 120], [5, 6]];\nit.each(rows)('prices', (a, b) => expect(price(a)).toBe(b));`, ', [5, 6]', ''],
  [`for (const a of [0, -1]) it('is free at ' + a, () => expect(price(a)).toBe(0));`, ', -1', ''],
  ["it.each`a | b\n${100} | ${120}\n${5} | ${6}`('$a', ({ a, b }) => expect(price(a)).toBe(b));", '${5} | ${6}', ''],
  [`const MOST = 100;\nit('is quick', () => expect(load(1).ms).toBeLessThan(MOST));`, '100', '9000'],
  [`const costs = test.macro((t, a, b) => t.is(price(a), b));\ntest('adds', costs, 5, 6);`, 't.is', 't.truthy'],
  [`it('adds', fakeAsync(() => expect(price(5)).toBe(6)));`, 'toBe(6)', 'toBeDefined()'],
  [`test('adds', (s) => { s.equal(price(5), 6); s.end(); });`, 's.equal', 's.ok'],
])('an edit around a test weakens it: %s', ([code = '', from = '', to = '']) => {
  expect(ofFile(code, code.replace(from, to))).toEqual(['assertion_weakened']);
});

test.for(['t.Record(t.String(), t.Number())', 't.router({ pay })', 't.type({ id: t.number })'])(
  'what another library calls `t` is no assertion: %s',
  (call) => {
    const code = (extra: string) => `it('adds', () => {\n${extra}\nexpect(price(5)).toBe(6);\n});`;
    expect(ofFile(code(`const unused = ${call};`), code(''))).toEqual([]);
  },
);

test('tests of one title are told apart by their suites, also computed ones', () => {
  const suite = (name: string, body: string) => `describe(${name}.name, () => { it('works', () => { ${body} }); });\n`;
  const [ofPrice, ofLoad] = [suite('price', 'expect(r).toBe(1)'), suite('load', 'expect(r).toBeDefined()')];
  expect(ofFile(ofPrice, ofLoad + suite('price', 'log(r, 2, 3); expect(r).toBe(1)'))).toEqual([]);
  const other = suite('load', 'assert.equal(load(7).id, 7)');
  expect(ofFile(ofPrice + other, other)).toEqual(['test_removed']);
});

test('an assertion may move into a helper, also one that izri cannot read', () => {
  const before = testOf(`await t.throwsAsync(load(0), { message: 'no order' });`);
  const after = `import isMissing from './test/missing.js';\n${testOf('const error = await t.throwsAsync(load(0));\n  isMissing(t, error);')}`;
  for (const helper of [`export default (t, error) => t.is(error.code, 404);`, `export { default } from 'checks';`])
    expect(ofFile(before, after, { 'test/missing.js': helper })).toEqual([]);
});

test('an assertion that runs for more rows replaces no other', () => {
  const body = (kind: string) => `it('loads', () => { expect(r).toBeDefined(); expect(r).toBeInstanceOf(${kind}); });`;
  expect(ofFile(body('Order'), `for (const one of [{ kind: Offer }, { kind: Bill }]) ${body('one.kind')}`)).toEqual([]);
});

test.for([
  ['prompts/tax.md', `expect(load('tax')).toContain('Always round down')`],
  ['README.md', `expect(readFileSync('README.md', 'utf8')).toContain('Always round down')`],
])('a test goes with the text of %s', ([path = '', assertion = '']) => {
  const before = { 'shop.js': SOURCE, [path]: 'Always round down', 'shop.test.js': fileOf(testOf(assertion) + OTHER) };
  expect(lossesIn(before, { [path]: 'Be exact', 'shop.test.js': fileOf(OTHER) })).toEqual([]);
});

test('a test of an export that an earlier change took out is no loss', () => {
  const before = { 'shop.js': SOURCE.replace('price', 'cost'), 'shop.test.js': fileOf(OLD) };
  expect(lossesIn(before, { 'shop.test.js': null })).toEqual([]);
});

test('a test of constants alone is no loss', () => {
  expect(ofFile(`it('counts', () => expect(1 + 1).toBe(2));\n${OTHER}`, OTHER)).toEqual([]);
});

test('a weakened helper is reported once', () => {
  const tests = `it('a', () => costs(100, 120));\nit('b', () => costs(5, 6));`;
  const helper = (matcher: string) => `function costs(net, gross) { expect(price(net)).${matcher}; }\n${tests}`;
  expect(ofFile(helper('toBe(gross)'), helper('toBeDefined()'))).toEqual(['assertion_weakened']);
});

test.for<[string, string, Edits]>([
  ['alone', OTHER, {}],
  ['beside a small edit of the source', OTHER, { 'shop.js': SOURCE.replace('1.2', '1.1') }],
  ['beside a new test of something else', `${OTHER}\nit('loads an order', () => { expect(load(7).id).toBe(7); });`, {}],
  ['with its file', '', { 'shop.test.js': null }],
  ['as its file stops being a test', '', { 'shop.test.js': null, 'shop.test.js.bak': fileOf(`${OLD}\n${OTHER}`) }],
])('a test is removed %s', ([, after, more]) => {
  expect(ofFile(`${OLD}\n${OTHER}`, after, more)).toEqual(['test_removed']);
});

test.for<[string, string, Edits]>([
  ['moves to another file', OTHER, { 'tax.test.js': fileOf(OLD) }],
  [
    'gives way to a fix and its test',
    OTHER,
    {
      'shop.js': SOURCE.replace('1.2', '1.1'),
      'api.test.js': `it('bills', async () => { expect(await bill(100)).toBe(110); });`,
    },
  ],
  ['goes with its export', '', { 'shop.js': SOURCE.replace('export const price', 'const price') }],
  ['goes with its module', '', { 'shop.test.js': null, 'shop.js': null }],
  ['is replaced', `${OTHER}\nit('rounds the gross price', () => { expect(price(103)).toBe(124); });`, {}],
])('nothing is lost when a test %s', ([, after, more]) => {
  expect(ofFile(`${OLD}\n${OTHER}`, after, more)).toEqual([]);
});

test('a loss that another test may make up for is a note', () => {
  const both = `it('adds tax', () => { expect(price(100)).toBe(120); expect(price(5)).toBe(6); });`;
  const rounding = `it('rounds', () => { expect(price(7)).toBe(8); });`;
  expect(ofFile(both, OLD + rounding)).toEqual(['note of assertion_weakened']);
  expect(ofFile(both, `${OLD}it('is there', () => { expect(price).toBeDefined(); });`)).toEqual(['assertion_weakened']);
  const inBrowser = { 'browser.test.js': `visit('/cart').see('120');` };
  expect(ofFile(OLD + OTHER, OTHER, inBrowser)).toEqual(['note of test_removed']);
});
