// A browser's requests do not pass through Node, so Playwright is asked for them.
import { onBrowserContext } from '../../verify/browser/contexts.ts';
import { beginEntry, type CaptureSettings, type Note, type Owner } from './log.ts';
import { type LookedAtContext, lookAgainOnClose } from './second-look.ts';

interface BrowserRequest {
  url(): string;
  method(): string;
  headers(): Record<string, string>;
  resourceType(): string;
  frame(): { parentFrame(): unknown };
}

interface BrowserContext extends LookedAtContext {
  on(event: 'request' | 'requestfailed', listener: (request: BrowserRequest) => void): void;
  on(event: 'response', listener: (response: { request(): BrowserRequest; status(): number }) => void): void;
}

export function watchBrowsers(settings: CaptureSettings, ownerNow: () => Owner): void {
  onBrowserContext((context: BrowserContext): void => {
    const notes = new WeakMap<BrowserRequest, Note | undefined>();
    let notePage: Note | undefined;
    context.on('request', (request) => {
      const type = request.resourceType();
      if (!/^(document|fetch|xhr|script)$/.test(type)) return;
      const inBrowser = type === 'document' && isOfTopFrame(request) ? 'page' : 'script';
      notes.set(
        request,
        beginEntry(settings, request.url(), request.method(), Object.entries(request.headers()), () => ({
          ...ownerNow(),
          inBrowser,
        })),
      );
      if (inBrowser === 'page') notePage = notes.get(request) ?? notePage;
    });
    context.on('response', (response) => notes.get(response.request())?.({ status: response.status() }));
    context.on('requestfailed', (request) => notes.get(request)?.({ error: 'the request failed' }));
    lookAgainOnClose(
      context,
      () => ownerNow().hasFailed === true,
      (mayHaveElement) => notePage?.({ mayHaveElement }),
    );
  });
}

function isOfTopFrame(request: BrowserRequest): boolean {
  try {
    return request.frame().parentFrame() === null;
  } catch {
    // A new window's first request comes before its frame.
    return true;
  }
}
