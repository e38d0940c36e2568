// Runs the project's own commands that come before its tests. A build is the dearest part of most runs that need one.
import { join } from 'node:path';
import { type Assessment, REASONS, type ScriptStep } from '@izri/engine/verify';
import { keepOutput, type Listing, listingOf } from './copy/build-output.ts';
import { type RunContext, summaryOfOutput } from './runners/adapter.ts';
import { mayRead } from './workspaces.ts';

export class Builder {
  /** What each step of a build wrote at the head, by that step and those before it. */
  private readonly outputs = new Map<string, () => void>();

  constructor(
    private readonly assessment: Assessment,
    private readonly scratch: string,
  ) {}

  /**
   * Gives why it failed. A step of a build runs only once on the head's source, and again when it or an earlier step
   * may read one of the `edited` files. Any other step may do more than write files, so it always runs.
   */
  async build(
    steps: readonly ScriptStep[],
    edited: readonly string[],
    context: RunContext,
  ): Promise<string | undefined> {
    const firstReader = steps.findIndex(({ folder }) => edited.some((file) => mayRead(folder, file, this.assessment)));
    let listing: Listing | undefined;
    for (const [index, step] of steps.entries()) {
      const isReusable = step.isBuild && (firstReader < 0 || index < firstReader);
      const key = JSON.stringify(steps.slice(0, index + 1));
      const writeAgain = isReusable ? this.outputs.get(key) : undefined;
      const before = isReusable && !writeAgain ? (listing ?? listingOf(context.root)) : undefined;
      writeAgain?.();
      const failure = writeAgain ? undefined : await this.run(step, context);
      if (failure !== undefined) return failure;
      listing = before && listingOf(context.root);
      if (before && listing) {
        const shelf = join(this.scratch, `.built-${this.outputs.size}`);
        this.outputs.set(key, keepOutput(context.root, before, listing, shelf));
      }
    }
    return undefined;
  }

  private async run({ text, folder }: ScriptStep, { root, run }: RunContext): Promise<string | undefined> {
    const finished = await run({ argv: text, cwd: join(root, folder) });
    // Tests of new code do not type-check against the old, and tsc writes its output all the same.
    const hasEmitted = this.assessment.config.verify.build === undefined && finished.code === 2 && /\btsc\b/.test(text);
    return finished.code === 0 || hasEmitted ? undefined : `${REASONS.buildFailed}: ${summaryOfOutput(finished)}`;
  }
}
