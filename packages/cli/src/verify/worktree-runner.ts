import fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { IzriError } from '@izri/engine';
import {
  type Assessment,
  describeError,
  plural,
  REASONS,
  type RunResult,
  type TestRunner,
  type Variant,
} from '@izri/engine/verify';
import { Builder } from './builder.ts';
import { cacheVariables, mayUseHeadCache } from './compiled-cache.ts';
import { lend } from './copy/ignored-files.ts';
import { thinOut } from './copy/paths.ts';
import { Worktree } from './copy/worktree.ts';
import { untilInterrupted } from './interrupts.ts';
import { takeLease } from './lease.ts';
import { Processes } from './processes.ts';
import { missesWorkspace, REMEDIES, troubleIn, type Way, withBuild } from './remedies.ts';
import { failureOf, mergeResults, type RunContext } from './runners/adapter.ts';
import { runTests } from './runners/run-tests.ts';
import { environmentForTests } from './test-environment.ts';

/** A run hangs once it has taken a share of the time limit, and several times what all first runs at the head took. */
const LEAST_PATIENCE_SECONDS = 10;
const PATIENCE_SHARE = 1 / 20;
const PATIENCE_FACTOR = 5;

interface Workplace {
  readonly worktree: Worktree;
  readonly builder: Builder;
  readonly processes: Processes;
  readonly scratch: string;
  readonly withheld: readonly string[];
}

/** Lends a runner that makes a throwaway worktree for its first run. However `use` ends, no process or worktree is left. */
export function withWorktreeRunner<T>(
  assessment: Assessment,
  say: (step: string) => void,
  use: (runner: TestRunner) => Promise<T>,
): Promise<T> {
  const { timeoutSeconds, env: allowed } = assessment.config.verify;
  const undo: (() => void)[] = [];
  const cleanUp = (): void => {
    for (const step of undo.splice(0).reverse()) step();
  };
  let workplace: Workplace | undefined;
  let makingRoom: Promise<void> | undefined;
  const prepare = async (tests: readonly string[]): Promise<Workplace> => {
    const lease = takeLease(assessment.checkout.repository);
    undo.push(lease.release.bind(lease));
    const worktree = await whileCopying(() => new Worktree(assessment, lease.folder, tests));
    undo.push(worktree.keepPackages.bind(worktree));
    // The first copy takes longest, and does not count against the time limit.
    await whileCopying(worktree.reset.bind(worktree));
    // A later run tries again.
    makingRoom = worktree.makeRoom().catch(() => undefined);
    const { env, withheld } = environmentForTests(process.env, {
      root: worktree.folder,
      allowed,
      copyOf: worktree.copyOf,
    });
    // Should a build delete the copy's .git, git must not find a repository around the scratch folder.
    env.GIT_CEILING_DIRECTORIES = lease.folder;
    const processes = new Processes(lease.id, env, Date.now() + timeoutSeconds * 1000);
    undo.push(processes.endAll.bind(processes));
    return { worktree, builder: new Builder(assessment, lease.folder), processes, scratch: lease.folder, withheld };
  };
  const open = async (tests: readonly string[]): Promise<Workplace> => (workplace ??= await prepare(tests));
  return untilInterrupted(cleanUp, async () => {
    const result = await use(new WorktreeRunner(assessment, open, say));
    await makingRoom;
    if (workplace) await thinOut(workplace.scratch);
    return result;
  });
}

async function whileCopying<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof IzriError) throw cause;
    throw new IzriError(`Cannot copy the project for its tests (${describeError(cause)}).`, { cause });
  }
}

class WorktreeRunner implements TestRunner {
  private milliseconds = 0;
  private firstRunsMs = 0;
  private reports = 0;
  private workplace: Workplace | undefined;
  private waitingWork: (() => Promise<unknown>) | undefined;
  private way: Way = { steps: [], lent: [], detours: new Map() };
  private readonly started = new Set<string>();
  /** The test files that do as well without the way's steps. */
  private readonly selfSufficient = new Set<string>();

  constructor(
    private readonly assessment: Assessment,
    private readonly open: (firstTests: readonly string[]) => Promise<Workplace>,
    private readonly say: (step: string) => void,
  ) {}

  get withheld(): readonly string[] {
    return this.workplace?.withheld ?? [];
  }

  hasTime(): boolean {
    return this.workplace?.processes.hasTime() ?? true;
  }

  seconds(): number {
    return this.milliseconds / 1000;
  }

  meanwhile(work: () => Promise<unknown>): void {
    this.waitingWork = work;
  }

  startBuilding(): boolean {
    const building = withBuild(this.way, [...this.started], this.assessment);
    const wasSpared = this.selfSufficient.size > 0;
    this.way = building ?? this.way;
    this.selfSufficient.clear();
    return building !== undefined || wasSpared;
  }

  run(tests: readonly string[], variant: Variant): Promise<RunResult> {
    if (variant.isFirst) return this.runFirst(tests, variant);
    const way = tests.every((test) => this.selfSufficient.has(test)) ? { ...this.way, steps: [] } : this.way;
    return this.runOnce(tests, variant, way);
  }

  /** A way is kept for all later runs if more tests pass with it. */
  private async runFirst(tests: readonly string[], variant: Variant): Promise<RunResult> {
    for (const test of tests) this.started.add(test);
    let best = await this.runOnce(tests, variant, this.way);
    const passedAtFirst = passesIn(best);
    // What a workspace lacks is its build, and copying all packages takes longer than to try that.
    if (!missesWorkspace(troubleIn(best, tests), this.assessment))
      best = await this.withAllPackages(best, tests, variant);
    const bare = this.way.steps.length === 0 ? best : undefined;
    let trial = { way: this.way, result: best };
    for (const { label, apply } of REMEDIES) {
      const trouble = troubleIn(trial.result, tests);
      const way = trouble && this.hasTime() ? apply(trial.way, trouble, this.assessment) : undefined;
      if (!way) continue;
      const attempt: Variant = { label: `${variant.label}, ${label}`, isFirst: true };
      let result = await this.runAgain(trial.result, tests, attempt, way);
      // The files that passed must also pass in the new way.
      if (passesIn(result) > passesIn(best) && tests.some((test) => !trouble?.files.includes(test)))
        result = await this.runOnce(tests, attempt, way);
      const isBetter = passesIn(result) > passesIn(best);
      if (isBetter) [best, this.way] = [result, way];
      // What was added may have helped, only to show the next thing that is missing.
      const mayHaveHelped = way.detours === trial.way.detours && troubleIn(result, tests)?.missing;
      if (isBetter || (mayHaveHelped && mayHaveHelped !== trouble?.missing)) trial = { way, result };
    }
    best = await this.withAllPackages(best, tests, variant);
    if (this.workplace && passesIn(best) > passedAtFirst) this.workplace.worktree.needsAllPackages = true;
    if (bare && this.way.steps.length > 0)
      for (const test of tests) if (passesAlike(test, bare, best)) this.selfSufficient.add(test);
    return best;
  }

  /** A package may read its own documents, or load another that it does not declare. */
  private async withAllPackages(last: RunResult, tests: readonly string[], { label }: Variant): Promise<RunResult> {
    const mayHelp = troubleIn(last, tests) && (await whileCopying(() => this.workplace?.worktree.addAllPackages()));
    return mayHelp
      ? this.runAgain(last, tests, { label: `${label}, with all packages`, isFirst: true }, this.way)
      : last;
  }

  /** Runs only the files that were in trouble. The others keep their results. */
  private async runAgain(last: RunResult, tests: readonly string[], variant: Variant, way: Way): Promise<RunResult> {
    // A result that names no file may be any file's.
    if (last.cases.some(({ file }) => file === undefined)) return this.runOnce(tests, variant, way);
    const files = troubleIn(last, tests)?.files ?? tests;
    const kept: RunResult = {
      cases: last.cases.filter(({ file = '' }) => !files.includes(file)),
      errors: new Map([...last.errors].filter(([file]) => !files.includes(file))),
    };
    return mergeResults([kept, await this.runOnce(files, variant, way)]);
  }

  private async runOnce(tests: readonly string[], variant: Variant, way: Way): Promise<RunResult> {
    if (!this.hasTime()) return failureOf(tests, REASONS.timeUp);
    const { assessment } = this;
    const { worktree, builder, processes, scratch } = (this.workplace = await this.open(tests));
    this.say(`running ${plural(tests.length, 'test file')} ${variant.label}`);
    const { build, command } = assessment.config.verify;
    const steps = build === undefined ? way.steps : [{ text: build, folder: '', isBuild: false }];
    await whileCopying(async () => {
      // The project's own commands may start anything.
      const mayNeedAll = steps.length > 0 || command !== undefined || way.detours.size > 0;
      if (mayNeedAll || !tests.every((test) => worktree.isMeantFor(test))) worktree.addAllPackages();
      worktree.needsAllPackages ||= mayNeedAll && !variant.isFirst;
      await worktree.become(variant);
      worktree.hasBuilt ||= steps.length > 0;
      lend(way.lent, assessment.checkout.location.root, worktree.folder);
    });
    // A signal that came during the copying is handled before anything more is started.
    await setImmediate();
    const edited = editsOf(variant);
    const cache = join(scratch, '.compiled');
    const sharesCache =
      edited.length === 0 || (fs.existsSync(cache) && mayUseHeadCache(edited, tests, assessment.changed));
    const patience = this.patienceFor(tests, variant);
    // The next reset removes the second.
    const cacheFolder = sharesCache ? cache : join(worktree.folder, '..', '.compiled');
    const context: RunContext = {
      root: worktree.folder,
      isProbe: variant.isProbe ?? false,
      knowsLines: !variant.isFirst,
      cacheFolder,
      run: (one) => processes.run({ ...one, env: { ...cacheVariables(scratch, cacheFolder), ...one.env }, patience }),
      newReportPath: () => join(scratch, `.report-${(this.reports += 1)}`),
    };
    // By then the commands have started. A failure of the work is thrown below.
    const work = setImmediate().then(this.waitingWork);
    work.catch(() => undefined);
    this.waitingWork = undefined;
    const start = performance.now();
    try {
      const failure = await builder.build(steps, edited, context);
      const results =
        failure === undefined ? await runTests(tests, assessment, context, way.detours) : [failureOf(tests, failure)];
      return withoutFolder(mergeResults(results), worktree.folder);
    } finally {
      const taken = performance.now() - start;
      this.milliseconds += taken;
      if (variant.isFirst) this.firstRunsMs += taken;
      processes.endAll();
      await work;
    }
  }

  private patienceFor(tests: readonly string[], { seconds, isFirst }: Variant): number | undefined {
    if (seconds !== undefined) return seconds * 1000;
    if (isFirst) return undefined;
    const least = Math.max(LEAST_PATIENCE_SECONDS, this.assessment.config.verify.timeoutSeconds * PATIENCE_SHARE);
    return tests.every((test) => this.started.has(test))
      ? least * 1000 + PATIENCE_FACTOR * this.firstRunsMs
      : undefined;
  }
}

function editsOf({ restore = [], remove = [], write }: Variant): string[] {
  return [...restore, ...remove, ...(write?.keys() ?? [])];
}

/** Whether a file's tests all ran, and the same ones passed, in both runs. */
function passesAlike(test: string, ...runs: [RunResult, RunResult]): boolean {
  const [first, second] = runs.map(({ cases }) =>
    cases
      .flatMap(({ file, name, status }) => (file === test ? `${name} ${status}` : []))
      .sort()
      .join('\n'),
  );
  return first !== '' && first === second && runs.every(({ errors }) => !errors.has(test));
}

function passesIn({ cases, errors }: RunResult): number {
  return cases.filter(({ status, file = '' }) => status === 'passed' && !errors.has(file)).length;
}

/** The worktree's name is new each time, and means nothing to the reader. */
function withoutFolder({ cases, errors }: RunResult, folder: string): RunResult {
  const plain = (text: string): string =>
    [`file://${folder}/`, join(folder, '/'), folder].reduce((result, prefix) => result.replaceAll(prefix, ''), text);
  return {
    cases: cases.map((one) => ({ ...one, name: plain(one.name), message: one.message && plain(one.message) })),
    errors: new Map(Array.from(errors, ([file, error]) => [file, plain(error)])),
  };
}
