import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { VERSION } from '@izri/engine';
import type { ESLint } from 'eslint';
import { expect, test } from 'vitest';
import { editorIn } from '../support/editor.ts';
import { NPM_ENV } from '../support/programs.ts';
import { registryInThread } from '../support/registry-thread.ts';
import { commit, git, isolatedEnv, repository, scratchFolder, writeFiles } from '../support/scratch.ts';
import { startIzri } from '../support/server.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

function run(cwd: string, command: string, env = NPM_ENV) {
  try {
    return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${command} failed:\n${(error as { stdout: string }).stdout}`, { cause: error });
  }
}

function expectWorkingInstall(spec: string) {
  const project = repository({
    'package.json': '{ "private": true, "type": "module", "scripts": { "izri": "izri" } }',
    '.gitignore': 'node_modules',
  });
  run(project, `npm install --save-dev --engine-strict --no-audit --no-fund "${spec}"`);
  const lock = JSON.parse(fs.readFileSync(join(project, 'package-lock.json'), 'utf8')).packages;
  expect(Object.keys(lock).filter((path) => path.includes('@izri/'))).toEqual([]);
  // The parser's binary is chosen at install time, so one tarball serves every platform.
  expect(Object.keys(lock)).toContain('node_modules/@oxc-parser/binding-win32-x64-msvc');
  commit(project);

  writeFiles(project, {
    'tax.ts': 'export const rate = 1;',
    'app.ts': `import { rates } from './tax.js';`,
    'flow.js': `// @flow\nconst x = (require('./gone'): any);`,
    'package.json': fs
      .readFileSync(join(project, 'package.json'), 'utf8')
      .replace('"devDependencies": {', '$& "react": "19",'),
  });
  const report = JSON.parse(run(project, 'npm run --silent izri -- check --base HEAD --offline --format json'));
  expect(report).toMatchObject({
    findings: [{ subject: 'rates', suggestion: 'rate' }, { subject: './gone' }],
    unchecked: [],
  });
  expect(run(project, 'npm run --silent izri -- explain export_missing')).toMatch(/^# export_missing/);

  writeFiles(project, {
    'use.mts': `import { check, type Finding } from 'izri';
      const findings: Finding[] = (await check({ paths: ['app.ts'], base: 'HEAD', offline: true })).report.findings;
      console.log(findings.map((finding) => finding.category).join());`,
  });
  run(project, `node "${TSC}" --strict --module nodenext --target es2022 use.mts`);
  expect(run(project, 'node use.mjs').trim()).toBe('export_missing');
  commit(project, { 'fee.js': 'export const fee = () => 1;' });
  writeFiles(project, {
    'fee.js': 'export const fee = () => 2;',
    'fee.test.js': `import { test } from 'node:test'; import { fee } from './fee.js'; test('a', (t) => { if (fee() < 2) throw t; });`,
  });
  const verified = JSON.parse(run(project, 'npm run --silent izri -- verify --base HEAD --offline --format json'));
  expect(verified.revert.outcome).toBe('supported');
  // ESLint is a peer that only its users install.
  expect(Object.keys(lock)).not.toContain('node_modules/eslint');
  return project;
}

async function expectWorkingPlugin(project: string, eslint: string) {
  const registry = await registryInThread({});
  run(project, `npm install --save-dev --no-audit --no-fund eslint@${eslint}`);
  const config = (load: string, save: string) => `import type { Linter } from 'eslint';
    ${load};
    const config: Linter.Config[] = [{ plugins: { izri } }, ...izri.configs.recommended];
    // @ts-expect-error
    void izri.configs.invented;
    ${save} config;`;
  writeFiles(project, {
    'eslint.config.mts': config(`import izri from 'izri/eslint-plugin'`, 'export default'),
    'eslint.config.cts': config(`import izri = require('izri/eslint-plugin')`, 'export ='),
    'lib/package.json': '{ "dependencies": { "acme-gone": "1" } }',
    'lib/a.js': `import './gone.js';`,
  });
  run(project, `node "${TSC}" --strict --module nodenext --target es2022 eslint.config.mts eslint.config.cts`);
  for (const flags of ['-c eslint.config.mjs --concurrency 2', '-c eslint.config.cjs']) {
    const command = `node node_modules/eslint/bin/eslint.js ${flags} --format json lib`;
    const results: ESLint.LintResult[] = JSON.parse(run(project, command, isolatedEnv(registry.url)));
    const rules = results.flatMap(({ messages }) => messages.map(({ ruleId }) => ruleId));
    expect(rules.sort()).toEqual(['izri/import-unresolved', 'izri/package-not-found']);
  }
}

test('from npm pack, with ESLint 9 and 10 and as a language server', async () => {
  const folder = scratchFolder();
  run(ROOT, `npm pack --pack-destination "${folder}"`);
  const project = expectWorkingInstall(join(folder, fs.readdirSync(folder)[0] ?? ''));
  for (const eslint of ['9.39.5', '10.9.1']) await expectWorkingPlugin(project, eslint);
  const editor = await editorIn(project, { bin: join(project, 'node_modules/izri/packages/cli/bin/izri.js') });
  expect(await editor.pulled('app.ts')).toEqual(['export_missing rates']);
});

test('the server starts from its own tarball beside izri, and is asked for until then', async () => {
  const [tarballs, home] = [scratchFolder(), scratchFolder({ 'package.json': '{ "private": true }' })];
  run(ROOT, `npm pack --include-workspace-root --workspace @izri/server --pack-destination "${tarballs}"`);
  const install = (name: string) =>
    run(home, `npm install --engine-strict --no-audit --no-fund "${join(tarballs, `${name}-${VERSION}.tgz`)}"`);
  const bin = join(home, 'node_modules/izri/packages/cli/bin/izri.js');
  install('izri');
  expect(
    ['fastify', 'libsql', 'pg', 'bullmq'].filter((name) => fs.existsSync(join(home, 'node_modules', name))),
  ).toEqual([]);
  expect(spawnSync(process.execPath, [bin, 'serve'], { cwd: home, encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('@izri/server'),
  });

  install('izri-server');
  const repo = repository({ 'a.js': "import './gone.js';" });
  const { token } = JSON.parse(run(home, `node "${bin}" project add shop --repo "${repo}" --format json`));
  const { output } = await startIzri(['serve', '--port', '0', '--data', join(home, 'izri-data')], isolatedEnv(), bin);
  const env = { ...isolatedEnv(), IZRI_API_URL: /http:\S+/.exec(output.stdout)?.[0], IZRI_API_TOKEN: token };
  run(repo, `node "${bin}" upload --skipped "no tests"`, env);
  expect(JSON.parse(run(repo, `node "${bin}" report --format json`, env))).toMatchObject({
    verdict: 'warn',
    producers: [{ result: 'SKIPPED' }],
  });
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
