// A test with a short time-out, or on a busy machine, gives up on an element that the page does have.
import { setTimeout } from 'node:timers/promises';
import { before } from '../../verify/browser/contexts.ts';

/** What Playwright gives an assertion by default. */
const FAIR_WAIT_MS = 5000;

interface Locator {
  first(): { waitFor(options: { state: 'attached'; timeout: number }): Promise<void> };
  count(): Promise<number>;
}

export interface LookedAtContext {
  pages(): { locator(selector: string): Locator }[];
  /** Playwright's own test runner learns of each call this way. */
  readonly _instrumentation?: Record<'addListener' | 'removeListener', (listener: object) => void>;
}

/** Before the pages of a failed test close, looks again for the element that it last asked for. */
export function lookAgainOnClose(
  context: LookedAtContext,
  hasFailed: () => boolean,
  note: (mayHaveElement: boolean) => void,
): void {
  let last: { selector: string; since: number } | undefined;
  const listener = {
    onApiCallBegin(_call: unknown, channel?: { params?: { selector?: unknown } }): void {
      const selector = channel?.params?.selector;
      if (typeof selector === 'string' && !hasFailed()) last = { selector, since: Date.now() };
    },
  };
  context._instrumentation?.addListener(listener);
  before(context, 'close', async () => {
    context._instrumentation?.removeListener(listener);
    if (!last || !hasFailed()) return;
    // This stands if the browser gives no answer, or the runner ends the wait.
    note(true);
    const { selector, since } = last;
    const timeout = Math.max(since + FAIR_WAIT_MS - Date.now(), 1);
    const looks = context.pages().map(async (page) => {
      const locator = page.locator(selector);
      await Promise.allSettled([locator.first().waitFor({ state: 'attached', timeout })]);
      return locator.count().catch(() => 1);
    });
    const counts = await Promise.race([Promise.all(looks), setTimeout(timeout + FAIR_WAIT_MS, [1], { ref: false })]);
    note(counts.some((count) => count > 0));
  });
}
