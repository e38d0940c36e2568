// Holds the ways of reading a repository, and the surfaces, against each other on one case.
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { check, openWorkspace, type Report } from '@izri/engine';
import { expect } from 'vitest';
import { withRepeatsMerged } from '../../packages/engine/src/report/repeats.ts';
import { checkWithBaseline } from '../../packages/engine/src/run/check.ts';
import { type Case, casesIn, layOut } from './cases.ts';
import { izri } from './command.ts';
import { editorIn } from './editor.ts';
import { eslintIn, useEnv } from './eslint.ts';
import { registryInThread } from './registry-thread.ts';
import { git, scratchFolder } from './scratch.ts';

type Editor = Awaited<ReturnType<typeof editorIn>>;
type LaidOut = Awaited<ReturnType<typeof layOut>>;

/** A spread of categories and kinds of file, for `npm test`. The slow suite takes the other cases. */
const SAMPLE = [
  'dependencies/pnpm-workspace-members',
  'dependencies/transitive-only',
  'diff/crlf-and-bom',
  'diff/removed-export-breaks-importer',
  'diff/spaces-and-non-ascii-paths',
  'env/read-forms',
  'exports/export-star-chain',
  'frameworks/astro-frontmatter',
  'frameworks/svelte-script-blocks',
  'frameworks/vue-script-blocks',
  'registry/young-and-little-used',
  'resolve/symlinked-directory',
  'syntax/non-literal-specifiers',
  'syntax/syntax-error',
  'commands-in-docs',
  'invented-export-not-installed',
  'invented-subpath',
  'script-in-workflow',
  'security-holder',
  'version-never-published',
];

/** The cases of the static checks, in groups that can share a language server, which is slow to start. */
export function groupsOf(part: 'the sample' | 'the rest') {
  const isSample = ({ name }: Case) => SAMPLE.includes(name.replaceAll('\\', '/').replace('.txtar', ''));
  const all = ['references', 'packages'].flatMap(casesIn);
  expect(all.filter(isSample)).toHaveLength(SAMPLE.length);
  const cases = all.filter((one) => isSample(one) === (part === 'the sample'));
  const hasRegistry = ({ header }: Case) => header('registry').length > 0;
  const plain = cases.filter((one) => !hasRegistry(one));
  return [
    ...cases.filter(hasRegistry).map((one) => [one]),
    ...Array.from({ length: Math.ceil(plain.length / 15) }, (_, index) => plain.slice(index * 15, index * 15 + 15)),
  ].map((group) => ({ group, names: group.map(({ name }) => name).join(', ') }));
}

export async function expectParity({ group }: { group: Case[] }) {
  const root = scratchFolder();
  let editor: Editor | undefined;
  for (const testCase of group) {
    const { name, header } = testCase;
    const laidOut = await layOut(testCase, registryInThread);
    const { repo, env, asked } = laidOut;
    // No surface may lean on the answers that another has cached.
    const withOwnCache = () => ({ ...env, IZRI_CACHE_DIR: scratchFolder() });
    editor ??= await editorIn(root, { env: withOwnCache() });
    // The command gives a cause that repeats as one finding, and an editor marks each of its places.
    const everything = (await checkWithBaseline({ cwd: repo, all: true, cache: false, env: withOwnCache() })).result
      .report.findings;
    // A broken file may be a mishap only for the change that breaks it.
    const faults = header('expect').filter((line) => !line.startsWith('check_incomplete'));
    expect(everything.length, name).toBeGreaterThanOrEqual(faults.length);
    await expectApiAgrees(name, laidOut, everything);
    const findings = ofFiles(everything);

    // Every file is opened, also those that git ignores.
    const files = git(repo, 'ls-files', '-z', '--cached', '--others')
      .split('\0')
      .filter((file) => file && fs.lstatSync(join(repo, file)).isFile());
    expect(await diagnosed(editor, root, repo, files), name).toEqual(marksOf(findings));

    useEnv(withOwnCache());
    const { marks, lintedFiles } = await linted(repo, files);
    const isLinted = ({ file = '' }) => lintedFiles.includes(file);
    expect(marks, name).toEqual(marksOf(findings.filter(isLinted)));
    // What ESLint's parsers cannot read must not be an excuse for much.
    expect(
      findings.filter((finding) => !isLinted(finding) && /\.(tsx?|vue|svelte|json)$/.test(finding.file ?? '')),
    ).toEqual(
      findings.filter(({ category, file }) => category === 'reference_file_unparseable' && !file?.endsWith('js')),
    );
    for (const secret of header('never-asked')) expect((await asked()).join(), name).not.toContain(secret);
  }
}

async function commandFindings({ repo, env }: LaidOut, ...flags: string[]) {
  return (JSON.parse((await izri(repo, ['check', ...flags, '--format', 'json'], env)).stdout) as Report).findings;
}

/** The command runs the cut-down resolver that ships, and the API here runs the whole compiler. */
async function expectApiAgrees(name: string, laidOut: LaidOut, everything: Report['findings']) {
  const { repo, base, head, env } = laidOut;
  const ofChange = await commandFindings(laidOut, '--base', base);
  expect((await check({ cwd: repo, base, head, env })).report.findings, name).toEqual(ofChange);
  expect((await check({ cwd: repo, base, staged: true, env })).report.findings, name).toEqual(ofChange);
  expect(await commandFindings(laidOut, '--all'), name).toEqual(withRepeatsMerged(everything));
  const fingerprintsOf = (findings: Report['findings']) =>
    findings.filter(({ category }) => category !== 'check_incomplete').map(({ fingerprint }) => fingerprint);
  expect(fingerprintsOf(everything), name).toEqual(expect.arrayContaining(fingerprintsOf(ofChange)));

  const workspace = openWorkspace(repo, { env });
  const perFile = [];
  for (const file of git(repo, 'ls-files', '-z').split('\0')) {
    const { findings } = await workspace.checkWithRegistry(file);
    // Once the registry has answered, the older pair of methods knows as much.
    const ofPair = [...workspace.checkFile(file).findings, ...(await workspace.checkDependencies(file)).findings];
    expect(ofPair, name).toEqual(findings);
    perFile.push(...findings);
  }
  expect(new Set(perFile), name).toEqual(new Set(ofFiles(everything)));
}

/** Only a surface that gives a verdict says that it is incomplete. */
const ofFiles = (findings: Report['findings']) => findings.filter(({ category }) => category !== 'check_incomplete');

const mark = (category: unknown, file: unknown, ...range: unknown[]) => `${category} ${file} ${range.join(':')}`;

const marksOf = (findings: Report['findings']) =>
  findings.map((one) => mark(one.category, one.file, one.line, one.column, one.endLine, one.endColumn)).sort();

async function diagnosed(editor: Editor, root: string, repo: string, files: string[]) {
  const fromRoot = (file: string) => relative(root, join(repo, file));
  // An editor shows a file without its byte-order mark.
  for (const file of files)
    await editor.open(fromRoot(file), fs.readFileSync(join(repo, file), 'utf8').replace(/^\uFEFF/, ''));
  const marks = [];
  for (const file of files) {
    for (const { code, range } of await editor.pull(fromRoot(file))) {
      const numbers = [range.start, range.end].flatMap(({ line, character }) => [line + 1, character + 1]);
      marks.push(mark(code, file, ...numbers));
    }
  }
  for (const file of files) await editor.close(fromRoot(file));
  return marks.sort();
}

async function linted(repo: string, files: string[]) {
  const results = (await eslintIn(repo).lintFiles(files))
    .filter(({ messages }) => messages.every(({ ruleId }) => ruleId !== null))
    .map(({ filePath, messages }) => ({ file: relative(repo, filePath).replaceAll('\\', '/'), messages }));
  const marks = results.flatMap(({ file, messages }) =>
    messages.map(({ ruleId, line, column, endLine, endColumn }) =>
      mark(ruleId?.replace('izri/', '').replaceAll('-', '_'), file, line, column, endLine, endColumn),
    ),
  );
  return { marks: marks.sort(), lintedFiles: results.map(({ file }) => file) };
}
