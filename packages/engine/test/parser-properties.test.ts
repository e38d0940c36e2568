// What is written out must be read back, and no text may crash a reader.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { transcriptOf } from '../src/agent/record/transcript.ts';
import { readBlocks } from '../src/agent/structured/blocks.ts';
import { tallyOf } from '../src/agent/work/check-output.ts';
import { programsIn } from '../src/agent/work/programs.ts';
import { Analysis } from '../src/analysis/analysis.ts';
import { sentencesOf } from '../src/claims/prose.ts';
import { readClaims } from '../src/claims/read-claims.ts';
import { readConfig } from '../src/config/config.ts';
import { readFailure } from '../src/gate/failure.ts';
import { skim } from '../src/packages/published-file.ts';
import { readTemplate, templateKeys } from '../src/project/env/config-files.ts';
import { readBunLockfile } from '../src/project/lockfiles/bun.ts';
import { readNpmLockfile } from '../src/project/lockfiles/npm.ts';
import { readPnpmLockfile } from '../src/project/lockfiles/pnpm.ts';
import { readYarnLockfile } from '../src/project/lockfiles/yarn.ts';
import { ROUTE_FILES, routesIn } from '../src/registry/routes.ts';
import { readCommands } from '../src/shell/read-commands.ts';
import { readFacts } from '../src/syntax/read-facts.ts';
import { treeOf } from './project.ts';

const holds = <T>(arbitrary: fc.Arbitrary<T>, claim: (value: T) => void) =>
  fc.assert(fc.property(arbitrary, claim), { seed: 1, numRuns: 150 });

const word = fc.stringMatching(/^[a-z][a-z\d]{0,4}([._-][a-z\d]{1,3})?$/);
const lineBreak = fc.constantFrom('\n', '\r\n');

function commandsIn(path: string, text: string) {
  const tree = treeOf({ [path]: text });
  return readCommands(new Analysis(tree, readConfig(treeOf({}))).project, path);
}

type Pinned = { name: string; version: string };
const byName = (pins: Pinned[], entryOf: (pin: Pinned) => [string, unknown]) => Object.fromEntries(pins.map(entryOf));
const LOCKFILES = {
  npm: (pins: Pinned[]) =>
    readNpmLockfile(
      JSON.stringify({ packages: byName(pins, ({ name, version }) => [`node_modules/${name}`, { version }]) }),
    ),
  Bun: (pins: Pinned[]) =>
    readBunLockfile(
      JSON.stringify({ packages: byName(pins, ({ name, version }) => [name, [`${name}@${version}`, '', {}, '']]) }),
    ),
  pnpm: (pins: Pinned[]) =>
    readPnpmLockfile(
      stringify({
        lockfileVersion: '9.0',
        importers: {
          '.': {
            dependencies: byName(pins, ({ name, version }) => [
              name,
              { specifier: '*', version: `${version}(react@19.0.0)` },
            ]),
          },
        },
        packages: byName(pins, ({ name, version }) => [`${name}@${version}`, { resolution: { integrity: 'x' } }]),
      }),
    ),
  'Yarn 1': (pins: Pinned[]) =>
    readYarnLockfile(
      pins.map(({ name, version }) => `"${name}@*", "${name}@^0":\n  version "${version}"\n`).join('\n'),
    ),
  'Yarn 4': (pins: Pinned[]) =>
    readYarnLockfile(
      `\n${stringify({
        __metadata: { version: 8 },
        ...byName(pins, ({ name, version }) => [`${name}@npm:*`, { version, resolution: `${name}@npm:${version}` }]),
      })}`,
    ),
};

test.for(Object.entries(LOCKFILES))("%s's lockfile gives back each pin", ([, lock]) => {
  const name = fc.oneof(
    word,
    fc.tuple(word, word).map(([scope, rest]) => `@${scope}/${rest}`),
  );
  const version = fc.stringMatching(/^\d\.\d{1,2}\.\d(-(rc|beta)\.\d)?$/);
  holds(fc.uniqueArray(fc.record({ name, version }), { minLength: 1, selector: (pin) => pin.name }), (pins) => {
    const reader = lock(pins);
    for (const pin of pins) {
      expect(reader.direct(pin.name, { folder: '', name: undefined, specs: ['*'] })).toMatchObject(pin);
      expect(new Set(reader.copies(pin.name).map((copy) => copy.version))).toEqual(new Set([pin.version]));
    }
    expect(reader.copies('not-in-the-lockfile')).toEqual([]);
  });
});

test('an env template gives each key its line, and no value', () => {
  const entry = fc.tuple(fc.stringMatching(/^[A-Z][A-Z\d_]{0,8}$/), fc.constantFrom('', '# ', 'export ', '  '), word);
  holds(fc.tuple(fc.uniqueArray(entry, { selector: ([key]) => key }), lineBreak), ([entries, end]) => {
    const text = entries.map(([key, start, value]) => `${start}${key}="${value}=${value}"${end}`).join(end);
    expect(templateKeys(text)).toEqual(entries.map(([key]) => key));
    expect(entries.map(([key]) => readTemplate(text)(key))).toEqual(entries.map((_, index) => 2 * index + 1));
  });
});

const HOLDERS: Record<string, (code: string) => string> = {
  'package.json': (code) => JSON.stringify({ scripts: { first: 'echo', second: code } }, null, 2),
  'README.md': (code) => `# Café\n\n1. Run:\n\n   \`\`\`sh\n   $ ${code}\n   \`\`\`\n`,
  'AGENTS.md': (code) => `Always run \`${code}\` first.\n`,
  '.github/workflows/ci.yml': (code) => stringify({ on: 'push', jobs: { a: { steps: [{ run: `echo\n${code}\n` }] } } }),
  '.gitlab-ci.yml': (code) => stringify({ test: { script: ['echo', code] } }),
  Dockerfile: (code) => `FROM node\nRUN echo \\\n  && ${code}\n`,
  'build.sh': (code) => `#!/bin/sh\nif true; then\n  ${code}\nfi\n`,
};

test.for(Object.keys(HOLDERS))("in %s, a script's name is found at its place", (path) => {
  const before = fc.constantFrom('', 'CI=1 ', 'echo "é 🙂" && ', "echo 'npm run other'; ", 'sudo ');
  const manager = fc.constantFrom('npm run', 'pnpm run', 'yarn run', 'bun run', 'node --run', 'npm --silent  run');
  const after = fc.constantFrom('', ' -- --watch', ' | tee log', ' > out.txt');
  holds(fc.tuple(before, manager, word, after, lineBreak), ([start, program, name, rest, end]) => {
    const text = HOLDERS[path]!(`${start}${program} ${name}:x${rest}`).replaceAll('\n', end);
    const found = commandsIn(path, text).map(
      ({ action }) => 'name' in action && text.slice(action.name.start, action.name.end),
    );
    expect(found).toEqual([`${name}:x`]);
  });
});

test.for(['a.vue', 'a.svelte'])("in %s, only a script's imports count, each at its place", (path) => {
  const markup = fc.constantFrom(
    '<p>é 🙂</p>',
    "<!-- <script>import 'no'</script> -->",
    "<p>import 'no'</p>",
    '<style>a{}</style>',
  );
  const attributes = fc.constantFrom('', ' lang="ts"', ' lang="ts" generic="T extends A<B>"');
  holds(
    fc.tuple(fc.array(markup), attributes, word, fc.array(markup), lineBreak),
    ([above, more, name, below, end]) => {
      const text = [...above, `<script${more}>`, `import './${name}';`, '</script>', ...below].join(end);
      const { references } = readFacts(path, text, 'everything');
      expect(references.map((one) => text.slice(one.start, one.end))).toEqual([`./${name}`]);
    },
  );
});

test('a claim counts in prose, and never in a quotation, a code block, a comment or an unticked box', () => {
  const verb = fc.constantFrom('Added', 'Removed', 'Updated', 'Deleted');
  holds(fc.tuple(verb, word, lineBreak), ([done, name, end]) => {
    const subjectsIn = (text: string) =>
      readClaims(sentencesOf(text.replaceAll('\n', end))).map(({ subject }) => subject);
    const claim = `${done} \`src/${name}.ts\`.`;
    expect(subjectsIn(`## Changes\n\n- ${claim}\n`)).toEqual([`src/${name}.ts`]);
    for (const text of [`> ${claim}`, `~~~\n${claim}\n~~~`, `<!--\n${claim}\n-->`, `- [ ] ${claim}`])
      expect(subjectsIn(text)).toEqual([]);
  });
});

const PIECES =
  String.raw`npm run npx pnpm --filter cd " ' ${'`'} ${'```sh'} $( ) ( [ ] { } << EOF && || | ; \ # : - @ / = * <!-- -->
  <script> </script> --- import export from require RUN jobs: steps: run: "scripts" packages: importers: version registry
  Added renamed to tests pass [VERIFIED][c1] Evidence: COMMITTED expected 404 200 12 passed __proto__ constructor é 🙂`.split(
    /\s+/,
  );
const soup = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom('', ' ', ' ', '\n', '\n  ', '\r', '\0')), {
    maxLength: 40,
    size: 'max',
  })
  .map((pieces) => pieces.flat().join(''));

test('no text crashes a reader, or gives a place outside it', () => {
  holds(soup, (text) => {
    const spans = [
      ...Object.entries(HOLDERS).flatMap(([path, hold]) => {
        commandsIn(path, hold(`npm run a; ${text}`));
        return commandsIn(path, text);
      }),
      ...['a.ts', 'a.js', 'a.vue', 'a.svelte', 'a.astro'].flatMap(
        (path) => readFacts(path, text, 'everything').references,
      ),
    ];
    expect(spans.filter(({ start, end }) => start < 0 || end > text.length + 1)).toEqual([]);
    for (const read of [readNpmLockfile, readBunLockfile, readPnpmLockfile, readYarnLockfile])
      expect(read(text).direct('absent', { folder: '', name: undefined, specs: ['*'] })).toBeUndefined();
    for (const format of ROUTE_FILES) routesIn(format, text, format);
    for (const read of [readBlocks, tallyOf, programsIn, readFailure, skim]) read(text);
    readClaims(sentencesOf(text));
  });
});

test('no JSON crashes the reader of transcripts', () => {
  const key = fc.constantFrom(
    ...'type message content role payload name input arguments id tool_use_id output toolCalls'.split(' '),
  );
  const values = [
    fc.constantFrom<unknown>(
      'user',
      'assistant',
      'tool_use',
      'tool_result',
      'function_call',
      'response_item',
      'Bash',
      1,
      null,
    ),
  ];
  holds(fc.array(fc.object({ key, values, maxDepth: 4 })), (entries) => {
    expect(() => transcriptOf({ entries, isWhole: true })).not.toThrow();
  });
});
