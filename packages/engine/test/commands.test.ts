import { expect, test } from 'vitest';
import { standInRegistry } from '../../../test/support/registry.ts';
import { isolatedEnv, repository, writeFiles } from '../../../test/support/scratch.ts';
import { tarballOf } from '../../../test/support/tarball.ts';
import { check } from '../src/entries/public.ts';
import { asTexts, expectMarkedOnDisk, installed } from './on-disk.ts';
import type { Project } from './project.ts';

const SHOP = {
  'package.json': {
    name: 'shop',
    bin: { till: 'x.js' },
    workspaces: ['apps/*'],
    scripts: { build: '', 'db:seed': '' },
  },
  'apps/web/package.json': { name: '@acme/web', scripts: { lint: '', 'g:all': '' } },
};
const REGISTRY = { 'acme-fmt': { age: 900 }, 'create-acme': { age: 900 }, 'acme-new': { age: 1 } };
const fenced = (code: string, language = 'sh') => `\`\`\`${language}\n${code.replace(/^ +/gm, '')}\n\`\`\`\n`;
const workflow = (steps: string) => ({ '.github/workflows/ci.yml': `on: push\njobs:\n  ci:\n    steps:\n${steps}` });

test.for<[string, Project]>([
  [
    'the ways to name a package',
    {
      'a.sh': `npx -y acme-fmt acme-arg && npm create acme@latest acme-folder
        npm i -D acme-fmt acme-a # ! package_not_found
        sudo CI=1 npm install --global --omit dev acme-b@2 # ! package_not_found
        pnpm add --filter @acme/web x@npm:acme-c@1 # ! package_not_found
        yarn global add acme-d # ! package_not_found
        yarn workspace @acme/web add acme-e # ! package_not_found
        bunx --bun acme-f # ! package_not_found
        npx -p acme-g run-it # ! package_not_found
        npm exec -- acme-h # ! package_not_found
        pnpm create acme-i # ! package_not_found
        out="$(pnpm dlx "acme-j@$VERSION")" # ! package_not_found
        yarn dlx acme-new # ! package_suspicious
        bun add acme-fmt@^4 # ! package_version_not_found`,
    },
  ],
  [
    'what is no package',
    {
      'a.sh': `npm i ./local ../x.tgz acme/repo github:a/b https://a.example/x file:x "$NAME" shop @acme/web
        npx till; npx tsc; npx --no-install acme-a; pnpm exec acme-b; npm i --some-flag acme-value
        echo npx acme-c; npm uninstall acme-d # npx acme-e
        cat <<EOF
npx acme-f
EOF`,
      'README.md': fenced(`npm install <name> acme-a
        npm i acme-<adapter> [package] your-package my-lib @your-org/ui @scope/pkg package-name PKG acme-fmt@x.y.z
        npm install failed because of acme-b
        npm run <script>`),
      'docs/output.md': fenced('$ npm run build\nnpm run other', 'console') + fenced('npx acme-a', 'js'),
      'CHANGELOG.md': fenced('npm run old'),
    },
  ],
  [
    'guides to other projects and versions',
    {
      '.agents/skills/tdd/SKILL.md': fenced('npm test\nnpm run db:wipe # ! script_missing'),
      'prompts/review.md': fenced('npm run gone'),
      'docs/v1.2/a.md': fenced('npm run gone'),
    },
  ],
  ["a folder that a guide's reader names", { 'README.md': fenced('npm run deploy --prefix "$OTHER_REPO"') }],
  [
    'a file that sets another registry',
    { 'a.sh': `npm config set registry https://npm.acme.example\nnpm i acme-secret # ?` },
  ],
  [
    'scripts in a workflow',
    workflow(`      - run: npm run build -- --watch && npm run docs --if-present && pnpm -r lint && yarn g:all
      - run: npm test # ! script_missing
      - run: node --run lint # ! script_missing
      - run: pnpm typecheck # ! script_missing
      - run: yarn acme-tool # ! script_missing
      - run: npm run lint -w apps/web && npm --prefix apps/web run lint && yarn workspace @acme/web lint
      - run: npm run build -w @acme/web # ! script_missing
      - run: npm run \${{ matrix.script }} && npm run test:\${{ matrix.kind }} && pnpm install && bun test && bun x.js
      - run: npm run a || npm run build
      - run: npm run b || true # ! script_missing
      - run: |
          (cd apps/web && npm run lint)
          npm run \\
            lint # ! script_missing
          cd apps/web
          npm run build # ! script_missing
          cd "$(mktemp -d)"
          npm run anything
      - run: npm run lint
        working-directory: \${{ matrix.app }}
      - run: npm run made
        working-directory: generated
      - run: npm pkg set scripts.added=x && npm run added
      - run: npm run python
        shell: python`),
  ],
  [
    'filters',
    {
      'pnpm-workspace.yaml': 'packages: [apps/*]',
      ...workflow(`      - run: pnpm -F web lint && pnpm --filter "@acme/*" lint && pnpm --filter ./apps/web lint && pnpm --filter '{apps/*}' lint
      - run: pnpm --filter "...[main]" lint && pnpm --filter '!gone' lint && pnpm --filter @acme/web... build
      - run: pnpm --filter=@acme/api exec tsc # ! script_missing
      - run: pnpm install --filter ./apps/api... # ! script_missing
      - run: pnpm --filter web build # ! script_missing`),
    },
  ],
  [
    "a job's default folder, and other people's checkouts",
    {
      '.github/workflows/a.yml': `on: push
jobs:
  web:
    defaults: { run: { working-directory: apps/web } }
    steps:
      - run: npm run lint
      - run: npm run build # ! script_missing
  other:
    steps:
      - uses: actions/checkout@v5
        with: { repository: acme/other }
      - run: npm run theirs`,
      '.github/workflows/shared.yml': 'on: workflow_call\njobs:\n  a:\n    steps:\n      - run: npm run theirs',
      'action.yml': 'runs:\n  steps:\n    - run: npm run theirs\n    - run: npx acme-a@1 # ! package_not_found',
      '.gitlab-ci.yml': 'a:\n  script:\n    - cd apps/web\n    - npm run build # ! script_missing',
    },
  ],
  [
    'a Dockerfile may hold any package of the repository',
    {
      Dockerfile: `FROM node\nCOPY . .
RUN --mount=type=cache,target=/a npm run lint \\
  # a comment
  && npm run compile # ! script_missing
RUN <<EOF
npm i -g acme-a # ! package_not_found
EOF
CMD ["npm", "run", "db:seed"]`,
      'tools.Dockerfile': 'FROM node\nRUN git clone x . && npm run theirs',
    },
  ],
  [
    "a guide is about the repository until it moves to the reader's project",
    {
      'README.md':
        fenced('git clone x\ncd shop\nnpm run lint\nnpm run serve # ! script_missing') +
        `> ${fenced('$ npm run db:sed # ! script_missing', 'console').replaceAll('\n', '\n> ')}\n` +
        fenced('npm create acme') +
        fenced('npm run dev'),
      'docs/MIGRATION_PLAN.md': fenced('npm run migrate\nnpx acme-a@1 # ! package_not_found'),
      'docs/use.md': fenced('npm install shop') + fenced('npm run dev'),
      'docs/define.md': fenced('{ "scripts": { "mine": "x" } }', 'json') + fenced('npm run mine'),
    },
  ],
  [
    'a code block is read to its end, past a comment that looks like a heading',
    {
      'README.md': `${fenced('npm run serve # ! script_missing\n\n# Then\nls')}\n# Use\n\nText.\n`,
      'output.md': fenced('npm run serve\n\n# The prompt shows that the line above is output.\n$ ls'),
      'later.md': `# One\n\nText.\n\n# Two\n\n${fenced('pnpm run serve # ! script_missing')}\n# Three\n`,
    },
  ],
  [
    "an agent's instructions count inside sentences too",
    {
      'CLAUDE.md': `- Run \`npm run build\` first.
- Check types with \`npm run typecheck\`. <!-- ! script_missing -->
- Never run \`npm run deploy\`. Use \`npm run lint\` instead of \`npm run eslint\`.`,
      'notes.md': 'Run `npm run typecheck`.',
    },
  ],
  [
    'ignore comments',
    {
      'a.sh': '# izri-ignore script_missing: made by the build\nnpm run made',
      'a.md': `<!-- izri-ignore package_not_found: not yet published -->\n\n${fenced('ls\nnpx acme-a@1')}`,
    },
  ],
])('%s', async ([, files]) => void (await expectMarkedOnDisk({ ...SHOP, ...files }, REGISTRY)));

test.for<[string, Project]>([
  ['an installed copy', installed('acme-cli', { bin: { 'acme-run': 'x.js' } })],
  [
    'the lockfile',
    {
      'package-lock.json': { packages: { 'node_modules/acme-cli': { version: '1.0.0', bin: { 'acme-run': 'x.js' } } } },
    },
  ],
  ['the registry', {}],
])("a dependency's binary is known from %s, and its name is never sent", async ([, files]) => {
  const tarballs = { '1.0.0': await tarballOf({ 'package.json': '{ "bin": { "acme-run": "x.js" } }' }) };
  const { asked } = await expectMarkedOnDisk(
    {
      'package.json': { devDependencies: { 'acme-cli': '^1.0.0' } },
      'a.sh': 'npx acme-run; pnpm acme-run\nnpx acme-walk # ! package_not_found',
      ...files,
    },
    { 'acme-cli': { age: 900, tarballs } },
  );
  expect(asked).not.toContain('/acme-run');
});

test('a name may be the binary of a private dependency', async () => {
  const { asked } = await expectMarkedOnDisk({
    'package.json': { devDependencies: { '@acme/cli': '1' } },
    '.npmrc': '@acme:registry=https://npm.acme.example/',
    'a.sh': 'npx ledger-tool # ?\nnpm i @acme/ledger # ?',
  });
  expect(asked).toEqual([]);
});

test('only the commands on added lines are judged or sent, and each finding marks its word', async () => {
  const registry = await standInRegistry();
  const scripts = { old: 'npx acme-old@1 && npm run gone', lint: '' };
  const repo = repository(asTexts({ 'package.json': { scripts: { ...scripts, z: '' } }, 'a.md': 'Hello' }));
  const after = asTexts({ 'package.json': { scripts: { ...scripts, all: 'echo "a\\b" && npm run "lnit"', z: '' } } });
  writeFiles(repo, after);
  const { findings } = (await check({ cwd: repo, env: isolatedEnv(registry.url) })).report;
  const column = (after['package.json']?.split('\n')[4]?.indexOf('lnit') ?? 0) + 1;
  expect(findings).toMatchObject([
    { line: 5, column, endColumn: column + 4, message: "package.json has no script 'lnit'. Did you mean 'lint'?" },
  ]);
  expect(registry.asked()).toEqual([]);
});

test('a guide with no command to judge is no check', async () => {
  const repo = repository({ 'README.md': fenced('npm run gone') });
  writeFiles(repo, { 'README.md': `Hello\n\n${fenced('npm run gone')}` });
  expect((await check({ cwd: repo, env: isolatedEnv() })).report).toMatchObject({ score: null, findings: [] });
});
