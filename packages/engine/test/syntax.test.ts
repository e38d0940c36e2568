import { expect, test } from 'vitest';
import { MAIN_STACK_MB } from '../src/syntax/native-parse.ts';
import { readFactsOrRefuse } from '../src/syntax/read-facts.ts';
import { fitsStack, stackNeededFor } from '../src/syntax/stack-need.ts';
import { checkProject, expectMarked, type Project } from './project.ts';

test.for<[string, Project]>([
  [
    'createRequire, under any name',
    {
      'a.mjs': `import { createRequire } from 'node:module';
      import module from 'node:module';
      const require = createRequire(import.meta.url);
      const load = module.createRequire(import.meta.url);
      const foreign = createRequire(process.cwd() + '/');
      require('./one'); // ! import_unresolved
      load('./two'); // ! import_unresolved
      load.resolve('three'); // ! dependency_undeclared
      createRequire(import.meta.url)('./four'); // ! import_unresolved
      foreign('five'); // ?
      require.resolve('six', { paths: ['/elsewhere'] }); // ?`,
    },
  ],
  [
    'a require that is not the loader',
    {
      'a.js': `function one() { const require = (x) => x; require('./a1'); }
      function two() { require('./a2'); function require() {} }
      define(function (require) { require('./a3'); });
      require(['./a4'], () => {});`,
      'b.ts': `declare const require: (name: string) => unknown;
      require('./b1'); // ! import_unresolved`,
    },
  ],
  [
    'template literals, casts and chains around a specifier',
    {
      'a.ts': `require(\`./one\`); // ! import_unresolved
      import('./two' as string); // ! import_unresolved
      require /* why */ ('./three').x; // ! import_unresolved
      export {} from './four'; // ! import_unresolved
      import type Five = require('./five'); // ! import_unresolved`,
    },
  ],
  [
    'a module that the code allows to be missing',
    {
      'a.js': `try { require('optional-native'); } catch {} // ?
      import('./local').catch(() => null); // ?
      await expect(import('./gone')).rejects.toThrow(); // ?
      assert.throws(() => require('./gone')); // ?
      import(/* webpackIgnore: true */ './served.js'); // ?
      try { a(); b(); c(); require('./in-long-try'); } catch {} // ! import_unresolved
      try { a(); } catch { require('./in-catch'); } // ! import_unresolved
      try { on(() => require('./later')); } catch {} // ! import_unresolved`,
    },
  ],
  [
    'comments that expect a failure',
    {
      'b.ts': 'export const b = 1;',
      'a.ts': `// @ts-expect-error
      import './written-by-the-build'; // ?
      // @ts-expect-error not public
      import { secret } from './b'; // ?
      // @ts-ignore
      import './invented'; // ! import_unresolved`,
    },
  ],
  [
    'every kind of mock',
    {
      'real.ts': 'export const a = 1;',
      '__mocks__/real.ts': 'export const setUp = 1;',
      'a.test.ts': `import { a, setUp } from './real';
      vi.mock('./real');
      vi.mock(import('./one')); // ! import_unresolved
      vi.doMock('./two'); // ! import_unresolved
      jest.requireActual('./three'); // ! import_unresolved
      jest.mock('./four', () => 1, { virtual: false }); // ! import_unresolved
      server.mock('./five');`,
      'b.ts': `import { setUp } from './real'; // ! export_missing`,
    },
  ],
  [
    'names taken from import() and import types',
    {
      'b.ts': 'export const b = 1; export interface B {}',
      'a.ts': `const { b } = await import('./b');
      const { c } = await import('./b'); // ! export_missing
      const { d = 1, ...rest } = await import('./b');
      const { then } = import('./b');
      type One = import('./b').B;
      type Two = import('./b').C.D; // ! export_missing`,
    },
  ],
  [
    'Flow beyond what TypeScript reads',
    {
      'types.js': `// @flow
      export opaque type Id = string;
      export type Exact = {| +a: ?number |};
      export default function cast<T: Object>(x: T): any { return (x: any); }`,
      'a.js': `// @flow
      import typeof Cast from './types';
      import type { Id, Exact } from './types';
      import type { Loose } from './types'; // ! export_missing
      const x = (require('./gone'): any); // ! import_unresolved`,
    },
  ],
  [
    'Vue attributes, comments and external scripts',
    {
      'logic.ts': 'export default {}; export const shared = 1;',
      'Outer.vue': `<script lang="ts" src="./logic.ts"></script>`,
      'A.vue': `<!-- <script>import './commented'</script> -->
<template>
  <script>import './in-template'</script>
  <template v-if="a"><b /></template>
</template>
<script setup lang="ts" generic="T extends Record<string, number>">
import Outer, { shared } from './Outer.vue';
import { other } from './Outer.vue'; // ! export_missing
const n = <number>one;
</script>
<script type="application/ld+json">{ "not": code }</script>`,
    },
  ],
  [
    'Svelte and Astro markup that only looks like a script',
    {
      'A.svelte': `<script>
import './gone'; // ! import_unresolved
export let prop;
$: twice = prop * 2;
</script>
<svelte:head><script>import './head'</script></svelte:head>
{@html \`<script>import './html'</script>\`}`,
      'B.astro': `---\nconst html = "<script>import './quoted'</script>";\n---\n<script is:inline>import './inline'</script>`,
      'C.astro': `---\n---\n<p />`,
    },
  ],
])('%s', ([, files]) => {
  expectMarked(files);
});

test('the imports before a syntax error are still checked, and the file exports anything', () => {
  const { findings } = checkProject({
    'broken.ts': `import './gone';\nexport function f( {`,
    'a.ts': `import { anything } from './broken';`,
  });
  expect(findings.map(({ category, line }) => [category, line])).toEqual([
    ['import_unresolved', 1],
    ['reference_file_unparseable', 2],
  ]);
});

test('Flow that no parser here reads is unchecked, not blamed', () => {
  const { findings, unchecked } = checkProject({
    'a.js': '// @flow\nexport default component Card(title: string) renders Box {}',
  });
  expect(findings).toEqual([]);
  expect(unchecked).toEqual([{ file: 'a.js', subject: 'a.js', reason: 'it has Flow syntax that izri cannot read' }]);
});

test('brackets deep enough to kill the parser are refused by name', () => {
  const { findings, unchecked } = checkProject({ 'deep.js': '['.repeat(100_000), 'a.js': `import './gone';` });
  expect(unchecked).toEqual([{ file: 'deep.js', subject: 'deep.js', reason: 'it nests more than 1500 deep' }]);
  expect(findings).toHaveLength(1);
});

test.for<[string, string, string?]>([
  ['x = ', '[/\\]/, ', ']'],
  ['x = ', '[`\n\n]`, ', ']'],
  ['x = ', '(function () {', '})'],
  ['x = ', '`${', '}`'],
  ['x = ', 'async (', ')'],
  ['x = ', 'typeof/**/'],
  ['x = ', 'a =>\n\n'],
  ['x = process.env.A ?? ', 'a ??\n\n'],
  ['x = ', 'a.'],
  ['', 'if (a)\n\n'],
  ['', 'for (;;) '],
  ['', 'namespace a {', '}'],
  ['function* f() {} type T = ', '& A<', '>'],
])('no depth of %j and %j overflows the stack of the parser', ([start, open, close = '']) => {
  const nested = (depth: number) => `import './gone';\n${start}${open.repeat(depth)}a${close.repeat(depth)}`;
  const perLevel = (stackNeededFor(nested(200)) - stackNeededFor(nested(100))) / 100;
  // The deepest that a main thread parses itself, and one that would end it.
  let depth = Math.floor((MAIN_STACK_MB * 2 ** 20) / perLevel);
  while (!fitsStack(nested(depth), MAIN_STACK_MB)) depth = Math.floor(depth * 0.98);
  expect(readFactsOrRefuse('a.ts', nested(depth), 'everything')).toMatchObject({
    references: [{ specifier: './gone' }],
  });
  expect(readFactsOrRefuse('a.ts', nested(depth * 4), 'everything')).toEqual({ reason: 'nests more than 1500 deep' });
});

test('depth that hides behind seeming statements is read, or refused once it would take long', () => {
  const nested = (depth: number) => `require('./gone');\nx = ${'a ? /*;\nb*/ a : '.repeat(depth)}a`;
  expect(readFactsOrRefuse('a.ts', nested(4000), 'everything')).toMatchObject({
    references: [{ specifier: './gone' }],
  });
  expect(readFactsOrRefuse('a.ts', nested(20_000), 'everything')).toEqual({ reason: 'nests more than 1500 deep' });
});

test('a file that is only large is read whole', () => {
  const { findings } = checkProject({ 'large.ts': `${"f('a', { b: 'c' });\n".repeat(3000)}require('./gone');` });
  expect(findings.map(({ line, subject }) => [line, subject])).toEqual([[3001, './gone']]);
});

test('a place is counted in UTF-16 code units, also after an emoji and inside a component', () => {
  const { findings } = checkProject({
    'a.ts': `/* 😀é */ import './gone';`,
    'B.vue': `<template>😀</template>\r\n<script>import './gone'</script>`,
  });
  expect(findings.map(({ line, column, endColumn }) => [line, column, endColumn])).toEqual([
    [1, 19, 25],
    [2, 17, 23],
  ]);
});
