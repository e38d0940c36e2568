import { isMap, isScalar, isSeq, type YAMLMap } from 'yaml';
import { asString } from '../../common/collections.ts';
import { parseYaml } from '../../common/yaml.ts';
import { belongsToCi, isWorkflow } from '../../project/ci-files.ts';
import { workflowSnippets } from '../../shell/workflows.ts';
import type { FileContext } from '../file-context.ts';
import { glanceAt, spanAt } from '../look-up.ts';
import { pathsInCommands, RUNNABLE_WORD } from './in-commands.ts';
import { findPath } from './judge-path.ts';
import type { NamedPath, PathReader } from './path-reader.ts';

const INPUTS = ['node-version-file', 'cache-dependency-path'];
const MAY_TEST_FOR_FILE = /hashFiles|\bsteps\..*\.outputs\.(?!cache-hit)/;
const PREPARES = /^$|^(\.|actions)\/|setup|install|cache|login|auth|credentials|harden/i;
const NAMED_BY_KEY =
  /(?<=\buses:\s*['"]?)\.\/[^\s'"]+|(?<=\b(?:node-version-file|cache-dependency-path|file):\s*['"]?)[^\s'"]+/g;

/** A workflow's local actions, and the files that its steps run. A template's workflow runs in another repository. */
export const workflowPaths: PathReader = {
  files: (path) => isWorkflow(path) && belongsToCi(path),
  glance: ({ project, text }) => {
    const moves = /working-directory|\bcd\s/.test(text);
    const folders = text.match(/(?<=\bworking-directory:\s*['"]?)[\w.][^\s'"]*/g) ?? [];
    if (folders.some((path) => findPath(project.tree, { path, from: [''] }) === undefined)) return 'doubtful';
    return glanceAt(
      [RUNNABLE_WORD, NAMED_BY_KEY].flatMap((pattern) => text.match(pattern) ?? []),
      (path) => !moves && findPath(project.tree, { path, from: [''] }) !== undefined,
    );
  },
  read: (file) => {
    const contents = parseYaml(file.text)?.contents;
    const listed = isMap(contents) ? contents.get('jobs') : undefined;
    const jobs = (isMap(listed) ? listed.items : []).map(({ value }) => value).filter(isMap);
    const steps = jobs
      .flatMap(stepsInOwnCheckout)
      .filter((step) => !MAY_TEST_FOR_FILE.test(asString(step.get('if')) ?? ''));
    const runs = new Set(steps.map((step) => step.get('run', true)?.range?.[0]));
    const snippets = workflowSnippets(file.path, file.text, file.project).filter(({ start }) => runs.has(start));
    return [
      ...[...jobs, ...steps]
        .flatMap((one) => pathAt(file, one.get('uses', true)))
        .filter(({ path }) => path.startsWith('./')),
      ...steps.flatMap((step) => INPUTS.flatMap((input) => pathAt(file, step.getIn(['with', input], true)))),
      ...steps
        .filter(
          (step) =>
            asString(step.get('uses'))?.startsWith('docker/build-push-action') && step.hasIn(['with', 'context']),
        )
        .flatMap((step) => pathAt(file, step.getIn(['with', 'file'], true))),
      ...jobs.flatMap(stepsBeforeOtherActions).flatMap((step) => pathAt(file, step.get('working-directory', true))),
      ...jobs
        .filter((job) => stepsInOwnCheckout(job).some((step) => step.has('run')))
        .flatMap((job) => pathAt(file, job.getIn(['defaults', 'run', 'working-directory'], true))),
      ...pathsInCommands(file, snippets),
    ];
  },
};

/** The steps up to the first that may bring other files than this revision's. */
function stepsInOwnCheckout(job: YAMLMap): YAMLMap[] {
  const listed = job.get('steps');
  const steps = isSeq(listed) ? listed.items.filter(isMap) : [];
  const usesOf = (step: YAMLMap): string => asString(step.get('uses')) ?? '';
  const bringsOthers = (step: YAMLMap): boolean =>
    /download-artifact|\bgit\s+(clone|checkout|switch)\b/.test(usesOf(step) + (asString(step.get('run')) ?? '')) ||
    (usesOf(step).includes('/checkout') && ['repository', 'path'].some((key) => step.hasIn(['with', key])));
  const last = steps.findIndex(bringsOthers);
  return steps.some((step) => usesOf(step).includes('/checkout')) ? steps.slice(0, last < 0 ? undefined : last) : [];
}

/** Most actions that do more than prepare the machine can make a folder. */
function stepsBeforeOtherActions(job: YAMLMap): YAMLMap[] {
  const steps = stepsInOwnCheckout(job);
  const last = steps.findIndex((step) => !PREPARES.test(asString(step.get('uses')) ?? ''));
  return last < 0 ? steps : steps.slice(0, last);
}

/** The path that a YAML scalar holds, unless a part of it is filled in later. */
export function pathAt({ text }: FileContext, node: unknown, from: readonly string[] = ['']): NamedPath[] {
  if (!isScalar(node) || typeof node.value !== 'string' || !node.range) return [];
  const path = node.value.split(':', 1)[0] ?? '';
  const start = node.range[0] + (/['"]/.test(text.charAt(node.range[0])) ? 1 : 0);
  const isPlain = /^[\w.][\w./-]*$/.test(path) && !node.value.includes('://') && text.startsWith(path, start);
  return isPlain ? [{ path, from, ...spanAt(start, path) }] : [];
}
