// How the copy gets the packages and builds that its tests turn out to need.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.ts';
import { outcomesOf, returning, testOf } from '../../../test/support/value-project.ts';

test('a remedy is tried only on the files that need one', async () => {
  const { stderr } = await changeOf(
    {
      'package.json': JSON.stringify({ type: 'module', scripts: { build: 'node -e 0' } }),
      'a.js': returning(1),
      'old.test.js': `${testOf('a', 'value() > 0')}await import('./gone.js');`,
    },
    { 'a.js': returning(2), 'a.test.js': testOf('a', 'value() === 2') },
  ).run('verify');
  expect(stderr).toContain('running 2 test files at the head\n');
  expect(stderr).toContain('running 1 test file at the head, after the build script');
});

test('a workspace is built again only when its source differs', async () => {
  const log = join(scratchFolder(), 'log');
  const member = (name: string, more: object) => JSON.stringify({ name, type: 'module', ...more });
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({ workspaces: ['core', 'web'] }),
      '.gitignore': 'node_modules\ndist',
      'core/package.json': member('core', { main: 'dist/a.js', scripts: { build: 'node build.js' } }),
      'core/build.js': `import fs from 'node:fs'; fs.cpSync('a.js', 'dist/a.js'); fs.appendFileSync(${JSON.stringify(log)}, String((await import('./a.js')).value()));`,
      'core/a.js': returning(1),
      'web/package.json': member('web', { dependencies: { core: '*' } }),
      'web/b.js': returning(1),
    },
    {
      'core/a.js': returning(2),
      'web/b.js': returning(2),
      'web/b.test.js': `import * as core from 'core';\nimport '../core/a.js';\n${testOf('b', 'value() === 2', 'core.value() === 2')}`,
    },
  );
  fs.mkdirSync(join(repo, 'node_modules'));
  fs.symlinkSync(join(repo, 'core'), join(repo, 'node_modules/core'), 'junction');
  writeFiles(repo, { 'node_modules/other/README.md': '' });
  const report = await run('verify');
  expect(outcomesOf(report)).toEqual(['core/a.js proven', 'web/b.js proven']);
  expect(report.stderr).not.toContain('with all packages');
  // At the head, without the change, and without core/a.js. Not without web/b.js, and not at the head again.
  expect(fs.readFileSync(log, 'utf8')).toBe('211');
});

test.for([
  ['is not copied', false],
  ['is copied when a test fails without it', true],
] as const)('a document, or a package that only a linter needs or that nothing names, %s', async ([, needsAll]) => {
  const has = (path: string) => `fs.existsSync('node_modules' + '/' + atob('${btoa(path)}'))`;
  const needed = ['both', 'preloaded', 'typescript', 'of-the-base'].map(has);
  const others = ['rules', 'both/README.md', 'timer', '.pnpm/timer@1'].map((path) => `${has(path)} === ${needsAll}`);
  const names = ['eslint', 'tool', 'timer', 'preloaded', 'typescript'];
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({
        type: 'module',
        scripts: { test: 'node --require preloaded --test', bench: 'timer' },
        devDependencies: Object.fromEntries(names.map((name) => [name, '*'])),
      }),
      '.gitignore': 'node_modules',
      'bench/a.js': `import 'timer';`,
      'a.js': `import 'of-the-base';\n${returning(1)}`,
    },
    {
      'a.js': returning(2),
      'a.test.js': `import fs from 'node:fs';\nimport 'tool';\n${testOf('a', 'value() === 2')}assert.ok(${[...needed, ...others].join(' && ')});`,
    },
  );
  const packageOf = (folder: string, json = {}) => ({
    [`node_modules/${folder}/package.json`]: JSON.stringify(json),
    [`node_modules/${folder}/index.js`]: '',
  });
  writeFiles(repo, {
    ...packageOf('eslint', { dependencies: { rules: '*', both: '*' } }),
    ...packageOf('tool', { peerDependencies: { both: '*' } }),
    ...Object.fromEntries(
      ['rules', 'both', 'preloaded', 'typescript', 'of-the-base', '.pnpm/timer@1/node_modules/timer'].flatMap(
        (folder) => Object.entries(packageOf(folder)),
      ),
    ),
    'node_modules/both/README.md': '',
  });
  fs.symlinkSync(
    join(repo, 'node_modules/.pnpm/timer@1/node_modules/timer'),
    join(repo, 'node_modules/timer'),
    'junction',
  );
  // What a run needed is kept for the next.
  for (const isFirst of [true, false]) {
    const report = await run('verify', '--offline');
    expect([outcomesOf(report), report.stderr.includes('with all packages')]).toEqual([
      ['a.js proven'],
      needsAll && isFirst,
    ]);
  }
});

test("the build of a workspace that only the root depends on is lent, where an error's cause misses it", async () => {
  const needing = `await import('../setup/lib/index.js').catch(() => {
    console.error('Error: no worker\\nCaused by: Error: Failed to load url setup');
    process.exit(1);
  });\n`;
  const { repo, run } = changeOf(
    {
      'package.json': JSON.stringify({ workspaces: ['*'], devDependencies: { setup: '*' } }),
      '.gitignore': 'lib',
      'setup/package.json': JSON.stringify({ name: 'setup' }),
      'shop/package.json': JSON.stringify({ name: 'shop', type: 'module' }),
      'shop/a.js': returning(1),
    },
    { 'shop/a.js': returning(2), 'shop/a.test.js': needing + testOf('a', 'value() === 2') },
  );
  writeFiles(repo, { 'setup/lib/index.js': '' });
  expect(outcomesOf(await run('verify'))).toEqual(['shop/a.js proven']);
});
