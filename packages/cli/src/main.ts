import { setFlagsFromString } from 'node:v8';
import { describeError, printable } from '@izri/engine/command';
import { CommanderError } from 'commander';
import { ExitCode } from './exit-code.ts';
import { run } from './program.ts';

/** Runs the command as a process of its own, and ends that. */
export async function main(): Promise<void> {
  let outputError: Error | undefined;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that stops early, as `head` does, is no fault. The exit code still tells the verdict.
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') outputError ??= error;
  });
  // With nowhere to say that stderr is lost, the exit code must still be the right one.
  process.stderr.on('error', () => undefined);

  const code = await runCommand(process.argv.slice(2), tuneForCheck);
  const exit = (): void => {
    if (outputError) process.stderr.write(`izri: Cannot write to standard output (${describeError(outputError)}).\n`);
    // A connection that outlived the registry's deadline must not keep the process alive.
    process.exit(outputError ? ExitCode.cannotRun : code);
  };
  // A stream tells of an error only after the callback of the write.
  process.stdout.write('', () => setImmediate(exit));
}

/** Runs the command, and leaves the process as it was. */
export function runCommand(args: readonly string[], beforeCheck?: () => void): Promise<ExitCode> {
  return run(args, beforeCheck).catch(explainFailure);
}

/**
 * A check has much warm code and little hot. V8's optimiser would spend a third of the processor on it,
 * mostly by inlining, and take that time from the check itself.
 */
function tuneForCheck(): void {
  setFlagsFromString('--no-turbo-inlining');
  // A later V8 may lack these flags, and would complain of them.
  const major = parseInt(process.versions.node);
  // Node 20's calls code hot far sooner than later ones do.
  if (major === 20) setFlagsFromString('--interrupt-budget=700000');
  // Most of what a check allocates stays alive, so a young generation that grows in steps only copies it more often.
  if (major <= 22) setFlagsFromString('--semi-space-growth-factor=16');
}

function explainFailure(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitCode.passed : ExitCode.cannotRun;
  // By name, because each bundle has its own copy of the class.
  const isUsers = error instanceof Error && error.name === 'IzriError';
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  process.stderr.write(
    isUsers ? `izri: ${printable(error.message)}\n` : `izri: crashed, which is a bug in izri.\n${detail}\n`,
  );
  return ExitCode.cannotRun;
}
