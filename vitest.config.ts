import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const ALL = ['packages/*/test/**/*.test.ts', 'test/*.test.ts'];
/** These replace a module or a method, so they get modules of their own. */
const MOCKING = ['packages/engine/test/{work,report,result-cache}.test.ts'];

/** These short files run hundreds of cases. Started late, as vitest would, they leave the other cores idle at the end. */
const LONGEST = /\/test\/(cases|surfaces)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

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
    sequence: { sequencer: LongestFirst },
    projects: [
      // Loading the engine and the whole compiler anew for each file would add a minute.
      { test: { ...common, name: 'shared', include: ALL, exclude: MOCKING, isolate: false } },
      { test: { ...common, name: 'isolated', include: MOCKING } },
    ],
  },
});
