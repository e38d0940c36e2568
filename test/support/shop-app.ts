import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const PAGE = '<!doctype html><title>Shop</title><h1>Shop</h1><button id="buy">Buy</button>';

/** A small application on loopback, with a route for each way that a test can end. */
export async function startShop() {
  const server = http.createServer(async (request, response) => {
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    const send = (status: number, body: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const sent = await text(request);
    // Answers come back in another order than their requests went out.
    await new Promise((resolve) => setTimeout(resolve, (sent.length * 7) % 20));
    const status = /^GET \/status\/(\d+)/.exec(route)?.[1];
    if (status) send(Number(status), { error: `As asked, for ${request.headers.authorization}` });
    else if (route === 'GET /') response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    else if (route === 'GET /total') send(200, { total: 404 });
    else if (route === 'POST /api')
      send(
        ...(JSON.parse(sent).action === 'list' ? ([200, {}] as const) : ([400, { error: 'unknown action' }] as const)),
      );
    else if (route !== 'GET /hang') send(route.endsWith(' /total') ? 405 : 404, { error: 'Not found' });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop };
}

const status = (path: string, expected: number) => `assert.equal((await call('${path}')).status, ${expected});`;

/** Each test's title ends with the verdict that it must get. */
export const EVERY_VERDICT: Record<string, string> = {
  'a total, verified': `assert.equal((await (await call('/total')).json()).total, 404);`,
  'an expected 404, verified': status('/gone', 404),
  'a wrong total that is 404, failed_live': `assert.equal((await (await call('/total')).json()).total, 200);`,
  'a wrong value after an expected 404, failed_live': `${status('/gone', 404)} assert.equal((await (await call('/total')).json()).total, 200);`,
  'a 500, failed_live': `assert.ok((await call('/status/500')).ok);`,
  'no refusal, failed_live': status('/total', 403),
  'a route, hallucinated': status('/v2/total', 200),
  'a route with no status in the message, hallucinated': `assert.ok((await call('/v3/total')).ok);`,
  'a method, hallucinated': `assert.ok((await call('/total', { method: 'PUT' })).ok);`,
  'an action, hallucinated': `const { id } = await (await call('/api', { method: 'POST', body: '{"action":"make"}' })).json(); assert.ok(id.length);`,
  'a payload, through node:http, hallucinated': `assert.equal(await new Promise((done) => http.get(process.env.BASE_URL + '/status/422', (one) => done(one.resume().statusCode))), 200);`,
  'a gateway, inconclusive': status('/status/503', 200),
  'a rate limit, inconclusive': status('/status/429', 200),
  'a sign-in, inconclusive': `assert.ok((await call('/status/401?key=secret-in-query', { headers: { authorization: 'Token secret-in-header' } })).ok);`,
  'a time-out, inconclusive': `await call('/hang', { signal: AbortSignal.timeout(300) });`,
  'no request, unverified': 'assert.ok(process.env.BASE_URL);',
};

/** The incident: 40 tests, of which all but two call an action that does not exist. */
export const INCIDENT: Record<string, string> = Object.fromEntries(
  Array.from({ length: 40 }, (_, index) => {
    const isReal = index % 20 === 7;
    const body = JSON.stringify({ action: isReal ? 'list' : 'create', padding: 'x'.repeat(index) });
    return [
      `case ${index}, ${isReal ? 'verified' : 'hallucinated'}`,
      `await new Promise((done) => setTimeout(done, ${(index * 13) % 30})); assert.ok((await call('/api', { method: 'POST', body: '${body}' })).ok);`,
    ];
  }),
);

export function testFile(
  prelude: string,
  tests: Record<string, string>,
  { declare = 'test', suite = '', isModule = true } = {},
) {
  const load = (name: string) =>
    isModule ? `import ${name} from 'node:${name}';` : `const ${name} = require('node:${name}');`;
  const cases = Object.entries(tests).map(
    ([title, body]) =>
      `${title.startsWith('skipped') ? 'test.skip' : declare}('${title}', async () => {\n  ${body}\n});`,
  );
  const call = 'const call = (path, options) => fetch(process.env.BASE_URL + path, options);';
  return [prelude, load('assert'), load('http'), call, suite && `${suite} () => {`, ...cases, suite && '});', ''].join(
    '\n',
  );
}

export function wrongVerdicts(
  tests: readonly { name: string; verdict: string; quarantined: boolean; evidence: object }[] = [],
) {
  return tests.filter(
    ({ name, verdict, quarantined }) => !name.endsWith(verdict) || quarantined !== (verdict === 'hallucinated'),
  );
}
