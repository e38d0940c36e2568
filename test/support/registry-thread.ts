import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { MessageChannel, Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import type { StandInPackage } from './registry-server.ts';

// Starting a thread takes longer than most tests, so one serves them all.
const WORKER = `
  const { parentPort, workerData: { loader, server } } = require('node:worker_threads');
  const { startRegistry } = require(loader).require(server, server);
  parentPort.on('message', async ({ port, packages }) => {
    const registry = await startRegistry(packages);
    port.on('message', () => port.postMessage(registry.asked())).on('close', registry.stop);
    port.postMessage(registry.url);
  });`;
let worker: Worker | undefined;

/** A stand-in registry that answers even while this thread is blocked, as it is while an ESLint rule waits. */
export async function registryInThread(packages: Record<string, StandInPackage>) {
  const loader = createRequire(import.meta.url).resolve('tsx/cjs/api');
  const server = fileURLToPath(new URL('registry-server.ts', import.meta.url));
  worker ??= new Worker(WORKER, { eval: true, workerData: { loader, server } });
  worker.unref();
  const { port1: own, port2: port } = new MessageChannel();
  worker.postMessage({ port, packages }, [port]);
  onTestFinished(() => own.close());
  const [url] = (await once(own, 'message')) as [string];
  const asked = async () => {
    own.postMessage('asked');
    return ((await once(own, 'message')) as [string[]])[0];
  };
  return { url, asked };
}
