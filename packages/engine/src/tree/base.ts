import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import type { Mishap } from '../common/mishap.ts';
import { nearest } from '../common/nearest.ts';
import { type CiBase, ciBase, describesPushes, isCi } from './ci-base.ts';
import { askGit, commitsBeingMerged, parentsOf, type Repository, resolveCommit } from './git.ts';

export interface BaseRequest {
  /** The ref that the user named, if any. */
  readonly ref: string | undefined;
  /** The commit under judgement, or the one beneath the working tree. Absent before the first commit. */
  readonly head: string | undefined;
  /** Whether `head` itself is judged, rather than the working tree or the index on top of it. */
  readonly judgesCommit: boolean;
  /** Set when what is on the base branch has been accepted, and is no change even in CI. */
  readonly trustsBaseBranch?: boolean;
  readonly env: Environment;
}

export interface Base {
  /** Nothing means that every file is new. */
  readonly commit: string | undefined;
  /** Set when the change may have begun earlier. */
  readonly mishap?: Mishap;
}

interface Branch {
  readonly ref: string;
  /** Where it is known already. */
  readonly commit?: string;
}

const USUAL_DEFAULT_BRANCHES = ['main', 'master', 'trunk', 'develop'];
const FETCH_BRANCHES = 'origin "+refs/heads/*:refs/remotes/origin/*"';
/** The titles that GitHub, Gitea, Bitbucket and Azure Repos give to a squashed pull request. */
const SQUASHED = /\(#\d+\)$|\(pull request #\d+\)|^Merged PR \d+/;

/** What a change is measured against. */
export function findBase(repository: Repository, request: BaseRequest): Base {
  const { ref, head, judgesCommit, env } = request;
  if (head === undefined) {
    if (ref !== undefined) throw new IzriError(`--base ${ref} cannot be used before the first commit. Leave it out.`);
    return { commit: undefined };
  }

  const ci = ciBase(env);
  const namesTarget = ref === undefined || ref === ci.branch || ref === `origin/${ci.branch ?? ''}`;
  if (ci.mergeCommit && namesTarget && resolveCommit(repository, ci.mergeCommit) === head) {
    // The first parent is the base branch as it was merged, so this needs no more history than that.
    const [target, source] = parentsOf(repository, head);
    if (target && source) return { commit: requireParent(repository, target) };
  }
  // During a merge the working tree holds both lines of history, as the commit that ends it will.
  const heads = [head, ...(judgesCommit ? [] : commitsBeingMerged(repository))];
  if (ref !== undefined) return { commit: mergeBase(repository, ref, heads, '--base') };
  if (request.trustsBaseBranch && ci.isPush) return { commit: head };
  if (ci.commit) return { commit: mergeBase(repository, ci.commit, heads, "The CI service's base") };

  const branch = ci.branch ? knownBranch(repository, ci.branch) : defaultBranch(repository);
  const mishap = branch === undefined ? withoutDefaultBranch(repository, env) : undefined;
  // Uncommitted work on the branch's tip is the usual change, and needs no further call of git.
  const isAtTip = branch === undefined || (branch.commit === head && heads.length === 1);
  const commit = isAtTip ? head : mergeBase(repository, branch.ref, heads, 'The base branch');
  if (commit !== head) return { commit };
  // The commit is on the base branch already, which would make the change empty.
  if (judgesCommit) return { commit: parentOf(repository, head), mishap };
  if (ci.isPullRequest) return { commit, mishap: notCheckedOut(ci) };
  return isCi(env) && !request.trustsBaseBranch ? baseOfPush(repository, head, ci, env) : { commit, mishap };
}

/** With no default branch, only uncommitted work can be judged. That is all there is where the history has one line. */
function withoutDefaultBranch(repository: Repository, env: Environment): Mishap | undefined {
  const isClone = Boolean(askGit(repository.root, ['remote']));
  if (!isClone && !repository.shallow && branches(repository).length <= 1) return undefined;
  const fetch = `git fetch ${repository.shallow ? '--unshallow ' : ''}${FETCH_BRANCHES}`;
  const remedy = isClone
    ? `Run \`${fetch}\` and \`git remote set-head origin --auto\`, or pass --base.`
    : 'Pass --base.';
  const cause = `this ${repository.shallow ? 'shallow clone' : 'repository'} has no default branch to compare with`;
  if (isCi(env)) throw new IzriError(`T${cause.slice(1)}. ${remedy}`);
  return { cause, remedy };
}

function notCheckedOut({ branch = '' }: CiBase): Mishap {
  return {
    cause: `this is a pull request's run, and the checkout holds no commit that ${branch} lacks`,
    remedy: "Check out the pull request's head, or name it with --head.",
  };
}

/** CI has checked out the default branch, so the change is what was pushed to it. */
function baseOfPush(repository: Repository, head: string, { previous }: CiBase, env: Environment): Base {
  const before = previous === undefined ? undefined : askGit(repository.root, ['merge-base', previous, head]);
  if (before !== undefined && before !== head) return { commit: before };
  const commit = parentOf(repository, head);
  const isWholePush =
    commit === undefined ||
    describesPushes(env) ||
    parentsOf(repository, head).length > 1 ||
    SQUASHED.test(askGit(repository.root, ['log', '-1', '--no-show-signature', '--format=%s', head]) ?? '');
  if (isWholePush) return { commit };
  const cause = 'this CI service does not say where the push began, and only its last commit was judged';
  return { commit, mishap: { cause, remedy: 'Pass --base with the commit that the branch had before the push.' } };
}

function parentOf(repository: Repository, commit: string): string | undefined {
  const [parent] = parentsOf(repository, commit);
  return parent === undefined ? undefined : requireParent(repository, parent);
}

function requireParent(repository: Repository, parent: string): string {
  if (resolveCommit(repository, parent)) return parent;
  throw new IzriError(
    `This clone is too shallow to hold the base commit. Run \`git fetch --unshallow origin\`, or set fetch-depth: 0 on actions/checkout.`,
  );
}

function mergeBase(repository: Repository, ref: string, heads: readonly string[], role: string): string {
  const base = ref.startsWith('-') ? undefined : askGit(repository.root, ['merge-base', ref, ...heads]);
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

function knownBranch(repository: Repository, name: string): Branch {
  const remote = `origin/${name}`;
  const commit = resolveCommit(repository, remote);
  return !commit && resolveCommit(repository, name) ? { ref: name } : { ref: remote, commit };
}

function defaultBranch(repository: Repository): Branch | undefined {
  // In a fork, `upstream` is what a pull request goes to.
  const remotes = ['refs/remotes/upstream/', 'refs/remotes/origin/'];
  const candidates = [
    ...remotes.flatMap((remote) => ['HEAD', ...USUAL_DEFAULT_BRANCHES].map((name) => remote + name)),
    ...USUAL_DEFAULT_BRANCHES.map((name) => `refs/heads/${name}`),
  ];
  const listed = askGit(repository.root, ['for-each-ref', '--format=%(refname) %(objectname)', ...candidates]) ?? '';
  const commits = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
  const found = candidates.find((candidate) => commits.has(candidate));
  if (found !== undefined) return { ref: found.replace(/^refs\/remotes\//, ''), commit: commits.get(found) };
  const head = repository.bare ? resolveCommit(repository, 'HEAD') : undefined;
  return head === undefined ? undefined : { ref: head, commit: head };
}
