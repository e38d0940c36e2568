import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { nearest } from '../common/nearest.ts';
import { ciBase } from './ci-base.ts';
import { askGit, parentsOf, type Repository, resolveCommit } from './git.ts';

export interface BaseRequest {
  /** The ref that the user named, if any. */
  readonly ref: string | undefined;
  /** The commit under judgement, or the one beneath the working tree. Absent before the first commit. */
  readonly head: string | undefined;
  /** Whether `head` itself is judged, rather than the working tree or the index on top of it. */
  readonly judgesCommit: boolean;
  readonly env: Environment;
}

const USUAL_DEFAULT_BRANCHES = ['main', 'master', 'trunk', 'develop'];

/** The commit that a change is measured against. Nothing means that every file is new. */
export function findBase(repository: Repository, { ref, head, judgesCommit, env }: BaseRequest): string | undefined {
  if (head === undefined) {
    if (ref !== undefined) throw new IzriError(`--base ${ref} cannot be used before the first commit. Leave it out.`);
    return undefined;
  }

  const ci = ciBase(env);
  const namesTarget = ref === undefined || ref === ci.branch || ref === `origin/${ci.branch ?? ''}`;
  if (ci.mergeCommit && namesTarget && resolveCommit(repository, ci.mergeCommit) === head) {
    // The first parent is the base branch as it was merged, so this needs no more history than that.
    const [target, source] = parentsOf(repository, head);
    if (target && source) return requireParent(repository, target);
  }
  if (ref !== undefined) return mergeBase(repository, ref, head, '--base');
  if (ci.commit) return mergeBase(repository, ci.commit, head, "The CI service's base");

  const branch = ci.branch ? knownBranch(repository, ci.branch) : defaultBranch(repository);
  if (branch === undefined && repository.shallow && env.CI) {
    throw new IzriError(
      'This shallow clone has no default branch to compare with. Run `git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"`, or pass --base.',
    );
  }
  const base = branch === undefined ? head : mergeBase(repository, branch, head, 'The base branch');
  if (base !== head || !judgesCommit) return base;
  // A commit that is already on the default branch would be an empty change, so it is judged against its parent.
  const [parent] = parentsOf(repository, head);
  return parent === undefined ? undefined : requireParent(repository, parent);
}

function requireParent(repository: Repository, parent: string): string {
  if (resolveCommit(repository, parent)) return parent;
  throw new IzriError(
    `This clone is too shallow to hold the base commit. Run \`git fetch --depth=1 origin ${parent}\`, or set fetch-depth: 2 on actions/checkout.`,
  );
}

function mergeBase(repository: Repository, ref: string, head: string, role: string): string {
  const base = ref.startsWith('-') ? undefined : askGit(repository.root, ['merge-base', ref, head]);
  if (base) return base;
  if (!resolveCommit(repository, ref)) throw unknownRef(repository, ref, role);
  if (!repository.shallow)
    throw new IzriError(`${role} '${ref}' shares no history with the change. Pass another --base.`);
  throw new IzriError(
    `This clone is too shallow to find the merge base with '${ref}'. Run \`git fetch --unshallow origin\`, or set fetch-depth: 0 on actions/checkout.`,
  );
}

export function unknownRef(repository: Repository, ref: string, role: string): IzriError {
  const problem = `${role} '${ref}' is not a commit in this ${repository.shallow ? 'shallow clone' : 'repository'}.`;
  const meant = nearest(ref, branches(repository));
  if (meant) return new IzriError(`${problem} Did you mean '${meant}'?`);
  const deepen = repository.shallow ? ' --unshallow' : '';
  const branch = ref.replace(/^origin\//, '');
  if (/^[0-9a-f]{40,64}$/.test(ref)) return new IzriError(`${problem} Run \`git fetch${deepen} origin ${ref}\`.`);
  if (!/^\w[\w./-]*$/.test(branch) || /^(HEAD|[0-9a-f]{7,})$/.test(branch)) {
    return new IzriError(`${problem} Check its spelling${deepen && ', or run `git fetch --unshallow origin`'}.`);
  }
  const fetch = `git fetch${deepen} origin ${branch}:refs/remotes/origin/${branch}`;
  const rename = branch === ref ? ` and pass origin/${branch}` : '';
  return new IzriError(`${problem} If it is a branch on the remote, run \`${fetch}\`${rename}.`);
}

function branches({ root }: Repository): string[] {
  return askGit(root, ['for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/remotes'])?.split('\n') ?? [];
}

function knownBranch(repository: Repository, name: string): string {
  const remote = `origin/${name}`;
  return !resolveCommit(repository, remote) && resolveCommit(repository, name) ? name : remote;
}

function defaultBranch(repository: Repository): string | undefined {
  // In a fork, `upstream` is what a pull request goes to.
  const remotes = ['refs/remotes/upstream/', 'refs/remotes/origin/'];
  const candidates = [
    ...remotes.flatMap((remote) => ['HEAD', ...USUAL_DEFAULT_BRANCHES].map((name) => remote + name)),
    ...USUAL_DEFAULT_BRANCHES.map((name) => `refs/heads/${name}`),
  ];
  const present = askGit(repository.root, ['for-each-ref', '--format=%(refname)', ...candidates])?.split('\n') ?? [];
  const found = candidates.find((candidate) => present.includes(candidate));
  return found?.replace(/^refs\/remotes\//, '') ?? (repository.bare ? resolveCommit(repository, 'HEAD') : undefined);
}
