import { expect, test } from 'vitest';
import { changeOf, junit } from '../../../test/support/evidence.ts';
import { mcpClient } from '../../../test/support/mcp.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { isolatedEnv } from '../../../test/support/scratch.ts';

test('a real client lists and calls every tool', async () => {
  const registry = await standInRegistry({ 'acme-old': { age: 900, weekly: 5 }, 'acme-new': { age: 2, weekly: 3 } });
  const { repo, upload } = changeOf({}, { 'a.js': "import './gone.js';" });
  const { tools, call } = await mcpClient(repo, isolatedEnv(registry.url));
  expect(tools.filter(({ outputSchema }) => outputSchema).map(({ name }) => name)).toEqual([
    'check_hallucinations',
    'check_test_efficacy',
    'check_package',
  ]);

  expect(await call('check_hallucinations', { description: 'Added tests.' })).toMatchObject({
    verdict: 'warn',
    signals: {
      hallucination: {
        findings: [{ category: 'description_unsupported' }, { category: 'import_unresolved', file: 'a.js' }],
      },
    },
  });
  expect(await call('check_hallucinations', { base: 'nowhere' })).toMatchObject({ isError: true });

  expect(await call('check_test_efficacy', { test_run_id: 'HEAD' })).toMatchObject({ isError: true });
  await upload(junit('adds', '!subtracts'));
  const { test_run_id } = await call('check_hallucinations', { head: 'HEAD' });
  expect(await call('check_test_efficacy', { test_run_id })).toMatchObject({
    test_run_id,
    verdict: 'fail',
    tests: { counts: { passed: 1, failed: 1 } },
  });

  const statuses = [];
  for (const name of ['acme-old', 'acme-new', 'acme-gone', 'acme-old@99', 'Not A Name'])
    statuses.push((await call('check_package', { name })).status);
  expect(statuses).toEqual(['exists', 'suspicious', 'not_found', 'version_not_found', 'unknown']);
});
