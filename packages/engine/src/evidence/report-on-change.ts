import { listOf, plural } from '../common/text.ts';
import { graded } from '../report/finding.ts';
import type { Finding } from '../report/report.ts';
import type { CheckResult } from '../run/check.ts';
import { judgeRevert, revertReport } from '../tests/revert/judge-revert.ts';
import { judgeCoverage } from './judge-coverage.ts';
import { judgeRun, testsSignal } from './judge-run.ts';
import { type Judgement, Review, type ReviewOptions } from './review.ts';
import type { Evidence } from './store.ts';
import { assembleRun, type TestRun } from './test-run.ts';
import { lastChangedAt } from './tested-source.ts';
import { shapingEdits } from './trust.ts';

const HOUR = 3_600_000;

/** The whole verdict on a change, from the static checks and the recorded evidence. It runs nothing. */
export async function reportOnChange(options: ReviewOptions): Promise<CheckResult> {
  const review = new Review(options);
  const evidence = review.store.of(review.checkout.source);
  const run = review.config.tests.evidence === 'none' ? undefined : assembleRun(evidence.uploads);
  return review.conclude(
    await review.checkStatically(),
    { notices: evidence.damage },
    run ? judgeTests(run, review) : judgeAbsence(evidence, review),
    judgeStoredRevert(evidence, run, review),
  );
}

function judgeTests(run: TestRun, review: Review): Judgement {
  const { config, changed } = review;
  const { status } = run.report;
  const findings = judgeRun(run, config);
  if (status === 'PENDING')
    findings.push(
      ...missingAfterGrace(review, `shard ${listOf(run.report.shards?.missing.map(String) ?? [])} never came`),
    );
  if (status === 'PASSED' || status === 'SKIPPED') findings.push(...judgeTrust(run, review));

  // A shard that sent no coverage may have run the lines that the others missed.
  const executed = run.parts.filter((part) => part.status !== 'SKIPPED');
  const isMeasured = (status === 'PASSED' || status === 'FAILED') && executed.every(({ coverage }) => coverage);
  const coverage = isMeasured ? judgeCoverage(run, changed, config) : undefined;
  findings.push(...(coverage?.findings ?? []));
  const tests = coverage ? { ...run.report, diffCoverage: coverage.diffCoverage, files: coverage.files } : run.report;
  const isPartial = !isMeasured && status === 'PASSED' && run.report.coverage !== undefined;
  const notices = isPartial ? ['Only some shards sent coverage, so diff coverage was not measured.'] : [];
  return { findings, tests, testsSignal: testsSignal(run, tests, findings), notices };
}

function judgeTrust({ parts }: TestRun, { changed, config }: Review): Finding[] {
  const edits = shapingEdits(
    changed,
    parts.flatMap(({ workflow }) => workflow ?? []),
  );
  if (edits.length === 0) return [];
  return graded(
    {
      category: 'test_evidence_untrusted',
      message: `The tests are green, but this change edits what could have made them so: ${listOf(edits, 3)}.`,
      subject: 'tests',
      evidence: { tool: 'git-diff', observed: `the change edits ${listOf(edits)}` },
    },
    config,
    { blocks: config.block.untrustedEvidence },
  );
}

function judgeAbsence({ hasStale }: Evidence, review: Review): Judgement {
  const source = review.config.tests.evidence ?? (review.store.hasAny('tests') ? 'ci_upload' : undefined);
  if (source === undefined || source === 'none') {
    const summary = source
      ? 'Tests are not judged, since tests.evidence is none.'
      : 'No test evidence has been uploaded.';
    return { testsSignal: { status: 'skipped', score: null, summary } };
  }
  const absence = hasStale
    ? 'the files have changed since the last upload'
    : 'nothing has been uploaded for this commit';
  const findings = missingAfterGrace(review, absence);
  const counts = { passed: 0, failed: 0, errored: 0, skipped: 0 };
  return {
    findings,
    tests: { status: 'PENDING', counts, diffCoverage: null, failures: [], earlierAttempts: [] },
    testsSignal:
      findings.length > 0
        ? { status: 'fail', score: 0, summary: `Test evidence is missing: ${absence}.` }
        : { status: 'unknown', score: null, summary: `Test evidence is awaited: ${absence}.` },
  };
}

function missingAfterGrace({ checkout, config }: Review, absence: string): Finding[] {
  const { graceHours } = config.tests;
  if (Date.now() - lastChangedAt(checkout) < graceHours * HOUR) return [];
  return graded(
    {
      category: 'evidence_missing',
      message: `Test evidence did not come within ${plural(graceHours, 'hour')}. Run izri upload after the tests, or with --skipped when none ran.`,
      subject: 'tests',
      evidence: { tool: 'izri-upload', observed: absence },
    },
    config,
  );
}

function judgeStoredRevert({ reverts }: Evidence, run: TestRun | undefined, review: Review): Judgement {
  const record = reverts.findLast(({ base }) => base === (review.changed.change.baseCommit ?? null));
  if (!record) {
    const notice = 'izri verify has been used here before, but has not run on these files against this base.';
    return { notices: review.store.hasAny('revert') ? [notice] : [] };
  }
  if (!run || run.report.status === 'PENDING')
    return {
      revert: revertReport('waiting', 'The revert check is recorded, and waits for test evidence for this commit.'),
    };
  const isRed = run.report.status === 'FAILED' || run.report.status === 'ERROR';
  const summary = `${record.report.summary}${isRed ? ' The test run of this commit was not green.' : ''}`;
  return { findings: judgeRevert(record, review.config), revert: { ...record.report, summary } };
}
