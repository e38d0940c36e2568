import { test } from 'vitest';
import { expectMarked, type Project } from './project.ts';

const library = (manifest: object, more: Project = {}): Project => ({
  'package.json': { workspaces: ['packages/*'] },
  'packages/lib/package.json': { name: 'lib', version: '2.0.0', ...manifest },
  'packages/lib/src/index.ts': 'export const a = 1;',
  ...more,
});
const judged = `import { a } from 'lib';\nimport { b } from 'lib'; // ! export_missing`;
const using = (spec: string, text: string): Project => ({
  'packages/app/package.json': { dependencies: { lib: spec } },
  'packages/app/a.ts': text,
});

test.for<[string, Project]>([
  [
    "Yarn's object form",
    library(
      { main: 'src/index.ts' },
      { 'package.json': { workspaces: { packages: ['./packages/*/'] } }, 'a.ts': judged },
    ),
  ],
  ['Lerna', library({ main: 'src/index.ts' }, { 'package.json': {}, 'lerna.json': {}, 'a.ts': judged })],
  [
    'a folder that the workspace leaves out',
    library(
      { main: 'src/index.ts' },
      {
        'pnpm-workspace.yaml': 'packages: ["packages/*", "!packages/lib"]',
        'package.json': {},
        'a.ts': `import 'lib'; // ! dependency_undeclared`,
      },
    ),
  ],
  ['a file: dependency', library({ main: 'src/index.ts' }, { 'package.json': {}, ...using('file:../lib', judged) })],
  ['a range that the member meets', library({ main: 'src/index.ts' }, using('^2.0.0', judged))],
  [
    'a range that installs an older release',
    library({ main: 'src/index.ts' }, using('^1.0.0', `import { removedSince } from 'lib';`)),
  ],
  [
    'pnpm, which takes a plain range from the registry',
    library(
      { main: 'src/index.ts' },
      {
        'pnpm-workspace.yaml': 'packages: ["packages/*"]',
        ...using('^2.0.0', `import { onlyPublished } from 'lib';`),
      },
    ),
  ],
  [
    'a bundled package, back to src',
    library(
      {
        exports: { types: './dist/types/index.d.ts', import: './dist/esm/index.mjs', require: './dist/cjs/index.cjs' },
      },
      {
        'packages/lib/src/types/index.ts': 'export type T = 1;',
        'a.ts': judged,
      },
    ),
  ],
  [
    'an entry point with no source to be found',
    library({ main: 'dist/bundle.js' }, { 'a.ts': `import { b } from 'lib'; // ?` }),
  ],
  [
    'one condition of two that cannot be followed',
    library(
      { exports: { browser: './dist/web.js', default: './src/index.ts' } },
      {
        'a.ts': `import { a } from 'lib';\nimport { b } from 'lib'; // ?`,
      },
    ),
  ],
  ['a custom condition', library({ exports: { '.': { '@acme/source': './src/index.ts' } } }, { 'a.ts': judged })],
  [
    'subpaths that the exports map lacks, hides or misses',
    library(
      { exports: { '.': './src/index.ts', './x/*': './src/x/*.ts', './x/hidden': null } },
      {
        'packages/lib/src/x/hidden.ts': '',
        'a.ts': `import 'lib/src/index'; // ! import_unresolved\nimport 'lib/x/hidden'; // ! import_unresolved\nimport 'lib/x/gone'; // ! import_unresolved`,
      },
    ),
  ],
  [
    'a pattern that tsc builds',
    library(
      { exports: { './*': './dist/*.js' }, scripts: { build: 'tsc -b' } },
      {
        '.gitignore': 'dist',
        'packages/lib/tsconfig.json': { compilerOptions: { rootDir: 'src', outDir: 'dist' } },
        'a.ts': `import { a } from 'lib/index';\nimport 'lib/gone'; // ! import_unresolved`,
      },
    ),
  ],
  [
    'deep imports without an exports map',
    library({}, { 'a.ts': `import { a } from 'lib/src/index';\nimport 'lib/src/gone'; // ! import_unresolved` }),
  ],
  [
    '#imports that point at unbuilt output',
    {
      'package.json': { imports: { '#*': './dist/*.js' } },
      'tsconfig.json': { compilerOptions: { rootDir: 'src', outDir: 'dist' } },
      'src/b.ts': 'export const b = 1;',
      'src/a.ts': `import { b } from '#b';\nimport { c } from '#b'; // ! export_missing`,
    },
  ],
  [
    'Ember, which serves an application under its own name',
    {
      'package.json': { name: 'shop', devDependencies: { 'ember-cli': '6' } },
      'app/a.js': `import 'shop/config/environment'; // ?`,
    },
  ],
  [
    'an application named after the package that it uses',
    {
      'package.json': { name: 'express', main: 'a.js', workspaces: ['p/*'] },
      'a.js': `require('express'); // ! dependency_undeclared`,
    },
  ],
])('%s', ([, files]) => {
  expectMarked(files);
});
