import js from '@eslint/js';
import json from '@eslint/json';
import { ESLint as ESLint10, type Linter } from 'eslint';
import { ESLint as ESLint9 } from 'eslint-9';
import * as jsoncParser from 'jsonc-eslint-parser';
import tseslint from 'typescript-eslint';
import { describe, expect, test } from 'vitest';
import { eslintIn, izri, useEnv } from '../../../test/support/eslint.ts';
import { registryInThread } from '../../../test/support/registry-thread.ts';
import { commit, isolatedEnv, repository } from '../../../test/support/scratch.ts';

const MANIFEST = '{\n  "dependencies": { "acme-gone": "1", "acme-new": "1", "acme-old": "1" }\n}\n';
const FOUND = ['izri/package-not-found 2:22-31', 'izri/package-suspicious 2:40-48'];
const { recommended } = izri.configs;

async function project(files = {}) {
  const registry = await registryInThread({
    'acme-new': { age: 2, weekly: 3 },
    'acme-old': { age: 900 },
    'acme-mute': { silent: true },
  });
  useEnv(isolatedEnv(registry.url));
  return { registry, repo: repository({ 'package.json': MANIFEST, 'tsconfig.json': '{}', ...files }) };
}

async function lint(repo: string, config: unknown[], ESLint = ESLint10) {
  const results = await eslintIn(repo, config.flat() as Linter.Config[], ESLint).lintFiles('**/package.json');
  return results.flatMap(({ messages }) =>
    messages.map((one) => (one.ruleId ? `${one.ruleId} ${one.line}:${one.column}-${one.endColumn}` : one.message)),
  );
}

const TYPED = [...tseslint.configs.all, { languageOptions: { parserOptions: { projectService: true } } }];
const AS_JSON = { files: ['**/*.json'], plugins: { json }, language: 'json/json' };
const AS_JSONC = { files: ['**/*.json'], languageOptions: { parser: jsoncParser } };

describe.for([
  { version: 9, ESLint: ESLint9 as unknown as typeof ESLint10 },
  { version: 10, ESLint: ESLint10 },
])('ESLint $version', ({ ESLint }) => {
  test.for<[string, unknown[]]>([
    ['alone', [recommended]],
    ['after every core and typed rule', [js.configs.all, TYPED, recommended]],
    ['before typescript-eslint', [recommended, js.configs.recommended, tseslint.configs.recommended]],
    ['after @eslint/json', [AS_JSON, recommended]],
    ['before @eslint/json', [recommended, AS_JSON]],
    ['before jsonc-eslint-parser', [recommended, AS_JSONC]],
  ])('package.json is linted %s', async ([, config]) => {
    expect(await lint((await project()).repo, config, ESLint)).toEqual(FOUND);
  });
});

test('rules that were written for jsonc-eslint-parser keep working', async () => {
  const create = (context: { report: (problem: object) => void }) => ({
    'JSONProperty[key.value="dependencies"]': (node: { key: object }) =>
      context.report({ node: node.key, message: 'Seen.' }),
  });
  const theirs = {
    ...AS_JSONC,
    plugins: { theirs: { rules: { seen: { create } } } },
    rules: { 'theirs/seen': 'warn' },
  };
  expect(await lint((await project()).repo, [theirs, recommended])).toEqual(['theirs/seen 2:3-17', ...FOUND]);
});

test('a typed config that comes later is told where izri belongs', async () => {
  expect(await lint((await project()).repo, [recommended, TYPED])).toEqual([
    expect.stringContaining("Put izri's config after it"),
  ]);
});

test('a package.json that is not JSON fails nothing', async () => {
  const { repo } = await project({ 'package.json': '', 'template/package.json': '{ <%= fields %> }' });
  expect(await lint(repo, [recommended])).toEqual([]);
});

test('offline, with the rules off, or with nothing added since the base, nothing is sent', async () => {
  const { repo, registry } = await project();
  const names = ['not-found', 'suspicious', 'withdrawn', 'version-not-found'];
  const off = { rules: Object.fromEntries(names.map((name) => [`izri/package-${name}`, 'off'])) };
  for (const config of [off, { settings: { izri: { offline: true } } }, { settings: { izri: { base: 'HEAD' } } }])
    expect(await lint(repo, [recommended, config])).toEqual([]);
  expect(await registry.asked()).toEqual([]);

  commit(repo, { 'package.json': MANIFEST.replace('acme-gone', 'acme-lost') });
  expect(await lint(repo, [recommended, { settings: { izri: { base: 'HEAD~' } } }])).toEqual(FOUND.slice(0, 1));
  expect(await registry.asked()).toEqual(['/acme-lost']);
});

test('a silent registry fails nothing, and is not waited for in every package', async () => {
  const manifest = (version: number) => `{ "dependencies": { "acme-mute": "${version}" } }`;
  const files = ['package.json', 'a/package.json', 'b/package.json', 'c/package.json'];
  const { repo, registry } = await project(Object.fromEntries(files.map((file, n) => [file, manifest(n)])));
  expect(await lint(repo, [recommended])).toEqual([]);
  expect(await registry.asked()).toEqual(['/acme-mute', '/acme-mute']);
});
