import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import type { ESLint } from 'eslint';
import { expect, inject, test } from 'vitest';
import { editorIn } from '../support/editor.ts';
import { registryInThread } from '../support/registry-thread.ts';
import { isolatedEnv, writeFiles } from '../support/scratch.ts';
import { binIn, expectWorkingInstall, run, TSC } from './use.ts';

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
  run(project, `${TSC} eslint.config.mts eslint.config.cts`);
  for (const flags of ['-c eslint.config.mjs --concurrency 2', '-c eslint.config.cjs']) {
    const command = `node node_modules/eslint/bin/eslint.js ${flags} --format json lib`;
    const results: ESLint.LintResult[] = JSON.parse(run(project, command, isolatedEnv(registry.url)));
    const rules = results.flatMap(({ messages }) => messages.map(({ ruleId }) => ruleId));
    expect(rules.sort()).toEqual(['izri/import-unresolved', 'izri/package-not-found']);
  }
}

test('from npm pack, with ESLint 9 and 10, as a language server, and without the team server', async () => {
  const project = expectWorkingInstall(inject('tarballs').izri);
  for (const eslint of ['9.39.5', '10.9.1']) await expectWorkingPlugin(project, eslint);
  const editor = await editorIn(project, { bin: binIn(project) });
  expect(await editor.pulled('app.ts')).toEqual(['export_missing rates']);

  expect(
    ['fastify', 'libsql', 'pg', 'bullmq'].filter((name) => fs.existsSync(join(project, 'node_modules', name))),
  ).toEqual([]);
  expect(spawnSync(process.execPath, [binIn(project), 'serve'], { cwd: project, encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('@izri/server'),
  });
});
