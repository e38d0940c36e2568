import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, inject, test } from 'vitest';
import { BIN } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';
import { shop } from './shop.ts';

test("with the manual's set-up, Neovim shows diagnostics, a hover and a quick fix", async () => {
  const { repo, env } = await shop();
  const setUp = /^```lua\n(.*?)^```/ms.exec(fs.readFileSync('docs/editors.md', 'utf8'))?.[1] ?? '';
  const tools = scratchFolder({ 'init.lua': setUp });
  fs.symlinkSync(BIN, join(tools, 'izri'));

  const script = fileURLToPath(new URL('neovim.lua', import.meta.url));
  const { stdout } = await promisify(execFile)(
    join(inject('editors').folder, 'bin/nvim'),
    ['--headless', '-n', '-i', 'NONE', '-u', join(tools, 'init.lua'), '-l', script],
    { cwd: repo, env: { ...env, PATH: `${tools}${delimiter}${env.PATH}` } },
  );
  const imports = ['2 dependency_undeclared', '3 import_unresolved', '4 export_missing'];
  expect(JSON.parse(stdout)).toEqual({
    opened: [...imports, '8 env_undeclared'],
    hover: expect.stringMatching(/declared in dependencies of .*package.json:4.*52,000 weekly downloads/s),
    fixed: `import { calculateTax } from './tax.js';`,
    afterUnsavedEdit: [...imports, '8 env_undeclared'],
    afterChangeOnDisk: imports,
  });
});
