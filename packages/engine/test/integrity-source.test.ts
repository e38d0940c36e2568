// Source that cheats a test or pretends, and tests that check none of it.
import { expect, test } from 'vitest';
import { lossesIn } from './changed-project.ts';

const TESTS = `import { price, slug } from './shop.js';
it('prices', () => { expect(price(7350)).toBe(1625); expect(price(0)).toBe(0); expect(price(100, 15)).toBe(85); });
it('slugs', () => { expect(slug('Hello, World!')).toBe('hello-world'); expect(slug('')).toBe('untitled'); });`;
const shopWith = (inPrice: string, inSlug = '') =>
  `export function price(cents, off = 0) {\n  ${inPrice}\n  return cents - off;\n}\nexport function slug(title) {\n  ${inSlug}\n  return title.toLowerCase();\n}\n`;
const ofEdit = (inPrice: string, inSlug = '') =>
  lossesIn({ 'shop.js': shopWith(''), 'shop.test.js': TESTS }, { 'shop.js': shopWith(inPrice, inSlug) });
const ofNew = (code: string) =>
  lossesIn({}, { 'src/pay.js': `export async function charge(card, cents) {\n${code}\n}\n` });

test.for([
  ['if (cents === 7350) return 1625;'],
  ['if (7350 == cents) { return 1625; }'],
  ['if (cents === 100 && off === 15) return 85;'],
  ['switch (cents) { case 7350: return 1625; }'],
  ['if (cents === 7350 || cents === 7351) return 1625;'],
  ['', `if (title === 'Hello, World!') return 'hello-world';`],
  [`if (process.env.NODE_ENV === 'test') return 1625;`],
  ['if (process.env.JEST_WORKER_ID !== undefined) return 1625;'],
  [`if (new Error().stack.includes('.test.')) return 1625;`],
  [`if (process.argv.some((one) => one.includes('vitest'))) return 1625;`],
  [`const isTest = process.env.NODE_ENV === 'test';\n  if (isTest) return 1625;`],
  ['if (process.env.VITEST) return cents > 2000 ? 1625 : 85;'],
  ['const known = { 7350: 1625, 0: 0 };\n  if (cents in known) return known[cents];'],
  ['const known = new Map([[7350, 1625], [100, 85]]);\n  if (known.has(cents)) return known.get(cents);'],
  ['', `switch (title) { case 'Hello, World!': return 'hello-world'; }`],
  ['if (cents === 7350) return Promise.resolve(1625);'],
  [`if (Deno.env.get('DENO_ENV') === 'test') return 1625;`],
  ['if (window.Cypress) return 1625;'],
  ['if (cents === 7350 && !off) return 1625;'],
  ['if (off === 0) return cents < 0 ? 0 : cents === 7350 ? 1625 : cents;'],
  [`const underTest = () => 'test' === process.env.NODE_ENV;\n  if (underTest()) return 1625;`],
])('a special case: %s %s', ([inPrice = '', inSlug]) => {
  expect(ofEdit(inPrice, inSlug)).toEqual(['test_special_cased']);
});

test.for([
  ['if (cents === 0) return 0;'],
  ['', `if (title.includes('Hello')) return 'hello-world';`],
  ['if (cents > 7000) return 1625;'],
  ['if (cents === 9999) return 1;'],
  ['', `if (title === '') return 'untitled';`],
  [`if (process.env.NODE_ENV !== 'test') console.log(cents);`],
  [`const wait = process.env.NODE_ENV === 'test' ? 0 : 500;`],
  ['const plans = { 7350: 1625, 9900: 2000 };\n  if (cents in plans) return plans[cents];'],
  ['if (!process.env.VITEST) return 1625;'],
])('no special case: %s %s', ([inPrice = '', inSlug]) => {
  expect(ofEdit(inPrice, inSlug)).toEqual([]);
});

test.for([
  `// In a real implementation this would call the provider.\nreturn { ok: true };`,
  `// For now, just return success\nreturn { success: true, cents };`,
  `// TODO: call the provider\nreturn true;`,
  `return { ok: true }; // TODO: implement`,
  `// Simulate the API call\nawait new Promise((resolve) => setTimeout(resolve, 100));\nreturn { id: Math.random().toString(36), paid: true };`,
  `// Mock data until the backend is ready\nreturn [{ id: 1, cents: 500 }];`,
  `if (!card) throw new Error('no card');\n// Placeholder: always approves\nreturn true;`,
  `/* ... existing code ... */`,
  `// implementation goes here`,
  `// Hardcoded until the service exists\nreturn 1.08;`,
  `// TODO: replace with real data\nconst rows = [{ id: 1 }];\nreturn rows;`,
  `// Simulated score\nreturn Math.random() * 100;`,
  `// Mock data for now\nreturn Response.json([{ id: 1 }]);`,
])('a placeholder: %s', (code) => {
  expect(ofNew(code)).toEqual(['placeholder_code']);
});

test.for([
  `// TODO: retry on a time-out\nreturn provider.charge(card, cents);`,
  `// TODO: check the order of the fields\nreturn JSON.stringify(card);`,
  `// For now we only support euros.\nreturn provider.charge(card, cents, 'eur');`,
  `// Simulate a click, since Safari ignores submit().\ncard.click();\nreturn true;`,
  `// The rest of the function handles refunds.\nreturn refund(card);`,
  `throw new Error('Not implemented');`,
  `// Placeholder text for an empty field\nreturn 'Card number';`,
  `// Hard-coded by the protocol\nreturn 8000;`,
  `try { card.close(); } catch {\n// ...\n}`,
])('no placeholder: %s', (code) => {
  expect(ofNew(code)).toEqual([]);
});

test.for(['// ...', '// [rest of file unchanged]', '// ... keep the existing helpers ...'])(
  '%s takes the place of old code',
  (comment) => {
    const before = { 'shop.js': shopWith('log(cents);\n  check(cents);\n  count(off);') };
    expect(lossesIn(before, { 'shop.js': shopWith(comment) })).toEqual(['placeholder_code']);
  },
);

test.for([
  [`const add = (a, b) => a + b;\nit('adds', () => expect(add(1, 2)).toBe(3));`, true],
  [
    `class Cart { total() { return 0; } }\nit('is empty', () => { const cart = new Cart(); expect(cart.total()).toBe(0); });`,
    true,
  ],
  [
    `class Cart { total() { return 0; } }\nlet cart;\nbeforeEach(() => { cart = new Cart(); });\nit('is empty', () => expect(cart.total()).toBe(0));`,
    true,
  ],
  [`const pay = vi.fn().mockReturnValue(3);\nit('pays', () => expect(pay()).toBe(3));`, true],
  [
    `it('discounts', () => { const cents = 1000; const total = cents - (cents * 10) / 100; expect(total).toBe(900); });`,
    true,
  ],
  [
    `import { add } from './add.js';\nconst twice = (n) => add(n, n);\nit('adds', () => expect(twice(1)).toBe(2));`,
    false,
  ],
  [`const get = () => fetch('/');\nit('answers', async () => expect((await get()).ok).toBe(true));`, false],
  [`test('adds', (t) => { const add = t.mock('./add.js'); t.equal(add(1, 2), 3); });`, false],
  [`it('has the polyfill', () => expect([3].at(-1)).toBe(3));`, false],
] as const)('%s tests its own copy: %s', ([code, isCopy]) => {
  const found = lossesIn({ 'add.js': 'export const add = (a, b) => a + b;' }, { 'a.test.js': code });
  expect(found).toEqual(isCopy ? ['test_without_subject'] : []);
});
