import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commit, git, repository, writeFiles } from '../../../test/support/scratch.ts';
import { readChange, readRevision } from '../src/tree/change.ts';
import { workingTreeSoon } from '../src/tree/disk.ts';
import type { Tree } from '../src/tree/tree.ts';
import { readWorkingChange } from '../src/tree/working-change.ts';

const OLD = ['a.ts', 'b.ts', 'lib/a.ts', 'lib/é ü.ts'];
const textOf = (file: string) => `// ${file}\n`.repeat(10);

const STEPS: Record<string, (repo: string, file: string, other: string) => unknown> = {
  write: (repo, file, other) => writeFiles(repo, { [file]: textOf(file) + other }),
  delete: (repo, file) => fs.rmSync(join(repo, file)),
  move: (repo, file, other) => fs.renameSync(join(repo, file), join(repo, other)),
  stage: (repo) => git(repo, 'add', '--all'),
  intend: (repo, file) => git(repo, 'add', '--intent-to-add', file),
  untrack: (repo, file) => git(repo, 'rm', '--cached', '--force', file),
  commit: (repo) => commit(repo),
};

const contentsOf = (tree: Tree) => new Map(Array.from(tree.entries, ([path, kind]) => [path, [kind, tree.read(path)]]));

/** The short cuts must give what git's full listings do. */
async function expectSameAsFullListings(root: string, base: string) {
  const repo = { root, bare: false, shallow: false };
  const quick = await readWorkingChange(repo, base, {});
  const revision = readRevision(repo, {});
  const change = readChange(repo, revision, base, {});
  expect(contentsOf(quick.revision.tree)).toEqual(contentsOf(revision.tree));
  expect((await workingTreeSoon(repo)).tree.entries).toEqual(revision.tree.entries);
  expect(contentsOf(quick.change.baseTree())).toEqual(contentsOf(change.baseTree()));
  expect([quick.change.touched, quick.change.removed]).toEqual([change.touched, change.removed]);
}

test("after any steps, the working tree and its base are those of git's full listings", async () => {
  const file = fc.constantFrom(...OLD, 'new.ts', 'lib/new.ts');
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), file, file), { minLength: 5 });
  const property = fc.asyncProperty(steps, async (list) => {
    const repo = repository(Object.fromEntries(OLD.map((path) => [path, textOf(path)])));
    const base = git(repo, 'rev-parse', 'HEAD');
    for (const [name, one, other] of list)
      if (name === 'write' || fs.existsSync(join(repo, one)))
        if (name !== 'untrack' || git(repo, 'ls-files', one)) STEPS[name]!(repo, one, other);
    await expectSameAsFullListings(repo, base);
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test('so are they with a file that was committed and then deleted, and amid the conflicts of a merge', async () => {
  const repo = repository({ 'both.ts': 'old', 'dropped.ts': 'old', 'same.ts': 'old' });
  const base = git(repo, 'rev-parse', 'HEAD');
  const theirs = commit(repo, { 'both.ts': 'theirs', 'dropped.ts': null, 'added.ts': 'theirs', 'too.ts': 'theirs' });
  git(repo, 'switch', '--quiet', '--create', 'ours', base);
  commit(repo, { 'both.ts': 'ours', 'dropped.ts': 'ours', 'added.ts': 'ours', 'too.ts': 'ours', 'brief.ts': '' });
  expect(() => git(repo, 'merge', theirs)).toThrow();
  writeFiles(repo, { 'brief.ts': null, 'too.ts': null });
  await expectSameAsFullListings(repo, base);
});
