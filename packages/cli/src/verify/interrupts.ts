import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Does some work, and cleans up however it ends, a signal included. */
export async function untilInterrupted<T>(cleanUp: () => void, work: () => Promise<T>): Promise<T> {
  const interrupt = (signal: (typeof SIGNALS)[number]): void => {
    cleanUp();
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work();
  } finally {
    cleanUp();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
