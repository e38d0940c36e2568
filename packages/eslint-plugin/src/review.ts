import { resolve } from 'node:path';
import { type Category, type Finding, IzriError } from '@izri/engine';
import { isManifest, isSourceFile, LineMap, type LiveWorkspace, once, WorkspacePool } from '@izri/engine/internal';
import type { TSESLint } from '@typescript-eslint/utils';
import { keepFresh } from './freshness.ts';
import { lookUpNow } from './registry-bridge.ts';
import { readSettings, type Settings } from './settings.ts';

export type Context<MessageId extends string = string> = Readonly<TSESLint.RuleContext<MessageId, []>>;

/** What the engine says of one text. All the rules share it. */
export interface FileReview {
  readonly findings: readonly Finding[];
  readonly lines: () => LineMap;
  /** Why the file could not be checked. Only the first rule to ask is told, so that it is said once. */
  readonly takeProblem: () => string | undefined;
}

const REGISTRY_CATEGORIES: readonly Category[] = ['package_not_found', 'package_suspicious'];
const NOTHING: FileReview = { findings: [], lines: () => new LineMap(''), takeProblem: () => undefined };

const pools = { online: new WorkspacePool({}), offline: new WorkspacePool({ offline: true }) };
const reviews = new WeakMap<object, FileReview>();

export function reviewOf(context: Context, category: Category): FileReview {
  const { filename, physicalFilename, sourceCode } = context;
  const isRightKind = REGISTRY_CATEGORIES.includes(category) ? isManifest : isSourceFile;
  // A block that a processor cut out of another file, such as Markdown, is not a file of the repository.
  if (filename !== physicalFilename || !isRightKind(filename.replaceAll('\\', '/'))) return NOTHING;

  const review = reviews.get(sourceCode.ast) ?? reviewAfresh(context);
  reviews.set(sourceCode.ast, review);
  return review;
}

function reviewAfresh(context: Context): FileReview {
  let findings: Finding[] = [];
  const problems: string[] = [];
  try {
    findings = findingsIn(context);
  } catch (error) {
    // A mistake in izri's set-up must not cost the user the results of every other rule.
    if (!(error instanceof IzriError)) throw error;
    problems.push(error.message);
  }
  const crash = findings.find(({ category }) => category === 'analyzer_stage_error');
  if (crash) problems.push(`It crashed, which is a bug in izri: ${crash.evidence.observed}`);
  return { findings, lines: once(() => new LineMap(context.sourceCode.text)), takeProblem: () => problems.pop() };
}

function findingsIn({ cwd, filename, settings: shared, sourceCode }: Context): Finding[] {
  const settings = readSettings(shared.izri);
  const path = resolve(cwd, filename);
  const workspace = pools[settings.offline ? 'offline' : 'online'].for(path, [cwd]);
  if (!workspace) return [];
  keepFresh(workspace, path);
  return workspace.withText(path, sourceCode.text, () => check(workspace, path, settings));
}

function check(workspace: LiveWorkspace, path: string, { base }: Settings): Finding[] {
  if (isSourceFile(path)) return workspace.checkFile(path, base).findings;
  const { pending, results } = workspace.planDependencyCheck(path, base);
  return results(lookUpNow(pending, workspace.registry.options)).findings;
}
