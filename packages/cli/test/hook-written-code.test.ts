// The hooks' checks of the code that the agent wrote.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, conversation, edit, GREEN, RED, write } from '../../../test/support/agent.ts';
import { commit, repository, scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const PROJECT = {
  'package.json': '{}',
  'tax.ts': 'export const rate = 1;',
  'cart.ts': "import { rate } from './tax';",
};
const INVENTED = "import { calcTax } from './tax';";

test('is reported after the edit, blocks at the end, and is let be in later turns', async () => {
  const { hook, stop, cwd } = conversation(repository(PROJECT));
  writeFiles(cwd, { 'new.ts': INVENTED, 'theirs.ts': "import './gone';" });
  const call = write(join(cwd, 'new.ts'), INVENTED);
  const { hookSpecificOutput } = await hook('post-tool', {
    hook_event_name: 'PostToolUse',
    tool_name: 'Write',
    tool_input: call.input,
    tool_response: {},
  });
  expect(hookSpecificOutput?.additionalContext).toContain("export_missing: new.ts:1 tax.ts does not export 'calcTax'");
  const { reason } = await stop([call], 'Here it is.');
  expect(reason).toContain('calcTax');
  expect(reason).not.toContain('gone');
  expect(await stop([call], 'As you wish.')).toEqual({});
});

test('is checked when it is committed, and when it breaks another file', async () => {
  const { stop, cwd } = conversation(repository(PROJECT));
  commit(cwd, { 'tax.ts': 'export const vat = 1;' });
  expect((await stop([edit('tax.ts', 'rate', 'vat'), bash('git commit -am vat')], 'Here it is.')).reason).toContain(
    'cart.ts:1',
  );
});

test('a weakened test is reported after its edit, and blocks only where it had failed', async () => {
  const suite = (matcher: string) => `test('applies coupon', () => {\n  expect(total()).${matcher};\n});\n`;
  const { hook, stop, cwd } = conversation(repository({ 'cart.test.ts': suite('toBe(9)') }));
  writeFiles(cwd, { 'cart.test.ts': suite('toBeDefined()') });
  const loosen = edit(join(cwd, 'cart.test.ts'), 'toBe(9)', 'toBeDefined()');
  const payload = { session_id: 'two', tool_name: 'Edit', tool_input: loosen.input, tool_response: {} };
  expect((await hook('post-tool', payload)).hookSpecificOutput?.additionalContext).toContain(
    'assertion_weakened: cart.test.ts:2',
  );
  expect(await stop([loosen], 'Here it is.')).toEqual({});
  expect((await stop([bash('npm test', RED, true), loosen, bash('npm test', GREEN)], 'Here it is.')).reason).toContain(
    'it failed in `npm test`, and then expect(total()).toBe(9) became',
  );
});

test('is not checked outside a repository', async () => {
  expect(
    await conversation(scratchFolder({ ...PROJECT, 'new.ts': INVENTED })).stop(
      [write('new.ts', INVENTED)],
      'Here it is.',
    ),
  ).toEqual({});
});
