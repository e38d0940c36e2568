// Lists the checks that a pipeline, a manifest's scripts or a shell script makes.
import { isMap, isNode, isPair, isScalar, isSeq, visit, type YAMLMap } from 'yaml';
import { asString } from '../../../common/collections.ts';
import { isManifest, nameOf } from '../../../common/paths.ts';
import { excerptOf, type Span } from '../../../common/text.ts';
import { parseYamlDocuments } from '../../../common/yaml.ts';
import { belongsToCi, isAction, isWorkflow } from '../../../project/ci-files.ts';
import { checksIn, doesNothing, isCheckingTask, type Shell } from './check-commands.ts';
import { TOP_OF_FILE } from './loosening.ts';
import { settingsIn } from './settings.ts';

export interface Step extends Span {
  /** Its job and its name, or the script's name. It ends in a slash where the step has no name. */
  readonly id: string;
  readonly command: string;
  /** Empty for a step that only its name shows to be a check. */
  readonly words: readonly string[];
  /** What lets it fail. */
  readonly excuse?: Span & { readonly text: string };
}

const OTHER_PIPELINE =
  /^(\.circleci\/config|\.gitlab\/.+|\.travis|azure-pipelines|bitbucket-pipelines|\.buildkite\/pipeline|\.woodpecker(\/.+)?|\.drone)\.ya?ml$/;
const LEFTHOOK = /^\.?lefthook\.ya?ml$/;
const GIT_HOOK = /^\.(husky|githooks)\/pre-(commit|push)$/;
const TEST_SCRIPT = /^((scripts?|bin|\.?ci)\/)?(run[-_])?(tests?|lint|check|ci)\.sh$/;
const MAKEFILE = /(^|\/)(GNUm|[Mm])akefile$/;
const COMMAND_KEY = /^(run|script|bash|commands?)$/;
const CHECKING_NAME =
  /^(?!.*\b(upload|report|publish|install|set ?up|comment|prepare|build|results?|summary|cache|clean)).*\b(tests?|lint|type.?check)\b/i;
const CHECKING_ACTION = /\bizri\b|^cypress-io\/github-action/;
const LETS_FAIL =
  /^((continue-on-error|continueOnError|allow_failure|soft_fail) (\$\{\{ *)?true|(if|condition|enabled) (\$\{\{ *)?false( *&&[^|]*?)?|when (manual|never))( *\}\})?$/;

export function isPipeline(path: string): boolean {
  const isOwnAction = isAction(path) && path.startsWith('.github/');
  return (belongsToCi(path) && /\.ya?ml$/.test(path)) || OTHER_PIPELINE.test(path) || isOwnAction;
}

export function holdsScripts(path: string): boolean {
  return isManifest(path) || /^deno\.jsonc?$/.test(nameOf(path));
}

export function holdsSteps(path: string): boolean {
  return (
    isPipeline(path) || holdsScripts(path) || [LEFTHOOK, GIT_HOOK, TEST_SCRIPT, MAKEFILE].some((one) => one.test(path))
  );
}

/** Nothing when the file does not parse. */
export function stepsIn(path: string, text: string): Step[] | undefined {
  if (holdsScripts(path)) return ofScripts(path, text);
  if (/\.ya?ml$/.test(path)) return ofPipeline(path, text);
  if (MAKEFILE.test(path)) return ofMakefile(text);
  return stepsOf('/', text, TOP_OF_FILE, { stopsAtFailure: true, failsPipes: false });
}

function stepsOf(id: string, code: string, { start, end }: Span, shell: Shell): Step[] {
  return checksIn(code.replace(/^\uFEFF/, ' ').replace(/\r\n?/g, '\n'), shell).map(({ words, excuse }) => ({
    id,
    command: excerptOf(words.join(' '), 80),
    words,
    excuse: excuse === undefined ? undefined : { start, end, text: excerptOf(excuse, 60) },
    start,
    end,
  }));
}

function ofScripts(path: string, text: string): Step[] | undefined {
  return settingsIn(path, text)?.flatMap(({ path: id, value, start, end }) => {
    const name = /^(?:scripts|tasks)\.(.+)/.exec(id)?.[1] ?? '';
    if (typeof value !== 'string' || !(isCheckingTask(name) || /^(ci|build|pretest)$/.test(name))) return [];
    if (!doesNothing(value) || name === 'build')
      return stepsOf(id, value, { start, end }, { stopsAtFailure: false, failsPipes: false });
    const excuse = { start, end, text: `"${excerptOf(value, 60)}", which checks nothing` };
    return { id, command: `npm run ${name}`, words: [], excuse, start, end };
  });
}

/** Make runs each line of a recipe in a shell of its own, and goes on after one that starts with a dash. */
function ofMakefile(text: string): Step[] {
  const shell = { stopsAtFailure: /^\.SHELLFLAGS.* -\w*e/m.test(text), failsPipes: text.includes('pipefail') };
  return [...text.matchAll(/^\t([-@+ ]*)((?:.*\\\r?\n)*.*)/gm)].flatMap(
    ({ 0: line, 1: signs, 2: code = '', index }) => {
      const span = { start: index + 1, end: index + line.length };
      const dash = signs?.includes('-') ? { ...span, text: 'a dash before it' } : undefined;
      return stepsOf('/', code.replaceAll('$$', '$'), span, shell).map((one) => ({
        ...one,
        excuse: one.excuse ?? dash,
      }));
    },
  );
}

/** The services differ in how they nest their steps, and agree that one is a map with its code under one of a few keys. */
function ofPipeline(path: string, text: string): Step[] | undefined {
  const document = parseYamlDocuments(text)?.at(-1);
  const root = document?.contents;
  if (!document || !isMap(root)) return undefined;
  // GitHub's shell lets a pipe hide a failure, unless the workflow names one.
  const shell = { stopsAtFailure: true, failsPipes: !isWorkflow(path) || /\bshell:|SHELLOPTS/.test(text) };
  const steps: Step[] = [];
  visit(document, {
    Map(_, step, ancestors) {
      const script = step.items.find(({ key }) => isScalar(key) && COMMAND_KEY.test(String(key.value)))?.value;
      const lines = (isSeq(script) ? script.items : [script]).filter(isScalar);
      const action = asString(step.get('uses')) ?? '';
      if (lines.length === 0 && !CHECKING_ACTION.test(action)) return;
      const keys = ancestors.flatMap((one) => (isPair(one) && isScalar(one.key) ? String(one.key.value) : []));
      const holders = [step, ...ancestors.filter(isMap).reverse()];
      const isJob = keys.length === 1 && !isSeq(ancestors.at(-1));
      const name = (isJob ? keys[0] : asString(step.get('name') ?? step.get('displayName'))?.trim()) ?? '';
      const id = `${keys.filter((key) => !/^(steps|run)$/.test(key)).join('.')}/${name}`;
      const excuse =
        [...holders, ...templatesOf(step, root)].map((one) => excuseIn(one, text)).find(Boolean) ??
        (isJob ? hiddenJob(name, ancestors.at(-1), text) : undefined);
      const found = lines.flatMap((line) => stepsOf(id, String(line.value), spanOf(line), shell));
      // What an action is given may be code of any language.
      const isByName = lines.length === 0 || (CHECKING_NAME.test(name) && keys.at(-1) !== 'with');
      if (found.length === 0 && isByName)
        steps.push({ id, command: name || action, words: [], excuse, ...spanOf(step) });
      for (const one of found) steps.push({ ...one, excuse: one.excuse ?? excuse });
    },
  });
  return steps;
}

function excuseIn(holder: YAMLMap, text: string): Step['excuse'] {
  // A later step may fail the job for it, or try again.
  if (text.includes(`steps.${asString(holder.get('id')) ?? ' '}.outcome`)) return undefined;
  const pair = holder.items.find(
    ({ key, value }) =>
      isScalar(key) && isScalar(value) && LETS_FAIL.test(`${String(key.value)} ${String(value.value)}`),
  );
  if (pair) {
    const [{ start }, { end }] = [spanOf(pair.key), spanOf(pair.value)];
    return { start, end, text: text.slice(start, end) };
  }
  // In GitLab the first rule that fits decides, so each of them must let the job go.
  const rules = holder.get('rules');
  const excuses = isSeq(rules) ? rules.items.map((rule) => (isMap(rule) ? excuseIn(rule, text) : undefined)) : [];
  return excuses.every(Boolean) ? excuses.at(-1) : undefined;
}

/** The jobs that one of GitLab's extends. */
function templatesOf(job: YAMLMap, root: YAMLMap): YAMLMap[] {
  if (job.has('allow_failure') || job.has('when') || job.has('rules')) return [];
  const names = job.get('extends', true);
  return (isSeq(names) ? names.items : [names])
    .flatMap((name) => (isScalar(name) ? root.get(name.value) : []))
    .filter(isMap);
}

/** GitLab does not run a job whose name starts with a dot, but another job may build on it. */
function hiddenJob(name: string, pair: unknown, text: string): Step['excuse'] {
  if (!name.startsWith('.') || !isPair(pair) || /extends:|!reference|<<:|^include:/m.test(text)) return undefined;
  return { ...spanOf(pair.key), text: `a dot to the job's name, ${name}` };
}

function spanOf(node: unknown): Span {
  const [start = 0, end = 0] = (isNode(node) ? node.range : undefined) ?? [];
  return { start, end };
}
