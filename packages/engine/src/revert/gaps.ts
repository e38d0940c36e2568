// Says why tests that were to run gave no answer, and how to mend each cause.
import type { ChangedFiles } from '../analysis/changed-files.ts';
import { remember, unique } from '../common/collections.ts';
import { excerptOf, listOf, plural } from '../common/text.ts';
import { REASONS } from '../evidence/test-runner.ts';
import type { RevertFile, RevertGap, RevertTest } from '../findings/test-reports.ts';

const BUILD_ADVICE = 'If the tests read built output, set verify.build.';

type Cause = keyof typeof REASONS | 'didNotLoad';

/** Why a file or a test gave no result at the head. */
export interface Silence {
  readonly file: string | undefined;
  readonly error: string;
}

export function causeOf(error: string): Cause {
  const known = Object.keys(REASONS) as (keyof typeof REASONS)[];
  return known.find((cause) => error.includes(REASONS[cause])) ?? 'didNotLoad';
}

/** One gap for each cause, however many files it struck. */
export function gapsAtHead(silences: readonly Silence[], changed: ChangedFiles): RevertGap[] {
  const byCause = new Map<Cause, Silence[]>();
  for (const silence of silences) remember(byCause, causeOf(silence.error), () => []).push(silence);
  return Array.from(byCause, ([cause, struck]): RevertGap => {
    if (cause === 'timeUp') return timeGap(changed);
    const { file, error = '' } = struck[0] ?? {};
    const files = unique(struck.map((one) => one.file ?? 'a test'));
    return {
      cause,
      message: `${listOf(files, 3)} did not run at the head (${excerptOf(error)}). ${remedyFor(cause, error, changed)}`,
      observed: struck
        .slice(0, 3)
        .map((one) => `${one.file ?? 'a test'}: ${excerptOf(one.error)}`)
        .join('; '),
      file,
    };
  });
}

export function timeGap({ analysis }: ChangedFiles): RevertGap {
  const limit = plural(analysis.project.config.verify.timeoutSeconds, 'second');
  return {
    cause: 'timeUp',
    message: `The tests passed the time limit of ${limit}. Raise verify.timeout_seconds, unless a test hangs.`,
    observed: `they were stopped after ${limit}`,
  };
}

export function budgetGap({ analysis }: ChangedFiles): RevertGap {
  const { maxTestFiles } = analysis.project.config.verify;
  return {
    cause: 'overBudget',
    message: `Not every test that the change reaches has run. Split the change, or raise verify.max_test_files.`,
    observed: `the check stopped after ${plural(maxTestFiles, 'test file')}`,
  };
}

export function oldTestsGap(files: readonly string[], limit: 'timeout_seconds' | 'max_test_files'): RevertGap {
  return {
    cause: 'oldTestsNotRun',
    message: `The base's tests in ${listOf(files, 3)} were not run on the new source, so the change may hide a regression. Raise verify.${limit}.`,
    observed: `the change edits or removes them, and verify.${limit} was reached first`,
  };
}

/** For the tests that pass at the head, and neither pass nor fail without the change. */
export function revertedGap(open: readonly RevertTest[]): RevertGap {
  const { file, detail = '' } = open[0] ?? {};
  const remedy =
    causeOf(detail) === 'buildFailed'
      ? 'Let the build leave out the tests, which stay at the head.'
      : 'Add a test that runs on the old code too, and fails there on an assertion.';
  return {
    cause: 'noAnswerReverted',
    message: `${plural(open.length, 'test')} gave no answer without the change (${detail}). ${remedy}`,
    observed: listOf(
      open.map(({ name }) => `'${name}'`),
      10,
    ),
    file,
  };
}

export function nothingPassesGap(tests: readonly RevertTest[]): RevertGap {
  const [first] = tests;
  return first
    ? {
        cause: 'nothingPasses',
        message: `No selected test passes at the head (${first.detail ?? ''}). Give the tests what they need to pass in a fresh checkout.`,
        observed: `${plural(tests.length, 'test')} failed, and none passed`,
        file: first.file,
      }
    : {
        cause: 'nothingPasses',
        message: 'Every selected test is skipped. Let a test of the change run.',
        observed: 'no test passed or failed at the head',
      };
}

export function notLoadedGap(sources: readonly string[]): RevertGap {
  return {
    cause: 'sourceNotLoaded',
    message: `The tests pass even when the changed source cannot be loaded. ${BUILD_ADVICE}`,
    observed: `every test passed while ${listOf(sources, 4)} could not be loaded`,
  };
}

export function unreadTestsGap(scripts: readonly string[]): RevertGap {
  return {
    cause: 'unreadTests',
    message: `No test was recognised in ${listOf(scripts, 3)}, so it was not run. If it holds tests, name it as a test, such as tax.test.js.`,
    observed: 'the change edits it, it lies among the tests and loads the changed source, and no test imports it',
    file: scripts[0],
  };
}

/** For the files that got no answer in a change that got one. A new file with nothing to empty, such as a barrel, never can. */
export function gapsOfFiles(files: readonly RevertFile[]): RevertGap[] {
  const open = files.filter(({ outcome, isNew }) => outcome === 'inconclusive' && !isNew);
  const names = listOf(
    open.map(({ file }) => file),
    3,
  );
  return open.slice(0, 1).map(({ file, reason = '' }) => ({
    cause: 'fileUndecided',
    message: `It is not known whether a test depends on the change to ${names}: ${reason}.`,
    observed: `${open.length} of ${plural(files.length, 'changed file')} got no answer`,
    file,
  }));
}

function remedyFor(cause: Exclude<Cause, 'timeUp'>, error: string, { analysis }: ChangedFiles): string {
  const mayNeedBuild =
    /cannot find|not found|failed to (resolve|load)|ENOENT/i.test(error) && !analysis.project.config.verify.build;
  return {
    noRunner: 'Set verify.command.',
    notInstalled: "Install the project's dependencies before izri verify.",
    buildFailed: 'Mend the build.',
    hung: 'Mend the test that hangs.',
    noTest: "Add a test to it, or let the runner's config include it.",
    didNotLoad: `Make it run in a fresh checkout.${mayNeedBuild ? ` ${BUILD_ADVICE}` : ''}`,
  }[cause];
}
