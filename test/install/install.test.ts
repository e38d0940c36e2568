import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { commit, git, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

function run(cwd: string, command: string) {
  // Settings that `npm run` passes down would point the inner npm at this checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/i.test(name)),
  );
  return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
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
  run(
    project,
    `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" --strict --module nodenext --target es2022 use.mts`,
  );
  expect(run(project, 'node use.mjs').trim()).toBe('export_missing');
}

test('from npm pack', () => {
  const folder = scratchFolder();
  run(ROOT, `npm pack --pack-destination "${folder}"`);
  expectWorkingInstall(join(folder, fs.readdirSync(folder)[0] ?? ''));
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
