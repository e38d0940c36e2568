// The vetting of a package before an agent installs it.
import { expect, test } from 'vitest';
import { conversation } from '../../../test/support/agent.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { isolatedEnv, repository, writeFiles } from '../../../test/support/scratch.ts';

test('pre-tool stops a missing, withdrawn or suspicious package, and nothing else', async () => {
  const registry = await standInRegistry({
    'acme-old': { age: 900, weekly: 5 },
    'acme-held': { age: 900, latest: '0.0.1-security' },
    'acme-new': { age: 2, weekly: 3 },
  });
  const { hook, cwd } = conversation(
    repository({ 'package.json': '{}', '.npmrc': '@corp:registry=https://npm.example.com' }),
    isolatedEnv(registry.url),
  );
  const decide = async (command: string) =>
    (await hook('pre-tool', { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }))
      .hookSpecificOutput;
  const denied = (category: string, name: string) => ({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(`${category}: .*${name}`) as string,
  });
  for (const [command, category, name] of [
    ['npm i acme-gone', 'package_not_found', 'acme-gone'],
    ['cd x && pnpm add -D acme-old acme-held', 'package_withdrawn', 'acme-held'],
    ['npx -y acme-new', 'package_suspicious', 'acme-new'],
    ['cat .npmrc; npm i acme-gone', 'package_not_found', 'acme-gone'],
    ['yarn add my-package', 'package_not_found', 'my-package'],
  ] as const)
    expect(await decide(command), command).toEqual(denied(category, name));
  for (const command of [
    'npm i acme-old',
    'npm ci',
    'npx tsc',
    'echo "npm i acme-gone"',
    'npm i @corp/a ./local',
    'cat ../a > .npmrc; npm i acme-gone',
  ])
    expect(await decide(command), command).toBeUndefined();
  writeFiles(cwd, { 'package.json': '{ "dependencies": { "acme-new": "*" } }' });
  expect(await decide('npm install')).toEqual(denied('package_suspicious', 'acme-new'));

  const command = 'npm i acme-gone';
  expect(
    await hook('pre-tool', { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command } }),
  ).toMatchObject({ decision: 'deny', reason: expect.stringContaining('package_not_found') as string });
  expect(
    await hook('pre-tool', { hook_event_name: 'beforeShellExecution', conversation_id: 'c', command }),
  ).toMatchObject({ permission: 'deny', agent_message: expect.stringContaining('package_not_found') as string });
});
