// A browser's requests do not pass through Node, so Playwright is asked for them.
import Module from 'node:module';
import { beginEntry, type CaptureSettings, type Note, type Owner } from './log.ts';

interface BrowserRequest {
  url(): string;
  method(): string;
  headers(): Record<string, string>;
  resourceType(): string;
  frame(): { parentFrame(): unknown };
}

interface BrowserContext {
  on(event: 'request' | 'requestfailed', listener: (request: BrowserRequest) => void): void;
  on(event: 'response', listener: (response: { request(): BrowserRequest; status(): number }) => void): void;
}

export function watchBrowsers(settings: CaptureSettings, ownerNow: () => Owner): void {
  const watch = (context: BrowserContext): void => {
    const notes = new WeakMap<BrowserRequest, Note | undefined>();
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
    });
    context.on('response', (response) => notes.get(response.request())?.({ status: response.status() }));
    context.on('requestfailed', (request) => notes.get(request)?.({ error: 'the request failed' }));
  };

  const load = Reflect.get(Module, '_load') as (...args: unknown[]) => unknown;
  let isPatched = false;
  Reflect.set(Module, '_load', function (this: unknown, ...args: unknown[]) {
    const loaded = load.apply(this, args);
    const chromium =
      args[0] === 'playwright-core' && !isPatched ? (loaded as { chromium?: object }).chromium : undefined;
    if (!chromium) return loaded;
    isPatched = true;
    const browserType = Object.getPrototypeOf(chromium) as object;
    after(browserType, 'launchPersistentContext', watch);
    for (const method of ['launch', 'connect', 'connectOverCDP'])
      after(browserType, method, (browser: object) => {
        after(browser, 'newContext', watch);
      });
    return loaded;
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

/** Shows `look` what an asynchronous method resolves to. */
function after(target: object, method: string, look: (result: never) => void): void {
  const original = Reflect.get(target, method) as (...args: unknown[]) => Promise<never>;
  Reflect.set(target, method, async function (this: unknown, ...args: unknown[]) {
    const result = await original.apply(this, args);
    look(result);
    return result;
  });
}
