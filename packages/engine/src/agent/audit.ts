import { resolve } from 'node:path';
import { once } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { Redactor } from '../common/redact.ts';
import type { CheckResult } from '../report/check-result.ts';
import { buildReport } from '../report/score.ts';
import { pathFromRoot } from '../tree/location.ts';
import { checkFailedTests } from './check-failed-tests.ts';
import { type EarlierEdits, editsOnBranch } from './earlier-edits.ts';
import { importsOfTests } from './imports-of-tests.ts';
import { judgeMessage } from './judge-message.ts';
import { readTranscript } from './record/transcript.ts';
import type { TestsLoad } from './work/reach.ts';
import { Workplace } from './workplace.ts';

export interface AuditOptions {
  /** Default: the transcript's last message. */
  readonly text?: string;
  readonly file?: string;
  readonly transcript?: string;
  readonly cwd: string;
  readonly env: Environment;
}

/** Judges any text as the stop hook would, and gives an ordinary report. */
export function audit({ text, file: named, transcript, cwd, env }: AuditOptions): CheckResult {
  const record = transcript === undefined ? undefined : readTranscript(transcript);
  if (typeof record === 'string') throw new IzriError(`${record}.`);
  const message = text ?? record?.message;
  if (message === undefined)
    throw new IzriError(`${transcript ?? ''} does not end with a message. Name a file that holds one.`);

  const workplace = new Workplace(cwd);
  const { root } = workplace;
  const config = workplace.config();
  const file = named && (pathFromRoot(root, resolve(cwd, named)) ?? resolve(cwd, named));
  const imports = once(() => importsOfTests(cwd));
  const testsLoad: TestsLoad = (path, selectors) => imports()(path, selectors);
  const earlierEdits: EarlierEdits = (isWanted) => editsOnBranch(cwd, env, isWanted);
  const context = { record, folder: cwd, config, redactor: Redactor.around(cwd, env), file, testsLoad, earlierEdits };
  const results = judgeMessage(message, context);
  const eased = record ? checkFailedTests(record, { ...context, message }) : [];
  const findings = [...results.findings, ...context.redactor.data(eased)];
  const run = { ...results, findings, base: undefined, head: undefined, attempted: 1, crashed: 0 };
  return { report: buildReport(run, config), root, readFile: (path) => (path === file ? message : undefined) };
}
