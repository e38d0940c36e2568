import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['packages/*/test/**/*.test.ts', 'test/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/isolate.ts',
    // Most tests wait for a process, so no core needs to be kept free.
    maxWorkers: '100%',
    // Many tests start git and the command several times, which is slow on Windows.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
