import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, onTestFinished, test } from 'vitest';
import { standInGitHub } from '../support/github.ts';
import { git } from '../support/scratch.ts';
import { revertRecord, team, testsRecord } from '../support/server.ts';

const TAX = (body: string) => `export const rate = 0.2;\n\nexport function calculateTax(cents) {\n${body}\n}\n`;

test('a reader signs in, opens a change and chooses the source, by keyboard alone', async () => {
  const github = await standInGitHub();
  const { url, token, repo, change, send, ask } = await team(
    { 'src/tax.js': TAX('  return cents * rate;') },
    github.serverEnv,
  );
  const hostile = change({ '<img src=x onerror=alert(1)>.js': "import './<script>alert(2)</script>';" });
  await send(testsRecord(hostile, '<script>alert(3)</script>'));
  const head = change({
    'src/tax.js': TAX(
      "  if (cents < 0) {\n    throw new RangeError('negative');\n  }\n  return Math.round(cents * rate);",
    ),
    'src/cart.js': "import { calcTax } from './tax.js';\n\nexport const total = (cents) => cents + calcTax(cents);\n",
  });
  const coverage = {
    totals: { files: 2, filesInRepository: 2, lines: 5, hit: 4 },
    files: { 'src/tax.js': '3003103', 'src/cart.js': '003' },
  };
  await github.deliver(url, 'push', {
    ref: 'refs/heads/round',
    after: head,
    head_commit: { message: 'Round the tax' },
  });
  await send({ ...testsRecord(head), coverage }, await github.sign(github.startRun(head)));
  await send(revertRecord(head, git(repo, 'rev-parse', 'main')));

  const browser = await chromium.launch({
    executablePath: inject('editors').chromium,
    args: ['--disable-gpu', '--disable-quic'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
  const tabTo = async (text: string) => {
    for (let step = 0; step < 30; step += 1) {
      await page.keyboard.press('Tab');
      if ((await page.evaluate('document.activeElement.textContent')) === text) return page.keyboard.press('Enter');
    }
    throw new Error(`The keyboard does not reach ${text}`);
  };
  const shoot = async (name: string) => {
    const folder = process.env.IZRI_E2E_PAGES;
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
  };

  await page.goto(`${url}/changes/${head}`);
  await page.getByLabel("The project's token").pressSequentially(token);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Round the tax warn' }).waitFor();
  expect(await page.locator('tr.uncovered').allInnerTexts()).toEqual([
    expect.stringMatching(/5\s+not run.*RangeError/s),
  ]);
  expect(await page.getByRole('group', { name: 'Producers' }).innerText()).toMatch(
    /ci\.yml \(run #12\).*trusted.*untrusted.*no GitHub Actions id-token/s,
  );
  const backgrounds = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    backgrounds.push(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
    await shoot(colorScheme);
  }
  expect(backgrounds).toEqual(['rgb(17, 21, 26)', 'rgb(255, 255, 255)']);
  await tabTo('src/cart.js:1');
  expect(await page.locator(':target').innerText()).toContain('calcTax');

  await page.goto(`${url}/changes/${hostile}`);
  expect(await page.locator('main').innerText()).toMatch(
    /<img src=x onerror=alert\(1\)>\.js.*<script>alert\(3\)<\/script>/s,
  );
  expect(await page.locator('img, script').count()).toBe(0);
  await page.setViewportSize({ width: 380, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(380);

  await page.setViewportSize({ width: 1100, height: 500 });
  await tabTo('izri · shop');
  await page.getByLabel('Comes from').press('i');
  await shoot('list');
  await Promise.all([page.waitForResponse('**/evidence-source'), tabTo('Save')]);
  expect((await ask('/v1/project')).json.evidence).toBe('runner');
});
