import { execFile, spawnSync } from 'node:child_process';
import { describeError, IzriError } from '../common/errors.ts';

export interface Repository {
  /** The working tree's root, or the git folder of a bare repository. */
  readonly root: string;
  readonly bare: boolean;
  readonly shallow: boolean;
}

interface GitResult {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** A folder's own git config may name a monitor program, and Windows looks for git in a child's working folder. */
function gitCall(
  folder: string,
  args: readonly string[],
): [string[], { maxBuffer: number; windowsHide: true; env: NodeJS.ProcessEnv }] {
  // Optional locks would let git rewrite the user's index. The C locale keeps its messages recognisable.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  return [['-C', folder, '-c', 'core.fsmonitor=', ...args], { maxBuffer: Infinity, windowsHide: true, env }];
}

function spawnGit(folder: string, args: readonly string[], input?: string): GitResult {
  const [words, options] = gitCall(folder, args);
  const result = spawnSync('git', words, { ...options, input });
  if (result.error) return { ok: false, stdout: Buffer.alloc(0), stderr: result.error.message };
  return { ok: result.status === 0, stdout: result.stdout, stderr: result.stderr.toString() };
}

export function gitBytes(folder: string, args: readonly string[], input?: string): Buffer {
  const { ok, stdout, stderr } = spawnGit(folder, args, input);
  if (!ok) throw new IzriError(`git ${args[0] ?? ''} failed in ${folder}: ${describeError(stderr)}`);
  return stdout;
}

/** The records of a command that was given `-z`. */
export function gitRecords(folder: string, args: readonly string[]): string[] {
  return recordsIn(gitBytes(folder, args).toString());
}

/** As `gitRecords`, while other work goes on. */
export async function gitRecordsSoon(folder: string, args: readonly string[]): Promise<string[]> {
  const output = await runSoon(folder, args);
  // Asking again gives the error its cause.
  return output === undefined ? gitRecords(folder, args) : recordsIn(output);
}

function recordsIn(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** The trimmed output of a command whose failure is an ordinary "no". */
export function askGit(folder: string, args: readonly string[]): string | undefined {
  const { ok, stdout } = spawnGit(folder, args);
  return ok ? stdout.toString().trim() : undefined;
}

/** As `askGit`, while other work goes on. */
export async function askGitSoon(folder: string, args: readonly string[]): Promise<string | undefined> {
  return (await runSoon(folder, args))?.trim();
}

function runSoon(folder: string, args: readonly string[]): Promise<string | undefined> {
  const [words, options] = gitCall(folder, args);
  return new Promise((resolve) =>
    execFile('git', words, options, (error, stdout) => {
      resolve(error ? undefined : stdout);
    }),
  );
}

/** Finds the repository around a folder. Without one, or without git, there is none. */
export function findRepository(folder: string): Repository | undefined {
  const questions = ['--is-shallow-repository', '--is-inside-work-tree', '--absolute-git-dir', '--show-toplevel'];
  // Without a working tree the last question fails, after the others have been answered.
  const { stdout, stderr } = spawnGit(folder, ['rev-parse', ...questions]);
  const [shallow, inWorkTree, gitFolder, topLevel] = stdout.toString().split(/\r?\n/);
  if (gitFolder) {
    const bare = inWorkTree !== 'true';
    return { root: bare ? gitFolder : (topLevel ?? folder), bare, shallow: shallow === 'true' };
  }
  if (stderr.includes('dubious ownership')) {
    throw new IzriError(`git refuses ${folder} because another user owns it. Add it to git's safe.directory setting.`);
  }
  return undefined;
}

export function resolveCommit({ root }: Repository, ref: string): string | undefined {
  if (ref.startsWith('-')) return undefined;
  return askGit(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}

/** A commit's parents as the commit itself lists them, which a shallow clone does not hide. */
export function parentsOf({ root }: Repository, commit: string): string[] {
  const header = askGit(root, ['cat-file', 'commit', commit])?.split('\n\n', 1)[0] ?? '';
  return header.match(/(?<=^parent )\w+$/gm) ?? [];
}
