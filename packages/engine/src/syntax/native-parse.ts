import { createRequire } from 'node:module';
import { MessageChannel, type MessagePort, receiveMessageOnPort, resourceLimits, Worker } from 'node:worker_threads';
import type { ParserOptions } from 'oxc-parser';
// oxc's main entry also loads a visitor and converts every comment, neither of which izri needs.
import { type NativeResult, parseSync } from 'oxc-parser/src-js/bindings';
import type { Script } from './scripts.ts';
import { fitsStack } from './stack-need.ts';

export const MAIN_STACK_MB = 8;
/** Enough for half a megabyte of ordinary code. A stack takes memory only as far as it is used. */
export const LARGE_STACK_MB = 64;
/** A thread that has died cannot say so to one that is blocked. */
const PATIENCE_MS = 30_000;

const THREAD = `const { binding, port, answered } = require('node:worker_threads').workerData;
port.on('message', ({ code, options }) => {
  try {
    const { program, module, errors } = require(binding).parseSync('script', code, options);
    port.postMessage({ program, module, errors: errors.map((error) => ({ ...error, codeframe: null })) });
  } finally {
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
});`;

interface Thread {
  readonly worker: Worker;
  readonly port: MessagePort;
  readonly answered: Int32Array;
}

let kept: Thread | undefined;

export function optionsFor({ language }: Script): ParserOptions {
  return { lang: language, sourceType: 'unambiguous', preserveParens: false };
}

export function fitsOwnStack({ code }: Script): boolean {
  return fitsStack(code, resourceLimits.stackSizeMb ?? MAIN_STACK_MB);
}

/** Parses on this thread if its stack is sure to suffice, and otherwise waits for one whose stack is. */
export function parseNatively(script: Script): NativeResult {
  if (fitsOwnStack(script)) return parseSync('script', script.code, optionsFor(script));
  let megabytes = LARGE_STACK_MB;
  while (!fitsStack(script.code, megabytes)) megabytes += LARGE_STACK_MB;
  const isUsual = megabytes === LARGE_STACK_MB;
  const thread = isUsual ? (kept ??= startThread(megabytes)) : startThread(megabytes);

  Atomics.store(thread.answered, 0, 0);
  thread.port.postMessage({ code: script.code, options: optionsFor(script) });
  Atomics.wait(thread.answered, 0, 0, PATIENCE_MS);
  const result = receiveMessageOnPort(thread.port)?.message as NativeResult | undefined;
  if (!result || !isUsual) void thread.worker.terminate();
  if (result) return result;
  kept = undefined;
  throw new Error('the parser gave no answer');
}

function startThread(stackSizeMb: number): Thread {
  // oxc's loader is bundled, so the thread is told which binary it chose.
  const binding = Object.values(createRequire(import.meta.url).cache).find(
    (module) =>
      module?.filename.endsWith('.node') && (module.exports as { parseSync?: unknown }).parseSync === parseSync,
  )?.filename;
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(THREAD, {
    eval: true,
    workerData: { binding, port: port2, answered },
    transferList: [port2],
    execArgv: [],
    resourceLimits: { stackSizeMb },
  });
  worker.on('error', () => undefined).unref();
  return { worker, port, answered };
}
