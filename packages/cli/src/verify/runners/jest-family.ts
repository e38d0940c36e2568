// vitest writes its JSON report in jest's form.
import { basename, join } from 'node:path';
import { asRecord, asString, asStrings, type CaseResult, type RunResult } from '@izri/engine/verify';
import type { Finished } from '../processes.ts';
import {
  type Adapter,
  type Batch,
  failureOf,
  fileAt,
  installedAt,
  majorOf,
  readJson,
  recordsIn,
  type RunContext,
  settle,
  startRunner,
  summaryOfOutput,
} from './adapter.ts';
import { withStrayErrors } from './vitest-strays.ts';

/** vitest reports only the stack of a time-out, and that starts with this placeholder. */
const TIME_OUT = /^Error: STACK_TRACE_ERROR/;

export const runVitest: Adapter = async (batch, context) => {
  const report = context.newReportPath();
  const files = batch.files.map((file) => join(context.root, file));
  const coverage = coverageBeside(report, context);
  const provider = ['v8', 'istanbul'].find(
    (name) => coverage && installedAt(`@vitest/coverage-${name}`, batch.folder, context.root),
  );
  const flags = [
    '--reporter=json',
    '--reporter=dot',
    `--outputFile.json=${report}`,
    ...(coverage && provider
      ? [
          '--coverage.enabled',
          `--coverage.provider=${provider}`,
          '--coverage.reporter=lcovonly',
          `--coverage.reportsDirectory=${coverage}`,
        ]
      : ['--coverage.enabled=false']),
    `--bail=${Number(context.isProbe)}`,
    // Earlier versions refuse the flag.
    ...(!context.knowsLines && majorOf('vitest', batch, context) >= 3 ? ['--includeTaskLocation'] : []),
  ];
  const finished = await startRunner(['vitest', 'vitest'], ['run', ...files, ...batch.flags, ...flags], batch, context);
  // A test that vitest's dying worker never reached is "pending".
  const reported = readReport(report, batch, context, 'unfinished');
  return settled(reported && withStrayErrors(reported, finished), batch, finished);
};

export const runJest: Adapter = async (batch, context) => {
  const report = context.newReportPath();
  const files = batch.files.map((file) => join(context.root, file));
  const coverage = coverageBeside(report, context);
  const flags = [
    '--ci',
    '--json',
    `--outputFile=${report}`,
    // Also where the lines are known, since jest's cache holds only for the same settings.
    '--testLocationInResults',
    ...(coverage
      ? ['--coverage', '--coverageReporters=lcovonly', `--coverageDirectory=${coverage}`, '--coverageThreshold={}']
      : ['--coverage=false']),
    `--bail=${Number(context.isProbe)}`,
    '--forceExit',
  ];
  const args = [
    ...batch.flags,
    ...flags,
    '--watchman=false',
    ...(context.cacheFolder === undefined ? [] : [`--cacheDirectory=${context.cacheFolder}`]),
    '--runTestsByPath',
    ...files,
  ];
  const finished = await startRunner(['jest', 'jest'], args, batch, context);
  return settled(readReport(report, batch, context, 'skipped'), batch, finished);
};

function coverageBeside(report: string, { coverageFolder }: RunContext): string | undefined {
  return coverageFolder && join(coverageFolder, basename(report));
}

function settled(reported: RunResult | undefined, batch: Batch, finished: Finished): RunResult {
  if (!reported) return failureOf(batch.files, summaryOfOutput(finished));
  return settle(batch, reported.cases, reported.errors, finished);
}

function readReport(
  path: string,
  batch: Batch,
  context: RunContext,
  pending: CaseResult['status'],
): RunResult | undefined {
  const report = readJson(path);
  if (!report) return undefined;
  const errors = new Map<string, string>();
  const cases = recordsIn(report.testResults).flatMap(({ name, status, message, assertionResults }) => {
    const file = fileAt(name, batch.folder, context);
    const own = recordsIn(assertionResults).map((result) => caseOf(file, result, pending));
    if (status === 'failed' && !own.some((one) => one.status === 'failed')) {
      const cause = asString(message)
        ?.replace(/^\s*● Test suite failed to run/, '')
        .trim();
      errors.set(file, cause === undefined || cause === '' ? 'a hook or a suite failed' : cause);
    }
    return own;
  });
  return { cases, errors };
}

function caseOf(file: string, result: Record<string, unknown>, pending: CaseResult['status']): CaseResult {
  const title = asString(result.title) ?? '';
  const { status } = result;
  const { line } = asRecord(result.location);
  return {
    file,
    name: [...asStrings(result.ancestorTitles).filter(Boolean), title].join(' > '),
    title,
    line: typeof line === 'number' ? line : undefined,
    status: status === 'passed' || status === 'failed' ? status : status === 'pending' ? pending : 'skipped',
    message:
      status === 'failed' ? asStrings(result.failureMessages)[0]?.replace(TIME_OUT, 'The test timed out.') : undefined,
  };
}
