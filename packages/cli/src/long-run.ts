let setFlag: ((flag: string) => void) | undefined;

/**
 * A check of everything has much warm code and little hot. V8's optimiser would spend a third of the processor on it,
 * mostly by inlining, and take that time from the check itself.
 */
export function tuneForLongRun(): void {
  setFlag = process.getBuiltinModule('node:v8').setFlagsFromString;
  setFlag('--no-turbo-inlining');
}

/** V8 accepts a code cache only under the flags that it was saved with. */
export function underDefaultFlags<T>(work: () => T): T {
  setFlag?.('--turbo-inlining');
  try {
    return work();
  } finally {
    setFlag?.('--no-turbo-inlining');
  }
}
