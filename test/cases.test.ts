import { type Category, check, openWorkspace, type Report } from '@izri/engine';
import { describe, expect, test } from 'vitest';
import { type Case, casesIn, layOut } from './support/cases.ts';
import { izri } from './support/command.ts';
import { git } from './support/scratch.ts';

/** A case that names no categories is about the references. Its registry need not have the versions that it declares. */
const USUALLY_JUDGED = /^(import_|export_|dependency_|env_|reference_|package_(not_found|suspicious))/;

function expectFindings({ header }: Case, { findings }: Report) {
  const expected = header('expect');
  const judged = [...header('judge').flatMap((line) => line.split(' ')), ...expected.map((line) => line.split(' ')[0])];
  const isJudged = (category: Category) =>
    judged.includes(category) || (header('judge').length === 0 && USUALLY_JUDGED.test(category));
  const found = findings
    .filter(({ category }) => isJudged(category) || category === 'analyzer_stage_error')
    .map(
      ({ category, file, line, subject }) =>
        [category, `${category} ${file}`, `${category} ${subject}`].find((form) => expected.includes(form)) ??
        `${category} ${file}:${line}`,
    );
  expect(found.sort()).toEqual(expected.sort());
  expect(findings.filter(({ message, evidence }) => !message || !evidence.tool || !evidence.observed)).toEqual([]);
}

describe.for(['references', 'packages'])('%s', (folder) => {
  // The command runs the cut-down resolver that ships, and the API here runs the whole compiler.
  test.for(casesIn(folder))('$name', async (testCase) => {
    const { repo, base, head, env, asked } = await layOut(testCase);
    const { stdout, code } = await izri(repo, ['check', '--base', base, '--format', 'json'], env);
    const report = JSON.parse(stdout) as Report;
    expect(code).toBe(0);
    expectFindings(testCase, report);

    const fromCommit = await check({ cwd: repo, base, head, env });
    const fromIndex = await check({ cwd: repo, base, staged: true, env });
    expect(fromCommit.report.findings).toEqual(report.findings);
    expect(fromIndex.report.findings).toEqual(report.findings);

    const workspace = openWorkspace(repo, { env });
    const perFile = [];
    for (const file of git(repo, 'ls-files', '-z').split('\0')) {
      const { findings } = await workspace.checkWithRegistry(file);
      // Once the registry has answered, the older pair of methods knows as much.
      expect([...workspace.checkFile(file).findings, ...(await workspace.checkDependencies(file)).findings]).toEqual(
        findings,
      );
      perFile.push(...findings);
    }
    const everything = (await check({ cwd: repo, all: true, env })).report.findings;
    expect(new Set(perFile)).toEqual(new Set(everything));
    expect(everything.map(({ fingerprint }) => fingerprint)).toEqual(
      expect.arrayContaining(report.findings.map(({ fingerprint }) => fingerprint)),
    );
    for (const name of testCase.header('never-asked')) expect((await asked()).join()).not.toContain(name);
  });
});

describe.for(['cli', 'descriptions', 'evidence', 'test-quality', 'revert'])('%s', (folder) => {
  test.for(casesIn(folder))('$name', async (testCase) => {
    const { header } = testCase;
    const { repo, input, base, env } = await layOut(testCase);
    const state = () => ['status --porcelain', 'worktree list'].map((command) => git(repo, ...command.split(' ')));
    const before = state();
    const run = (line = 'check') => {
      const args = line.split(' ').map((word) => word.replace('{input}', input));
      return izri(repo, [...args, '--base', base, '--format', 'json'], env);
    };
    for (const line of header('run').slice(0, -1)) await run(line);
    const { stdout, stderr, code } = await run(header('run').at(-1));
    expect(state()).toEqual(before);
    expect(code).toBe(Number(header('exit')[0] ?? 0));
    for (const text of header('stderr')) expect(stderr).toContain(text);
    if (code === 2) return;

    const report = JSON.parse(stdout) as Report;
    expectFindings(testCase, report);
    for (const [path = '', value] of header('field').map((field) => field.split(' '))) {
      expect(report).toHaveProperty(path, Number.isNaN(Number(value)) ? value : Number(value));
    }
  });
});
