// Nothing that a build or a test does to verify's copy reaches the checkout, or the next run.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { commit, type Files, git, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const HEAD = `import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\n`;
const returning = (value: number) => `export const tax = () => ${value};\n`;
const packageOf = (folder: string, code: string): Files => ({
  [`${folder}/package.json`]: '{ "type": "module", "main": "index.js" }',
  [`${folder}/index.js`]: code,
});

/**
 * May use git, and then overwrites every file below the working folder, through links too, and deletes half of them. It
 * writes in place, as a hard link would carry back, and leaves each size and modification time as it was.
 */
const WRECK = `import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
export function wreck(spares, usesGit) {
  for (const cwd of usesGit ? ['.', 'lib'] : [])
    for (const args of ['config user.name wrecked', 'branch --force wrecked', 'tag --force wrecked', 'gc --quiet --prune=now'])
      if (fs.existsSync(cwd + '/.git/HEAD')) execFileSync('git', args.split(' '), { cwd });
  const seen = new Set();
  const visit = (path) => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats || spares(path) || seen.has(fs.realpathSync(path))) return;
    seen.add(fs.realpathSync(path));
    if (stats.isDirectory()) {
      for (const name of fs.readdirSync(path)) visit(path + '/' + name);
      return fs.writeFileSync(path + '/planted', '');
    }
    fs.chmodSync(path, 0o600);
    fs.writeFileSync(path, 'x'.repeat(stats.size), { flag: 'r+' });
    fs.utimesSync(path, stats.atime, stats.mtime);
    if (seen.size % 2) fs.rmSync(path);
  };
  visit('.');
}`;
const BUILD = `import { tax } from './packages/tax/index.js';
import { wreck } from './wreck.js';
wreck((path) => /\\.git$|package\\.json$|(index|wreck|test)\\.js$|rate$/.test(path), tax() === 1);`;
const TEST = `${HEAD}import { total } from 'kit';
import { wreck } from './wreck.js';
const seen = [total(), fs.readFileSync('lib/rate', 'utf8'), fs.existsSync('node_modules/kit/late')];
wreck(() => false);
fs.writeFileSync('node_modules/kit/late', '');
test('finds all as it is in the checkout', () => assert.deepEqual(seen.slice(1), ['uncommitted', false]));
test('is two', () => assert.equal(seen[0] * tax(), 2));
import { tax } from './packages/tax/index.js';`;

/** Every path with its mode and its bytes or target, but for izri's own records. */
function stateOf(folder: string, state: Record<string, string> = {}) {
  for (const name of fs.readdirSync(folder)) {
    const path = join(folder, name);
    const stats = fs.lstatSync(path);
    if (path.endsWith(join('.git', 'izri'))) continue;
    const contents = stats.isSymbolicLink() ? fs.readlinkSync(path) : stats.isFile() ? fs.readFileSync(path) : '';
    state[path] = `${stats.mode} ${createHash('sha256').update(contents).digest('hex')}`;
    if (stats.isDirectory()) stateOf(path, state);
  }
  return state;
}

test.for(['plain', 'workspace', 'linked'])(
  'a build and tests that wreck their copy spare a %s project',
  async (kind) => {
    const isWorkspace = kind === 'workspace';
    const { repo, run } = changeOf(
      {
        'package.json': JSON.stringify({ type: 'module', ...(isWorkspace && { workspaces: ['packages/*'] }) }),
        '.gitignore': 'node_modules\n.env',
        '.izri/config.yml': 'verify: { build: node build.js }',
        'build.js': BUILD,
        'wreck.js': WRECK,
        ...packageOf('packages/tax', returning(1)),
      },
      { 'packages/tax/index.js': returning(2), 'a.test.js': TEST },
    );
    const outside = scratchFolder({
      ...packageOf('by-npm-link', 'export {};'),
      'by-npm-link/data': 'mine',
      'documents/letter': 'mine',
    });
    const link = (target: string, path: string) => fs.symlinkSync(target, join(repo, path), 'junction');
    git(repo, 'submodule', 'add', '--quiet', repository({ rate: 'committed', other: 'mine' }), 'lib');
    link(join(outside, 'documents'), 'documents');
    link(join(repo, 'packages'), 'all-packages');
    commit(repo);
    if (kind === 'linked') {
      fs.mkdirSync(join(outside, 'node_modules'));
      link(join(outside, 'node_modules'), 'node_modules');
    }
    // In the workspace, only an installed package that sees the reverted source can give 2 at the head and 0 without.
    const kit = isWorkspace
      ? `import { tax } from 'tax'; export const total = () => tax() - 1;`
      : 'export const total = () => 1;';
    writeFiles(repo, {
      ...packageOf('node_modules/kit', kit),
      'node_modules/@acme/ledger/data': 'mine',
      'node_modules/.cache/kept': 'mine',
      'packages/tax/node_modules/nested/data': 'mine',
      'lib/rate': 'uncommitted',
      'notes.md': 'untracked',
      '.env': 'ignored',
    });
    link(join(outside, 'by-npm-link'), 'node_modules/by-npm-link');
    if (isWorkspace) link(join(repo, 'packages/tax'), 'node_modules/tax');

    const before = { ...stateOf(repo), ...stateOf(outside) };
    // The second run starts from the packages that the first one kept.
    for (const turn of ['first', 'second']) {
      const { revert } = await run('verify');
      expect(
        revert?.tests.map(({ result }) => result),
        turn,
      ).toEqual(['undetected', 'supports']);
      if (isWorkspace) expect(revert?.tests[1]?.detail).toContain('0 !== 2');
      expect({ ...stateOf(repo), ...stateOf(outside) }, turn).toEqual(before);
    }
  },
);

test('packages are kept between runs, and follow every install', async () => {
  const notes = scratchFolder();
  const spy = `${HEAD}import './tax.js';
    const look = (name) => fs.existsSync(name) && { text: fs.readFileSync(name, 'utf8'), copiedAt: fs.statSync(name).ctimeMs };
    const seen = Object.fromEntries(['same', 'updated', 'dropped', 'added'].map((name) => [name, look('node_modules/kit/' + name)]));
    fs.writeFileSync(${JSON.stringify(join(notes, 'seen'))}, JSON.stringify(seen));
    test('a', () => {});`;
  const { repo, run } = changeOf({ '.gitignore': 'node_modules', 'tax.js': '' }, { 'a.test.js': spy });
  const seenAfter = async (files: Files) => {
    writeFiles(join(repo, 'node_modules/kit'), files);
    await run('verify');
    return JSON.parse(fs.readFileSync(join(notes, 'seen'), 'utf8')) as Record<string, unknown>;
  };
  const first = await seenAfter({ same: '1', updated: '1', dropped: '1' });
  expect(first).toMatchObject({ same: { text: '1' }, dropped: { text: '1' }, added: false });
  expect(await seenAfter({ updated: '2', dropped: null, added: '2' })).toMatchObject({
    same: first.same,
    updated: { text: '2' },
    dropped: false,
    added: { text: '2' },
  });
});

test('the packages of the last four checkouts are kept', async () => {
  const cache = scratchFolder();
  const stamps = ['a', 'b', 'c', 'd'].map((name) => `packages-v1/${name}/.izri-stamps.json`);
  writeFiles(cache, Object.fromEntries(stamps.map((path) => [path, '{}'])));
  const anHourAgo = new Date(Date.now() - 3_600_000);
  fs.utimesSync(join(cache, 'packages-v1/b/.izri-stamps.json'), anHourAgo, anHourAgo);
  const after = { 'a.test.js': `${HEAD}test('a', () => {});` };
  const { repo, run } = changeOf({ '.gitignore': 'node_modules' }, after, { IZRI_CACHE_DIR: cache });
  writeFiles(repo, packageOf('node_modules/kit', ''));
  for (const turn of ['first', 'second']) {
    await run('verify');
    const kept = fs.readdirSync(join(cache, 'packages-v1')).map((name) => (name.length > 1 ? 'own' : name));
    expect(kept.sort(), turn).toEqual(['a', 'c', 'd', 'own']);
  }
});
