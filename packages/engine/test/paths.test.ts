import { expect, test } from 'vitest';
import { namesIn, type Row, using } from './names.ts';

const scripts = (...commands: string[]) => ({ 'package.json': { scripts: Object.fromEntries(commands.entries()) } });
const workflow = (...steps: string[]) => ({
  '.github/workflows/ci.yml': `jobs:\n  ci:\n    steps:\n${['uses: actions/checkout@v5', ...steps].map((step) => `      - ${step}\n`).join('')}`,
});

test.for<Row>([
  [
    'launchers and flags',
    scripts(
      'dotenv -e .env -- npx tsx watch a.ts',
      'node -r ./b.js --inspect c.js d.js',
      'tsc -p e.json',
      'vite --config=f.ts',
    ),
    ['a.ts', './b.js', 'c.js', 'e.json', 'f.ts'],
  ],
  [
    'tools that take a file after other words',
    scripts('node --test a.js', 'nodemon --exec tsx b.ts', 'docker compose -f c.yml -f d.yml run app tail -f e.json'),
    ['a.js', 'b.ts', 'c.yml', 'd.yml'],
  ],
  [
    "an image's Dockerfile and mounts, in their long forms",
    {
      ...workflow('{ uses: docker/build-push-action@v6, with: { context: ., file: a.Dockerfile } }'),
      'compose.yml':
        'services:\n  a:\n    build: { dockerfile: b.Dockerfile }\n    volumes:\n      - source: ./c.conf\n',
    },
    ['a.Dockerfile', 'b.Dockerfile', './c.conf'],
  ],
  ['a read through a template', { 'a.js': 'fs.readFileSync(`${__dirname}/b.sql`)' }, ['/b.sql']],
  [
    "a guide's other ways to import",
    {
      'package.json': { name: 'shop', exports: { '.': './a.js' } },
      'a.js': 'export const tax = 1',
      'README.md':
        "```js\nconst { tax, a, YourType } = require('shop');\nimport * as b from 'shop/b';\nimport 'shop/c.css';\n```",
    },
    ['a', 'shop/b', 'shop/c.css'],
  ],
  [
    'icons that a plugin makes',
    {
      ...using('astro', 'astro-webmanifest'),
      'src/pages/a.astro': '<link href="/favicon-32x32.png" /><img src="/b.png" />',
    },
    ['/b.png', '/favicon-32x32.png?'],
  ],
  [
    "a site's guide to a package that has not been built",
    {
      'package.json': {
        name: 'shop',
        exports: { '.': { import: './dist/shop.mjs', source: './src/index.ts' }, './made': './dist/made.js' },
        typesVersions: { '*': { made: ['./dist/made.d.ts'] } },
      },
      'src/index.ts': 'export const tax = 1',
      'site/content/docs/a.mdx': `You can add the tax to each line of an order before you send it to the customer:\n~~~ts
import { tax, a } from 'shop';\nimport 'shop/b';\nimport 'shop/made';\n~~~`,
    },
    ['a', 'shop/b', 'shop/made?'],
  ],
  [
    'a change of folder',
    { ...scripts('cd web && node a.js', '(cd web; true); node a.js', 'cd $X && node b.js'), 'web/a.js': '' },
    ['a.js > web/a.js'],
  ],
  [
    'what is tested for, or has a fall-back',
    scripts('[ -f a.js ] && node a.js', 'node b.js || echo none', 'node --unknown c.js'),
    [],
  ],
  [
    'what another script writes',
    { ...scripts('node made.js', 'node scripts/build-geo.js'), 'make.sh': 'cp a.js made.js' },
    ['scripts/build-geo.js', 'made.js?'],
  ],
  [
    'what an image builds',
    { ...scripts('node seed.js'), Dockerfile: 'RUN esbuild a.ts --outfile=seed.js' },
    ['seed.js?'],
  ],
  [
    "Next.js's own server",
    { 'package.json': { dependencies: { next: '*' }, scripts: { start: 'node server.js' } } },
    ['server.js?'],
  ],
  [
    'entry points',
    {
      'package.json': { main: 'index.js', types: 'lib/a.d.ts', bin: 'bin/shops.js', exports: { '.': './src/a.ts' } },
      'bin/shop.js': '',
    },
    ['bin/shops.js > bin/shop.js', './src/a.ts'],
  ],
  [
    'steps after a download',
    workflow('run: node a.js', 'uses: actions/download-artifact@v4', 'run: node b.js'),
    ['a.js'],
  ],
  [
    'folders and inputs of steps',
    workflow(
      '{ run: make, working-directory: web }',
      'run: npx create-vite demo',
      '{ run: make, working-directory: demo }',
      '{ uses: actions/setup-node@v5, with: { cache-dependency-path: api/yarn.lock } }',
    ),
    ['web', 'api/yarn.lock', 'demo?'],
  ],
  ['a folder that an action may make', workflow('uses: acme/pack@v1', '{ run: make, working-directory: packed }'), []],
  ["a site generator's alias", { 'docs/a.md': '![](@site/static/a.png) ![](b.png)' }, ['b.png']],
  [
    'a step that runs only if a file is there',
    workflow(`{ if: "steps.look.outputs.found", run: node a.js }`, 'run: node b.js'),
    ['b.js'],
  ],
  [
    'a folder that a test removes',
    { 'a.js': `const OUT = join(__dirname, 'tmp1'); readFileSync(join(OUT, 'a.json')); rmSync(OUT);` },
    [],
  ],
  ['prompts for other projects', { 'agents/writer.md': '[a](a.md)', 'app-template/AGENTS.md': '[a](a.md)' }, []],
  ['pages about the past', { 'JOURNAL.md': '[a](a.md)', 'docs/deprecated.md': '[a](a.md)' }, []],
  [
    'any context of a Dockerfile',
    {
      'docker/Dockerfile': 'COPY ["app.conf", "gone.conf", "/etc/"]\nADD https://example.com/a /a\nCOPY $X .',
      'web/app.conf': '',
    },
    ['gone.conf'],
  ],
  [
    'Compose',
    {
      'compose.yml':
        'services:\n  a:\n    build: { context: web, dockerfile: Gone }\n    volumes: [./init.sql:/a, ./data:/b]\n  b:\n    build: ./api',
      'web/a': '',
    },
    ['Gone', './init.sql', './api'],
  ],
  [
    'links',
    {
      'README.md':
        '[a](docs/setup.md) <img src="a.png"> `[b](b.md)` [c](page) [d](/docs/d.md)\n\n<!-- [e](e.md) -->\n\n[f]: f.md',
      'docs/Setup.md': '',
    },
    ['docs/setup.md > docs/Setup.md', 'a.png', '/docs/d.md', 'f.md'],
  ],
  ['pages of the past and the future', { 'CHANGELOG.md': '[a](a.md)', 'docs/plans/x.md': '[a](a.md)' }, []],
  [
    "an agent's guide",
    {
      'CLAUDE.md':
        'Add routes to `src/a.ts`.\nCreate `src/b.ts`.\nSee `src/TOOL_NAME.ts`, `next/link.js` and `src/c.ts`.\n\nCreate these:\n- `src/d.ts`',
      'web/src/c.ts': '',
      'src/x.ts': '',
    },
    ['src/a.ts'],
  ],
  [
    "the items of an agent's guide",
    {
      'AGENTS.md':
        '- `src/a.ts` - Checks an optional role\n- Names use PascalCase (`src/Card.ts`)\n- `src/[lang].json`\n- `src/b.ts` (new)\n- `src/c.ts` → `src/x.ts`',
      'src/x.ts': '',
    },
    ['src/a.ts'],
  ],
  [
    "a component's picture",
    {
      ...using('next'),
      'app/docs/page.tsx': '[<Shot src="/shots/b.png" />, <Shot src="/cdn/b.png" />, <Tab href="/b" />]',
      'public/shots/first.png': '',
    },
    ['/shots/b.png'],
  ],
  [
    'an animated picture, and a space after an address',
    {
      ...using('next'),
      'app/page.tsx': '[<motion.img src="/logos.png" />, <Card.Image src="/b.png" />, <img src="/logo.png " />]',
      'public/logo.png': '',
    },
    ['/logos.png > /logo.png'],
  ],
  [
    'public files',
    {
      ...using('vite'),
      'index.html': '<script src="/src/mian.ts"></script><img src="/a.png"><a href="/feed.xml">',
      'src/main.ts': '',
      'public/a.png': '',
    },
    ['/src/mian.ts > /src/main.ts'],
  ],
  [
    'a public folder that is moved',
    { ...using('vite'), 'index.html': '<img src="/a.png">', 'vite.config.ts': 'export default { publicDir }' },
    ['/a.png?'],
  ],
  [
    'reads beside a module',
    {
      'a.js': `readFileSync(join(__dirname, 'mail', 'welcom.html'));\nreadFileSync(resolve('b.txt'));\ntry { readFileSync(__dirname + '/c.txt') } catch {}`,
      'mail/welcome.html': '',
    },
    ['welcom.html > welcome.html'],
  ],
  [
    'reads through a variable',
    {
      'a.js': `const file = join(\n__dirname,\n'terms.txt');\nreadFileSync(file);`,
      'b.js': `const name = 'notes.txt';\nreadFileSync(join(__dirname, name));`,
    },
    ['terms.txt', 'notes.txt'],
  ],
  [
    'a read from where TypeScript is compiled to',
    { 'src/a/b.ts': `readFileSync(join(__dirname, '../../../x/package.json'))`, 'x/package.json': {} },
    [],
  ],
  [
    "a guide's imports",
    {
      'package.json': { name: 'shop', main: 'a.js' },
      'a.js': 'export const tax = 1',
      'README.md':
        "```js\nimport { taxx } from 'shop'\n```\n\nBefore:\n```js\nimport { old } from 'shop'\n```\n\n```diff\nimport { gone } from 'shop'\n```",
    },
    ['taxx'],
  ],
])('%s', ([, files, expected]) => expect(namesIn(files)).toEqual(expected));
