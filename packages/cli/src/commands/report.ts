import { deliver, type ReportFlags } from '../deliver.ts';
import type { ExitCode } from '../exit-code.ts';
import { readDescription } from '../read-text.ts';
import { verdictOn } from '../team/verdict.ts';
import { startProgress } from '../terminal/progress.ts';

export async function runReport(flags: ReportFlags): Promise<ExitCode> {
  const { base, head, offline } = flags;
  const description = readDescription(flags.description);
  const progress = startProgress(process.stderr);
  return deliver(
    await verdictOn({ base, head, offline, description, onProgress: progress.update }).finally(progress.stop),
    flags,
  );
}
