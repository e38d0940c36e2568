import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { NPM_ENV } from '../support/programs.ts';
import { commit, repository, writeFiles } from '../support/scratch.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Checking TypeScript's own declarations would be most of the time. Those of izri are still checked. */
export const TSC = `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" --strict --module nodenext --target es2022 --skipDefaultLibCheck`;

export const binIn = (project: string) => join(project, 'node_modules/izri/packages/cli/bin/izri.js');

export function run(cwd: string, command: string, env = NPM_ENV) {
  try {
    return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${command} failed:\n${(error as { stdout: string }).stdout}`, { cause: error });
  }
}

export function expectWorkingInstall(spec: string) {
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
  run(project, `${TSC} use.mts`);
  expect(run(project, 'node use.mjs').trim()).toBe('export_missing');
  commit(project, { 'fee.js': 'export const fee = () => 1;' });
  writeFiles(project, {
    'fee.js': 'export const fee = () => 2;',
    'fee.test.js': `import { test } from 'node:test'; import { fee } from './fee.js'; test('a', (t) => { if (fee() < 2) throw t; });`,
  });
  const verified = JSON.parse(run(project, 'npm run --silent izri -- verify --base HEAD --offline --format json'));
  expect(verified.revert.outcome).toBe('supported');
  // By now the commands have made their code caches.
  expect(fs.readdirSync(join(project, 'node_modules/.izri-code-cache')).join()).toContain('cli.cjs');
  const own = join(project, 'node_modules/izri');
  const sizes = fs
    .readdirSync(own, { recursive: true, encoding: 'utf8' })
    .map((file) => fs.statSync(join(own, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(12_000_000);
  // ESLint is a peer that only its users install.
  expect(Object.keys(lock)).not.toContain('node_modules/eslint');
  return project;
}
