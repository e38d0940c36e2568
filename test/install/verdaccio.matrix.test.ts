// Verdaccio brings over 200 packages, so it is installed here and only `npm run test:install:matrix` runs this.
import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { check } from '@izri/engine';
import { expect, onTestFinished, test } from 'vitest';
import { standInRegistry } from '../support/registry.ts';
import { isolatedEnv, repository, scratchFolder, writeFiles } from '../support/scratch.ts';
import { run } from './use.ts';

async function startVerdaccio() {
  const folder = scratchFolder({ 'package.json': '{ "private": true }' });
  run(folder, 'npm install --ignore-scripts verdaccio@6.1.6');
  const { runServer } = createRequire(join(folder, 'package.json'))('verdaccio');
  const config = {
    self_path: join(folder, 'config.yaml'),
    storage: join(folder, 'storage'),
    uplinks: {},
    web: { enable: false },
    logs: { type: 'stdout', level: 'fatal' },
    packages: { '@locked/*': { access: '$authenticated', publish: '$all' }, '**': { access: '$all', publish: '$all' } },
  };
  const server = (await runServer(config)) as Server;
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function publish(url: string, name: string) {
  const tarball = `${name.split('/').at(-1)}-1.0.0.tgz`;
  const version = { name, version: '1.0.0', dist: { tarball: `${url}/${name}/-/${tarball}` } };
  const body = {
    name,
    'dist-tags': { latest: '1.0.0' },
    versions: { '1.0.0': version },
    _attachments: { [tarball]: { data: 'AAAA', length: 3 } },
  };
  const response = await fetch(`${url}/${name.replace('/', '%2f')}`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  expect(response.status).toBe(201);
}

test('look-ups against a real Verdaccio with no uplink', async () => {
  const url = await startVerdaccio();
  for (const name of ['acme-used', '@acme/unused', '@locked/secret']) await publish(url, name);
  // Verdaccio has no downloads API.
  const downloads = await standInRegistry({ 'acme-used': { weekly: 5000 }, '@acme/unused': { weekly: 2 } });

  const repo = repository({ 'package.json': '{}' });
  const names = ['acme-used', '@acme/unused', 'acme-never', '@acme/never', '@locked/secret', '@locked/never'];
  writeFiles(repo, {
    'package.json': JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) }, null, 2),
  });
  const { report } = await check({ cwd: repo, env: { ...isolatedEnv(url), IZRI_DOWNLOADS_URL: downloads.url } });

  expect(report.findings.map(({ category, subject }) => `${category} ${subject}`)).toEqual([
    'package_suspicious @acme/unused',
    'package_not_found acme-never',
    'package_not_found @acme/never',
    'check_incomplete @locked/secret',
  ]);
  expect(report.unchecked.map(({ subject, reason }) => `${subject}: ${reason}`)).toEqual([
    '@locked/secret: the registry answered HTTP 401',
    '@locked/never: the registry answered HTTP 401',
  ]);
});
