import { join } from 'node:path';
import type { Report } from '@izri/engine';
import { izri } from './command.ts';
import { commit, type Files, git, isolatedEnv, repository, scratchFolder } from './scratch.ts';

/** A JUnit report. A title that starts with `!` fails. */
export function junit(...titles: string[]) {
  const cases = titles.map(
    (title) =>
      `<testcase name="${title.replace('!', '')}">${title.startsWith('!') ? '<failure message="wrong"/>' : ''}</testcase>`,
  );
  return `<testsuites><testsuite>${cases.join('')}</testsuite></testsuites>`;
}

/** An LCOV record, from each measured line's hits. */
export function lcov(path: string, hits: Record<number, number>) {
  return `SF:${path}\n${Object.entries(hits)
    .map(([line, count]) => `DA:${line},${count}\n`)
    .join('')}end_of_record\n`;
}

/** A repository with one commit on main, and a change on a branch. */
export function changeOf(before: Files, after: Files, extraEnv: Record<string, string> = {}) {
  const repo = repository({ 'package.json': '{ "type": "module" }', ...before });
  git(repo, 'switch', '--quiet', '--create', 'change');
  commit(repo, after);
  const env = { ...isolatedEnv(), ...extraEnv };
  const run = async (...args: string[]) => {
    const { stdout, stderr, code } = await izri(repo, [...args, '--format', 'json'], env);
    if (!stdout) throw new Error(`izri ${args.join(' ')} gave no report: ${stderr}`);
    const report = JSON.parse(stdout) as Report;
    const categories = report.findings.filter(({ advisory }) => !advisory).map(({ category }) => category);
    return { ...report, code, categories, stderr };
  };
  const saved = (flag: string, text: string | undefined) =>
    text === undefined ? [] : [flag, join(scratchFolder({ report: text }), 'report')];
  return {
    repo,
    env,
    run,
    upload: (results: string, coverage?: string, ...flags: string[]) =>
      run('upload', ...saved('--junit', results), ...saved('--coverage', coverage), ...flags),
  };
}
