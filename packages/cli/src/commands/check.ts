import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { check, type CheckOptions, formatReport, IzriError, type ReportFormat, type Severity } from '@izri/engine';
import { describeError, reachesSeverity, summarize } from '@izri/engine/internal';
import { ExitCode } from '../exit-code.ts';
import { colorsFor } from '../terminal/colors.ts';
import { formatPretty } from '../terminal/pretty.ts';
import { startProgress } from '../terminal/progress.ts';

export interface CheckFlags extends Pick<CheckOptions, 'base' | 'head' | 'staged' | 'all' | 'offline'> {
  readonly format: ReportFormat | 'pretty';
  readonly output?: string;
  readonly failOn?: Severity;
  readonly showUnchecked?: boolean;
}

export async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const { base, head, staged, all, offline, format, output, failOn, showUnchecked = false } = flags;
  const progress = startProgress(process.stderr);
  const result = await check({ paths, base, head, staged, all, offline, onProgress: progress.update }).finally(
    progress.stop,
  );
  const { report } = result;

  const colors = colorsFor(output === undefined ? process.stdout : undefined);
  const text =
    format === 'pretty'
      ? formatPretty(result, { colors, showUnchecked, cwd: process.cwd() })
      : formatReport(report, format);
  if (output === undefined) process.stdout.write(text);
  else {
    save(output, text);
    process.stderr.write(`${summarize(report)}\n`);
  }
  const fails = report.verdict === 'fail' || (failOn !== undefined && reachesSeverity(report.findings, failOn));
  return fails ? ExitCode.failed : ExitCode.passed;
}

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (cause) {
    throw new IzriError(`Cannot write the report to ${file} (${describeError(cause)}). Pass another --output.`, {
      cause,
    });
  }
}
