import parser from '@typescript-eslint/parser';
import { ESLint, type Linter } from 'eslint';
import svelteParser from 'svelte-eslint-parser';
import { onTestFinished, vi } from 'vitest';
import vueParser from 'vue-eslint-parser';
import izri from '../../dist/eslint-plugin.js';

export { izri };

export const PARSERS: Linter.Config[] = [
  { files: ['**/*.{js,jsx,mjs,cjs}'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['**/*.{ts,tsx,mts,cts}'], languageOptions: { parser } },
  { files: ['**/*.vue'], languageOptions: { parser: vueParser, parserOptions: { parser } } },
  { files: ['**/*.svelte'], languageOptions: { parser: svelteParser, parserOptions: { parser } } },
];

/** The plugin reads the process's environment, so that is replaced for the rest of the test. */
export function useEnv(env: Record<string, string | undefined>) {
  const inherited = Object.keys(process.env).filter((name) =>
    /^(izri|npm_config|yarn|bun|xdg|github)_|^CI$/i.test(name),
  );
  for (const name of new Set([...inherited, ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function eslintIn(cwd: string, config: Linter.Config[] = [...PARSERS, ...izri.configs.all], Version = ESLint) {
  return new Version({ cwd, overrideConfigFile: true, overrideConfig: config, errorOnUnmatchedPattern: false });
}
