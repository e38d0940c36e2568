// ESLint with the rules that BENCH_RULES names: none, izri's, or the import-x rules that do izri's job.
import parser from '@typescript-eslint/parser';
import { env } from 'node:process';

const RULES = {
  none: () => [],
  async izri() {
    const { default: izri } = await import('../../dist/eslint-plugin.js');
    return [...izri.configs.all, { settings: { izri: { offline: true } } }];
  },
  // Set up as import-x's documentation advises for TypeScript.
  async 'import-x'() {
    const { createTypeScriptImportResolver } = await import('eslint-import-resolver-typescript');
    const { importX } = await import('eslint-plugin-import-x');
    return {
      plugins: { 'import-x': importX },
      settings: {
        ...importX.flatConfigs.typescript.settings,
        'import-x/resolver-next': [createTypeScriptImportResolver()],
      },
      rules: {
        'import-x/no-unresolved': 'warn',
        'import-x/named': 'warn',
        'import-x/no-extraneous-dependencies': 'warn',
      },
    };
  },
};

export default [
  {
    files: ['**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}'],
    languageOptions: { parser, parserOptions: { ecmaFeatures: { jsx: true } } },
    linterOptions: { noInlineConfig: true },
  },
  await RULES[env.BENCH_RULES](),
].flat();
