import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const ALL = ['packages/*/test/**/*.test.ts', 'test/*.test.ts'];
/** These start a server, start a project's tests many times or read huge input, so `npm test` leaves them to `npm run test:slow`. */
const SLOW = ['packages/*/test/**/*.slow.test.ts', 'test/*.slow.test.ts'];
/** These replace a module or a method, so they get modules of their own. */
const MOCKING = ['packages/engine/test/{work,report,result-cache}.test.ts', 'test/other-systems.test.ts'];

/** These short files run all the cases. Started late, as vitest would, they leave the other cores idle at the end. */
const LONGEST = /\/test\/cases\.(slow\.)?test\.ts$/;
/** These load ESLint or run the compiler. The worker stays large, and starts git slowly from then on. */
const LARGEST = /\/eslint-plugin\/|\/(differential|imports|promises|surfaces)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      LONGEST.test(moduleId) ? 0 : LARGEST.test(moduleId) ? 2 : 1;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

// The tests start git some 15,000 times, and each start copies the worker's memory map. One arena keeps that small.
process.env.MALLOC_ARENA_MAX ??= '1';

const common = {
  setupFiles: 'test/support/isolate.ts',
  // Many tests start git several times, which is slow on Windows.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // What is built needs no transforming.
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // The main process only waits, and a worker often does.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    projects: [
      // Loading the engine and the whole compiler anew for each file would add a minute.
      { test: { ...common, name: 'quick', include: ALL, exclude: [...SLOW, ...MOCKING], isolate: false } },
      { test: { ...common, name: 'isolated', include: MOCKING } },
      { test: { ...common, name: 'slow', include: SLOW, isolate: false } },
    ],
  },
});
