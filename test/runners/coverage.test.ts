import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeOf, junit } from '../support/evidence.ts';
import { lendModules, MODULES } from './install.ts';

// A line that ends in `//+` must count as covered, one in `//-` as uncovered, and no other at all.
const SOURCE = `// Tax.
function tax(
  cents,
) {
  const base = Math.max( //+
    // Refunds carry none.
    cents, //+
  );
  if (base > 1000) { //+
    return Math.floor( //-
      base / 2, //-
    );
  } else {
    [].forEach((one) => { //+
      console.log(one); //-
    });
  }
  return base < 0 //+
    ? 1 //+
    : 2; //+
}
function never() { return 1; } //-
const short = () => 1; //-
const used = () => 2; //+
const long = () => {
  return 3; //-
};
module.exports = { tax, never, short, used, long }; //+
`;

const linesEndingIn = (mark: string) =>
  SOURCE.split('\n').flatMap((line, index) => (line.endsWith(mark) ? index + 1 : []));
const CALLS = `it('runs', () => { shop.tax(5); shop.used(); });`;
const VITEST = [
  'vitest/vitest.mjs',
  'run',
  '--globals',
  'a.test.mjs',
  '--coverage',
  '--coverage.reporter=lcov',
  '--coverage.reporter=cobertura',
];
const JEST = [
  'jest/bin/jest.js',
  'a.test.js',
  '--coverage',
  '--coverageReporters=lcov',
  '--coverageReporters=cobertura',
];

test.for([
  [
    'c8',
    [
      'c8/bin/c8.js',
      '-r',
      'lcov',
      '-r',
      'cobertura',
      process.execPath,
      join(MODULES, 'mocha/bin/mocha.js'),
      'a.test.js',
    ],
  ],
  ['jest with Istanbul', JEST],
  ['jest with V8', [...JEST, '--coverageProvider=v8']],
  ['vitest with Istanbul', [...VITEST, '--coverage.provider=istanbul']],
  ['vitest with V8', [...VITEST, '--coverage.provider=v8']],
] as const)('%s gives the same diff coverage as the others, in both formats', async ([, [program, ...args]]) => {
  const tests = {
    'a.test.js': `const shop = require('./src/tax.js');\n${CALLS}`,
    'a.test.mjs': `import shop from './src/tax.js';\n${CALLS}`,
  };
  const { repo, run } = changeOf(
    { 'package.json': '{}', '.gitignore': 'node_modules', ...tests },
    { 'src/tax.js': SOURCE },
  );
  lendModules(repo);
  const { PATH, SystemRoot } = process.env;
  const { status, stderr } = spawnSync(process.execPath, [join(MODULES, program), ...args], {
    cwd: repo,
    env: { PATH, SystemRoot },
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);

  const results = join(repo, '.git/junit.xml');
  fs.writeFileSync(results, junit('runs'));
  for (const report of ['coverage/lcov.info', 'coverage/cobertura-coverage.xml']) {
    await run('upload', '--junit', results, '--coverage', report);
    expect((await run('report')).tests?.files).toEqual([
      {
        file: 'src/tax.js',
        bucket: 'partial',
        coveredLines: linesEndingIn('//+'),
        uncoveredLines: linesEndingIn('//-'),
      },
    ]);
  }
});
