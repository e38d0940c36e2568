import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import type { StandInPackage } from './registry-server.ts';

const WORKER = `
  const { parentPort, workerData: { loader, server, packages } } = require('node:worker_threads');
  require(loader).require(server, server).startRegistry(packages).then((registry) => {
    parentPort.on('message', () => parentPort.postMessage(registry.asked()));
    parentPort.postMessage(registry.url);
  });`;

/** A stand-in registry that answers even while this thread is blocked, as it is while an ESLint rule waits. */
export async function registryInThread(packages: Record<string, StandInPackage>) {
  const loader = createRequire(import.meta.url).resolve('tsx/cjs/api');
  const server = fileURLToPath(new URL('registry-server.ts', import.meta.url));
  const worker = new Worker(WORKER, { eval: true, workerData: { loader, server, packages } });
  onTestFinished(async () => void (await worker.terminate()));
  const [url] = (await once(worker, 'message')) as [string];
  const asked = async () => {
    worker.postMessage('asked');
    return ((await once(worker, 'message')) as [string[]])[0];
  };
  return { url, asked };
}
