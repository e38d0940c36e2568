export const ExitCode = {
  passed: 0,
  failed: 1,
  /** izri could not do the job, which a gate must be able to tell from a bad change. */
  cannotRun: 2,
  /** Test evidence is still awaited. */
  unknown: 3,
} as const;

export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];
