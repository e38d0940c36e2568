// Runners that start through the project's test script. A shell script stands in for each.
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { type Files, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';
import { outcomesOf } from '../../../test/support/value-project.ts';

/** A change from `f(1)` to `f(2)`, whose test imports `runner` and is run by a program that consists of `line`. */
async function outcomesUnder(runner: string, line: string, scripts: object, installed: Files = {}) {
  const { repo, run } = changeOf(
    { 'package.json': JSON.stringify({ scripts }), '.gitignore': 'node_modules', 'a.js': 'f(1);' },
    { 'a.js': 'f(2);', 'a.test.js': `require('${runner}');\nrequire('./a.js');` },
  );
  const program = `node_modules/.bin/${basename(runner)}`;
  writeFiles(repo, { ...installed, [program]: `#!/bin/sh\n${line}` });
  fs.chmodSync(join(repo, program), 0o755);
  return outcomesOf(await run('verify', '--offline'));
}

test.skipIf(process.platform === 'win32').for([
  ['16.3.0', '--no-coverage'],
  ['21.0.0', '--disable-coverage --allow-empty-coverage'],
])('node-tap %s runs without coverage', async ([version, flags]) => {
  const log = join(scratchFolder(), 'log');
  const line = `echo "$@" >> '${log}'\ngrep -q 2 a.js`;
  const installed = { 'node_modules/tap/package.json': JSON.stringify({ version }) };
  expect(await outcomesUnder('tap', line, { test: 'tap' }, installed)).toEqual(['a.js proven']);
  expect(fs.readFileSync(log, 'utf8')).toBe(`${flags} ./a.test.js\n`.repeat(3));
});

test.skipIf(process.platform === 'win32')('lab runs a file without its gates on the whole project', async () => {
  const line = `[ "$*" = '-a @hapi/code ./a.test.js' ] && grep -q 2 a.js`;
  expect(await outcomesUnder('@hapi/lab', line, { test: 'lab -t 100 -a @hapi/code -L -Y' })).toEqual(['a.js proven']);
});

test.skipIf(process.platform === 'win32')(
  'a test script that hides the runner gives way to one that starts it',
  async () => {
    const scripts = { test: 'by-platform tests-only', 'tests-only': `nyc tap '*.test.js'` };
    expect(await outcomesUnder('tap', `[ "$*" = ./a.test.js ] && grep -q 2 a.js`, scripts)).toEqual(['a.js proven']);
  },
);
