import { Review, verify } from '@izri/engine/evidence';
import { printable } from '@izri/engine/internal';
import { deliver, type ReportFlags } from '../deliver.ts';
import type { ExitCode } from '../exit-code.ts';
import { readDescription } from '../read-text.ts';
import { clearAbandonedRuns } from '../verify/lease.ts';
import { withWorktreeRunner } from '../verify/worktree-runner.ts';

export interface VerifyFlags extends ReportFlags {
  readonly stubs: boolean;
  readonly hunks?: boolean;
}

export async function runVerify(flags: VerifyFlags): Promise<ExitCode> {
  const { base, head, offline, stubs, hunks = false } = flags;
  const review = new Review({ base, head, offline, description: readDescription(flags.description) });
  clearAbandonedRuns(review.checkout.repository);
  const say = (step: string): void => void process.stderr.write(`izri: ${printable(step)}\n`);
  return deliver(
    await verify(review, { stubs, hunks, withRunner: (use) => withWorktreeRunner(review, say, use) }),
    flags,
  );
}
