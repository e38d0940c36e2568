import type { Adapter } from './adapter.ts';
import { runJest, runVitest } from './jest-family.ts';
import { runMocha } from './mocha.ts';
import { runNodeTest } from './node-test.ts';
import { runPlaywright } from './playwright.ts';

export interface Runner {
  readonly name: string;
  /** What its tests import, if anything. */
  readonly module: string;
  readonly packageName?: string;
  /** The word of a test script that starts it. */
  readonly word: RegExp;
  readonly config?: RegExp;
  /** The script's flags that a run needs too. The others choose files, reporters or modes. */
  readonly flagsWithValue: RegExp;
  readonly switches: RegExp;
  readonly run: Adapter;
}

export const NODE_FLAGS = {
  flagsWithValue:
    /^(--(import|require|loader|experimental-loader|conditions|test-timeout|test-concurrency|max-old-space-size)|-r|-C)$/,
  switches:
    /^--(experimental-(?!test-coverage|test-isolation)[\w-]+|no-[\w-]+|expose[-_]gc|enable-source-maps|test-force-exit)$/,
};

/** Where a package has several, a test that imports none belongs to the first. */
export const RUNNERS: readonly Runner[] = [
  {
    name: 'vitest',
    module: 'vitest',
    packageName: 'vitest',
    word: /(^|\/)vitest(\.mjs)?$/,
    config: /^vitest\.(config|workspace)\./,
    flagsWithValue: /^(--(config|root|dir|environment|pool|mode|workspace|testTimeout|maxWorkers)|-c|-r)$/,
    switches: /^--(globals|dom|no-isolate|no-file-parallelism)$/,
    run: runVitest,
  },
  {
    name: 'jest',
    module: '@jest/globals',
    packageName: 'jest',
    word: /(^|\/)jest(\.js)?$/,
    config: /^jest\.config\./,
    flagsWithValue: /^(--(config|env|testEnvironment|rootDir|preset|testTimeout|maxWorkers|setupFiles\w*)|-c)$/,
    switches: /^(--runInBand|-i)$/,
    run: runJest,
  },
  {
    name: 'mocha',
    module: 'mocha',
    packageName: 'mocha',
    word: /(^|\/)_?mocha(\.js)?$/,
    config: /^\.mocharc/,
    flagsWithValue: /^(--(require|import|loader|config|file|ui|timeout|node-option|globals?|retries)|-[rutn])$/,
    switches: /^--(check-leaks|experimental-[\w-]+|expose-gc|no-timeouts?)$/,
    run: runMocha,
  },
  { name: 'node:test', module: 'node:test', word: /^--test$/, ...NODE_FLAGS, run: runNodeTest },
  {
    name: 'Playwright',
    module: '@playwright/test',
    packageName: '@playwright/test',
    word: /(^|\/)playwright$/,
    config: /^playwright\.config\./,
    flagsWithValue: /^(--(config|project|timeout|workers)|-c|-j)$/,
    switches: /^$/,
    run: runPlaywright,
  },
];
