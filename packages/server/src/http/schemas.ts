// What the routes take and give. A record is checked whole, since every later verdict on its commit reads it.
import { type EvidenceRecord, RUN_STATUSES } from '@izri/engine/team';
import { z } from 'zod';

export const commit = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/, "must be a commit's full id");
export const ref = z.string().regex(/^\w[^\s\0:?*[\\]{0,250}$/, 'must be a commit or a branch');
const count = z.int().nonnegative();
const line = z.int().positive();
const texts = z.array(z.string());

const stored = {
  version: z.literal(1),
  recordedAt: z.number(),
  source: z.object({ commit, edits: z.record(z.string(), z.string().nullable()) }),
};

export const testsRecord = z
  .object({
    ...stored,
    kind: z.literal('tests'),
    digest: z.string(),
    shard: z
      .object({ index: line, total: line.max(10_000) })
      .refine(({ index, total }) => index <= total, 'the index is above the total'),
    status: z.enum(['PASSED', 'FAILED', 'ERROR', 'SKIPPED']),
    counts: z.object({ passed: count, failed: count, errored: count, skipped: count }),
    failures: z
      .array(
        z.object({
          name: z.string(),
          file: z.string().optional(),
          line: line.optional(),
          message: z.string(),
          detail: z.string().optional(),
        }),
      )
      .max(1000),
    passedTests: z.string().optional(),
    failedTests: z.string().optional(),
    passedTitles: z.string().optional(),
    junitNames: texts.optional(),
    outdated: z.object({ results: z.string().optional(), coverage: z.string().optional() }).optional(),
    job: z.string().optional(),
    problems: texts,
    skippedBecause: z.string().optional(),
    coverage: z
      .object({
        totals: z.object({ files: count, filesInRepository: count, lines: count, hit: count }),
        files: z.record(z.string(), z.string().regex(/^[\da-f]*$/)),
        strayPath: z.string().optional(),
      })
      .optional(),
    reportFiles: texts,
    workflow: z.string().optional(),
  })
  .refine(
    ({ status, counts, problems }) =>
      /FAILED|ERROR/.test(status) === counts.failed + counts.errored + problems.length > 0,
    'the status does not fit the counts and problems',
  );

const revertRecord = z.object({
  ...stored,
  kind: z.literal('revert'),
  base: commit.nullable(),
  files: texts,
  overBudget: z.object({ selected: count, budget: count }).optional(),
  isRefactoring: z.literal(true).optional(),
  report: z.object({
    outcome: z.enum(['supported', 'unverified', 'inconclusive', 'untrusted', 'skipped']),
    summary: z.string(),
    counts: z.object({ supports: count, undetected: count, inconclusive: count, excluded: count }),
    tests: z.array(
      z.object({
        file: z.string().optional(),
        line: count.optional(),
        name: z.string(),
        result: z.enum(['supports', 'undetected', 'inconclusive', 'excluded']),
        written: z.boolean(),
        stubbed: z.literal(true).optional(),
        broken: z.literal(true).optional(),
        detail: z.string().optional(),
      }),
    ),
    files: z
      .array(
        z.object({
          file: z.string(),
          line: count.optional(),
          outcome: z.enum(['proven', 'unproven', 'untested', 'inconclusive']),
          reason: z.string().optional(),
          isNew: z.literal(true).optional(),
          tests: z
            .array(z.object({ file: z.string().optional(), line: count.optional(), name: z.string() }))
            .optional(),
          stubbed: z.literal(true).optional(),
        }),
      )
      .optional(),
    notRun: count.optional(),
    hunks: z
      .array(
        z.object({
          file: z.string(),
          line: count,
          endLine: count,
          result: z.enum(['detected', 'undetected', 'inconclusive', 'untried']),
        }),
      )
      .optional(),
    oldTests: z
      .array(
        z.object({
          file: z.string(),
          line: count.optional(),
          name: z.string(),
          fate: z.enum(['disabled', 'weakened', 'removed', 'updated']),
          failure: z.string(),
        }),
      )
      .optional(),
    mutants: z
      .object({
        tried: count,
        untried: count,
        survivors: z.array(z.object({ file: z.string(), line: count, before: z.string(), after: z.string() })),
      })
      .optional(),
    gaps: z
      .array(z.object({ cause: z.string(), message: z.string(), observed: z.string(), file: z.string().optional() }))
      .optional(),
    withheld: texts.optional(),
    testSeconds: z.number().optional(),
  }),
});

const gateRecord = z.object({
  ...stored,
  kind: z.literal('gate'),
  tests: z.array(
    z.object({
      file: z.string(),
      line: count.optional(),
      name: z.string(),
      title: z.string(),
      verdict: z.enum(['verified', 'failed_live', 'hallucinated', 'inconclusive', 'unverified']),
      quarantined: z.boolean(),
      hash: z.string().optional(),
      helpers: z.object({ files: texts, hash: z.string() }).optional(),
      fromModel: z.literal(true).optional(),
      evidence: z.object({
        tool: z.string(),
        observed: z.string(),
        requests: z.array(
          z.object({ method: z.string(), path: z.string(), status: count.optional(), body: z.string().optional() }),
        ),
      }),
    }),
  ),
});

export const record: z.ZodType<EvidenceRecord> = z.discriminatedUnion('kind', [testsRecord, revertRecord, gateRecord]);

export const change = z.object({
  commit: z.string(),
  seenAt: z.number(),
  state: z.enum(['judged', 'judging', 'not_judged']).describe('Only a judged change has a verdict and a score.'),
  verdict: z.string().nullable(),
  score: z.number().nullable(),
  title: z.string().optional(),
  pull: z.number().optional(),
  branch: z.string().optional(),
  deadline: z.number().optional().describe('When awaited test evidence will count as missing.'),
  problem: z.string().optional().describe('Why it is not judged.'),
  checksPending: z.boolean().describe('Whether the checks on GitHub may still show something else.'),
});

export const verdict = z.object({
  report: z
    .custom<object>()
    .meta({ type: 'object', description: 'As `izri report --format json` gives it, with `producers`.' }),
  diff: z
    .custom<readonly object[]>()
    .meta({ type: 'array', description: 'The changed files, as the report page shows them.' }),
});

export const run = z.object({
  id: z.string(),
  commit,
  status: z.enum(RUN_STATUSES),
  detail: z.string(),
  attempts: count,
  workers: count.describe('How many workers are connected. With none, the run waits.'),
});
