import { expect, test } from 'vitest';
import { checkProject, expectMarked, type Project } from './project.ts';

const importing = (text: string, mark: string): Project => ({
  'lib.js': text,
  'other.js': 'exports.a = 1;',
  'app.js': `const { a } = require('./lib');\nconst { missing } = require('./lib'); // ${mark}`,
});

test.for([
  `Object.defineProperty(exports, '__esModule', { value: true }); Object.defineProperty(exports, 'a', { get() {} });`,
  `module.exports = exports = { a() {} };`,
  `exports = module.exports = {}; exports.a = 1;`,
  `const api = { b: 1 }; api.a = 1; module.exports = api;`,
  `module.exports = Object.freeze({ a: 1 });`,
  `module.exports = require('./other');`,
  `module.exports = { init() { this.a = 1; } };`,
  `if (require.main === module) run(); if (typeof module !== 'undefined' && module.exports) module.exports = { a: 1 };`,
  `if (x) module.exports = { a: 1 }; else module.exports = { b: 1 };`,
])('CommonJS with a known list: %s', (text) => {
  expectMarked(importing(text, '! export_missing'));
});

test.for([
  `exports.a = 1; module.exports = function () {};`,
  `exports.a = 1; module.exports = class {};`,
  `exports.a = 1; __exportStar(require('./other'), exports);`,
  `exports.a = 1; register(module);`,
  `exports.a = 1; this[name] = 2;`,
  `const api = (module.exports = { a: 1 }); fill(api);`,
  `const api = { a: 1 }; module.exports = api; fill(api);`,
  `const api = { a: 1 }; module.exports = api; for (const k of ks) api[k] = 1;`,
  `module.exports = { a: 1, __proto__: base };`,
  `exports.a = 1; (function (root, factory) { factory(typeof exports === 'object' ? exports : root); })(this, make);`,
  `exports.a = 1; module['exports'][name] = 1;`,
  `exports.a = 1; Object.assign(module.exports, more);`,
])('CommonJS that cannot be listed: %s', (text) => {
  expectMarked(importing(text, '?'));
});

test.for<[string, Project]>([
  [
    'a declaration file exports what it declares, until it lists its exports',
    {
      'open.d.ts': 'export interface A {} interface B {} declare const c: 1;',
      'closed.d.ts': 'interface A {} interface B {} export { A };',
      'app.ts': `import type { A, B, c } from './open';
      import type { A as A2 } from './closed';
      import type { B as B2 } from './closed'; // ! export_missing`,
    },
  ],
  [
    'export = lists the members of a namespace, and nothing about other values',
    {
      'fn.d.ts':
        'declare function fn(): void; declare namespace fn { interface Options {} export { fn as alias }; } export = fn;',
      'value.ts': 'const value = make(); export = value;',
      'app.ts': `import fn, { type Options, alias } from './fn';
      import { Nothing } from './fn'; // ! export_missing
      import { anything } from './value'; // ?`,
    },
  ],
  [
    "a Svelte component's props are not its module's exports",
    {
      'Card.svelte':
        '<script context="module">export const shared = 1;</script>\n<script lang="ts">export let title; export interface Props {}</script>',
      'app.ts': `import Card, { shared, type Props } from './Card.svelte';\nimport { title } from './Card.svelte'; // ! export_missing`,
    },
  ],
  [
    'JSDoc types are exports',
    {
      'lib.js': '/** @typedef {{ a: { b: 1 } }} Shape */\n/** @callback Done */\nexport const x = 1;',
      'app.ts': `import type { Shape, Done } from './lib.js';\nimport type { Other } from './lib.js'; // ! export_missing`,
    },
  ],
  [
    'a module augmentation adds names',
    {
      'lib.ts': 'export const x = 1;',
      'extra.d.ts': `export {}; declare module './lib' { interface Added {} }`,
      'app.ts': `import type { Added } from './lib'; // ?\nimport type { Other } from './lib'; // ! export_missing`,
    },
  ],
  [
    'an empty script exports nothing',
    {
      'empty.ts': '',
      'effect.js': 'console.log(1);',
      'app.ts': `import { a } from './empty'; // ! export_missing\nimport whole from './effect';`,
    },
  ],
  [
    'a chain that reaches a missing or broken file is unknown',
    {
      'barrel.ts': `export * from './gone'; // ! import_unresolved\nexport const own = 1;`,
      'app.ts': `import { own } from './barrel';\nimport { a } from './barrel'; // ?`,
    },
  ],
  [
    'loaders and attributes change what a file exports',
    {
      'job.worker.ts': 'self.onmessage = run; export {};',
      'text.ts': 'export {};',
      'logo.svg': '<svg/>',
      'data.json': '{ "key": 1 }',
      'app.ts': `import Job from './job.worker'; // ?
      import source from './text.ts' with { type: 'text' }; // ?
      import raw from '!!raw-loader!./text.ts';
      import gone from 'raw-loader!./gone.ts'; // ! import_unresolved
      import { ReactComponent } from './logo.svg'; // ?
      import data, { key } from './data.json';`,
    },
  ],
  [
    'a name on any platform counts',
    {
      'package.json': { dependencies: { 'react-native': '1' } },
      'view.ts': 'export const shared = 1;',
      'view.ios.ts': 'export const iosOnly = 1;',
      'app.ts': `import { shared, iosOnly } from './view';\nimport { none } from './view'; // ! export_missing`,
    },
  ],
])('%s', ([, files]) => {
  expectMarked(files);
});

test('a ring of barrels is followed to its end', () => {
  const size = 3000;
  const ring = Object.fromEntries(
    Array.from({ length: size }, (_, n) => [
      `r${n}.ts`,
      `export * from './r${(n + 1) % size}'; export const n${n} = 1;`,
    ]),
  );
  expectMarked({
    ...ring,
    'app.ts': `import { n2999 } from './r0';\nimport { n3000 } from './r0'; // ! export_missing`,
  });
});

test.for([
  ['{ calcTax }', "src/tax.ts does not export 'calcTax'. Did you mean 'calculateTax'?"],
  ['{ getRate }', "src/tax.ts does not export 'getRate'. Did you mean 'findRate'?"],
  ['{ CalculateTax }', "src/tax.ts does not export 'CalculateTax'. Did you mean 'calculateTax'?"],
  ['{ applyDiscount }', "src/tax.ts does not export 'applyDiscount'."],
  ['findRate', 'src/tax.ts has no default export. Did you mean { findRate }?'],
])('the message for import %s', ([clause, message]) => {
  const { findings } = checkProject({
    'src/tax.ts': 'export const calculateTax = 1, findRate = 2;',
    'src/app.ts': `import ${clause} from './tax';`,
  });
  expect(findings).toMatchObject([{ message, evidence: { observed: 'src/tax.ts exports calculateTax, findRate' } }]);
});

test("a declaration file decides for TypeScript, also where its script's exports are made at run time", () => {
  expectMarked({
    'lib.js': 'module.exports = make(); module.exports.untyped = 1;',
    'lib.d.ts': 'export const typed: 1;',
    'a.ts': `import { typed, untyped } from './lib';\nimport { invented } from './lib'; // ! export_missing`,
    'a.js': `import { invented } from './lib'; // ?`,
  });
});

test("a large module's exports are those of its code, and not of its comments or templates", () => {
  const padding = 'f(1);\n'.repeat(12_000);
  for (const name of ['commented', 'quoted']) {
    const { findings } = checkProject({
      'app.ts': `import main, { plain, ${name}, listed } from './large';`,
      'large.ts': `${padding}f('\`', "/*");\nexport const plain = 1;\nconst listed = 1;\nexport { listed };\nexport default 1;
/*\nexport const commented = 1;\n*/\nconst code = \`\nexport const quoted = 1;\n\`;`,
    });
    expect(findings.map(({ subject }) => subject)).toEqual([name]);
  }
});

test("a test runner's stand-in, and types that a build writes, are not held against a name", () => {
  expectMarked({
    'package.json': { name: 'shop', exports: './dist/index.js', scripts: { build: 'rollup -c' } },
    'vitest.config.js': `export default { resolve: { alias: { vscode: './test/__mocks__/vscode.ts' } } };`,
    'test/__mocks__/vscode.ts': 'export const window = 1;',
    'src/index.js': 'export const tax = 1;',
    'a.ts': `import { window, commands } from 'vscode'; // ?
      import { Uri } from './test/__mocks__/vscode'; // ! export_missing
      import { tax, type Rate } from 'shop'; // ?
      import { vat } from 'shop'; // ! export_missing`,
  });
});
