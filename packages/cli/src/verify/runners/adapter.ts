import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import {
  asRecord,
  asString,
  type CaseResult,
  foldersUpFrom,
  inParallel,
  REASONS,
  type RunResult,
} from '@izri/engine/verify';
import { type Command, type Finished, readLog } from '../processes.ts';

export interface RunContext {
  /** The worktree. */
  readonly root: string;
  /** Whether the run may stop at its first failure. */
  readonly isProbe: boolean;
  /** Set when the tests' lines are known already. Finding each costs the runner a stack trace. */
  readonly knowsLines?: boolean;
  /** Where the runner is to keep what it compiles. Without one, it has its usual place. */
  readonly cacheFolder?: string;
  readonly run: (command: Command) => Promise<Finished>;
  readonly newReportPath: () => string;
  /** Set when coverage is wanted. Each run leaves an lcov.info in a folder of its own there, or V8's raw data in a `v8*`. */
  readonly coverageFolder?: string;
}

/** Test files that one runner runs together, and how the project's own test script starts it. */
export interface Batch {
  /** From the root, as `folder` is. */
  readonly files: readonly string[];
  readonly folder: string;
  readonly flags: readonly string[];
  readonly nodeFlags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

export type Adapter = (batch: Batch, context: RunContext) => Promise<RunResult>;

export function failureOf(files: readonly string[], reason: string): RunResult {
  return { cases: [], errors: new Map(files.map((file) => [file, reason])) };
}

export function mergeResults(results: readonly RunResult[]): RunResult {
  return {
    cases: results.flatMap(({ cases }) => cases),
    errors: new Map(results.flatMap(({ errors }) => [...errors])),
  };
}

/** Starts the runner's own script, since a launcher in .bin takes no flags for Node. */
export async function startRunner(
  [packageName, binary]: readonly [string, string],
  args: readonly string[],
  batch: Batch,
  context: RunContext,
  log?: string,
): Promise<Finished> {
  const home = installedAt(packageName, batch.folder, context.root) ?? '';
  const { bin } = (home === '' ? undefined : readJson(join(home, 'package.json'))) ?? {};
  const script = asString(bin) ?? asString(asRecord(bin)[binary]);
  if (script) return startNode([join(home, script), ...args], batch, context, log);
  return { code: 1, output: `${packageName} ${REASONS.notInstalled}` };
}

export function startNode(args: readonly string[], batch: Batch, context: RunContext, log?: string): Promise<Finished> {
  const cwd = join(context.root, batch.folder);
  // A file of variables that git ignores is not in the copy, and Node would refuse to start.
  const isThere = (word: string): boolean =>
    !word.startsWith('--env-file=') || fs.existsSync(resolve(cwd, word.slice('--env-file='.length)));
  const argv = [process.execPath, ...batch.nodeFlags, ...args].filter(isThere);
  return context.run({ argv, cwd, env: batch.env, log });
}

/** The major version of an installed package, or 0. */
export function majorOf(packageName: string, { folder }: Pick<Batch, 'folder'>, { root }: RunContext): number {
  const home = installedAt(packageName, folder, root);
  return parseInt(asString(home && readJson(join(home, 'package.json'))?.version) ?? '') || 0;
}

/** Gives each file a run of its own, `width` at a time. A probe ends at the first that does not load. */
export async function eachFile(
  files: readonly string[],
  width: number | undefined,
  { isProbe }: RunContext,
  runFile: (file: string) => Promise<RunResult>,
): Promise<RunResult> {
  let isDecided = false;
  const results = await inParallel(files, width ?? availableParallelism(), async (file) => {
    if (isDecided) return [];
    const result = await runFile(file);
    if (isProbe && result.errors.size > 0) isDecided = true;
    return [result];
  });
  return mergeResults(results.flat());
}

export function installedAt(packageName: string, folder: string, root: string): string | undefined {
  return foldersUpFrom(folder)
    .map((above) => join(root, above, 'node_modules', packageName))
    .find((home) => fs.existsSync(join(home, 'package.json')));
}

/** For the runners that have no coverage of their own. */
export function withV8Coverage(batch: Batch, { coverageFolder }: RunContext): Batch {
  return coverageFolder === undefined
    ? batch
    : { ...batch, env: { ...batch.env, NODE_V8_COVERAGE: join(coverageFolder, 'v8') } };
}

export function readJson(path: string): Record<string, unknown> | undefined {
  try {
    return asRecord(JSON.parse(fs.readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

/** The last line is empty, or cut off. */
export function readJsonLines<T>(path: string): T[] {
  return readLog(path)
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line) as T);
}

export function recordsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(asRecord) : [];
}

/** A path in a runner's report, from the root. */
export function fileAt(path: unknown, from: string, { root }: RunContext): string {
  return relative(root, resolve(root, from, asString(path) ?? ''))
    .split(sep)
    .join('/');
}

/** Keeps the cases of the batch's files, and holds the report against the exit code, which it must explain. */
export function settle(
  { files }: Pick<Batch, 'files'>,
  cases: readonly CaseResult[],
  errors: ReadonlyMap<string, string>,
  finished: Finished,
): RunResult {
  // Some runners match files by substring, or add those of their config.
  const own = cases.filter(({ file }) => file === undefined || files.includes(file));
  const ownErrors = new Map([...errors].filter(([file]) => files.includes(file)));
  const isExplained = errors.size > 0 || cases.some(({ status }) => status === 'failed' || status === 'unfinished');
  if (finished.code !== 0 && !isExplained) return { ...failureOf(files, summaryOfOutput(finished)), cases: own };
  if (own.length === 0 && ownErrors.size === 0) return failureOf(files, REASONS.noTest);
  return { cases: own, errors: ownErrors };
}

/** Where one file that does not load stops all the others, each is run by itself. */
export async function eachAloneIfBroken(adapter: Adapter, batch: Batch, context: RunContext): Promise<RunResult> {
  const together = await adapter(batch, context);
  if (together.cases.length > 0 || batch.files.length === 1 || context.isProbe) return together;
  return eachFile(batch.files, 1, context, (file) => adapter({ ...batch, files: [file] }, context));
}

/** The line of a command's output that most likely says what went wrong. */
export function summaryOfOutput({ code, output }: Finished): string {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const cause = lines.find((line) => /\w*Error(?: \[\w+\])?: |\berror TS\d/.test(line)) ?? lines.at(-1);
  const deeper = lines.find((line) => line !== cause && line.startsWith('Caused by: '));
  if (cause !== undefined && deeper !== undefined) return `${cause} ${deeper}`;
  return cause ?? (code === null ? 'it was killed' : `it exited with ${code} and wrote nothing`);
}
