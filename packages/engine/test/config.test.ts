import { expect, test } from 'vitest';
import { readConfig } from '../src/config/config.ts';
import { CONFIG_SCHEMA } from '../src/config/schema.ts';
import { expectMarked, treeOf } from './project.ts';

const read = (text: string) => readConfig(treeOf({ '.izri/config.yml': text }));

test.for([
  [
    'rules:\n  import_unresolvd: error',
    ":2: unknown key 'import_unresolvd' under rules. Did you mean 'import_unresolved'?",
  ],
  ['rules:\n  import-unresolved: error', "Did you mean 'import_unresolved'?"],
  ['colour: red', ":1: unknown key 'colour'. The keys are ignore, rules, references, tests, verify, agent, policy."],
  ['constructor: 1', "unknown key 'constructor'"],
  ['rules: { env_undeclared: warning }', 'rules.env_undeclared must be one of off, info, warn, error, not "warning".'],
  ['\nignore: templates', ':2: ignore must be a list, not "templates".'],
  ['ignore:\n  - a\n  - 3', ':3: ignore.1 must be text, not 3.'],
  ['ignore:\n  - *.gen.ts', 'A pattern that starts with * or ! needs quotes.'],
  ['ignore:\n  - !fixtures', 'A pattern that starts with * or ! needs quotes.'],
  ['policy: { weights: { tests: -1 } }', 'policy.weights.tests must be at least 0, not -1.'],
  ['rules: {}\nrules: {}', ':2: Map keys must be unique.'],
  ['- a', 'the config must be a map of keys and values'],
])('%j is refused', ([text = '', message]) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).toThrow(/^\.izri\/config\.yml:[^\n]+$/);
});

test.for(['', '# nothing yet', 'rules:\n  # env_undeclared: off\nignore:'])('%j is the default config', (text) => {
  expect(read(text)).toEqual(readConfig(treeOf({})));
});

test.for(['\n', '\r\n', '\r'])('lines may end in %j', (end) => {
  expect(read(`rules:${end}  env_undeclared: off${end}`).rules).toEqual({ env_undeclared: 'off' });
});

test('every documented key is accepted', () => {
  const config = read(`
tests: { evidence: ci_upload, grace_hours: 6 }
verify: { max_test_files: 200, timeout_seconds: 600 }
policy:
  weights: { hallucination: 0.5 }
  block: { zero_tests: false, untrusted_evidence: false, diff_coverage_below: 80 }`);
  expect(config.weights).toEqual({ hallucination: 0.5, tests: 0.36 });
});

test('config.schema.json is the schema that izri validates with', async () => {
  await expect(`${JSON.stringify(CONFIG_SCHEMA, null, 2)}\n`).toMatchFileSnapshot('../../../config.schema.json');
});

test('ignore patterns, and bringing back what is skipped by default', () => {
  const fault = `import './gone';`;
  const reported = `${fault} // ! import_unresolved`;
  expectMarked({
    '.izri/config.yml': 'ignore: ["*.tpl.js", "/legacy", "!e2e/fixtures/"]',
    'src/a.tpl.js': fault,
    'legacy/a.js': fault,
    'test/fixtures/a.js': fault,
    'test/x/snapshots/a.js': fault,
    'vendor/a.js': fault,
    'a.min.js': fault,
    '.claude/skills/video/assets/a.js': fault,
    'skills/video/references/a.js': fault,
    'src/skills/video/a.js': reported,
    'src/legacy/a.js': reported,
    'e2e/fixtures/a.js': reported,
    'src/snapshots/a.js': reported,
    'test/fixtures.js': reported,
  });
});

test('ignore comments', () => {
  expectMarked({
    'a.tsx': `// izri-ignore import_unresolved: built
      import {
        a,
      } from './multi-line';
      /* izri-ignore dependency_undeclared, env_undeclared: the host has both */
      // eslint-disable-next-line no-undef
      require('host').use(process.env.HOST_KEY);
      // izri-ignore env_undeclared: another category
      import './one'; // ! import_unresolved
      const text = 'izri-ignore import_unresolved: not a comment';
      import './two'; // ! import_unresolved
      // izri-ignore import_unresolved: too far

      import './three'; // ! import_unresolved
      <p>
        {/* izri-ignore env_undeclared: set by the host */}
        {process.env.HOST_KEY}
      </p>;`,
  });
});
