import { expect, test } from 'vitest';
import { isolatedEnv, scratchFolder } from '../../../test/support/scratch.ts';
import { check } from '../src/entries/public.ts';
import { checkProject, expectMarked, type Project } from './project.ts';

const paths = (map: object, more = {}) => ({ compilerOptions: { paths: map }, ...more });

test.for<[string, Project]>([
  [
    'extensions that only bundlers add',
    {
      'a.mjs': 'export {}',
      'B.vue': '<template />',
      'c/index.mts': 'export {}',
      'd.css': '',
      'pkg/package.json': { main: 'lib/entry.js' },
      'pkg/lib/entry.js': '',
      'app.js': `import './a'; import './B'; import './c'; import './pkg';\nimport './d'; // ! import_unresolved`,
    },
  ],
  [
    'a dot in a name, where the declaration of an asset comes first',
    {
      'posts.ts': 'export const list = 1;',
      'posts.index.tsx': 'export const page = 1;',
      'logo.d.svg.ts': 'export const url: string;',
      'logo.svg.ts': 'export const other = 1;',
      'app.ts': `import { page } from './posts.index'; import { url } from './logo.svg';
      import { list } from './posts.index'; // ! export_missing`,
    },
  ],
  [
    'the root as a folder, and paths beyond it',
    {
      'index.js': 'exports.a = 1;',
      'test/a.js': `const { a } = require('..'); require('../');
      require('../../outside'); // ?
      require('../node_modules/anything/file.js');`,
    },
  ],
  [
    'an ignore rule for compiled files excuses no missing source',
    {
      '.gitignore': '*.js\n*.d.ts\n/src/version.js\nbuild/\n',
      'src/app.ts': `import './gone'; // ! import_unresolved
      import './gone.js'; // ! import_unresolved
      import '../build/out.js'; // ?`,
    },
  ],
  [
    'nested ignore files, and their negations',
    {
      'web/.gitignore': 'gen/*\n!gen/kept.ts\nsecrets.json\n',
      'web/app.ts': `import './gen/api'; // ?\nimport './secrets'; // ?\nimport './other/api'; // ! import_unresolved`,
    },
  ],
  [
    'what a generator, a script or a template explains',
    {
      'package.json': {
        scripts: { gen: 'tool --out-dir ./src/sdk', build: 'x', ship: 'cp src/boot.js out/boot.js' },
        devDependencies: { '@inlang/paraglide-js': '2' },
      },
      'src/settings.example.js': '',
      'src/boot.js': `import './only-beside-the-copy.js'; // ?`,
      'src/app.js': `import './paraglide/runtime'; // ?
      import './sdk/client'; // ?
      import './settings'; // ?
      import '../dist/index.js'; // ?
      import '../lib/helper.js'; // ! import_unresolved
      import './generated/types'; // ! import_unresolved`,
    },
  ],
  [
    'an alias that nothing defines',
    {
      'src/lib/a.ts': '',
      'src/app.ts': `import '@/lib/a'; // ! import_unresolved`,
    },
  ],
  [
    'a tsconfig that extends what is not there leaves only alias-shaped names unknown',
    {
      'tsconfig.json': { extends: '@acme/tsconfig' },
      'src/components/a.ts': '',
      'src/app.ts': `import '@/x'; // ?\nimport 'components/b'; // ?\nimport 'left-padder'; // ! dependency_undeclared`,
    },
  ],
  [
    'tsconfigs that extend each other, or are broken',
    {
      'a/tsconfig.json': { extends: '../b/tsconfig.json' },
      'b/tsconfig.json': { extends: '../a/tsconfig.json' },
      'c/tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ',
      'a/app.ts': `import '@/x'; // ?\nimport './gone'; // ! import_unresolved`,
      'c/app.ts': `import '~/x'; // ?\nimport './gone'; // ! import_unresolved`,
    },
  ],
  [
    '${configDir} is the folder of the config that inherits it',
    {
      'base.json': paths({ '@/*': ['${configDir}/src/*'] }),
      'one/tsconfig.json': { extends: '../base.json' },
      'two/tsconfig.json': { extends: '../base.json' },
      'one/src/a.ts': `import '@/a';\nimport '@/b'; // ! import_unresolved`,
      'two/src/b.ts': `import '@/b';\nimport '@/a'; // ! import_unresolved`,
    },
  ],
  [
    'a declared package outlives a paths entry or a root file of the same name',
    {
      'package.json': { dependencies: { redis: '4', ui: '1' } },
      'tsconfig.json': { compilerOptions: { baseUrl: '.', paths: { ui: ['./vendor/ui'] } } },
      'redis.ts': `import { createClient } from 'redis'; import 'ui';`,
    },
  ],
  [
    'a missing file in a folder under baseUrl is no package',
    {
      'tsconfig.json': { compilerOptions: { baseUrl: 'src' } },
      'src/screens/home.ts': `import 'screens/about'; // ! import_unresolved`,
    },
  ],
  [
    'a broken manifest declares anything',
    {
      'package.json': '{ "dependencies": {',
      'app.js': `import 'anything'; // ?\nimport './gone'; // ! import_unresolved`,
    },
  ],
  [
    'what a build copies into place, and nothing beside it',
    {
      'package.json': {
        scripts: {
          prebuild: 'cp envs/prod.js src/env.js && shx cp -r shared/* src/lib && cp envs/flags.js src/',
          postinstall: 'cp -r node_modules/pdf/build src/pdf && cp -r overlay/. src',
        },
      },
      Makefile: 'all:\n\tln -s ../x.ts $(ROOT)/src/linked.ts',
      Dockerfile: 'FROM node\nCOPY . .\nCOPY envs/prod.js /app/src/settings.js',
      'scripts/prepare.mjs': `const to = path.join(import.meta.dirname, '../src/schema.json');
      fs.copyFileSync('../schema.json', to);
      fs.writeFileSync('src/version.ts', text);
      fs.readFileSync('src/input.ts');`,
      'envs/prod.js': '',
      'envs/flags.js': '',
      'shared/dates.ts': '',
      'overlay/extra.js': `import './lib/own.js'; // ?\nimport './lib/none.js'; // ! import_unresolved`,
      'src/lib/own.js': '',
      'src/a.ts': `import './env'; // ?
      import './flags.js'; // ?
      import './lib/dates'; // ?
      import './pdf/worker.js'; // ?
      import './linked'; // ?
      import './settings'; // ?
      import './schema.json'; // ?
      import './version.js'; // ?
      import './lib/times'; // ! import_unresolved
      import './lib/env'; // ! import_unresolved
      import './prod'; // ! import_unresolved
      import './input'; // ! import_unresolved`,
    },
  ],
  [
    "a package's folder stands for its entry point",
    {
      'built/package.json': { main: 'dist/a.js' },
      'built/test/a.js': `require('..'); // ?`,
      'plain/package.json': {},
      'plain/test/a.js': `require('..'); // ! import_unresolved`,
    },
  ],
  [
    'import maps',
    {
      'fn/deno.json': { workspace: ['member'], imports: { '@std/assert': 'jsr:@std/assert', 'lib/': './lib/' } },
      'fn/main.ts': `import '@std/assert'; import 'lib/a.ts'; import 'npm:x'; import '@fn/member';\nimport 'lib/b.ts'; // ! import_unresolved`,
      'fn/lib/a.ts': `import 'stranger'; // ! dependency_undeclared`,
      'fn/member/deno.json': { name: '@fn/member', exports: { '.': './mod.ts', './text': './src/text.ts' } },
      'fn/member/mod.ts': '',
      'fn/member/src/text.ts': 'export const trim = 1;',
      'fn/plain/package.json': { name: '@fn/plain', exports: { './a': './a.ts' } },
      'fn/plain/a.ts': `import { trim } from '@fn/member/text';
      import '@fn/plain/a';
      import { pad } from '@fn/member/text'; // ! export_missing
      import '@fn/member/texts'; // ! import_unresolved`,
      'fn/use.ts': `import '@fn/plain/a';`,
      'web/index.html': '<script type="importmap">{ "imports": { "three": "https://cdn.example/three.js" } }</script>',
      'web/main.js': `import 'three';\nimport 'four'; // ! dependency_undeclared`,
    },
  ],
  [
    'an @types package is enough for names that are used as types',
    {
      'package.json': { devDependencies: { '@types/aws-lambda': '8' } },
      'a.ts': `import { Handler } from 'aws-lambda'; export const run: Handler = () => ({ Handler: 1 });`,
      'b.ts': `import { Handler } from 'aws-lambda'; // ! dependency_undeclared\nnew Handler();`,
      'c.d.ts': `import * as lambda from 'aws-lambda';`,
    },
  ],
  [
    'a framework supplies modules only to the packages that declare it',
    {
      'docs/package.json': { dependencies: { '@docusaurus/core': '3' } },
      'docs/src/a.js': `import '@theme/Layout'; import '@site/src/a';\nimport '@site/src/b'; // ! import_unresolved`,
      'ext/package.json': { engines: { vscode: '^1' } },
      'ext/a.js': `require('vscode');`,
      'a.js': `import '@theme/Layout'; // ! dependency_undeclared\nimport 'vscode'; // ! dependency_undeclared`,
    },
  ],
  [
    "SvelteKit's $lib is judged unless the config moves it",
    {
      'a/package.json': { devDependencies: { '@sveltejs/kit': '2' } },
      'a/src/lib/x.ts': `import '$lib/gone'; // ! import_unresolved`,
      'b/package.json': { devDependencies: { '@sveltejs/kit': '2' } },
      'b/svelte.config.js': `export default { kit: { files: { lib: 'shared' }, alias: { $ui: 'src/ui', '$x/*': 'src/ui/*' } } };`,
      'b/src/ui/x.ts': `import '$ui/x'; import '$x/x';\nimport '$lib/elsewhere'; // ?`,
    },
  ],
  [
    'the config vouches for modules and aliases',
    {
      '.izri/config.yml': 'references: { modules: [host-api, "plugin-*"], aliases: { "~": src } }',
      'src/a.js': `import 'host-api/x'; import 'plugin-a'; import '~/a';\nimport '~/b'; // ! import_unresolved`,
    },
  ],
  [
    'the browser field replaces paths and packages',
    {
      'package.json': { browser: { './server.js': './client.js', ws: false } },
      'client.js': `import './server'; // ?\nimport 'ws'; // ?`,
    },
  ],
])('%s', ([, files]) => {
  expectMarked(files);
});

test('without any package.json, no package is undeclared', async () => {
  const { report } = await check({
    cwd: scratchFolder({ 'a.js': `import 'anything';` }),
    all: true,
    env: isolatedEnv(),
  });
  expect(report).toMatchObject({
    findings: [],
    unchecked: [{ subject: 'anything', reason: 'there is no package.json at or above the file' }],
  });
});

test.for([
  ['./views/userCard', './views/UserCard'],
  ['./Views/UserCard', './views/UserCard'],
  ['./views/UserCart.js', './views/UserCard.js'],
  ['./view/UserCard', './views/UserCard'],
  ['./UserCard', './views/UserCard'],
  ['@/views/usercard', '@/views/UserCard'],
  ['@/UserCard', '@/views/UserCard'],
  ['./logos.svg?url', './logo.svg?url'],
  ['./plain.mjs', './plain.js'],
  ['#setings', '#settings'],
  ['./nothing-like-it', undefined],
  ['lodahs/get', 'lodash/get'],
  ['@tanstack/react-query', undefined],
])('for %s the suggestion is %s', ([specifier, suggestion]) => {
  const { findings } = checkProject({
    'package.json': {
      imports: { '#settings': './src/plain.ts' },
      dependencies: { lodash: '4', '@tanstack/react-router': '1' },
    },
    'tsconfig.json': paths({ '@/*': ['./src/*'] }),
    'src/views/UserCard.tsx': '',
    'src/logo.svg': '',
    'src/plain.ts': '',
    'src/app.ts': `import '${specifier}';`,
  });
  expect(findings.map((finding) => finding.suggestion)).toEqual([suggestion]);
});

test("an agent's plugins and Bun's tests have the packages that their host brings", () => {
  expectMarked({
    'package.json': {},
    '.opencode/plugins/a.ts': `import '@opencode-ai/plugin';\nimport 'left-pad'; // ! dependency_undeclared`,
    'a.ts': `import '@opencode-ai/plugin'; // ! dependency_undeclared\nimport 'vitest'; // ! dependency_undeclared`,
    'api/package.json': { scripts: { test: 'bun test' } },
    'api/a.test.ts': `import 'vitest';`,
  });
});

test('a well-known package is no slip for a declared one, and an example may import its own package', () => {
  const { findings } = checkProject({
    'package.json': { name: 'shop', main: 'a.js', dependencies: { vitest: '1', hastscript: '1' } },
    'a.ts': `import 'vite';\nimport type { Root } from 'hast';\nimport 'vitset';\nimport 'shop';`,
    'examples/a.js': `import 'shop';`,
  });
  expect(findings.map(({ file, subject, suggestion }) => [file, subject, suggestion])).toEqual([
    ['a.ts', 'vite', undefined],
    ['a.ts', 'hast', undefined],
    ['a.ts', 'vitset', 'vitest'],
    ['a.ts', 'shop', undefined],
  ]);
});
