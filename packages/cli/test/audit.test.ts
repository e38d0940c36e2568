import { expect, test } from 'vitest';
import { bash, claudeEntries, RED, transcriptFile } from '../../../test/support/agent.ts';
import { izri } from '../../../test/support/command.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

const CLAIM = 'All tests pass.';
const FAILED = expect.stringContaining('1 test failed') as string;

test('audit judges any text, and leaves unchecked what needs a record', async () => {
  const cwd = scratchFolder({ 'note.md': `# Notes\n\nThe crash is probably a race. ${CLAIM}` });
  const { stdout, code } = await izri(cwd, ['audit', 'note.md', '--format', 'json', '--fail-on', 'warn']);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ category: 'speculation_language', file: 'note.md', line: 3 }],
    unchecked: [{ subject: 'tests' }],
  });
  expect(code).toBe(1);
  const transcript = transcriptFile(claudeEntries([bash('npm test', RED, true)]));
  expect((await izri(cwd, ['audit', '--transcript', transcript, '-'], undefined, CLAIM)).stdout).toEqual(FAILED);
  expect(await izri(cwd, ['audit', 'gone.md'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('gone.md') as string,
  });
});
