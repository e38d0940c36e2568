import { defineConfig } from 'vitest/config';

// These tests download izri's dependencies, so they are kept out of `npm test`.
export default defineConfig({
  test: {
    include: ['test/install/*.test.ts'],
    globalSetup: 'test/install/pack.ts',
    // Most of what npm would ask the registry, `npm ci` has just cached.
    env: { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' },
    maxWorkers: 3,
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
  },
});
