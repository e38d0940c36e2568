import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { isolatedEnv, repository, scratchFolder } from '../support/scratch.ts';
import { startIzri } from '../support/server.ts';
import { binIn, run } from './use.ts';

test('the server starts from its own tarball beside izri', async () => {
  const home = scratchFolder({ 'package.json': '{ "private": true }' });
  const [{ izri, server }, bin] = [inject('tarballs'), binIn(home)];
  run(home, `npm install --engine-strict "${izri}" "${server}"`);
  const repo = repository({ 'a.js': "import './gone.js';" });
  const { token } = JSON.parse(run(home, `node "${bin}" project add shop --repo "${repo}" --format json`));
  const { output } = await startIzri(['serve', '--port', '0', '--data', join(home, 'izri-data')], isolatedEnv(), bin);
  const env = { ...isolatedEnv(), IZRI_API_URL: /http:\S+/.exec(output.stdout)?.[0], IZRI_API_TOKEN: token };
  run(repo, `node "${bin}" upload --skipped "no tests"`, env);
  expect(JSON.parse(run(repo, `node "${bin}" report --format json`, env))).toMatchObject({
    verdict: 'warn',
    producers: [{ result: 'SKIPPED' }],
  });
});
