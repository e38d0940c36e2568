import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { Report } from '@izri/engine';
import { expect, test } from 'vitest';
import { casesIn, layOut } from './support/cases.ts';
import { izri } from './support/command.ts';
import { editorIn } from './support/editor.ts';
import { eslintIn, useEnv } from './support/eslint.ts';
import { registryInThread } from './support/registry-thread.ts';
import { git, scratchFolder } from './support/scratch.ts';

const mark = (category: unknown, file: unknown, ...range: unknown[]) => `${category} ${file} ${range.join(':')}`;

test.for(['references', 'packages'].flatMap(casesIn))(
  'the command, ESLint and the language server agree on $name',
  async (testCase) => {
    const { repo, env } = await layOut(testCase, registryInThread);
    // No surface may lean on the answers that another has cached.
    const withOwnCache = () => ({ ...env, IZRI_CACHE_DIR: scratchFolder() });
    const [{ stdout }, editor] = await Promise.all([
      izri(repo, ['check', '--all', '--format', 'json'], env),
      editorIn(repo, { env: withOwnCache() }),
    ]);
    const { findings } = JSON.parse(stdout) as Report;
    const marksOf = (list: Report['findings']) =>
      list.map((one) => mark(one.category, one.file, one.line, one.column, one.endLine, one.endColumn)).sort();
    expect(findings.length).toBeGreaterThanOrEqual(testCase.header('expect').length);

    // Every file is opened, also those that git ignores, and as an editor shows it: without a byte-order mark.
    const files = git(repo, 'ls-files', '-z', '--cached', '--others')
      .split('\0')
      .filter((file) => file && fs.lstatSync(join(repo, file)).isFile());
    for (const file of files) await editor.open(file, fs.readFileSync(join(repo, file), 'utf8').replace(/^\uFEFF/, ''));
    const diagnosed = [];
    for (const file of files) {
      for (const { code, range } of await editor.pull(file)) {
        const numbers = [range.start, range.end].flatMap(({ line, character }) => [line + 1, character + 1]);
        diagnosed.push(mark(code, file, ...numbers));
      }
    }
    expect(diagnosed.sort()).toEqual(marksOf(findings));

    useEnv(withOwnCache());
    const results = (await eslintIn(repo).lintFiles(files))
      .filter(({ messages }) => messages.every(({ ruleId }) => ruleId !== null))
      .map(({ filePath, messages }) => ({ file: relative(repo, filePath).replaceAll('\\', '/'), messages }));
    const linted = results.flatMap(({ file, messages }) =>
      messages.map(({ ruleId, line, column, endLine, endColumn }) =>
        mark(ruleId?.replace('izri/', '').replaceAll('-', '_'), file, line, column, endLine, endColumn),
      ),
    );
    const isLinted = ({ file }: { file?: string }) => results.some((result) => result.file === file);
    expect(linted.sort()).toEqual(marksOf(findings.filter(isLinted)));
    // What ESLint's parsers cannot read must not be an excuse for much.
    expect(
      findings.filter((finding) => !isLinted(finding) && /\.(tsx?|vue|svelte|json)$/.test(finding.file ?? '')),
    ).toEqual(
      findings.filter(({ category, file }) => category === 'reference_file_unparseable' && !file?.endsWith('js')),
    );
  },
);
