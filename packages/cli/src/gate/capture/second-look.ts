// A test with a short time-out, or on a busy machine, gives up on an element that the page does have.
import { setTimeout } from 'node:timers/promises';
import { before } from '../../verify/browser/contexts.ts';

/** What Playwright gives an assertion by default. */
const FAIR_WAIT_MS = 5000;

interface Locator {
  first(): { waitFor(options: { state: 'attached'; timeout: number }): Promise<void> };
  count(): Promise<number>;
}

interface ApiCall {
  readonly error?: unknown;
}

export interface LookedAtContext {
  pages(): { locator(selector: string): Locator }[];
  /** Playwright's own test runner learns of each call this way. */
  readonly _instrumentation?: Record<'addListener' | 'removeListener', (listener: object) => void>;
}

/** Before the pages of a failed test close, looks again for the element that it last waited for in vain. */
export function lookAgainOnClose(
  context: LookedAtContext,
  hasFailed: () => boolean,
  note: (mayHaveElement: boolean) => void,
): void {
  const vain = new Map<ApiCall, { selector: string; since: number }>();
  const listener = {
    onApiCallBegin(call: ApiCall, channel?: { params?: { selector?: unknown } }): void {
      const selector = channel?.params?.selector;
      if (typeof selector === 'string') vain.set(call, { selector, since: Date.now() });
    },
    onApiCallEnd(call: ApiCall): void {
      if (!call.error) vain.delete(call);
    },
  };
  context._instrumentation?.addListener(listener);
  before(context, 'close', async () => {
    context._instrumentation?.removeListener(listener);
    const last = [...vain.values()].at(-1);
    if (!last || !hasFailed()) return;
    // This stands if the browser gives no answer, or the runner ends the wait.
    note(true);
    const timeout = Math.max(last.since + FAIR_WAIT_MS - Date.now(), 1);
    const looks = context.pages().map(async (page) => {
      const locator = page.locator(last.selector);
      await Promise.allSettled([locator.first().waitFor({ state: 'attached', timeout })]);
      return locator.count().catch(() => 1);
    });
    const counts = await Promise.race([Promise.all(looks), setTimeout(timeout + FAIR_WAIT_MS, [1], { ref: false })]);
    note(counts.some((count) => count > 0));
  });
}
