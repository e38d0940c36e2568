import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { Report } from '@izri/engine';
import { expect, test } from 'vitest';
import { type Case, casesIn, layOut } from './support/cases.ts';
import { izri } from './support/command.ts';
import { editorIn } from './support/editor.ts';
import { eslintIn, useEnv } from './support/eslint.ts';
import { registryInThread } from './support/registry-thread.ts';
import { git, scratchFolder } from './support/scratch.ts';

const mark = (category: unknown, file: unknown, ...range: unknown[]) => `${category} ${file} ${range.join(':')}`;

type Editor = Awaited<ReturnType<typeof editorIn>>;

const marksOf = (findings: Report['findings']) =>
  findings.map((one) => mark(one.category, one.file, one.line, one.column, one.endLine, one.endColumn)).sort();

// A language server takes longer to start than a case to check, so the cases that need no registry of their own share one.
const cases = ['references', 'packages'].flatMap(casesIn);
const hasRegistry = ({ header }: Case) => header('registry').length > 0;
const plain = cases.filter((one) => !hasRegistry(one));
const groups = [
  ...cases.filter(hasRegistry).map((one) => [one]),
  ...Array.from({ length: Math.ceil(plain.length / 10) }, (_, index) => plain.slice(index * 10, index * 10 + 10)),
].map((group) => ({ group, names: group.map(({ name }) => name).join(', ') }));

test.for(groups)('the command, ESLint and the language server agree on $names', async ({ group }) => {
  const root = scratchFolder();
  let editor: Editor | undefined;
  for (const testCase of group) {
    const { repo, env } = await layOut(testCase, registryInThread);
    // No surface may lean on the answers that another has cached.
    const withOwnCache = () => ({ ...env, IZRI_CACHE_DIR: scratchFolder() });
    editor ??= await editorIn(root, { env: withOwnCache() });
    const { stdout } = await izri(repo, ['check', '--all', '--format', 'json'], env);
    const { findings } = JSON.parse(stdout) as Report;
    expect(findings.length, testCase.name).toBeGreaterThanOrEqual(testCase.header('expect').length);

    // Every file is opened, also those that git ignores.
    const files = git(repo, 'ls-files', '-z', '--cached', '--others')
      .split('\0')
      .filter((file) => file && fs.lstatSync(join(repo, file)).isFile());
    expect(await diagnosed(editor, root, repo, files), testCase.name).toEqual(marksOf(findings));

    useEnv(withOwnCache());
    const { marks, lintedFiles } = await linted(repo, files);
    const isLinted = ({ file = '' }) => lintedFiles.includes(file);
    expect(marks, testCase.name).toEqual(marksOf(findings.filter(isLinted)));
    // What ESLint's parsers cannot read must not be an excuse for much.
    expect(
      findings.filter((finding) => !isLinted(finding) && /\.(tsx?|vue|svelte|json)$/.test(finding.file ?? '')),
    ).toEqual(
      findings.filter(({ category, file }) => category === 'reference_file_unparseable' && !file?.endsWith('js')),
    );
  }
});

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
