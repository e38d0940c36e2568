import { expect, test } from 'vitest';
import { changeOf } from '../support/evidence.ts';
import { installChromium } from '../support/programs.ts';
import { EVERY_VERDICT, INCIDENT, startShop, testFile, wrongVerdicts } from '../support/shop-app.ts';
import { lendModules } from './install.ts';

const RUNNERS = [
  {
    name: 'vitest',
    script: 'vitest run',
    prelude: `import { describe, test } from 'vitest';`,
    atOnce: { suite: "describe.concurrent('all'," },
  },
  {
    name: 'vitest in threads',
    script: 'vitest run --pool threads',
    prelude: `import { describe, test } from 'vitest';`,
    atOnce: { declare: 'test.concurrent' },
  },
  {
    name: 'jest',
    script: 'jest',
    prelude: '',
    isModule: false,
    atOnce: { declare: 'test.concurrent', suite: "describe('all'," },
  },
  { name: 'mocha', script: 'mocha', prelude: 'const test = it;', atOnce: { suite: "describe('all'," } },
  {
    name: 'node:test',
    script: 'node --test',
    prelude: `import { describe, test } from 'node:test';`,
    atOnce: { suite: "describe('all', { concurrency: true }," },
  },
  {
    name: 'Playwright',
    script: 'playwright test --workers 2',
    prelude: `import { test } from '@playwright/test';`,
    atOnce: { suite: "test.describe.parallel('all'," },
    // It starts a new worker after each failure.
    takes: /^(an? (total|500|route|gateway)|no request|skipped|case [6-8]),/,
  },
];

async function gate(
  script: string,
  isModule: boolean,
  tests: Record<string, string>,
  more: Record<string, string> = {},
) {
  const manifest = JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } });
  const { repo, run } = changeOf(
    { 'package.json': manifest, '.gitignore': 'node_modules\ntest-results', ...more },
    tests,
  );
  lendModules(repo);
  return run('gate', '--target', (await startShop()).url);
}

test.for(RUNNERS)(
  '$name gives every verdict, and quarantines exactly the invented tests of the incident, run at once where it can',
  async ({ script, prelude, isModule = true, atOnce, takes = /./ }) => {
    const [tests = {}, cases = {}] = [{ ...EVERY_VERDICT, 'skipped, unverified': '' }, INCIDENT].map((some) =>
      Object.fromEntries(Object.entries(some).filter(([title]) => takes.test(title))),
    );
    const report = await gate(script, isModule, {
      'test/shop.test.js': testFile(prelude, tests, { isModule }),
      'test/incident.test.js': testFile(prelude, cases, { ...atOnce, isModule }),
    });
    const all = report.gate?.tests ?? [];
    const incident = all.filter(({ file }) => file === 'test/incident.test.js');
    expect(wrongVerdicts(all)).toEqual([]);
    expect([all.length, report.code]).toEqual([Object.keys({ ...tests, ...cases }).length, 1]);
    expect(incident.filter(({ evidence }) => evidence.requests.length !== 1)).toEqual([]);
    expect(report.findings.filter(({ file, advisory }) => file === 'test/incident.test.js' && !advisory)).toHaveLength(
      Object.keys(cases).filter((title) => title.endsWith('hallucinated')).length,
    );
    expect(JSON.stringify(report)).not.toContain('secret-in');
  },
);

// Only on Linux can the suite install a browser.
test.runIf(process.platform === 'linux')("Playwright's pages, selectors and requests, in Chromium", async () => {
  const use = { launchOptions: { executablePath: installChromium(), args: ['--disable-gpu', '--disable-quic'] } };
  const config = `export default { timeout: 8000, fullyParallel: true, workers: 2, expect: { timeout: 1500 }, projects: [{ name: 'desktop' }], use: { ...${JSON.stringify(use)}, baseURL: process.env.BASE_URL } };`;
  const tests = {
    'a click, verified': `await page.goto('/'); await page.click('#buy');`,
    'a wrong heading, failed_live': `await page.goto('/'); await expect(page.locator('h1')).toHaveText('Store');`,
    'a broken page, failed_live': `await page.goto('/status/500'); await expect(page.locator('h1')).toBeVisible();`,
    'a selector, hallucinated': `await page.goto('/'); await expect(page.getByRole('link', { name: 'Cart' })).toBeVisible();`,
    'a click that waits for ever, hallucinated': `await page.goto('/'); await page.click('#checkout');`,
    'an element that comes after the time-out, inconclusive': `await page.goto('/'); await page.evaluate(() => void setTimeout(() => document.body.append(document.createElement('hr')), 1500)); await expect(page.locator('hr')).toBeVisible({ timeout: 100 });`,
    'a page, hallucinated': `await page.goto('/cart'); await expect(page.locator('h1')).toBeVisible();`,
    'a request, hallucinated': `expect((await request.post('/api', { data: { action: 'make' } })).ok()).toBeTruthy();`,
    'a page behind a gateway, inconclusive': `await page.goto('/status/502'); await expect(page.locator('h1')).toBeVisible();`,
  };
  const text = testFile(`import { expect, test } from '@playwright/test';`, tests).replaceAll(
    'async () =>',
    'async ({ page, request }) =>',
  );
  const report = await gate('playwright test', true, { 'test/shop.test.js': text }, { 'playwright.config.js': config });
  expect([wrongVerdicts(report.gate?.tests), report.gate?.tests.length]).toEqual([[], 9]);
});
