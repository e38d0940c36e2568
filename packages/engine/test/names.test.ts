import { describe, expect, test } from 'vitest';
import { namesIn, type Row, using } from './names.ts';

const holds = ([, files, expected]: Row) => expect(namesIn(files)).toEqual(expected);

describe('members', () => {
  const TAX = { 'tax.js': 'export const rate = 1;' };
  const styled = (css: string, code: string) => ({
    'a.module.scss': css,
    'a.js': `import s from './a.module.scss'; ${code}`,
  });
  test.for<Row>([
    [
      'JSX, shadows and tests',
      {
        ...TAX,
        'a.jsx': `import * as tax from './tax'; <tax.Box></tax.Box>; (tax) => tax.own; tax.a?.(); tax.b ?? 1; 'c' in tax && tax.c(); // tax.d`,
      },
      ['Box'],
    ],
    [
      'a required module',
      {
        'tax.js': 'exports.rate = 1;',
        'a.js': `const tax = require('./tax');\ntax.rates; tax.added;`,
        'b.js': `require('./tax').added = 1`,
      },
      ['rates > rate'],
    ],
    [
      "Jest's factory for a default export",
      {
        'db.js': 'export default new Database();',
        'a.test.js': `jest.mock('./db', () => ({ query: 1 }))`,
        'b.test.js': `jest.mock('./db', () => ({ __esModule: true, close: 1 }))`,
        'c.test.js': `vi.mock('./db', () => ({ open: 1 }))`,
      },
      ['close', 'open'],
    ],
    [
      'what only an old or a future @types/node has',
      Object.fromEntries(
        ['12', '22', '99'].flatMap((major) => [
          [`v${major}/package.json`, { devDependencies: { '@types/node': `^${major}.0.0` } }],
          [`v${major}/a.ts`, `import * as crypto from 'crypto'; f(crypto.DEFAULT_ENCODING, crypto.invented);`],
        ]),
      ),
      ['invented', 'DEFAULT_ENCODING', 'invented'],
    ],
    [
      'other ways to hold a module and to take its members',
      {
        ...TAX,
        'a.ts': `import * as all from './tax'; import old = require('./tax'); const lazy = await import('./tax');
        const { rate, a, optional = 1 } = all; old.b; lazy.c(); vi.spyOn(all, 'd');`,
        'b.js': `var fs = require('fs'); fs.e(); let os = require('os'); os = other; os.own();`,
      },
      ['a', 'b', 'c', 'd', 'e'],
    ],
    ['types', { ...TAX, 'a.ts': `import * as tax from './tax'; class A implements tax.Rule {}` }, []],
    ['a default beside names', { 'a.js': `import path, { join } from 'node:path'; path.joinAll();` }, ['joinAll']],
    [
      "a mock's factory",
      { ...TAX, 'a.test.js': `vi.mock('./tax', () => ({ rate: 1, invented: 2, __reset() {}, default: 3 }))` },
      ['invented'],
    ],
    [
      'nesting, animations and values',
      styled(
        '.card { &-title { &--big {} } } @keyframes spin {} :export { gap: 1 } // .old',
        `f(s['card-title--big'], s.cardTitle, s.spin, s.gap, s.old)`,
      ),
      ['old'],
    ],
    ['computed selectors', styled('.a-#{$x} {}', `f(s['a-1'])`), ['a-1?']],
    [
      'imported rules',
      { ...styled(`@import 'base';`, 'f(s.wide, s.gone)'), '_base.scss': '.wide {}' },
      ['gone', 'wide?'],
    ],
  ])('%s', holds);
});

describe('messages', () => {
  const EN = {
    'locales/en/shop.json': { cart: { title: '', friend_male: '' } },
    'locales/de/shop.json': { only: '' },
    'locales/en/common.json': { ok: '' },
  };
  const i18next = (code: string) => ({
    ...using('i18next'),
    ...EN,
    'a.js': `import { useTranslation } from 'react-i18next';\n${code}`,
  });
  test.for<Row>([
    [
      'namespaces',
      i18next(`const { t } = useTranslation('shop'); t('only'); t('ok'); t('common:ok'); t('ok', { ns: 'common' });`),
      ['ok'],
    ],
    [
      'prefixes, contexts and defaults',
      i18next(
        `const { t: m } = useTranslation('shop', { keyPrefix: 'cart' }); m('friend', { context }); m('a', { defaultValue }); m('b', options); m('titel');`,
      ),
      ['cart.titel > title'],
    ],
    [
      'elements',
      i18next(
        `import { Trans } from 'react-i18next'; [<Trans i18nKey="shop:cart.titel" />, <Trans i18nKey="a">A</Trans>, <Trans ns="common" i18nKey="ok" />]`,
      ),
      ['cart.titel > cart.title'],
    ],
    [
      'a t that is handed in',
      i18next(`(t) => [t('title'), t('cart.gone'), t('other.key'), t('Save changes')]`),
      ['cart.gone'],
    ],
    [
      'messages that are fetched',
      {
        ...i18next(`const { t } = useTranslation(); t('cart.gone')`),
        'i18n.js': `i18n.init({ backend: { loadPath: 'https://example.com' } })`,
      },
      ['cart.gone?'],
    ],
    [
      'a catalogue that is broken',
      { ...i18next(`const { t } = useTranslation(); t('cart.gone')`), 'locales/fr/shop.json': '{' },
      ['cart.gone?'],
    ],
    [
      'a catalogue that is a script',
      {
        ...using('vue-i18n'),
        'src/i18n/en.ts': `export default { cart: { title: '' } }`,
        'a.vue': `<template><p :title="$t('cart.title')">{{ $t('cart.gone') }}<i18n-t keypath="cart.lost" /></p></template>`,
      },
      ['cart.gone', 'cart.lost'],
    ],
    [
      'a file that is a group',
      {
        ...using('next-intl'),
        ...EN,
        'a.js': `const t = await getTranslations({ locale, namespace: 'shop.cart' }); t.rich('title'); t.has('a') && t('a'); t('b');`,
      },
      ['shop.cart.b', 'shop.cart.a?'],
    ],
  ])('%s', holds);
});

describe('Prisma', () => {
  const query = (code: string) => ({
    ...using('prisma'),
    'prisma/user.prisma': 'model User {\n id Int @id\n orders Order[]\n meta Json\n}',
    'prisma/order.prisma': 'model Order {\n total Int\n user User\n @@unique([total, user], name: "pair")\n}',
    'a.js': code,
  });
  test.for<Row>([
    [
      'relations',
      query(
        'db.user.findMany({ where: { orders: { some: { totl: 1 } }, meta: { path: [] } }, select: { orders: { orderBy: [{ day: 1 }] } } })',
      ),
      ['totl > total', 'day'],
    ],
    [
      'writes',
      query('tx.user.create({ data: { meta: { any: 1 }, ...(x && { gone: 1 }), orders: { connect: { pair: {} } } } })'),
      ['gone'],
    ],
    [
      "a model's own name, and other clients",
      query(
        'prisma.User.findMany(); stripe.user.create({ data: { a: 1 } }); db.notes.delete(1); db.query.notes.findMany()',
      ),
      [],
    ],
    [
      'extensions',
      {
        ...query('prisma.user.findMany({ select: { label: true } })'),
        'db.js': 'client.$extends({ result: { user: { label: { needs: {} } } } })',
      },
      ['label?'],
    ],
    [
      'text that only looks like structure',
      query(
        `prisma.user.count({ where: { id: f('})', /}\\)/), 'gone': 1 } }); prisma.order.count({ where: { // }\n lost } })`,
      ),
      ['gone', 'lost'],
    ],
    ['a query on a client of another name', query('this.db.users.create({ data })'), ['users > user']],
    ...[
      '/* gone Int\n */',
      '\u00a0age\u00a0Int',
      'mood Mood @default(falsey)',
      'url String @default("http://a/*")',
      '@@index([id], where: { id: { not: 1 } })',
    ].map((line): Row => [
      `a schema with ${line}`,
      {
        ...query(
          'prisma.élève.count(); prisma.pupil.count({ where: { prénom: 1, id_prénom: 1, élève: { 名前: 1 }, gone: 1 } })',
        ),
        'b.prisma': `model Pupil {\n id Int\n ${line}\n prénom String\n élève Élève\n @@id([id, prénom])\n}\nmodel Élève {\n 名前 Int\n}`,
      },
      ['gone'],
    ]),
    ['a schema that is broken', { ...query('prisma.note.findMany()'), 'b.prisma': 'model {' }, ['note?']],
  ])('%s', holds);
});

describe('lockfiles', () => {
  const asks = (more = {}) => ({ 'package.json': { dependencies: { a: '^1.2.0' }, ...more } });
  const npm = (version: string) => ({ 'package-lock.json': { packages: { 'node_modules/a': { version } } } });
  const pnpm = (spec: string) => ({
    'pnpm-lock.yaml': `importers:\n  .:\n    dependencies:\n      a:\n        specifier: ${spec}\n        version: 1.3.0\n`,
  });
  const yarn = (spec: string) => ({ 'yarn.lock': `a@${spec}:\n  version "1.3.0"\n` });
  test.for<Row>([
    ['npm, below the range', { ...asks(), ...npm('1.1.0') }, ['a']],
    ['pnpm, the same spec', { ...asks(), ...pnpm('^1.2.0') }, []],
    ['pnpm, another spec', { ...asks(), ...pnpm('^1.0.0') }, ['a']],
    ['pnpm 7', { ...asks(), 'pnpm-lock.yaml': 'specifiers:\n  a: ^1.2.0\n\ndependencies:\n  a: 1.3.0\n' }, []],
    ['Yarn, the same spec', { ...asks(), ...yarn('^1.2.0') }, []],
    ['Yarn, another spec', { ...asks(), ...yarn('^1.0.0') }, ['a']],
    [
      'Yarn 1, a member',
      { 'package.json': { workspaces: ['m'] }, 'm/package.json': asks()['package.json'], ...yarn('^1.0.0') },
      [],
    ],
    ['Bun', { ...asks(), 'bun.lock': { packages: {} } }, ['a']],
    ['an override', { ...asks({ pnpm: { overrides: { a: '1.0.0' } } }), ...pnpm('1.0.0') }, []],
    ['one of two in sync', { ...asks(), ...npm('1.3.0'), ...pnpm('^1.0.0') }, []],
    [
      'the one that is named',
      { ...asks({ packageManager: 'pnpm@10.0.0' }), ...npm('1.3.0'), ...pnpm('^1.0.0') },
      ['a'],
    ],
    ['a binary one', { ...asks(), ...npm('1.1.0'), 'bun.lockb': '' }, ['its lockfile?']],
  ])('%s', holds);
});
