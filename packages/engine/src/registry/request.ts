import { createRequire } from 'node:module';
import type RegistryFetch from 'npm-registry-fetch';
import { asRecord, isRecord, once } from '../common/collections.ts';

/** The client takes longer to load than a small check takes to run, so only a run that needs it loads it. */
const registryFetch = once(() => createRequire(import.meta.url)('npm-registry-fetch') as typeof RegistryFetch);

const MAX_BODY_BYTES = 16 * 1024 * 1024;

export const TOO_MUCH = 'sent more than izri reads';

export type Answer =
  { readonly body: Record<string, unknown> } | { readonly notFound: true } | { readonly failure: string };

/** One anonymous GET. It never rejects, and a failure's text holds no part of the address. */
export async function requestJson(url: URL, accept: string, signal: AbortSignal): Promise<Answer> {
  if (signal.aborted) return { failure: 'did not answer in time' };
  // Not every stage of a connection honours the signal, so the deadline is also kept here.
  const deadline = new Promise<Answer>((resolve) => {
    signal.addEventListener(
      'abort',
      () => {
        resolve({ failure: 'did not answer in time' });
      },
      { once: true },
    );
  });
  return Promise.race([deadline, send(url, accept, signal)]);
}

async function send(url: URL, accept: string, signal: AbortSignal): Promise<Answer> {
  try {
    const options = { headers: { accept }, userAgent: 'izri', fetchRetries: 0, signal };
    const response = await registryFetch()(url.href, options);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_BODY_BYTES) return { failure: TOO_MUCH };
      chunks.push(chunk);
    }
    const body: unknown = JSON.parse(Buffer.concat(chunks).toString());
    return isRecord(body) ? { body } : { failure: 'did not answer with a JSON object' };
  } catch (error) {
    if (error instanceof SyntaxError) return { failure: 'did not answer with JSON' };
    const { statusCode, uri, code } = asRecord(error);
    // A 404 at the end of a redirect may come from a login page or a proxy.
    if (statusCode === 404)
      return isSameResource(uri, url) ? { notFound: true } : { failure: 'redirected to a missing page' };
    if (typeof statusCode === 'number') return { failure: `answered HTTP ${statusCode}` };
    return { failure: `could not be reached${typeof code === 'string' ? ` (${code})` : ''}` };
  }
}

function isSameResource(answered: unknown, asked: URL): boolean {
  const url = typeof answered === 'string' && URL.canParse(answered) ? new URL(answered) : undefined;
  return url?.host === asked.host && url.pathname === asked.pathname;
}
