import { resolve } from 'node:path';
import { checkPackages } from '../checks/check-packages.ts';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { folderOf, isManifest, isSourceFile, isWithin } from '../common/paths.ts';
import { readConfig } from '../config/config.ts';
import { isOffline, Registry } from '../registry/registry.ts';
import type { Report, Results, Unchecked } from '../report/report.ts';
import { buildReport } from '../report/score.ts';
import { type Change, readChange, readRevision, type Revision } from '../tree/change.ts';
import { folderTree } from '../tree/disk.ts';
import type { Tree } from '../tree/tree.ts';
import { Analysis } from './analysis.ts';
import { ChangeReview } from './change-review.ts';
import { locate, type Location, pathFromRoot } from './location.ts';
import { crashResults, resultsOf } from './results.ts';
import { exclusionsFor } from './scope.ts';

export interface CheckOptions {
  /** A folder in the repository. Default: the process's. */
  readonly cwd?: string;
  /** Reports only on these files and folders, relative to `cwd`. */
  readonly paths?: readonly string[];
  /** The change is everything since the merge base with this ref. Default: the pull request's base, or the default branch. */
  readonly base?: string;
  /** Judges this commit from git's objects. Default: the working tree. */
  readonly head?: string;
  /** Judges the index. */
  readonly staged?: boolean;
  /** Judges every line, not a change. Needs no git. */
  readonly all?: boolean;
  /** Contacts nothing. Cached registry answers still count. */
  readonly offline?: boolean;
  /** Default: the process's. */
  readonly env?: Environment;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface CheckResult {
  readonly report: Report;
  /** The absolute path that the report's paths are relative to. */
  readonly root: string;
  /** A file's text as it was judged, which for a commit or the index is not what the disk holds. */
  readonly readFile: (path: string) => string | undefined;
}

/** Checks the references of a change. Rejects with an `IzriError` for a bad ref, path or config. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const env = options.env ?? process.env;
  const location = locate(options.cwd ?? process.cwd());
  const registry = new Registry({ root: location.root, env, offline: isOffline(options.offline, env) });
  const { revision, change } = readSubject(location, options, env);
  const { tree } = revision;
  const config = readConfig(tree);
  const analysis = new Analysis(tree, config);
  const review = change && new ChangeReview(change, analysis);

  const results: Results[] = [];
  let crashed = 0;
  const recordCrash = (stage: string, file: string | undefined, error: unknown, files = 1): void => {
    results.push(crashResults(stage, file, error, config));
    crashed += files;
  };

  const { select, skipped } = selector(analysis, namedPaths(location, options.paths, tree, change));
  const changed = select(change ? [...change.touched.keys()] : tree.files());
  results.push({ findings: [], unchecked: [...skipped.values()] });
  tree.prefetch(changed);

  // The look-ups are awaited before the sources are read: parsing would hold up their answers and eat the deadline.
  const manifests = changed.filter(isManifest).flatMap((path) => analysis.project.manifests.in(folderOf(path)) ?? []);
  try {
    const changes = manifests.map(
      (manifest) => review?.manifestChange(manifest) ?? { manifest, had: new Set<string>() },
    );
    const outcomes = await checkPackages(analysis.project, registry, changes);
    for (const [path, outcome] of outcomes) results.push(resultsOf(analysis.project, path, outcome));
  } catch (error) {
    recordCrash('registry', undefined, error, manifests.length);
  }

  const sources = changed.filter(isSourceFile);
  let steps = 0;
  const preload = (files: readonly string[], total: number): Promise<void> =>
    analysis.project.facts.preload(tree, files, () => options.onProgress?.((steps += 1), total));
  await preload(sources, sources.length);
  const inspected = [...sources];
  try {
    inspected.push(...select(review?.filesAtRisk() ?? []));
  } catch (error) {
    recordCrash('broken references', undefined, error, 0);
  }
  await preload(inspected.slice(sources.length), inspected.length);
  inspected.forEach((file) => {
    try {
      results.push(review ? review.resultsFor(file) : resultsOf(analysis.project, file, analysis.inspect(file)));
    } catch (error) {
      recordCrash('references', file, error);
    }
  });

  const run = {
    findings: results.flatMap(({ findings }) => findings),
    unchecked: results.flatMap(({ unchecked }) => unchecked),
    base: change?.baseCommit,
    head: revision.commit,
    attempted: manifests.length + inspected.length,
    crashed,
  };
  return { report: buildReport(run, config), root: location.root, readFile: (path) => tree.read(path) };
}

function readSubject(
  { root, repository }: Location,
  options: CheckOptions,
  env: Environment,
): { revision: Revision; change?: Change } {
  if (options.staged && options.head !== undefined)
    throw new IzriError('--staged and --head each name what to judge. Pass one of them.');
  if (repository) {
    const revision = readRevision(repository, options);
    return { revision, change: options.all ? undefined : readChange(repository, revision, options.base, env) };
  }
  if (options.all && !options.staged && options.head === undefined) return { revision: { tree: folderTree(root) } };
  throw new IzriError(
    'This is not a git repository, or git is not installed, so there is no change. Run `izri check --all`.',
  );
}

function namedPaths(
  { root, folder, repository }: Location,
  paths: readonly string[] = [],
  tree: Tree,
  change?: Change,
): string[] {
  // Without git the root is a guess made for resolution, so the report keeps to where the user stands.
  return (paths.length === 0 && !repository ? ['.'] : paths).map((written) => {
    const path = repository?.bare
      ? pathFromRoot(root, resolve(root, written))
      : pathFromRoot(root, resolve(folder, written));
    if (path === undefined) throw new IzriError(`${written} is outside the repository.`);
    const wasRemoved = [...(change?.removed.keys() ?? [])].some((removed) => isWithin(path, removed));
    if (tree.entries.has(path) || tree.isFolder(path) || wasRemoved) return tree.realPath(path);
    throw new IzriError(`${written} is not in the repository. Check its spelling, and that git does not ignore it.`);
  });
}

function selector(
  { project }: Analysis,
  named: readonly string[],
): { select: (files: readonly string[]) => string[]; skipped: Map<string, Unchecked> } {
  const exclusionOf = exclusionsFor(project.config, named);
  const skipped = new Map<string, Unchecked>();
  const isSelected = (file: string): boolean => {
    if (!(isSourceFile(file) || isManifest(file)) || project.tree.entries.get(file) !== 'file') return false;
    if (named.length > 0 && !named.some((path) => isWithin(path, file))) return false;
    const exclusion = exclusionOf(file);
    if (typeof exclusion === 'object')
      skipped.set(exclusion.place, { file: exclusion.place, subject: exclusion.place, reason: exclusion.reason });
    return exclusion === undefined;
  };
  return { select: (files) => files.filter(isSelected), skipped };
}
