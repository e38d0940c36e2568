import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const TESTS = ['test/**', 'packages/*/test/**'];

export default defineConfig(
  { ignores: ['**/dist', 'fixtures'] },
  js.configs.recommended,
  { files: ['packages/cli/bin/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: TESTS, extends: [tseslint.configs.recommended] },
  {
    // The engine decides, and knows nothing of the surfaces that show its findings.
    files: ['packages/engine/src/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-imports': [
        'error',
        { patterns: ['@izri/*', '**/cli/**', 'commander', 'picocolors', 'eslint', 'vscode*'] },
      ],
    },
  },
);
