// Other package managers and versions of Node. These download much, so only `npm run test:install:matrix` runs them.
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { fromConda, NPM_ENV } from '../support/programs.ts';
import { commit, git, isolatedEnv, repository, scratchFolder, writeFiles } from '../support/scratch.ts';
import { startIzri } from '../support/server.ts';
import { expectFirstPullRequests } from './first-pull-request.ts';
import { binIn, expectWorkingInstall, ROOT, run } from './use.ts';

const TOOLS = process.env.IZRI_E2E_TOOLS ?? join(ROOT, 'node_modules/.cache/izri-matrix');
const firstOnPath = (folder: string) => ({ PATH: `${folder}${delimiter}${process.env.PATH}` });

async function installed(program: string, spec: string) {
  const folder = join(TOOLS, spec.replace('=', '-'));
  await fromConda(folder, { [program]: spec });
  return join(folder, 'bin');
}

test.for([
  ['pnpm@10.28.0', undefined],
  ['yarn@1.22.22', undefined],
  ['yarn@4.9.2', 'node-modules'],
  ['yarn@4.9.2', 'pnp'],
] as const)('the first pull request with %s %s', ([packageManager, linker]) => {
  const shims = scratchFolder();
  run(shims, `corepack enable --install-directory "${shims}"`);
  expectFirstPullRequests(packageManager.split('@')[0]!, {
    manifest: { packageManager },
    files: linker && { '.yarnrc.yml': `nodeLinker: ${linker}\n` },
    env: firstOnPath(shims),
    izri: linker === 'pnp' ? 'yarn izri' : undefined,
  });
});

test('the first pull request with Bun', async () => {
  expectFirstPullRequests('bun', { env: firstOnPath(await installed('bun', 'bun')) });
});

test.for([20, 22, 24])('the main commands on Node %i', async (major) => {
  const bin = await installed('node', `nodejs=${major}`);
  const home = scratchFolder({ 'package.json': '{ "private": true }' });
  const { izri: own, server } = inject('tarballs');
  run(home, `npm install --engine-strict "${own}" "${server}"`, { ...NPM_ENV, ...firstOnPath(bin) });
  const program = binIn(home);
  const repo = repository({ 'package.json': '{ "type": "module" }', 'fee.js': 'export const fee = () => 1;' });
  const env = { ...isolatedEnv(), ...firstOnPath(bin) };
  // Node's warnings go to stderr, where a user would see them at every run.
  const izri = (words: string, more = {}) => {
    const output = run(repo, `node "${program}" ${words} 2>&1`, { ...env, ...more });
    expect(output).not.toMatch(/\(node:\d+\)/);
    return output;
  };
  expect(run(repo, 'node --version', env)).toContain(`v${major}.`);

  git(repo, 'switch', '--quiet', '--create', 'fee');
  const head = commit(repo, {
    'fee.js': 'export const fee = () => 2;',
    'fee.test.js': `import assert from 'node:assert'; import test from 'node:test'; import { fee } from './fee.js'; test('fee', () => assert.equal(fee(), 2));`,
    'lost.md': 'Run:\n\n```sh\nnpm run lost\n```\n',
  });
  for (const flags of ['', '--all']) expect(izri(`check ${flags}`)).toContain('script_missing');
  expect(izri('verify')).toContain("'fee' fails without it");
  const junit = join(home, 'junit.xml');
  run(repo, `node --test --test-reporter=junit --test-reporter-destination="${junit}"`, env);
  expect(izri(`upload --junit "${junit}"`)).toContain('PASSED');
  expect(izri('report --format html')).toContain('Which files a test proves');
  expect(izri('explain script_missing')).toMatch(/^# script_missing/);
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  writeFiles(home, { request: `${JSON.stringify(request)}\n` });
  expect(izri(`mcp < "${join(home, 'request')}"`)).toContain('check_test_efficacy');

  const data = join(home, 'data');
  const { token } = JSON.parse(izri(`project add shop --repo "${repo}" --data "${data}" --format json`));
  const { output } = await startIzri(['serve', '--port', '0', '--data', data], env, program, join(bin, 'node'));
  const team = { IZRI_API_URL: /http:\S+/.exec(output.stdout)?.[0], IZRI_API_TOKEN: token };
  expect(izri(`report --base main --head ${head}`, team)).toContain('script_missing');
  expect(izri('init')).toContain('1 script_missing');
});

test('from a local git URL', () => {
  // A copy is committed, so that uncommitted work is tested too.
  const copy = repository();
  const files = git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((path) => path && fs.existsSync(join(ROOT, path))))
    fs.cpSync(join(ROOT, file), join(copy, file));
  commit(copy);
  expectWorkingInstall(`git+${pathToFileURL(copy).href}`);
});
