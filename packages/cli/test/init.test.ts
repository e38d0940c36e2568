import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BIN, izri } from '../../../test/support/command.ts';
import {
  commit,
  type Files,
  git,
  isolatedEnv,
  repository,
  scratchFolder,
  writeFiles,
} from '../../../test/support/scratch.ts';

const read = (repo: string, path: string) => fs.readFileSync(join(repo, path), 'utf8');
const manifest = (devDependencies: object, more = {}) => ({
  'package.json': JSON.stringify({ devDependencies, ...more }),
});

test('it shows what it writes, and a second run changes nothing', async () => {
  const repo = repository(manifest({ eslint: '9', vitest: '4' }));
  const dry = await izri(repo, ['init', '--dry-run']);
  expect(dry.stdout).toMatch(
    /Create .izri\/config.yml.*Create eslint.config.mjs.*Create .github\/workflows\/izri.yml.*izri verify/s,
  );
  expect(git(repo, 'status', '--porcelain')).toBe('');

  expect((await izri(repo, ['init', '--pre-commit'])).stdout).toContain('Wrote 4 files');
  expect(await izri(repo, ['check', '--fail-on', 'info', '.izri', '.github'])).toMatchObject({ code: 0 });
  git(repo, 'add', '--all');
  expect((await izri(repo, ['init', '--pre-commit'])).stdout).toContain('Nothing to write');
  expect(git(repo, 'diff')).toBe('');
});

test('it adds no warnings to a lint that fails on them', async () => {
  const scripts = { lint: 'eslint . --max-warnings=0' };
  const repo = repository({ ...manifest({ eslint: '9' }, { scripts }), 'eslint.config.js': 'export default [];' });
  expect((await izri(repo, ['init'])).stdout).toMatch(/fails on ESLint's warnings.*import izri/);
  expect(read(repo, 'eslint.config.js')).toBe('export default [];');
});

test('it overwrites nothing, also where git ignores the file', async () => {
  const own = {
    '.izri/config.yml': 'mine: [',
    '.github/workflows/izri.yml': '# mine',
    '.husky/pre-commit': 'mine',
    'eslint.config.js': 'export default make();',
  };
  const repo = repository({ ...manifest({}), '.gitignore': '.izri', ...own });
  const { stdout, code } = await izri(repo, ['init', '--pre-commit']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/In eslint.config.js, import izri.*Add this line to it/s)]);
  for (const [path, text] of Object.entries(own)) expect(read(repo, path)).toBe(text);
});

test.for([
  [
    `import js from "@eslint/js"\r\n\r\nexport default [\r\n\tjs.a, // why\r\n]\r\n`,
    `import js from "@eslint/js"\r\nimport izri from "izri/eslint-plugin"\r\n\r\nexport default [\r\n\tjs.a,\r\n\t...izri.configs.recommended, // why\r\n]\r\n`,
  ],
  [
    `'use strict';\nmodule.exports = [];`,
    `'use strict';\nconst izri = require('izri/eslint-plugin');\nmodule.exports = [...izri.configs.recommended];`,
  ],
  [
    `const all = defineConfig([a]);\nexport default all;`,
    `import izri from 'izri/eslint-plugin';\nconst all = defineConfig([a, ...izri.configs.recommended]);\nexport default all;`,
  ],
  [
    `export default ts.config(a, b) satisfies X;`,
    `import izri from 'izri/eslint-plugin';\nexport default ts.config(a, b, ...izri.configs.recommended) satisfies X;`,
  ],
])('it adds to an ESLint config in its own style: %j', async ([before = '', after]) => {
  const repo = repository({ ...manifest({}), 'eslint.config.ts': before });
  await izri(repo, ['init']);
  expect(read(repo, 'eslint.config.ts')).toBe(after);
});

const WORKSPACES = {
  ...manifest({ vitest: '4' }, { scripts: { test: 'pnpm -r test' } }),
  'pnpm-workspace.yaml': "packages: ['packages/*']",
  'packages/ui/package.json': '{ "scripts": { "test": "tsc && vitest" } }',
  'packages/docs/package.json': '{}',
  'fixtures/old/package.json': '{ "scripts": { "test": "mocha" } }',
};

test.for<[Files, RegExp]>([
  [
    { ...manifest({ vitest: '4', '@vitest/coverage-v8': '4' }), 'pnpm-lock.yaml': "lockfileVersion: '6.0'" },
    /action-setup.*version: 8.*pnpm install --frozen-lockfile.*vitest run --reporter.*--coverage .*lcov.info/s,
  ],
  [
    {
      ...manifest({ jest: '30', 'jest-junit': '16' }, { packageManager: 'yarn@4.1.0', scripts: { test: 'jest' } }),
      '.yarnrc.yml': 'nodeLinker: node-modules',
      'yarn.lock': '',
    },
    /corepack enable.*yarn install --immutable.*bin\/izri verify.*yarn run test --reporters/s,
  ],
  [manifest({}, { packageManager: 'yarn@4.1.0' }), /run: yarn run izri check --fail-on error/],
  [
    { ...manifest({ mocha: '11' }, { scripts: { test: 'mocha spec' } }), 'package-lock.json': '{}', '.nvmrc': '22' },
    /node-version-file: .nvmrc.*npm ci.*npm run test -- --reporter xunit/s,
  ],
  [
    { ...manifest({}, { scripts: { test: 'node --test' } }), '.nvmrc': '18' },
    /node-version: 24.*npm install.*--test-reporter=junit/s,
  ],
  [manifest({}, { engines: { node: '>=18' } }), /node-version: 24\n/],
  [manifest({}, { engines: { node: '^18 || 22.x' } }), /node-version: 22\n/],
  [manifest({}, { engines: { node: '22.14.0' } }), /node-version: 22.14.0\n/],
  [manifest({}, { engines: { node: '16' } }), /node-version: 24\n/],
  [
    {
      ...manifest(
        {},
        {
          devEngines: {
            runtime: [{ name: 'node', version: '^20' }],
            packageManager: { name: 'pnpm', version: '^11.2' },
          },
        },
      ),
      'pnpm-lock.yaml': "lockfileVersion: '9.0'",
    },
    /action-setup.*version: "\^11.2".*node-version: 20\n/s,
  ],
  [{ ...manifest({}), 'bun.lock': '{}' }, /setup-bun.*bun install --frozen-lockfile.*izri verify .*SUMMARY"\n$/s],
  [WORKSPACES, /Run the tests\n +working-directory: packages\/ui\n +run: pnpm exec vitest run .*\n +# This also fails/],
  [{ ...WORKSPACES, 'vitest.config.ts': '' }, /Run the tests\n +run: node_modules\/.bin\/vitest run/],
])('the workflow fits the package manager and the test runner: %#', async ([files, expected]) => {
  const repo = repository(files);
  await izri(repo, ['init', '--coverage']);
  expect(read(repo, '.github/workflows/izri.yml')).toMatch(expected);
});

test('it ends with what izri finds, the runner, and what fails a pull request', async () => {
  const repo = repository({ ...WORKSPACES, 'a.js': "import './gone.js';" });
  expect((await izri(repo, ['init'])).stdout).toMatch(
    /1 import_unresolved, at a\.js:1.*With vitest, from the folder of 1 workspace: packages\/ui\..*test_disabled: .*test_broken: .*Any other finding/s,
  );
  expect(parse(read(repo, '.github/workflows/izri.yml')).on).toEqual({
    pull_request: { types: ['opened', 'synchronize', 'reopened', 'edited'] },
    merge_group: null,
    push: { branches: ['main'] },
  });
});

test('a built-in runner is found without a test script', async () => {
  const repo = repository({ ...manifest({}), 'a.test.ts': "import { test } from 'bun:test';" });
  expect((await izri(repo, ['init', '--coverage'])).stdout).toMatch(/does not run the whole suite.*With bun\./s);
});

test.for<[string, string, RegExp | undefined, string[]]>([
  ['file:.izri/izri-0.1.0.tgz', '', undefined, ['.npmignore']],
  ['./.izri/izri-0.1.0.tgz', '*.tgz', undefined, ['.gitignore', '.npmignore']],
  ['file:.izri/izri-0.1.0.tgz', '.izri', /git ignores \.izri\/izri-0\.1\.0\.tgz/, ['.npmignore']],
  ['file:../izri/izri-0.1.0.tgz', '', /from \.\.\/izri\/izri-0\.1\.0\.tgz, which a fresh clone lacks/, []],
  ['git+file:///srv/izri', '', /which a fresh clone lacks/, []],
  ['git+https://git.example/acme/izri.git', '', undefined, []],
])('a fresh clone has izri from %s, or init says why not: %s', async ([spec, ignored, problem, written]) => {
  const repo = repository({ ...manifest({ izri: spec }), '.gitignore': ignored });
  writeFiles(repo, { '.izri/izri-0.1.0.tgz': '' });
  const [, said] = (await izri(repo, ['init'])).stdout.split('The workflow cannot run yet:');
  expect(said).toEqual(problem && expect.stringMatching(problem));
  expect(fs.readdirSync(join(repo, '.izri')).filter((name) => name.startsWith('.'))).toEqual(written);
  if (!problem) expect(git(repo, 'status', '--porcelain', '--untracked-files')).toContain('.tgz');
});

test("what it writes passes the project's Prettier", async () => {
  const style = { tabWidth: 4, semi: false, singleQuote: false };
  const repo = repository({ ...manifest({ eslint: '9' }, { prettier: style }), '.gitignore': 'node_modules' });
  fs.mkdirSync(join(repo, 'node_modules'));
  fs.symlinkSync(resolve('node_modules/prettier'), join(repo, 'node_modules/prettier'), 'junction');
  await izri(repo, ['init']);
  for (const filepath of ['.izri/config.yml', '.github/workflows/izri.yml', 'eslint.config.mjs'])
    expect(await format(read(repo, filepath), { ...style, filepath })).toBe(read(repo, filepath));
});

test.skipIf(process.platform === 'win32')('the hook stops a commit that invents a file', async () => {
  const repo = repository({ ...manifest({}), '.gitignore': 'node_modules' });
  writeFiles(repo, { 'node_modules/.bin/izri': `#!/bin/sh\nIZRI_OFFLINE=1 exec "${process.execPath}" "${BIN}" "$@"` });
  fs.chmodSync(join(repo, 'node_modules/.bin/izri'), 0o755);
  await izri(repo, ['init', '--pre-commit']);
  commit(repo, { 'a.js': '' });
  expect(() => commit(repo, { 'b.js': `import './gone';` })).toThrow(/matches no file/);
  expect(spawnSync('git', ['cat-file', '-e', 'HEAD:b.js'], { cwd: repo }).status).not.toBe(0);
  git(repo, 'update-ref', '-d', 'HEAD');
  expect(() => commit(repo, {})).toThrow(/matches no file/);
});

test.skipIf(process.platform === 'win32')('the workflow has the history of a force-push', async () => {
  const repo = repository(manifest({}));
  const before = commit(repo, { 'dropped.js': '' });
  git(repo, 'reset', '--quiet', '--hard', 'HEAD~');
  commit(repo, { 'a.js': "import './gone.js';" });
  await izri(repo, ['init']);
  commit(repo, {});
  const job = scratchFolder();
  git(job, 'clone', '--quiet', '--no-local', repo, '.');
  const event = { ref: 'refs/heads/main', before, forced: true, repository: { default_branch: 'main' } };
  const env = { ...isolatedEnv(), GITHUB_EVENT_PATH: join(scratchFolder({ event: JSON.stringify(event) }), 'event') };
  expect((await izri(job, ['check'], env)).code).toBe(2);

  const steps: { if?: string; run: string }[] = parse(read(job, '.github/workflows/izri.yml')).jobs.izri.steps;
  const step = steps.find((one) => one.if === 'github.event.forced')!;
  execSync(step.run, { cwd: job, env: { ...env, BEFORE: before }, stdio: 'pipe' });
  expect((await izri(job, ['check'], env)).stdout).toContain('import_unresolved');
});
