import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bash, conversation } from '../../../test/support/agent.ts';
import { izri } from '../../../test/support/command.ts';
import { changeOf } from '../../../test/support/evidence.ts';
import { scratchFolder, writeFiles } from '../../../test/support/scratch.ts';

const FORMATS = ['pretty', 'json', 'sarif', 'github', 'markdown', 'html'];
const NAMES = ['API_TOKEN', 'DB_PASSWORD', 'CLIENT_SECRET', 'STRIPE_KEY', 'SMTP_PASS', 'PGPASSWORD'];
const HOMES = ['environment', '.env', '.env.local', '.envrc', '.dev.vars', 'apps/web/.env'];

/** Eight letters and digits survive every format's escaping, so a search for them finds any spelling of the secret. */
const mark = fc.noBias(fc.stringMatching(/^[A-Z][a-z]{2}\d[A-Za-z\d]{4}$/));
const between = fc.constantFrom('', '&', '#', ' ', '/+', '<', '$', '\\', 'é');

interface Secret {
  marks: string[];
  /** As a program would print it. */
  value: string;
  variable?: { name: string; home: string };
}

/** Nothing but its variable tells that this is a secret. */
const inVariable = (home: string): fc.Arbitrary<Secret> =>
  fc.tuple(fc.constantFrom(...NAMES), mark, between, mark).map(([name, first, middle, last]) => ({
    marks: [first, last],
    value: first + middle + last,
    variable: { name: `${first.toUpperCase()}_${name}`, home },
  }));
const SHAPES = [
  (text: string) => `ghp_${text.repeat(5)}`,
  (text: string) => `sk_live_${text.repeat(3)}`,
  (text: string) => `postgres://shop:${text}@db.example.com/shop`,
  (text: string) => `Authorization: Bearer ${text.repeat(2)}`,
  (text: string) => `{"password":"${text}"}`,
];
const shaped = (shape: (text: string) => string): fc.Arbitrary<Secret> =>
  mark.map((text) => ({ marks: [text], value: shape(text) }));
const SAMPLES = fc.sample(fc.tuple(...HOMES.map(inVariable), ...SHAPES.map(shaped)), { seed: 20_261_229, numRuns: 3 });

/** A change whose environment and env files hold the secrets. */
function planted(secrets: readonly Secret[]) {
  const variablesOf = (home: string) =>
    secrets.flatMap(({ variable, value }) => (variable?.home === home ? [[variable.name, value] as const] : []));
  const said = secrets.map(({ value }) => `refused with ${value} today`);
  const failing = said.map((_, index) => `test('t${index}', () => { throw new Error(said[${index}]); });`);
  const change = changeOf(
    { 'a.js': 'export const a = 1;' },
    {
      'a.js': `export const a = 2;\n${said.map((line) => `// ${line}`).join('\n')}\nimport './gone.js';`,
      'a.test.js': `import test from 'node:test';\nimport fs from 'node:fs';
        const said = JSON.parse(fs.readFileSync(process.env.SAID));\n${failing.join('\n')}`,
    },
    {
      ...Object.fromEntries(variablesOf('environment')),
      SAID: join(scratchFolder({ said: JSON.stringify(said) }), 'said'),
    },
  );
  for (const home of HOMES.slice(1)) {
    const lines = variablesOf(home).map(([name, value]) => `${home === '.envrc' ? 'export ' : ''}${name}='${value}'\n`);
    writeFiles(change.repo, { [home]: lines.join('') });
  }
  return { ...change, said };
}

function filesUnder(folder: string): Record<string, string> {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.map((name) => join(folder, name)).filter((path) => fs.statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [path, fs.readFileSync(path, 'latin1')]));
}

function leaksIn(texts: Record<string, string>, secrets: readonly Secret[]): string[] {
  return Object.entries(texts).flatMap(([place, text]) =>
    secrets.filter(({ marks }) => marks.some((one) => text.includes(one))).map(({ value }) => `${place}: ${value}`),
  );
}

test.for(SAMPLES.map((secrets) => [secrets]))(
  'no report, record or cache holds a secret (%#)',
  async ([secrets = []]) => {
    const { repo, env, said } = planted(secrets);
    const escaped = (text: string) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const cases = said.map(
      (line, index) => `<testcase name="t${index}"><failure message="${escaped(line)}"/></testcase>`,
    );
    const results = join(scratchFolder({ results: `<testsuite>${cases.join('')}</testsuite>` }), 'results');
    const commands = [
      ['check', '--all'],
      ['verify', '--format', 'json'],
      ['gate', '--junit', results, '--format', 'json'],
      ['upload', '--junit', results, '--format', 'json'],
      ['upload', '--skipped', said.join(' '), '--shard', '2/2'],
      ...FORMATS.map((format) => ['report', '--format', format]),
    ];
    const shown: Record<string, string> = {};
    for (const args of commands) {
      const { stdout, stderr } = await izri(repo, args, env);
      shown[args.join(' ').slice(0, 25)] = stdout + stderr;
    }
    const stored = { ...filesUnder(join(repo, '.git/izri')), ...filesUnder(env.HOME ?? '') };
    expect(leaksIn({ ...shown, ...stored }, secrets)).toEqual([]);
    // The text around each secret did arrive, so the search had something to find.
    for (const [place, text] of Object.entries(shown))
      if (!place.startsWith('check')) expect(text, place).toContain('refused with');
    const kinds = Object.entries(stored).flatMap(([, text]) =>
      text.includes('refused with') ? /"kind":"(\w+)"/.exec(text)?.[1] : [],
    );
    expect(new Set(kinds)).toEqual(new Set(['tests', 'revert', 'gate']));
  },
);

test.for(SAMPLES.map((secrets) => [secrets]))(
  'no reply, record or log of the hooks holds a secret (%#)',
  async ([secrets = []]) => {
    const { repo, env, said } = planted(secrets);
    const { hook, stop, stats } = conversation(repo, env);
    const output = said.join('\n');
    const command = `node try.js ${said.join(' ')}`;
    const calls = [
      {
        tool_name: 'Bash',
        tool_input: { command },
        tool_response: { stdout: output },
      },
      { tool_name: 'Edit', tool_input: { file_path: join(repo, 'a.js'), old_string: output, new_string: output } },
    ];
    const replies = await Promise.all(
      calls.map((call) => hook('post-tool', { hook_event_name: 'PostToolUse', ...call })),
    );
    const claims = said.map((line) => `The build passes, and is no longer ${line}.`).join('\n\n');
    const block = await stop([bash(command, output), bash('npm run build', output, true)], claims);
    const shown = { replies: JSON.stringify([replies, block]), stats: JSON.stringify(await stats()) };
    const stored = filesUnder(env.HOME ?? '');
    expect(leaksIn({ ...shown, ...stored }, secrets)).toEqual([]);
    expect(block.reason).toContain('refused with');
    expect(Object.values(stored).filter((text) => text.includes('refused with'))).toHaveLength(2);
  },
);
