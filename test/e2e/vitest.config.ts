import { defineConfig } from 'vitest/config';

// These tests install and start real editors, so they are kept out of `npm test`.
export default defineConfig({
  test: {
    include: ['test/e2e/*.test.ts'],
    globalSetup: 'test/e2e/prepare.ts',
    setupFiles: 'test/support/isolate.ts',
    // They spend much of their time waiting for a program to start or to time out.
    maxWorkers: 3,
    // Loading Playwright and the engine anew for each file is slow.
    isolate: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
