import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { inject, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';

/** Keeps VS Code off the network, and TypeScript's own squiggles out of the way of izri's. */
const SETTINGS = {
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.validate.enable': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'extensions.autoCheckUpdates': false,
  'telemetry.telemetryLevel': 'off',
  'chat.disableAIFeatures': true,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'security.workspace.trust.startupPrompt': 'never',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.hover.above': false,
  // Without a graphics card every repaint is slow, and no test needs git's view or TypeScript's types.
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
  'git.enabled': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'task.autoDetect': 'off',
};

/** Opens a folder, not yet trusted, in a new VS Code that has the packaged extension. */
export async function vscodeIn(folder: string, userEnv: Record<string, string | undefined>) {
  const editors = inject('editors');
  const data = scratchFolder({ 'user/User/settings.json': JSON.stringify(SETTINGS) });
  const bin = join(editors.folder, 'bin');
  const env = { ...userEnv, PATH: `${bin}${delimiter}${userEnv.PATH}`, EXTENSIONS_GALLERY: '{}' };
  const flags = ['--user-data-dir', join(data, 'user'), '--extensions-dir', editors.extensions];

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const local = ['--auth', 'none', '--bind-addr', '127.0.0.1:0'];
  const server = spawn(join(bin, 'code-server'), [...flags, ...quiet, ...local], { env, detached: true });
  const closed = once(server, 'exit');
  onTestFinished(async () => {
    // The extension host and the language server are in its process group.
    if (server.pid) process.kill(-server.pid, 'SIGKILL');
    await closed;
  });
  const address = await new Promise<string>((resolve, reject) => {
    let log = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        const found = /listening on (http:\S+)/.exec((log += chunk))?.[1];
        if (found) resolve(found);
      });
    }
    void closed.then(() => reject(new Error(`code-server ended:\n${log}`)));
  });

  const browser = await chromium.launch({
    executablePath: editors.chromium,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
  page.setDefaultTimeout(90_000);
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();

  /** A key that is pressed while the workbench is busy can be lost, so each step is tried until its effect shows. */
  const until = (step: () => Promise<unknown>) =>
    vi.waitFor(
      () =>
        step().catch(async (error) => {
          await page.keyboard.press('Escape');
          throw error;
        }),
      { timeout: 90_000 },
    );
  page.setDefaultTimeout(8000);
  /** Types into the box at the top, and takes the first entry that holds `entry`. */
  const pick = async (text: string, entry: string) => {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(text);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: entry }).first().click();
  };
  const goTo = async (line: number, column: number) => {
    await pick(`:${line}:${column}`, `line ${line}`);
    await page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  };
  const editor = page.locator('.editor-instance .view-lines').first();
  return {
    page,
    status: async () => (await page.locator('[id$="izri.status"]').innerText()).trim(),
    text: async () => (await editor.innerText()).replaceAll('\u00a0', ' '),
    run: (command: string) => until(() => pick(`>${command}`, command)),
    /** By the explorer, since the search for files answers late in a new window. */
    open: (path: string) =>
      until(async () => {
        for (const name of path.split('/')) {
          const row = page.locator('.explorer-folders-view').getByRole('treeitem', { name });
          if ((await row.getAttribute('aria-expanded')) !== 'true') await row.click();
        }
        await page.locator('.tab.active', { hasText: basename(path) }).waitFor();
      }),
    async trust() {
      await until(async () => {
        await page.locator('[id="status.workspaceTrust"]').click();
        await page
          .getByRole('button', { name: /^Trust\b/ })
          .first()
          .click();
      });
      await until(() => page.getByRole('button', { name: /^Close Modal Editor/ }).click());
    },
    /** All that izri has written to its output, of which the view holds only what fits. */
    log: () =>
      fs
        .readdirSync(data, { recursive: true, encoding: 'utf8' })
        .filter((file) => basename(file) === 'izri.log')
        .map((file) => fs.readFileSync(join(data, file), 'utf8'))
        .join(''),
    expectHover: (line: number, column: number, text: string) =>
      until(async () => {
        await goTo(line, column);
        await pick('>Show or Focus Hover', 'Show or Focus Hover');
        await page.locator('.monaco-hover', { hasText: text }).waitFor();
      }),
    /** Takes the first quick fix, which must have this title. */
    async fix(line: number, column: number, title: string) {
      await until(async () => {
        await goTo(line, column);
        await page.keyboard.press('Control+.');
        await page.locator('.action-widget .monaco-list-row.focused', { hasText: title }).waitFor();
      });
      await page.keyboard.press('Enter');
    },
  };
}
