import { defineConfig } from 'vitest/config';

// These tests install other runners, so they are kept out of `npm test`.
export default defineConfig({
  test: {
    include: ['test/runners/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/runners/install.ts'],
    setupFiles: 'test/support/isolate.ts',
    // The main process only waits, so no core needs to be kept free.
    maxWorkers: '100%',
    isolate: false,
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 300_000,
  },
});
