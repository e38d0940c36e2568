import { IzriError } from '@izri/engine';
import { type Shard, upload } from '@izri/engine/evidence';
import { reachesSeverity } from '@izri/engine/internal';
import { deliver, type ReportFlags } from '../deliver.ts';
import { ExitCode } from '../exit-code.ts';

export interface UploadFlags extends ReportFlags {
  readonly junit?: string[];
  readonly coverage?: string[];
  readonly exitCode?: string;
  readonly skipped?: string;
  readonly shard?: string;
}

const MAX_SHARDS = 10_000;

export function runUpload(flags: UploadFlags): ExitCode {
  const { base, head, junit, coverage, skipped, failOn } = flags;
  const parsed = { exitCode: parseExitCode(flags.exitCode), shard: parseShard(flags.shard) };
  const result = upload({ cwd: process.cwd(), env: process.env, base, head, junit, coverage, skipped, ...parsed });
  deliver(result, flags);
  // A shard answers for itself, whatever the others have sent.
  const isGreen = result.status === 'PASSED' || result.status === 'SKIPPED';
  return isGreen && !(failOn && reachesSeverity(result.report.findings, failOn)) ? ExitCode.passed : ExitCode.failed;
}

function parseExitCode(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^-?\d+$/.test(text)) throw new IzriError(`--exit-code must be a whole number, not '${text}'.`);
  return Number(text);
}

function parseShard(text: string | undefined): Shard | undefined {
  if (text === undefined) return undefined;
  const [index = NaN, total = NaN] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (!(index >= 1 && index <= total && total <= MAX_SHARDS))
    throw new IzriError(`--shard must be like 2/4, counting from 1, not '${text}'.`);
  return { index, total };
}
