import { join, resolve } from 'node:path';
import { asRecord } from '../common/collections.ts';
import { edited } from '../common/edits.ts';
import { IzriError } from '../common/errors.ts';
import { statsOf } from '../common/files.ts';
import { withDefaults } from '../config/config.ts';
import { CONFIG_PATH } from '../config/schema.ts';
import { GITHUB_WORKFLOWS, GITLAB_PIPELINE } from '../project/ci-files.ts';
import { Project } from '../project/project.ts';
import { readIfPresent } from '../registry/user-routes.ts';
import { FactsStore } from '../syntax/facts-store.ts';
import { folderTree, workingTree } from '../tree/disk.ts';
import { askGit } from '../tree/git.ts';
import { locate, pathFromRoot } from '../tree/location.ts';
import { programCommand } from './commands.ts';
import { ESLINT_CONFIGS, eslintEdits, NEW_ESLINT_CONFIG } from './eslint-config.ts';
import { planOwnInstall } from './own-install.ts';
import { whyNotRecordable } from './suite-steps.ts';
import { type Survey, surveyOf } from './survey.ts';
import { workflowFor } from './workflow.ts';
import type { Write } from './write.ts';

export interface SetupOptions {
  readonly preCommit?: boolean;
  readonly coverage?: boolean;
}

export interface SetupPlan {
  readonly root: string;
  readonly survey: Survey;
  readonly writes: readonly Write[];
  /** What is there already, and what is left to the user. */
  readonly notes: readonly string[];
  /** Why the workflow would not find izri. */
  readonly problem: string | undefined;
}

const WORKFLOW_PATH = `${GITHUB_WORKFLOWS}/izri.yml`;

const CONFIG = `# yaml-language-server: $schema=../node_modules/izri/config.schema.json
# Every key is optional. \`izri explain\` lists the categories.

# Paths that are not checked, written as in .gitignore.
ignore: []

# A category's severity: off, info, warn or error. An error fails a pull request.
rules:
  # A test that the change wrote fails, or an old one that passed before.
  test_broken: error
  # An old test is switched off, and no commit message or description says so.
  test_disabled: error
  # An old test fails on the new source, and the change skips, removes or weakens it.
  regression_hidden: error

# What exists although the repository does not show it.
references:
  modules: []
  env: []
`;

/** Works out what `izri init` would write. It writes nothing itself. */
export function planSetup(cwd: string, { preCommit: wantsHook, coverage = false }: SetupOptions): SetupPlan {
  const { root, repository } = locate(cwd);
  if (repository?.bare) throw new IzriError('This repository has no working tree to set up.');
  const tree = repository ? workingTree(repository).tree : folderTree(root);
  const project = new Project(tree, withDefaults({}), new FactsStore());
  const problem = project.manifests.in('')?.problem;
  if (problem) throw new IzriError(`package.json ${problem}. Mend it, and run \`izri init\` again.`);
  if (wantsHook && !repository) throw new IzriError('A pre-commit hook needs a git repository.');

  const survey = surveyOf(project, root);
  const install = planOwnInstall(root, project.manifests.in(''));
  const steps = [
    unlessPresent(root, { file: CONFIG_PATH, text: CONFIG }),
    install.writes,
    planEslint(project, root, survey),
    planWorkflow(project, root, survey, coverage),
    wantsHook ? planHook(root, survey) : [],
  ].flat();
  return {
    root,
    survey,
    problem: install.problem,
    writes: steps.filter((step) => typeof step !== 'string'),
    notes: steps.filter((step) => typeof step === 'string'),
  };
}

/** The disk is asked, since a file that git ignores must not be overwritten either. */
function unlessPresent(root: string, write: Write): Write | string {
  return statsOf(resolve(root, write.file)) ? `${write.file} is there already, and stays as it is.` : write;
}

function planEslint({ tree, manifests }: Project, root: string, { has }: Survey): Write | string {
  const byHand = "import izri from 'izri/eslint-plugin', and put ...izri.configs.recommended after the other configs";
  const file = ESLINT_CONFIGS.find((name) => statsOf(join(root, name)));
  if (file === undefined) {
    if (tree.list('').some((name) => name.startsWith('.eslintrc')) || manifests.in('')?.json.eslintConfig)
      return "izri's ESLint plugin needs a flat config, and this repository has an .eslintrc.";
    const isUsedDeeper = tree.files().some((path) => ESLINT_CONFIGS.some((name) => path.endsWith(`/${name}`)));
    if (isUsedDeeper) return `In each package's ESLint config, ${byHand}.`;
    return has('eslint') ? { file: 'eslint.config.mjs', text: NEW_ESLINT_CONFIG } : 'ESLint is not used here.';
  }
  const before = tree.entries.get(file) === 'file' ? tree.read(file) : undefined;
  if (before?.includes('izri')) return `${file} has izri already.`;
  // The rules would warn of old faults too, and so fail the very pull request that adds them.
  const scripts = manifests.all().flatMap(({ json }) => Object.values(asRecord(json.scripts)));
  if (scripts.some((script) => /--max-warnings[= ]+\d/.test(String(script))))
    return `A script of yours fails on ESLint's warnings, so ${file} stays as it is. Once \`izri check --all\` is clean, ${byHand}.`;
  const edits = before === undefined ? undefined : eslintEdits(file, before);
  return before !== undefined && edits ? { file, before, text: edited(before, edits) } : `In ${file}, ${byHand}.`;
}

function planWorkflow({ tree }: Project, root: string, survey: Survey, wantsSuite: boolean): (Write | string)[] {
  const workflows = [...tree.list(GITHUB_WORKFLOWS).map((name) => `${GITHUB_WORKFLOWS}/${name}`), GITLAB_PIPELINE];
  const running = workflows.find((file) => /\bizri (check|verify|report)\b/.test(tree.read(file) ?? ''));
  if (running) return [`${running} runs izri already.`];
  if (tree.isFile(GITLAB_PIPELINE) && !tree.isFolder('.github'))
    return [
      `In .gitlab-ci.yml, add a job with GIT_DEPTH: 0 that installs and then runs: ${programCommand(survey, 'izri')} verify`,
    ];
  const hindrance = wantsSuite ? whyNotRecordable(survey) : undefined;
  return [
    unlessPresent(root, { file: WORKFLOW_PATH, text: workflowFor(survey, wantsSuite && hindrance === undefined) }),
    ...(hindrance ? [`The workflow does not run the whole suite, since ${hindrance}.`] : []),
  ];
}

function planHook(root: string, survey: Survey): Write | string {
  const command = `${programCommand(survey, 'izri')} check --staged --base HEAD --fail-on warn`;
  const folder = resolve(root, askGit(root, ['rev-parse', '--git-path', 'hooks'], { seesHooks: true }) ?? '.git/hooks');
  const isOwn =
    pathFromRoot(root, folder) !== undefined ||
    askGit(root, ['config', 'core.hooksPath'], { seesHooks: true }) === undefined;
  if (!isOwn) return `Your hooks are shared with other repositories. Add this to one yourself: ${command}`;
  // Husky keeps its own starters in `.husky/_`, and the team's hooks beside that.
  const hook = statsOf(join(root, '.husky')) ? join(root, '.husky/pre-commit') : join(folder, 'pre-commit');
  const file = pathFromRoot(root, hook) ?? hook;
  const existing = readIfPresent(hook);
  if (existing?.includes('izri')) return `${file} runs izri already.`;
  if (statsOf(hook)) return `${file} is there already. Add this line to it: ${command}`;
  // Before the first commit there is no HEAD to compare with.
  const text = `#!/bin/sh\ngit rev-parse --quiet --verify HEAD >/dev/null || exec ${command.replace(' --base HEAD', '')}\nexec ${command}\n`;
  return { file, text, isProgram: true };
}
