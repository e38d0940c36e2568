import { resolve } from 'node:path';
import { CATEGORIES, type Category, type Finding, IzriError, type Results } from '@izri/engine';
import {
  type Base,
  isSourceFile,
  LineMap,
  type LiveWorkspace,
  once,
  remember,
  WorkspacePool,
} from '@izri/engine/internal';
import type { TSESLint } from '@typescript-eslint/utils';
import { keepFresh } from './freshness.ts';
import { settleNow } from './registry-bridge.ts';
import { readSettings } from './settings.ts';

export type Context<MessageId extends string = string> = Readonly<TSESLint.RuleContext<MessageId, []>>;

/** What the engine says of one text. All the rules share it. */
export interface FileReview {
  readonly findings: readonly Finding[];
  readonly lines: () => LineMap;
  /** Why the file could not be checked. Only the first rule to ask is told, so that it is said once. */
  readonly takeProblem: () => string | undefined;
}

type Check = (workspace: LiveWorkspace, path: string, base: Base | undefined) => Results;

const checkTests: Check = (workspace, path, base) => workspace.checkTests(path, base);
const checkAtHome: Check = (workspace, path, base) => workspace.attempt(path, base).result;
const checkWithRegistry: Check = (workspace, path, base) =>
  settleNow(workspace.registry, () => workspace.attempt(path, base));

const NOTHING: FileReview = { findings: [], lines: () => new LineMap(''), takeProblem: () => undefined };

const pools = { online: new WorkspacePool({}), offline: new WorkspacePool({ offline: true }) };
/** A file's reviews by their check. Only the checks whose rules are on are made. */
const reviews = new WeakMap<object, Map<Check, FileReview>>();

export function reviewOf(context: Context, category: Category): FileReview {
  const { filename, physicalFilename, sourceCode } = context;
  const check = /^(package|script)_/.test(category)
    ? checkWithRegistry
    : CATEGORIES[category].signal === 'tests'
      ? checkTests
      : checkAtHome;
  // A block that a processor cut out of another file, such as Markdown, is not a file of the repository.
  if (filename !== physicalFilename || !mayHold(category, filename.replaceAll('\\', '/'))) return NOTHING;

  const made = reviews.get(sourceCode.ast) ?? new Map<Check, FileReview>();
  reviews.set(sourceCode.ast, made);
  return remember(made, check, () => reviewAfresh(context, check, made.size === 0));
}

function mayHold(category: Category, path: string): boolean {
  return isAboutRequests(category) ? !isSourceFile(path) : isSourceFile(path);
}

/** What manifests and commands ask for, as against what code imports. */
function isAboutRequests(category: Category): boolean {
  return /^(package|script)_/.test(category) && !/^package_(export|subpath)_/.test(category);
}

function reviewAfresh(context: Context, check: Check, isFirst: boolean): FileReview {
  let findings: Finding[] = [];
  const problems: string[] = [];
  try {
    findings = findingsIn(context, check, isFirst);
  } catch (error) {
    // A mistake in izri's set-up must not cost the user the results of every other rule.
    if (!(error instanceof IzriError)) throw error;
    if (isFirst) problems.push(error.message);
  }
  const crash = findings.find(({ category }) => category === 'analyzer_stage_error');
  if (crash) problems.push(`It crashed, which is a bug in izri: ${crash.evidence.observed}`);
  return { findings, lines: once(() => new LineMap(context.sourceCode.text)), takeProblem: () => problems.pop() };
}

function findingsIn(
  { cwd, filename, settings: shared, sourceCode }: Context,
  check: Check,
  isFirst: boolean,
): Finding[] {
  const settings = readSettings(shared.izri);
  const path = resolve(cwd, filename);
  const workspace = pools[settings.offline ? 'offline' : 'online'].for(path, [cwd]);
  if (!workspace) return [];
  if (isFirst) keepFresh(workspace, path);
  return workspace.withText(path, sourceCode.text, () => check(workspace, path, settings.base).findings);
}
