import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  Assessment,
  CaseList,
  changesBehavior,
  EVIDENCE_VERSION,
  excerptOf,
  installCommandOf,
  type ListedCases,
  listOf,
  readFailureText,
  type RunResult,
  testsForRunner,
  UploadReader,
  type UploadRecord,
} from '@izri/engine/ci';
import type { Task } from '@izri/engine/team';
import { Processes } from '../verify/processes.ts';
import { mergeResults, type RunContext, summaryOfOutput } from '../verify/runners/adapter.ts';
import { runTests } from '../verify/runners/run-tests.ts';

/** A runner's job: installs a fresh checkout, and runs the tests that its change can affect, with coverage. */
export async function testCommit({ cwd, base, c8 }: Extract<Task, { task: 'test' }>): Promise<UploadRecord> {
  const assessment = new Assessment({ cwd, head: 'HEAD', base: base ?? undefined, offline: true });
  return assessment.redactor.data(await installAndTest(assessment, cwd, c8));
}

async function installAndTest(assessment: Assessment, cwd: string, c8: string): Promise<UploadRecord> {
  const { config, changed, checkout } = assessment;
  const scratch = dirname(cwd);
  const env = { ...process.env, CI: 'true', NO_COLOR: '1' };
  const processes = new Processes(randomUUID(), env, Date.now() + config.verify.timeoutSeconds * 1000);
  process.once('exit', () => {
    processes.endAll();
  });
  const counts = { passed: 0, failed: 0, errored: 0, skipped: 0 };
  const empty = {
    version: EVIDENCE_VERSION,
    kind: 'tests',
    recordedAt: Date.now(),
    source: checkout.source,
    digest: randomUUID(),
    shard: { index: 1, total: 1 },
    counts,
    failures: [],
    problems: [],
    reportFiles: [],
  } as const;

  const tests = testsForRunner(changed);
  if (tests.length === 0)
    return changesBehavior(changed)
      ? { ...empty, status: 'PASSED', skippedBecause: 'the project has no test file that izri knows' }
      : { ...empty, status: 'SKIPPED', skippedBecause: 'the change touches nothing that a test runs' };
  for (const argv of [installCommandOf(changed.analysis.project, cwd), config.verify.build]) {
    const finished = argv === undefined ? undefined : await processes.run({ argv, cwd });
    if (finished && finished.code !== 0)
      return {
        ...empty,
        status: 'ERROR',
        problems: [excerptOf(assessment.redactor.text(`${argv ?? ''} failed: ${summaryOfOutput(finished)}`), 300)],
      };
  }

  let reports = 0;
  const coverageFolder = join(scratch, 'coverage');
  const context: RunContext = {
    root: checkout.location.root,
    isProbe: false,
    cacheFolder: join(scratch, 'compiled'),
    run: (command) => processes.run(command),
    newReportPath: () => join(scratch, `report-${(reports += 1)}`),
    coverageFolder,
  };
  const summary = summarize(mergeResults(await runTests(tests, assessment, context)));
  const folders = (fs.existsSync(coverageFolder) ? fs.readdirSync(coverageFolder) : []).map((name) =>
    join(coverageFolder, name),
  );
  for (const folder of folders.filter((one) => basename(one).startsWith('v8') && fs.readdirSync(one).length > 0)) {
    const flags = ['--reporter=lcovonly', `--temp-directory=${folder}`, `--reports-dir=${folder}`];
    await processes.run({ argv: [process.execPath, c8, 'report', ...flags], cwd });
  }
  const files = folders
    .map((folder) => join(folder, 'lcov.info'))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.size);
  return {
    ...empty,
    ...summary,
    ...(summary.status === 'PASSED' &&
      summary.counts.passed === 0 && { skippedBecause: `every test in ${listOf(tests, 3)} was skipped` }),
    coverage: files.length > 0 ? new UploadReader(checkout).readAllCoverage(files, []) : undefined,
  };
}

function summarize({ cases, errors }: RunResult): ListedCases & Pick<UploadRecord, 'status' | 'problems'> {
  const list = new CaseList();
  list.add(
    cases
      .filter(({ isGroup, status }) => !isGroup || status === 'failed')
      .map(({ name, title, file, line, status, message = '' }) => ({
        titles: name.endsWith(` > ${title}`) ? [name.slice(0, -` > ${title}`.length), title] : [name],
        file,
        status: status === 'unfinished' ? 'errored' : status,
        message,
        failure:
          status === 'failed'
            ? { ...readFailureText(message), frames: file && line ? [{ file, line }] : [] }
            : undefined,
      })),
  );
  const listed = list.toRecord();
  const problems = Array.from(errors, ([file, error]) => `${file}: ${excerptOf(error)}`);
  return {
    ...listed,
    problems,
    status: problems.length > 0 ? 'ERROR' : listed.failures.length > 0 ? 'FAILED' : 'PASSED',
  };
}
