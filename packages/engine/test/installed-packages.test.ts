import { expect, test } from 'vitest';
import { isolatedEnv, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';
import { openWorkspace } from '../src/entries/public.ts';
import { asTexts, expectMarkedOnDisk, installed } from './on-disk.ts';
import type { Project } from './project.ts';

const needs = (...names: string[]) => ({
  'package.json': { dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) },
});
const kit = (manifest: object, files: Project) => ({ ...needs('kit'), ...installed('kit', manifest, files) });
const ESM = kit({ main: 'index.js' }, { 'index.js': 'export const real = 1;', 'index.d.ts': 'export const real: 1;' });

test.for<[string, Project]>([
  [
    'every way to name an export is judged, but a default is not',
    {
      ...ESM,
      'a.ts': `import whole, { real } from 'kit';
        import { fake } from 'kit'; // ! package_export_missing
        export { gone } from 'kit'; // ! package_export_missing
        const { lost } = await import('kit'); // ! package_export_missing
        const { maybe = 1 } = await import('kit');
        type T = import('kit').Absent; // ! package_export_missing
        try { const { probed } = require('kit'); } catch {}
        // @ts-ignore
        import { hushed } from 'kit'; // ?`,
    },
  ],
  [
    'a name that only one build or only the types have counts',
    {
      ...kit(
        { exports: { types: './t.d.ts', 'react-server': './server.js', default: './client.js' } },
        {
          't.d.ts': 'export interface Props {}',
          'server.js': 'export const cache = 1;',
          'client.js': 'export const useState = 1;',
        },
      ),
      'a.ts': `import { cache, useState, Props } from 'kit';\nimport { useMagic } from 'kit'; // ! package_export_missing`,
    },
  ],
  [
    'an @types package counts, with the declarations that a project may turn on',
    {
      ...needs('kit', '@types/kit'),
      ...installed(
        'kit',
        {},
        {
          'index.js': `if (x) module.exports = require('./a'); else module.exports = require('./b');`,
          'a.js': 'exports.use = 1;',
          'b.js': `var requireString = 'require'; (module && module[requireString]).call(module, 'timers'); exports.act = 1;`,
        },
      ),
      ...installed(
        '@types/kit',
        {},
        {
          'index.d.ts': 'export = Kit; export as namespace Kit; declare namespace Kit { interface FC {} }',
          'canary.d.ts': `export {}; declare module '.' { export const ViewTransition: 1; }`,
        },
      ),
      'a.ts': `import { use, act, FC, ViewTransition } from 'kit';\nimport { useAsync } from 'kit'; // ! package_export_missing`,
    },
  ],
  [
    'a declared @types package that is not installed may have any type',
    {
      ...needs('kit', '@types/kit'),
      ...installed('kit', {}, { 'index.js': 'exports.use = 1;' }),
      'a.ts': `import { Options } from 'kit'; // ?`,
      'a.js': `import { Options } from 'kit'; // ! package_export_missing`,
    },
  ],
  [
    'hand-written dynamic CommonJS is unknown, whatever its types say',
    {
      ...kit({}, { 'index.js': 'for (const n of names) exports[n] = 1;', 'index.d.ts': 'export const map: 1;' }),
      'a.ts': `import { pick } from 'kit'; // ?\nimport type { Shape } from 'kit'; // ! package_export_missing`,
    },
  ],
  [
    "a compiler's CommonJS is as wide as its types",
    {
      ...kit(
        {},
        {
          'index.js': `Object.defineProperty(exports, '__esModule', {}); _export(exports, { hidden: function() { return 1; } });`,
          'index.d.ts': 'export const redirect: 1;',
        },
      ),
      'a.ts': `import { redirect, hidden } from 'kit';\nimport { useRouter } from 'kit'; // ! package_export_missing`,
      'a.js': `import { useRouter } from 'kit'; // ?`,
    },
  ],
  [
    'a dual package is judged by the build that is loaded',
    {
      ...kit(
        { main: 'umd.js', module: 'esm.js' },
        {
          'umd.js': 'factory(exports);',
          'esm.js': 'const wrap = (module) => { module.exports = f(); }; export { wrap };',
        },
      ),
      'a.js': `import { fake } from 'kit'; // ! package_export_missing\nconst { other } = require('kit'); // ?`,
    },
  ],
  [
    'what a package passes on from another counts, and is unknown without that one',
    {
      ...needs('kit', 'half'),
      ...installed('kit', {}, { 'index.js': `export * from 'core';` }),
      ...installed('kit/node_modules/core', {}, { 'index.js': 'export const inner = 1;' }),
      ...installed('core', {}, { 'index.js': 'export const outer = 1;' }),
      ...installed('half', {}, { 'index.js': `export * from '.prisma/client';` }),
      'a.js': `import { inner } from 'kit';
        import { outer } from 'kit'; // ! package_export_missing
        import { User } from 'half'; // ?`,
    },
  ],
  [
    'types that are one bundle of `declare module` blocks',
    {
      ...kit(
        { exports: { '.': { types: './all.d.ts', default: './index.js' } } },
        {
          'index.js': 'export const mount = 1;',
          'all.d.ts': `declare module 'kit' {\n  interface S {}\n  export { S as Snippet };\n}\ndeclare module 'kit/virtual' {}`,
        },
      ),
      'a.ts': `import { mount, type Snippet } from 'kit';\nimport 'kit/virtual';\nimport { onLoad } from 'kit'; // ! package_export_missing`,
    },
  ],
  [
    'the repository, or a plugin, may add to a package',
    {
      ...ESM,
      ...needs('kit', 'kit-plugin'),
      ...installed('kit-plugin', {}, { 'index.d.ts': `export {}; declare module 'kit' { interface FromPlugin {} }` }),
      'src/augment.ts': `export {}; declare module 'kit' { interface Added {} }`,
      'env.d.ts': `declare module 'kit/theme';`,
      'patches/kit+1.0.0.patch': '+export const patched = 1;',
      'a.ts': `import { Added } from 'kit'; // ?
        import { FromPlugin } from 'kit'; // ?
        import { patched } from 'kit'; // ?
        import 'kit/theme'; // ?
        import { fake } from 'kit'; // ! package_export_missing`,
      'a.test.ts': `vi.mock('kit', () => ({}));\nimport { __reset } from 'kit'; // ?`,
    },
  ],
  [
    'an alias may swap the package',
    {
      ...ESM,
      'vite.config.js': `export default { resolve: { alias: { kit: 'other/compat' } } };`,
      'a.js': `import { fake } from 'kit'; // ?`,
    },
  ],
  [
    'subpaths under "exports"',
    {
      ...kit(
        {
          exports: {
            './icons/*': './dist/*.js',
            './icons/secret': null,
            './style.css': { style: './s.css' },
            './t': { types: './t.d.ts' },
          },
        },
        { 'dist/cart.js': '', 'dist/secret.js': '', 's.css': '', 't.d.ts': '' },
      ),
      'a.ts': `import 'kit/icons/cart';
        import 'kit/style.css';
        import 'kit/t';
        import 'kit/package.json';
        import 'kit/anything?raw';
        import 'kit'; // ! package_subpath_missing
        import 'kit/icons/trash'; // ! package_subpath_missing
        import 'kit/icons/secret'; // ! package_subpath_missing
        import 'kit/dist/cart.js'; // ! package_subpath_missing
        import type { Cart } from 'kit/dist/cart.js'; // ?`,
    },
  ],
  [
    'subpaths without "exports"',
    {
      ...kit(
        { typesVersions: { '*': { typed: ['dist/typed.d.ts'] } } },
        {
          'index.js': '',
          'fp/index.js': '',
          'x.ios.js': '',
          'a.scss': '',
          'sub/package.json': { main: '../index.js' },
          'dist/typed.d.ts': '',
        },
      ),
      'a.js': `import 'kit/fp'; import 'kit/fp/'; import 'kit/x'; import 'kit/a'; import 'kit/sub'; import 'kit/typed';
        import 'kit/fp/map'; // ! package_subpath_missing`,
    },
  ],
  [
    'an install script may write a file, and an old bundler ignores "exports"',
    {
      'package.json': { dependencies: { kit: '1', built: '1', webpack: '^4.1.0' } },
      ...installed('kit', { exports: './index.js' }, { 'index.js': '', 'deep.js': '' }),
      ...installed('built', { scripts: { postinstall: 'x' } }, { 'index.js': '' }),
      'a.js': `import 'built/binding';\nimport 'kit/deep.js'; // ?\nimport 'kit/none.js'; // ! package_subpath_missing`,
    },
  ],
  [
    'a copy outside the declared range says nothing',
    { ...ESM, 'package.json': { dependencies: { kit: '^2.0.0' } }, 'a.js': `import { newer } from 'kit';` },
  ],
  [
    'built-ins, in any supported version',
    {
      'package.json': { dependencies: { util: '1' } },
      'a.ts': `import { globSync, type PathLike, promises } from 'fs';
        import { DatabaseSync } from 'node:sqlite';
        import { createCipher } from 'node:crypto';
        import { on, send } from 'node:process';
        import { polyfilled } from 'util';
        import { readJson } from 'node:fs'; // ! package_export_missing
        const { joinAll } = require('path'); // ! package_export_missing
        import 'node:fetch'; // ! package_subpath_missing
        import { exists } from 'node:fs/promises'; // ! package_export_missing
        import 'node:fs/promise'; // ! package_subpath_missing`,
      'b.ts': `#!/usr/bin/env bun\nimport { exists } from 'node:fs/promises';`,
    },
  ],
])('%s', async ([, files]) => void (await expectMarkedOnDisk(files)));

test('a finding names the version, where it was read, and the nearest export', async () => {
  const { report } = await expectMarkedOnDisk({
    ...ESM,
    'a.js': `import { Real } from 'kit'; // ! package_export_missing`,
  });
  expect(report.findings[0]).toMatchObject({
    message: "'kit' 1.0.0 does not export 'Real'. Did you mean 'real'?",
    evidence: { observed: 'in the installed kit@1.0.0, it has 1 export: real' },
    fixable: true,
  });
});

test('a live workspace notices an install', () => {
  const root = scratchFolder(asTexts({ ...needs('kit'), 'a.js': `import { later } from 'kit';` }));
  const workspace = openWorkspace(root, { env: isolatedEnv() });
  const subjectsAfter = (files: Project) => {
    writeFiles(root, asTexts(files));
    workspace.refresh();
    return workspace.checkFile('a.js').findings.map(({ subject }) => subject);
  };
  expect(subjectsAfter({})).toEqual([]);
  expect(subjectsAfter(ESM)).toEqual(['later']);
  expect(subjectsAfter(installed('kit', { version: '1.10.0' }, { 'index.js': 'export const later = 1;' }))).toEqual([]);
});
