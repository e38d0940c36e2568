import { defineConfig } from 'vitest/config';

// These tests install other runners, so they are kept out of `npm test`.
export default defineConfig({
  test: {
    include: ['test/runners/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/runners/install.ts'],
    setupFiles: 'test/support/isolate.ts',
    testTimeout: 300_000,
  },
});
