import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { nameOf } from '../common/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { claim, type Done, type Job, type ParseWorkerData } from './parse-jobs.ts';
import { type FactsOrRefusal, readFactsOrRefuse } from './read-facts.ts';

/** A thread takes about as long to start as this many files take to parse. */
const WORTH_A_THREAD = 250;
const LARGE_FILE = 50_000;
const JOBS_PER_MESSAGE = 64;
/** Any file of 50 KB fits, so few need to be measured. A stack takes memory only as far as it is used. */
const STACK_MB = 256;

interface Thread {
  readonly worker: Worker;
  readonly port: MessagePort;
}

/**
 * Parses files on another core while this thread checks them. Parsing is less than half of the work, so one is enough.
 * Nothing is waited for: what the other thread has not delivered is parsed here, so its death changes no result.
 */
export class ReadAhead {
  private readonly jobOf = new Map<string, Job>();
  private readonly done = new Map<number, FactsOrRefusal>();
  private readonly maybeUnclaimed: Job[] = [];
  private readonly claims: Int32Array;
  private readonly thread: Thread | undefined;

  constructor(tree: Tree, paths: readonly string[]) {
    this.claims = new Int32Array(new SharedArrayBuffer(paths.length * Int32Array.BYTES_PER_ELEMENT));
    this.thread = paths.length >= WORTH_A_THREAD && availableParallelism() > 1 ? startThread(this.claims) : undefined;

    tree.prefetch(paths);
    const twins = new Map<string, Job>();
    const jobs = paths.flatMap((path) => this.plan(path, tree.readUnrecorded(path), twins) ?? []);
    // This thread is worst at the largest files, since it has to measure them and may need a third for its stack.
    const isLarge = ({ text }: Job): boolean => text.length > LARGE_FILE;
    const queue = [...jobs.filter(isLarge), ...jobs.filter((job) => !isLarge(job))];
    for (let start = 0; start < queue.length; start += JOBS_PER_MESSAGE)
      this.thread?.port.postMessage(queue.slice(start, start + JOBS_PER_MESSAGE));
    this.thread?.port.postMessage(null);
  }

  has(path: string): boolean {
    return this.jobOf.has(path);
  }

  /** Everything about a file, if that very text is among the jobs. */
  take(path: string, text: string): FactsOrRefusal | undefined {
    const job = this.jobOf.get(path);
    if (job?.text !== text) return undefined;
    for (;;) {
      const facts = this.done.get(job.index) ?? this.receiveUpTo(job);
      if (facts) return facts;
      // While the other thread is at this file, the time is better spent on one that it has not reached.
      const other = claim(this.claims, job) ? undefined : this.claimLast();
      if (other) this.tryToParse(other);
      else this.done.set(job.index, readFactsOrRefuse(job.path, text, 'everything'));
    }
  }

  stop(): void {
    this.thread?.port.close();
    void this.thread?.worker.terminate();
  }

  /** A monorepo's examples share many files, and each text is parsed once. */
  private plan(path: string, text: string | undefined, twins: Map<string, Job>): Job | undefined {
    if (text === undefined) return undefined;
    const key = `${text.length} ${nameOf(path)}`;
    const twin = twins.get(key);
    const job = twin?.text === text ? twin : { index: this.maybeUnclaimed.length, path, text };
    this.jobOf.set(path, job);
    if (job === twin) return undefined;
    twins.set(key, job);
    this.maybeUnclaimed.push(job);
    return job;
  }

  private receiveUpTo(job: Job): FactsOrRefusal | undefined {
    const port = this.thread?.port;
    for (let next = port && receiveMessageOnPort(port); port && next; next = receiveMessageOnPort(port)) {
      const [index, facts] = next.message as Done;
      this.done.set(index, facts);
      if (index === job.index) return facts;
    }
    return undefined;
  }

  private claimLast(): Job | undefined {
    for (let job = this.maybeUnclaimed.pop(); job; job = this.maybeUnclaimed.pop())
      if (claim(this.claims, job)) return job;
    return undefined;
  }

  private tryToParse({ index, path, text }: Job): void {
    try {
      this.done.set(index, readFactsOrRefuse(path, text, 'everything'));
    } catch {
      // The crash belongs to that file, and comes again when it is asked for.
    }
  }
}

/** The worker's script lies beside the bundles. There is none in the sources, and a sandbox may forbid threads. */
function startThread(claims: Int32Array): Thread | undefined {
  const script = new URL('parse-worker.cjs', import.meta.url);
  if (!existsSync(script)) return undefined;
  const { port1: port, port2 } = new MessageChannel();
  try {
    const worker = new Worker(script, {
      workerData: { port: port2, claims } satisfies ParseWorkerData,
      transferList: [port2],
      execArgv: [],
      resourceLimits: { stackSizeMb: STACK_MB, maxYoungGenerationSizeMb: 8 },
    });
    worker.on('error', () => undefined).unref();
    return { worker, port };
  } catch {
    return undefined;
  }
}
