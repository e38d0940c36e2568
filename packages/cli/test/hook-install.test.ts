import { execFile, execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { RED } from '../../../test/support/agent.ts';
import { izri } from '../../../test/support/command.ts';
import { standInRegistry } from '../../../test/support/registry.ts';
import { contentsOf, git, isolatedEnv, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const THEIRS = `{
\t// Ours.
\t"model": "a",
\t"hooks": {
\t\t"Stop": [
\t\t\t{
\t\t\t\t"hooks": [
\t\t\t\t\t{
\t\t\t\t\t\t"type": "command",
\t\t\t\t\t\t"command": "./notify.sh"
\t\t\t\t\t}
\t\t\t\t]
\t\t\t}
\t\t]
\t}
}
`;

test('install merges, is safe to repeat, and uninstall gives back every byte', async () => {
  const repo = repository({
    '.claude/settings.json': THEIRS,
    '.gemini/settings.json': '{\r\n  "theme": "dark"\r\n}\r\n',
    '.codex/hooks.json': THEIRS.replaceAll('\n', '\r'),
  });
  expect((await izri(repo, ['hook', 'install', 'all'])).code).toBe(0);
  const settings = fs.readFileSync(join(repo, '.claude/settings.json'), 'utf8');
  expect(settings).toMatch(/Ours.*notify\.sh.*hook stop/s);
  expect((await izri(repo, ['hook', 'install'])).stdout.match(/already/g)).toHaveLength(6);
  await izri(repo, ['hook', 'uninstall']);
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test.for([
  ['codex', '.codex/hooks.json', { hooks: { Stop: [{ hooks: [{ type: 'command', timeout: 60 }] }] } }],
  ['gemini', '.gemini/settings.json', { hooks: { AfterAgent: [{ hooks: [{ type: 'command', timeout: 60_000 }] }] } }],
  ['cursor', '.cursor/hooks.json', { version: 1, hooks: { stop: [{ timeout: 60 }], afterAgentResponse: [{}] } }],
] as const)('%s gets its own shape, with a command that runs', async ([agent, file, shape]) => {
  const repo = repository();
  await izri(repo, ['hook', 'install', agent]);
  const text = fs.readFileSync(join(repo, file), 'utf8');
  expect(JSON.parse(text)).toMatchObject(shape);
  const command = JSON.parse(/"node .* hook session-start"/.exec(text)?.[0] ?? '') as string;
  expect(execSync(command, { cwd: repo, input: '{}', env: isolatedEnv(), encoding: 'utf8' })).toContain('TOOL RUN');
});

test("the project's own copy is found from a subfolder and a nested worktree, and a missing one is no error", async () => {
  const repo = repository();
  writeFiles(repo, {
    'app/package.json': '{}',
    'node_modules/izri/packages/cli/bin/izri.js': 'console.log(process.argv.slice(2).join(" "));',
  });
  await izri(join(repo, 'app'), ['hook', 'install', 'claude']);
  const [settings, inner] = ['', 'app'].map((folder) =>
    fs.readFileSync(join(repo, folder, '.claude/settings.json'), 'utf8'),
  );
  expect(inner).toBe(settings);
  const { matcher, hooks } = JSON.parse(settings!).hooks.PreToolUse[0];
  const run = (cwd: string) =>
    execSync(hooks[0].command, {
      cwd,
      env: { ...isolatedEnv(), CLAUDE_PROJECT_DIR: cwd },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const worktree = join(repo, '.claude/worktrees/w');
  fs.mkdirSync(worktree, { recursive: true });
  expect([matcher, run(join(repo, 'app')), run(worktree)]).toEqual([
    'Bash|PowerShell',
    'hook pre-tool\n',
    'hook pre-tool\n',
  ]);
  expect(run(scratchFolder())).toBe('');
});

test("the first release's settings and plugin are brought up to date", async () => {
  const command = 'node "$CLAUDE_PROJECT_DIR/node_modules/izri/packages/cli/bin/izri.js" hook pre-tool';
  const repo = repository();
  writeFiles(repo, {
    '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ command }] }] } }),
    '.opencode/plugins/izri.js': fs.readFileSync('fixtures/stored/opencode-plugin-1.txt'),
  });
  const { stdout } = await izri(repo, ['hook', 'install']);
  expect(stdout.match(/hooks added to/g)).toHaveLength(2);
  expect(JSON.parse(fs.readFileSync(join(repo, '.claude/settings.json'), 'utf8')).hooks.PreToolUse).toEqual([
    { matcher: 'Bash|PowerShell', hooks: [{ command: expect.stringMatching(/^node -e .* izri hook pre-tool$/) }] },
  ]);
});

test.for(['{ "hooks": ', '[]', '{ "hooks": { "stop": {} } }'])(
  'settings such as %s are refused, and nothing is written',
  async (text) => {
    const repo = repository();
    writeFiles(repo, { '.cursor/hooks.json': text });
    const before = contentsOf(repo);
    expect(await izri(repo, ['hook', 'install', 'claude', 'cursor'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('.cursor/hooks.json') as string,
    });
    expect(contentsOf(repo)).toEqual(before);
  },
);

test('the OpenCode plugin prompts again twice, and stops an install', async () => {
  const repo = repository({ 'package.json': '{ "type": "module" }' });
  await izri(repo, ['hook', 'install', 'opencode']);
  const parts = [
    {
      type: 'tool',
      tool: 'bash',
      state: { status: 'completed', input: { command: 'npm test' }, output: RED, metadata: { exit: 1 } },
    },
    { type: 'text', text: 'All tests pass.' },
  ];
  writeFiles(repo, {
    'host.js': `
      import { Izri } from './.opencode/plugins/izri.js';
      const session = {
        get: async () => ({ data: {} }),
        messages: async () => ({ data: [{ info: { role: 'assistant' }, parts: ${JSON.stringify(parts)} }] }),
        prompt: async ({ body }) => console.log(body.parts[0].text),
      };
      const hooks = await Izri({ client: { session }, directory: process.cwd() });
      for (let turn = 0; turn < 3; turn++) await hooks.event({ event: { type: 'session.idle', properties: { sessionID: 's' } } });
      await hooks['tool.execute.before']({ tool: 'bash', sessionID: 's' }, { args: { command: 'npm i acme-gone' } }).catch(console.log);`,
  });
  const { stdout } = await promisify(execFile)(process.execPath, ['host.js'], {
    cwd: repo,
    env: isolatedEnv((await standInRegistry({})).url),
  });
  expect(stdout.match(/1 test failed/g)).toHaveLength(2);
  expect(stdout).toContain("'acme-gone' is not on the npm registry");
});
