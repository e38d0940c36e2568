import { reportOnChange } from '@izri/engine/evidence';
import { deliver, type ReportFlags } from '../deliver.ts';
import type { ExitCode } from '../exit-code.ts';
import { startProgress } from '../terminal/progress.ts';

export async function runReport(flags: ReportFlags): Promise<ExitCode> {
  const { base, head, offline } = flags;
  const progress = startProgress(process.stderr);
  return deliver(
    await reportOnChange({ base, head, offline, onProgress: progress.update }).finally(progress.stop),
    flags,
  );
}
