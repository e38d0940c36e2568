import fs from 'node:fs';
import { join } from 'node:path';
import { standInRegistry } from '../support/registry.ts';
import { commit, isolatedEnv, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

/** A repository whose uncommitted cart.ts invents an export, a file, a package and a variable. */
export async function shop() {
  const repo = join(scratchFolder(), 'shop');
  fs.renameSync(repository(), repo);
  commit(repo, {
    'package.json': '{\n  "name": "shop",\n  "dependencies": {\n    "acme-dates": "^1.0.0"\n  }\n}\n',
    '.env.example': 'SHOP_CURRENCY=\n',
    'src/format.ts': 'export const formatPrice = (amount: number, currency = "") => amount + currency;\n',
    'src/tax.ts': 'export const rate = 0.2;\nexport const calculateTax = (net: number) => net * rate;\n',
  });
  writeFiles(repo, {
    'src/cart.ts': `import { today } from 'acme-dates';
import { sum } from 'acme-sums';
import { formatPrice } from './formt.js';
import { calcTax } from './tax.js';

export function receipt(prices: number[]) {
  const net = sum(prices);
  const total = formatPrice(net + calcTax(net), process.env.SHOP_CURRENCYS);
  return { date: today(), total };
}
`,
  });
  const registry = await standInRegistry({
    'acme-dates': { age: 1200, weekly: 52_000 },
    'acme-sums': { age: 900, latest: '2.1.0' },
  });
  return { repo, registry, env: isolatedEnv(registry.url) };
}
