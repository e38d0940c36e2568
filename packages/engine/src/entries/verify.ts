// What `izri verify` and its test runners need from the engine. It is not exported to users.
export type { ChangedFiles } from '../analysis/changed-files.ts';
export { allTests } from '../analysis/related-tests.ts';
export { cacheFolder } from '../common/cache-folder.ts';
export {
  asRecord,
  asString,
  asStrings,
  groupBy,
  inParallel,
  memoize,
  once,
  remember,
  unique,
} from '../common/collections.ts';
export { digestOf } from '../common/digest.ts';
export { describeError } from '../common/errors.ts';
export { GIT_LOCATION, gitBytes, runGit } from '../common/git-process.ts';
export { folderOf, foldersUpFrom, isSourceFile, isWithin, joinPath, nameOf, relativePath } from '../common/paths.ts';
export { looksSecret } from '../common/redact.ts';
export { holdsSecrets } from '../common/secret-shapes.ts';
export { escapeRegExp, listOf, plural, wildcardMatcher } from '../common/text.ts';
export { Assessment } from '../evidence/assessment.ts';
export { readJunit } from '../evidence/formats/junit.ts';
export { BadReport } from '../evidence/formats/read-text.ts';
export { launchOf, scriptLaunchOf } from '../evidence/launch/launch.ts';
export { buildOf, preparationOf, type ScriptLaunch, type ScriptStep } from '../evidence/launch/scripts.ts';
export { stateFolderOf } from '../evidence/store.ts';
export {
  type CaseResult,
  describeWithheld,
  REASONS,
  type RunResult,
  type TestRunner,
  type Variant,
} from '../evidence/test-runner.ts';
export type { Manifest } from '../project/manifests.ts';
export {
  runnerConfiguredBy,
  TEST_RUNNERS,
  type TestRunnerName,
  WATCHED_RUNNERS,
  type WatchedRunnerName,
} from '../project/test-runners.ts';
export { printable } from '../report/formats/printable.ts';
export { quoteForShell } from '../shell/quote.ts';
export { verify } from '../verdict/verify.ts';
