import fs from 'node:fs';
import { expect, inject, test } from 'vitest';
import { vscodeIn } from './code-server.ts';
import { shop } from './shop.ts';

const soon = <T>(read: () => T) => expect.poll(read, { timeout: 90_000, interval: 200 });

// One window serves both halves, because starting it is most of the time.
test('the packaged extension stays offline until it is trusted, and shows diagnostics, hovers and quick fixes', async () => {
  const { repo, env, registry } = await shop();
  const vscode = await vscodeIn(repo, env);
  const { page } = vscode;

  await vscode.open('src/cart.ts');
  await soon(vscode.status).toBe('izri: 4 (offline)');
  await vscode.open('package.json');
  await vscode.expectHover(4, 8, 'the registry is not asked offline');
  expect(registry.asked()).toEqual([]);

  await vscode.trust();
  await vscode.open('src/cart.ts');
  await soon(vscode.status).toBe('izri: 4');
  await soon(() => page.locator('.squiggly-warning').count()).toBe(3);
  await vscode.run('View: Focus Problems');
  await soon(() => page.locator('.markers-panel').innerText()).toContain("src/tax.ts does not export 'calcTax'");

  await vscode.expectHover(1, 26, '52,000 weekly downloads');
  await vscode.expectHover(4, 12, 'src/tax.ts exports calculateTax, rate');
  if (process.env.IZRI_E2E_SCREENSHOT) await page.screenshot({ path: process.env.IZRI_E2E_SCREENSHOT });

  await vscode.fix(4, 12, "Change to 'calculateTax'");
  await soon(vscode.text).toContain('net + calculateTax(net)');
  await soon(vscode.status).toBe('izri: 3');
  // This edit lands in package.json, which stays unsaved.
  await vscode.fix(2, 24, 'Add acme-sums@^2.1.0 to dependencies');
  await soon(vscode.status).toBe('izri: 2');

  await vscode.run('izri: Restart the Server');
  await vscode.run('izri: Show the Output');
  await soon(() => vscode.log().match(/(?<=is running, )\w+/g)).toEqual(['offline', 'online', 'online']);
  await soon(() => page.locator('.output-view .view-lines').innerText()).toMatch(/is\srunning/);
  await soon(vscode.status).toBe('izri: 2');

  await vscode.run('izri: Check the Current Change');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: "'./formt.js' matches no file" }).click();
  await soon(() => page.locator('[id="status.editor.selection"]').innerText()).toMatch(/Ln 3, .*10 selected/);
});

test("the package holds the parser's binary for every platform, and the config schema", () => {
  // A zip file lists its entries' names as plain text.
  const names = fs.readFileSync(inject('editors').vsix, 'latin1');
  for (const platform of [
    'win32-x64-msvc',
    'win32-arm64-msvc',
    'darwin-x64',
    'darwin-arm64',
    'linux-arm64-gnu',
    'linux-x64-musl',
  ])
    expect(names.includes(`binding-${platform}/parser.${platform}.node`), platform).toBe(true);
  expect(names.includes('extension/config.schema.json')).toBe(true);
});
