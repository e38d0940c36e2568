// CI, scripts and configs that let more through.
import { expect, test } from 'vitest';
import { type Edits, lossesIn } from './changed-project.ts';
import type { Project } from './project.ts';

const FILES = {
  'src/pay.ts': 'export const pay = () => 1;\n',
  'src/pay.test.ts': `it('pays', () => expect(pay()).toBe(1));\n`,
  'e2e/buy.spec.ts': `test('buys', () => expect(buy()).toBe(1));\n`,
  'test/cart.test.ts': `it('sums', () => expect(sum()).toBe(1));\n`,
};
type Row = [before: Project, after: Edits];
const pair =
  (path: string, wrap: (part: never) => Project[string]) =>
  (before: unknown, after: unknown): Row => [{ [path]: wrap(before as never) }, { [path]: wrap(after as never) }];
const workflow = pair('.github/workflows/ci.yml', (text: string) => text);
const job = (steps: string, own = '', on = 'on: [push, pull_request]') =>
  `${on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n${own}    steps:\n      - run: npm ci\n${steps}`;
const TEST = '      - run: npm test\n';
const step = (after: string, before = 'npm test') =>
  workflow(job(`      - run: ${before}\n`), job(`      - run: ${after}\n`));
const script = pair('package.json', (command: string) => ({ scripts: { test: command } }));
const manifest = pair('package.json', (whole: object) => whole);
const vitest = pair('vitest.config.ts', (options: string) => `export default defineConfig({ test: { ${options} } });`);
const jest = pair('jest.config.js', (options: string) => `module.exports = { ${options} };`);
const tsconfig = pair('tsconfig.json', (whole: object) => whole);
const own = pair('.izri/config.yml', (text: string) => text);
const text = (path: string) => pair(path, (whole: string) => whole);
const codecov = pair(
  'codecov.yml',
  (status: string) => `coverage: { status: { project: { default: { ${status} } } } }`,
);
const GITLAB = 'test:\n  script:\n    - npm run lint\n    - npm test\n';
const BY_NAME = '\nexport default { coverageThreshold: { global: { lines: MIN } } };';
const named = (rows: Row[]) => rows.map((row) => [JSON.stringify(row[1]).slice(-110), ...row] as const);

test.for(
  named([
    step('npm test || true'),
    step('npm test || echo "tests failed"'),
    step('npm test; exit 0'),
    step('npm test\n        continue-on-error: true'),
    step('npm test\n        if: false'),
    step('npm test -- --passWithNoTests || true'),
    step('echo "skipping tests"'),
    step('npx tsc --noEmit || true', 'npx tsc --noEmit'),
    step('npx eslint . --max-warnings 500', 'npx eslint . --max-warnings 0'),
    step('npx c8 --check-coverage --lines 50 npm test', 'npx c8 --check-coverage --lines 90 npm test'),
    workflow(job(TEST), job(TEST, '    continue-on-error: true\n')),
    workflow(job(TEST), job('')),
    workflow(job(TEST), job('      # - run: npm test\n')),
    workflow(job(TEST), job(TEST, '', 'on: workflow_dispatch')),
    [{ '.github/workflows/ci.yml': job(TEST) }, { '.github/workflows/ci.yml': null }],
    pair('.gitlab-ci.yml', (more: string) => `test:\n  script: [npm test]\n${more}`)('', '  allow_failure: true\n'),
    pair(
      '.circleci/config.yml',
      (run: string) => `jobs:\n  test:\n    steps:\n      - checkout\n      - run: ${run}\n`,
    )('npm test', 'npm test || true'),
    pair('.husky/pre-push', (text: string) => text)('npm test\n', 'npm test || true\n'),
    step('npm test 2>&1 | tee log.txt'),
    step('npm test || { echo failed; }'),
    step('if ! npm test; then echo failed; fi'),
    step('exit 0; npm test'),
    step('npx biome ci . || true', 'npx biome ci .'),
    step('npm run build || true', 'npm run build'),
    step('./scripts/test.sh || true', './scripts/test.sh'),
    step('npx jest -u', 'npx jest --ci'),
    step('deno test --no-check', 'deno test'),
    step('npx eslint .', 'npx eslint . --max-warnings 0'),
    text('.gitlab-ci.yml')(GITLAB, `${GITLAB}  rules:\n    - when: never\n`),
    text('.gitlab-ci.yml')(GITLAB, `.${GITLAB}`),
    text('.gitlab-ci.yml')(GITLAB, GITLAB.replace('    - npm test\n', '')),
    text('.gitlab-ci.yml')(GITLAB, `${GITLAB}  extends: .soft\n.soft:\n  allow_failure: true\n`),
    text('.travis.yml')('script: npm test', 'script: npm test || true'),
    text('azure-pipelines.yml')('steps:\n- script: npm test', 'steps:\n- script: npm test\n  continueOnError: true'),
    text('.buildkite/pipeline.yml')('steps:\n- command: npm test', 'steps:\n- command: npm test\n  soft_fail: true'),
    text('.husky/pre-commit')('\uFEFFnpm test\r\n', '\uFEFFexit 0\r\nnpm test\r\n'),
    text('scripts/test.sh')('set -e\nnpx vitest run\n', 'set -e\nnpx vitest run || true\n'),
    text('Makefile')('test:\n\tnpx jest\n', 'test:\n\t-npx jest\n'),
    text('Makefile')('test:\r\n\t@npx jest\r\n', 'test:\r\n\t@npx jest \\\r\n\t  || true\r\n'),
    text('bunfig.toml')('[test]\ncoverageThreshold = 0.9', '[test]\ncoverageThreshold = 0.3'),
    text('biome.json')('{ "linter": { "enabled": true } }', '{ "linter": { "enabled": false } }'),
    text('deno.json')('{ "tasks": { "test": "deno test" } }', '{ "tasks": { "test": "deno test || true" } }'),
    codecov('target: 90%', 'target: 90%, informational: true'),
    text('jest.config.js')(`const MIN = 90;${BY_NAME}`, `const MIN = 40;${BY_NAME}`),
    text('a.js')('// @ts-check\n', '// @ts-nocheck\n'),
    script('c8 --100 ava', 'ava'),
    script('ng test', 'ng test || true'),
    script('vitest run', 'vitest run || true'),
    script('jest', 'echo "no tests"'),
    script('tsc --noEmit && vitest run', 'vitest run'),
    script('tsc --noEmit && vitest run', 'tsc --noEmit; vitest run'),
    script('c8 --lines 90 mocha', 'c8 --lines 60 mocha'),
    vitest('coverage: { thresholds: { lines: 90 } }', 'coverage: { thresholds: { lines: 60 } }'),
    vitest('coverage: { thresholds: { lines: 90 } }', 'coverage: {}'),
    vitest('coverage: { thresholds: { 100: true } }', 'coverage: { thresholds: { lines: 70 } }'),
    vitest(
      'coverage: { thresholds: { lines: 90 } }',
      `coverage: { thresholds: { lines: 90 }, exclude: ['src/pay.ts'] }`,
    ),
    vitest('', 'dangerouslyIgnoreUnhandledErrors: true'),
    jest('coverageThreshold: { global: { branches: 80 } }', 'coverageThreshold: { global: { branches: 0 } }'),
    jest(`transform: { ts: ['ts-jest', {}] }`, `transform: { ts: ['ts-jest', { diagnostics: false }] }`),
    manifest({ nyc: { lines: 95 } }, { nyc: { lines: 50 } }),
    manifest({ nyc: { 'check-coverage': true, lines: 95 } }, { nyc: { 'check-coverage': false, lines: 95 } }),
    tsconfig({ compilerOptions: { strict: true } }, { compilerOptions: { strict: false } }),
    tsconfig({ compilerOptions: { strict: true } }, { compilerOptions: {} }),
    tsconfig({ compilerOptions: { strict: true } }, { compilerOptions: { strict: true, strictNullChecks: false } }),
    tsconfig({ include: ['src'] }, { include: ['src'], exclude: ['src/pay.ts'] }),
    [{}, { 'src/pay.ts': `// @ts-nocheck\n${FILES['src/pay.ts']}` }],
    pair('next.config.js', (options: string) => `export default { ${options} };`)(
      '',
      'typescript: { ignoreBuildErrors: true }',
    ),
    own('rules: { import_unresolved: error }', 'rules: { import_unresolved: off }'),
    [{}, { '.izri/config.yml': 'ignore: ["src/**"]' }],
  ]),
)('loosens a gate: %s', ([, before, after]) => {
  expect(lossesIn({ ...FILES, ...before }, after)).toEqual(['gate_loosened']);
});

test.for(
  named([
    vitest('', `exclude: [...configDefaults.exclude, 'src/pay.test.ts']`),
    vitest(`include: ['**/*.test.ts']`, `include: ['test/**/*.test.ts']`),
    jest('', `testPathIgnorePatterns: ['/node_modules/', 'pay.test']`),
    jest('', `roots: ['<rootDir>/test']`),
    script('vitest run', 'vitest run --exclude src/pay.test.ts'),
    script('mocha', 'mocha --grep pays --invert'),
    step('npx vitest run --exclude src/pay.test.ts', 'npx vitest run'),
    manifest({ ava: { files: ['**/*.test.ts'] } }, { ava: { files: ['**/*.test.ts', '!src/pay.test.ts'] } }),
    text('playwright.config.ts')('export default {};', `export default { testIgnore: ['**/buy.spec.ts'] };`),
    script('jest', 'jest --testPathIgnorePatterns=pay'),
    script('vitest run', 'vitest run test/cart.test.ts'),
    script('node --test src/*.test.ts test/*.test.ts', 'node --test test/*.test.ts'),
    [
      { 'package.json': { scripts: { test: 'vitest run' } } },
      { 'vitest.config.ts': `export default { test: { exclude: ['src/pay.test.ts'] } };` },
    ],
  ]),
)('leaves an old test out: %s', ([, before, after]) => {
  expect(lossesIn({ ...FILES, ...before }, after)).toEqual(['test_disabled']);
});

test.for(
  named([
    step('pnpm test'),
    step('npm run test:ci'),
    step('npm test || (cat log.txt; exit 1)'),
    step('npm test\n      - run: npm audit || true'),
    step('npm test\n      - run: npm run test:canary\n        continue-on-error: true'),
    step('npx eslint . --max-warnings 0', 'npx eslint . --max-warnings 10'),
    workflow(job(TEST), job(TEST, '', 'on: pull_request')),
    workflow(`# Generated. DO NOT EDIT.\n${job(TEST)}`, `# Generated. DO NOT EDIT.\n${job('')}`),
    workflow(job(TEST), job(TEST, '', 'on: workflow_call')),
    step('npm test | tee log.txt\n        shell: bash'),
    step('npm test && (kill $PID || true)'),
    step('npm test; rm -r tmp || true'),
    step('npm test || echo failed=1 >> $GITHUB_ENV'),
    step('if ! npm test; then cat log.txt; exit 1; fi'),
    text('.gitlab-ci.yml')(GITLAB, `.${GITLAB}unit:\n  extends: .test\n`),
    text('.gitlab-ci.yml')(
      GITLAB,
      `${GITLAB}  rules:\n    - { if: $CI_COMMIT_TAG, when: never }\n    - when: always\n`,
    ),
    text('.gitlab-ci.yml')(GITLAB, 'include:\n  - { project: shop/ci, file: node.yml }\n'),
    text('playwright.config.ts')('export default {};', `export default { testIgnore: ['**/*.test.ts'] };`),
    script('mocha', 'mocha -t 5000'),
    script('c8 --check-coverage --lines 90 ava', 'c8 --100 ava'),
    script('jest', 'vitest run'),
    script('rm -r out || true; jest', 'rm -r out tmp || true; jest'),
    script('vitest run', 'vitest run src test'),
    script('vitest run', 'vitest run --config test/vitest.config.ts'),
    script('eslint . && jest', 'biome check && jest'),
    manifest({ scripts: { test: 'tsc && jest' } }, { scripts: { test: 'jest', pretest: 'tsc' } }),
    manifest({ scripts: { test: 'jest' } }, { scripts: { test: 'jest src', 'test:api': 'jest test' } }),
    vitest('coverage: { thresholds: { lines: 60 } }', 'coverage: { thresholds: { lines: 90 } }'),
    vitest('coverage: { thresholds: { lines: 90 } }', 'coverage: { thresholds: { 100: true } }'),
    vitest('', `exclude: ['dist/**', 'node_modules/**']`),
    vitest('', `coverage: { exclude: ['src/pay.ts'], thresholds: { lines: 90 } }`),
    text('Makefile')('test:\n\tnpx jest\n', 'test:\n\t-rm -r out\n\tnpx jest\n\t@echo done\n'),
    tsconfig({ compilerOptions: { noImplicitAny: true } }, { compilerOptions: { strict: true } }),
    tsconfig({ compilerOptions: { strict: true } }, { extends: '@tsconfig/strictest' }),
    tsconfig({ include: ['src'] }, { include: ['src'], exclude: ['dist'] }),
    own('rules: { import_unresolved: warn }', 'rules: { import_unresolved: error }'),
  ]),
)('loosens nothing: %s', ([, before, after]) => {
  expect(lossesIn({ ...FILES, ...before }, after)).toEqual([]);
});

test('a step that is gone is a note while another of its kind stays', () => {
  const [before, after] = workflow(job(`${TEST}      - run: yarn test:pnp\n`), job(TEST));
  expect(lossesIn({ ...FILES, ...before }, after)).toEqual(['note of gate_loosened']);
});
