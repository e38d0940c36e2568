import fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { asRecord, type Environment, IzriError, type ServerFlags, type UploadRecord } from '@izri/engine/team';
import { Worker } from 'bullmq';
import { git, refOf } from '../judging/mirror.ts';
import { given, logProblem } from '../settings.ts';
import { untilSignal } from '../signals.ts';
import { environmentWith, runTask } from '../tasks.ts';
import { connectToRedis, type Job, QUEUE_NAME } from './queue.ts';

const HEARTBEAT_MS = 1000;
/** A dead worker's job is taken over once its lock has run out. */
const LOCKING = { lockDuration: 10_000, stalledInterval: 3000, maxStalledCount: 2 };

/** Takes one job at a time until it is told to stop. It needs neither the database nor a project's token. */
export async function runWorker({ data }: ServerFlags, taskProgram: string, env: Environment): Promise<void> {
  const redisUrl = given(env.REDIS_URL);
  if (redisUrl === undefined) throw new IzriError('The runner takes its jobs from Redis. Set REDIS_URL.');
  const folder = resolve(data ?? tmpdir());
  fs.mkdirSync(folder, { recursive: true });
  const connection = await connectToRedis(redisUrl, 'worker');
  const stopping = new AbortController();
  const worker = new Worker<Job>(QUEUE_NAME, (job) => perform(job.data, folder, taskProgram, env, stopping.signal), {
    connection,
    ...LOCKING,
  });
  worker.on('error', () => undefined);
  worker.on('failed', (job, error) => {
    logProblem(`run ${job?.id ?? ''} broke`, error);
  });
  await worker.waitUntilReady();
  process.stdout.write('izri runner is waiting for jobs.\n');

  await untilSignal();
  stopping.abort();
  await worker.close();
  connection.disconnect();
}

/** A rejection has the job tried again, by this worker or another. */
async function perform(
  job: Job,
  folder: string,
  taskProgram: string,
  env: Environment,
  stopping: AbortSignal,
): Promise<void> {
  const call = callerFor(job, env);
  const isWanted = async (path: string): Promise<boolean> =>
    asRecord(await (await call(path, {})).json()).status === 'RUNNING';
  if (!(await isWanted('start'))) return;
  process.stdout.write(`Run ${job.id} of ${job.head} started.\n`);

  const cancelled = new AbortController();
  const heartbeat = setInterval(() => {
    isWanted('heartbeat').then(
      (wanted) => {
        if (!wanted) cancelled.abort();
      },
      () => undefined,
    );
  }, HEARTBEAT_MS);
  const scratch = fs.realpathSync.native(fs.mkdtempSync(join(folder, 'izri-run-')));
  try {
    const cwd = await checkOut(job, scratch, await call('source'));
    const c8 = createRequire(import.meta.url)
      .resolve('c8/package.json')
      .replace(/package\.json$/, 'bin/c8.js');
    const task = { task: 'test', cwd, base: job.base, c8 } as const;
    const result = await runTask<UploadRecord>(
      taskProgram,
      task,
      environmentOfTests(env, scratch),
      AbortSignal.any([cancelled.signal, stopping]),
    );
    if (stopping.aborted) throw new Error('the worker was stopped');
    if (!cancelled.signal.aborted) await call('result', 'value' in result ? { record: result.value } : result);
  } finally {
    clearInterval(heartbeat);
    await fs.promises.rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function callerFor(
  { id, token, serverUrl }: Job,
  env: Environment,
): (path: string, body?: object) => Promise<Response> {
  const address = (given(env.IZRI_API_URL) ?? serverUrl).replace(/\/+$/, '');
  return async (path, body) => {
    const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) };
    const response = await fetch(`${address}/v1/jobs/${id}/${path}`, {
      method: body ? 'POST' : 'GET',
      headers,
      body: body && JSON.stringify(body),
      redirect: 'error',
    });
    if (!response.ok) throw new Error(`the server answered HTTP ${response.status} to ${path}`);
    return response;
  };
}

async function checkOut({ head }: Job, scratch: string, source: Response): Promise<string> {
  const [bundle, checkout] = [join(scratch, 'source.bundle'), join(scratch, 'checkout')];
  await pipeline(source.body ?? [], fs.createWriteStream(bundle));
  await git(scratch, ['init', '--quiet', '--template=', checkout]);
  await git(checkout, ['fetch', '--quiet', bundle, refOf(head)]);
  await git(checkout, ['checkout', '--quiet', '--detach', head]);
  return checkout;
}

/** The change's code gets a home of its own, and only the variables that IZRI_RUNNER_ENV names. */
function environmentOfTests(env: Environment, scratch: string): Environment {
  const named = env.IZRI_RUNNER_ENV?.split(/[\s,]+/) ?? [];
  const home = join(scratch, 'home');
  fs.mkdirSync(home);
  const passed = environmentWith(
    env,
    (name) => named.includes(name) || /^(npm_config_registry|PLAYWRIGHT_BROWSERS_PATH)$/i.test(name),
  );
  return named.includes('HOME') ? passed : { ...passed, HOME: home, USERPROFILE: home };
}
