import http from 'node:http';
import https from 'node:https';
import { IzriError } from '@izri/engine';

const DEADLINE_MS = 10_000;

export function parseTarget(written: string): URL {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new IzriError('--target must be an http or https address, such as http://localhost:3000.');
  return url;
}

/** Makes one request, and follows no redirect. Any answer but a gateway's shows that the target is up. */
export async function requireTarget(url: URL): Promise<void> {
  const problem = await new Promise<string | undefined>((resolve) => {
    const request = (url.protocol === 'https:' ? https : http).get(
      url,
      { agent: false, signal: AbortSignal.timeout(DEADLINE_MS) },
      (response) => {
        const { statusCode = 0 } = response.destroy();
        resolve(statusCode >= 502 && statusCode <= 504 ? `it answers ${statusCode}` : undefined);
      },
    );
    request.on('error', ({ code = '', name }: NodeJS.ErrnoException) => {
      // The tests may be set up to accept a certificate that Node does not.
      resolve(/CERT|SIGNATURE/.test(code) ? undefined : name === 'AbortError' ? 'it does not answer in time' : code);
    });
  });
  if (problem !== undefined)
    throw new IzriError(
      `The target ${url.origin} is down (${problem}), so no test was judged. Start it, or pass another --target.`,
    );
}
