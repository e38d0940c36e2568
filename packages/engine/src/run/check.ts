import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { isManifest, isSourceFile } from '../common/paths.ts';
import { readConfig } from '../config/config.ts';
import { isOffline, Registry } from '../registry/registry.ts';
import type { Report } from '../report/report.ts';
import { buildReport, type Run } from '../report/score.ts';
import { type Change, readChange, readRevision, type Revision } from '../tree/change.ts';
import { folderTree } from '../tree/disk.ts';
import { Analysis } from './analysis.ts';
import { ChangeReview } from './change-review.ts';
import { locate, type Location } from './location.ts';
import { namedPaths, Selection } from './selection.ts';
import { Stages } from './stages.ts';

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
  /** Called as work is done. The numbers count steps, of which a file has several. */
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
  const { revision, change } = readSubject(location, options, env);
  const config = readConfig(revision.tree);
  const analysis = new Analysis(revision.tree, config);
  const run = await checkReferences({ location, revision, change, analysis }, options);
  return { report: buildReport(run, config), root: location.root, readFile: (path) => revision.tree.read(path) };
}

/** What is being judged. Without a change, that is every line. */
export interface Subject {
  readonly location: Location;
  readonly revision: Revision;
  readonly change: Change | undefined;
  readonly analysis: Analysis;
}

export async function checkReferences(
  { location, revision, change, analysis }: Subject,
  { paths = [], offline, env = process.env, onProgress }: CheckOptions,
): Promise<Run> {
  const { tree, config } = analysis.project;
  const registry = new Registry({ root: location.root, env, offline: isOffline(offline, env) });
  const stages = new Stages(analysis, change && new ChangeReview(change, analysis));

  const selection = new Selection(tree, config, namedPaths(location, paths, tree, change));
  const changed = selection.from(change ? [...change.touched.keys()] : tree.files());
  tree.prefetch(changed);
  // The look-ups come first and alone, because parsing would hold up their answers and eat their deadline.
  await stages.checkManifests(changed.filter(isManifest), registry);
  await stages.checkSources(changed.filter(isSourceFile), onProgress);
  const skipped = selection.skipped();
  await stages.checkUntouchedSources((files) => selection.from(files));

  const { findings, unchecked, attempted, crashed } = stages;
  return {
    findings,
    unchecked: [...unchecked, ...skipped],
    attempted,
    crashed,
    base: change?.baseCommit,
    head: revision.commit,
  };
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
