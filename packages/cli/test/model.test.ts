import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { changeOf } from '../../../test/support/evidence.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

const OLD = `it('old', () => expect(total()).toBeDefined());\n`;

async function withModel(content: string, status = 200) {
  const requests: { authorization?: string; body: string }[] = [];
  const server = http.createServer(async (request, response) => {
    requests.push({ authorization: request.headers.authorization, body: await text(request) });
    response
      .writeHead(request.url === '/v1/chat/completions' ? status : 404)
      .end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const env = {
    IZRI_OFFLINE: '0',
    IZRI_MODEL_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    IZRI_MODEL: 'small',
    IZRI_MODEL_KEY: 'secret-key',
  };
  const before = { 'a.test.js': OLD, '.izri/config.yml': 'rules: { weak_assertion: error }' };
  return { requests, ...changeOf(before, { 'a.test.js': `${OLD}it('new', () => expect(tax()).toBeTruthy());` }, env) };
}

test('a model may point at a claim in a description, and the diff decides', async () => {
  const claim = (subject: string) => ({ sentence: 1, kind: 'file', subject, operation: 'changed' });
  const { run } = await withModel(JSON.stringify({ claims: ['a.test.js', 'package.json', 'invented.js'].map(claim) }));
  const file = join(scratchFolder({ body: 'Both a.test.js and package.json got some love.' }), 'body');
  expect((await run('check', '--description', file)).findings).toMatchObject([
    { subject: 'package.json', evidence: { observed: expect.stringContaining('as small reads it') as string } },
  ]);
});

test("a model's finding is marked, is at most a warning, and must quote a line that the change wrote", async () => {
  const quotes = ['expect(tax()).toBeTruthy()', 'expect(invented).toBe(1)', 'expect(total()).toBeDefined()'];
  const findings = quotes.map((quote) => ({ line: 7, quote, reason: 'Any number passes.' }));
  const { run, requests } = await withModel(`Sure!\n\`\`\`json\n${JSON.stringify({ findings })}\n\`\`\``);
  expect((await run('report', '--offline')).findings).toEqual([]);
  expect(requests).toEqual([]);

  const report = await run('report');
  expect(report).toMatchObject({
    verdict: 'pass',
    findings: [{ category: 'weak_assertion', line: 2, severity: 'warn', advisory: true, fromModel: true }],
  });
  expect(requests).toMatchObject([
    { authorization: 'Bearer secret-key', body: expect.not.stringContaining('total()') },
  ]);
  expect(JSON.stringify(report)).not.toContain('secret-key');
});

test.for([
  ['no JSON here', 200],
  ['{}', 500],
] as const)('a model that answers %j with %i fails nothing', async ([content, status]) => {
  const { run } = await withModel(content, status);
  expect(await run('report')).toMatchObject({ code: 0, findings: [], unchecked: [{ subject: 'weak_assertion' }] });
});
