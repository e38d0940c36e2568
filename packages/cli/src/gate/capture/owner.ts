// Finds the test that makes a request, also where several run at once. Each runner keeps that in another place.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { createRequire } from 'node:module';
import vm from 'node:vm';
import type { WatchedRunnerName } from '@izri/engine/verify';
import type { CaptureSettings, Owner } from './log.ts';

interface Task {
  readonly name: string;
  /** vitest's. */
  readonly type?: string;
  readonly suite?: Task;
  readonly file?: { readonly filepath: string };
  /** node:test's. */
  readonly parent?: Task | null;
  readonly hookType?: string;
}

interface JestState {
  readonly testPath?: string;
  readonly currentTestName?: string;
  readonly currentConcurrentTestName?: () => string | undefined;
}

interface MochaRunnable {
  readonly type: string;
  readonly file?: string;
  titlePath(): string[];
  run(...args: unknown[]): unknown;
}

const TASK = Symbol('izri task');
type Carrier = Partial<Record<typeof TASK, Task>>;

interface Tracker {
  /** Whether this process is the runner's. `script` is the process's first file. */
  readonly isHere: (script: string) => boolean;
  readonly start: (script: string, settings: CaptureSettings) => () => Owner;
}

/** vitest is last, since every process that its tests start inherits its variable. */
const TRACKERS: Record<WatchedRunnerName, Tracker> = {
  'node:test': {
    isHere: () => process.execArgv.some((flag) => flag.includes('node-test-reporter')),
    start: ofNodeTest,
  },
  jest: { isHere: (script) => /\/(jest(-worker|-cli)?)\//.test(script), start: ofJest },
  mocha: { isHere: (script) => script.includes('/mocha/'), start: ofMocha },
  playwright: { isHere: (script) => /\/playwright(\/|-core\/)/.test(script), start: () => ofPlaywright },
  vitest: { isHere: () => process.env.VITEST !== undefined, start: (_, settings) => ofVitest(settings) },
};

export function trackOwners(settings: CaptureSettings): () => Owner {
  const script = process.argv[1]?.replaceAll('\\', '/') ?? '';
  const tracker = Object.values(TRACKERS).find(({ isHere }) => isHere(script));
  return tracker?.start(script, settings) ?? (() => ({}));
}

/** Hands a test down from each asynchronous step to those that it starts. */
function inheritTasks(onInit: (type: string, resource: Carrier) => void): () => Task | undefined {
  const current = (): Task | undefined => (executionAsyncResource() as Carrier)[TASK];
  createHook({
    init(_id, type, _trigger, resource: Carrier) {
      resource[TASK] = current();
      onInit(type, resource);
    },
  }).enable();
  return current;
}

function titlesOf(task: Task | null | undefined, parentOf: (task: Task) => Task | null | undefined): string[] {
  return task ? [...titlesOf(parentOf(task), parentOf), task.name] : [];
}

/** Its tests are asynchronous resources themselves. */
function ofNodeTest(file: string): () => Owner {
  const current = inheritTasks((type, resource) => {
    if (type === 'Test') resource[TASK] = resource as Task;
  });
  return () => {
    const task = current();
    const isTest = task?.parent && task.constructor.name === 'Test';
    return isTest ? { file, titles: titlesOf(task, ({ parent }) => parent).slice(1) } : { file };
  };
}

/** A worker notes each test as it starts it, but in one field for all of them. */
function ofVitest({ target, variable }: CaptureSettings): () => Owner {
  let state: { current?: Task; filepath?: string } | undefined;
  const current = inheritTasks(() => {
    const latest = (globalThis as { __vitest_worker__?: typeof state }).__vitest_worker__;
    if (!latest || latest === state) return;
    state = latest;
    let task = latest.current;
    const set = (next: Task | undefined): void => {
      (executionAsyncResource() as Carrier)[TASK] = task = next;
      // Vite overwrites BASE_URL with its own base path before it loads a file.
      process.env[variable] = target;
    };
    Object.defineProperty(latest, 'current', { get: () => task, set, enumerable: true, configurable: true });
  });
  return () => {
    const task = current() ?? state?.current;
    const file = task?.file?.filepath ?? state?.filepath;
    return task?.type === 'test' ? { file, titles: titlesOf(task, ({ suite }) => suite) } : { file };
  };
}

/** Its tests run in a context of their own, where `expect` knows their names. */
function ofJest(): () => Owner {
  let context: vm.Context | undefined;
  const { createContext } = vm;
  vm.createContext = (...args: Parameters<typeof createContext>) => (context = createContext(...args));
  return () => {
    const state =
      context &&
      (vm.runInContext("globalThis[Symbol.for('$$jest-matchers-object')]?.state", context) as JestState | undefined);
    const name = state?.currentConcurrentTestName?.() ?? state?.currentTestName;
    return { file: state?.testPath, titles: name === undefined ? undefined : [name] };
  };
}

/** It runs one test at a time in each process, and every one by a call of the same method. */
function ofMocha(): () => Owner {
  let running: MochaRunnable | undefined;
  setImmediate(() => {
    // izri-ignore dependency_undeclared: this is the project's own copy, in whose process this runs
    const { Runnable } = createRequire(process.argv[1] ?? '')('mocha') as { Runnable: { prototype: MochaRunnable } };
    const { prototype } = Runnable;
    const run = Reflect.get(prototype, 'run');
    const remember = (runnable: MochaRunnable): MochaRunnable => (running = runnable);
    prototype.run = function (this: MochaRunnable, ...args) {
      return run.apply(remember(this), args);
    };
  });
  return () => ({ file: running?.file, titles: running?.type === 'test' ? running.titlePath() : undefined });
}

function ofPlaywright(): Owner {
  const load = createRequire(process.argv[1] ?? '');
  try {
    // izri-ignore dependency_undeclared: this is the project's own copy, in whose process this runs
    const { test } = load('playwright/test') as {
      test: {
        info(): { file: string; title: string; titlePath: string[]; project: { name: string }; errors: unknown[] };
      };
    };
    const { file, title, titlePath, project, errors } = test.info();
    return /^(before|after)All\b/.test(title)
      ? { file }
      : { file, titles: titlePath.slice(1), project: project.name, hasFailed: errors.length > 0 };
  } catch {
    return {};
  }
}
