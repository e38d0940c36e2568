import { createRequire } from 'node:module';
import type RegistryFetch from 'npm-registry-fetch';
import { asRecord, isRecord, once } from '../common/collections.ts';

/** The client takes longer to load than a small check takes to run, so only a run that needs it loads it. */
const registryFetch = once(() => createRequire(import.meta.url)('npm-registry-fetch') as typeof RegistryFetch);

const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;

export const TOO_MUCH = 'sent more than izri reads';
export const TOO_LATE = 'did not answer in time';

export type Miss = { readonly notFound: true } | { readonly failure: string };
export type Reply = { readonly body: Record<string, unknown> } | Miss;

interface Request {
  readonly accept: string;
  readonly maxBytes: number;
  readonly signal: AbortSignal;
  /** Called when the answer starts. */
  readonly onResponse?: () => void;
}

export function whyFailed(miss: Miss): string {
  return `the registry ${'failure' in miss ? miss.failure : 'answered 404'}`;
}

export async function requestJson(url: URL, accept: string, signal: AbortSignal): Promise<Reply> {
  const reply = await requestBytes(url, { accept, signal, maxBytes: MAX_DOCUMENT_BYTES });
  if (!('bytes' in reply)) return reply;
  try {
    const body: unknown = JSON.parse(reply.bytes.toString());
    return isRecord(body) ? { body } : { failure: 'did not answer with a JSON object' };
  } catch {
    return { failure: 'did not answer with JSON' };
  }
}

/** One anonymous GET. It never rejects, and a failure's text holds no part of the address. */
export async function requestBytes(url: URL, request: Request): Promise<{ readonly bytes: Buffer } | Miss> {
  const { signal } = request;
  if (signal.aborted) return { failure: TOO_LATE };
  // Not every stage of a connection honours the signal, so the deadline is also kept here.
  const deadline = new Promise<Miss>((resolve) => {
    signal.addEventListener(
      'abort',
      () => {
        resolve({ failure: TOO_LATE });
      },
      { once: true },
    );
  });
  return Promise.race([deadline, send(url, request)]);
}

async function send(
  url: URL,
  { accept, maxBytes, signal, onResponse }: Request,
): Promise<{ readonly bytes: Buffer } | Miss> {
  try {
    // A version that was published a minute ago must not be hidden by a proxy's copy.
    const options = { headers: { accept, 'cache-control': 'no-cache' }, userAgent: 'izri', fetchRetries: 0, signal };
    const response = await registryFetch()(url.href, options);
    onResponse?.();
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > maxBytes) return { failure: TOO_MUCH };
      chunks.push(chunk);
    }
    return { bytes: Buffer.concat(chunks) };
  } catch (error) {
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
