import { defineConfig } from 'vitest/config';

const ALL = ['packages/*/test/**/*.test.ts', 'test/*.test.ts'];
/** These replace a module or a method, so they get modules of their own. */
const MOCKING = ['packages/engine/test/{work,report,result-cache}.test.ts'];

const common = {
  setupFiles: 'test/support/isolate.ts',
  // Most tests wait for a process, so no core needs to be kept free.
  maxWorkers: '100%',
  // Many tests start git and the command several times, which is slow on Windows.
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      // Loading the engine and the whole compiler anew for each file would add a minute.
      { test: { ...common, name: 'shared', include: ALL, exclude: MOCKING, isolate: false } },
      { test: { ...common, name: 'isolated', include: MOCKING } },
    ],
  },
});
