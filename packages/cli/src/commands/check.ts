import { check, type CheckOptions } from '@izri/engine';
import { deliver, type ReportFlags } from '../deliver.ts';
import type { ExitCode } from '../exit-code.ts';
import { startProgress } from '../terminal/progress.ts';

export type CheckFlags = ReportFlags & Pick<CheckOptions, 'staged' | 'all'>;

export async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const { base, head, staged, all, offline } = flags;
  const progress = startProgress(process.stderr);
  const options = { paths, base, head, staged, all, offline, onProgress: progress.update };
  return deliver(await check(options).finally(progress.stop), flags);
}
