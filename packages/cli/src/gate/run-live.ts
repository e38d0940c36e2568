import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Assessment, LiveRun } from '@izri/engine/evidence';
import { describeWithheld, launchOf, printable, WATCHED_RUNNERS } from '@izri/engine/verify';
import { untilInterrupted } from '../verify/interrupts.ts';
import { Processes } from '../verify/processes.ts';
import { mergeResults, type RunContext } from '../verify/runners/adapter.ts';
import { runTests } from '../verify/runners/run-tests.ts';
import { environmentForTests } from '../verify/test-environment.ts';
import { CAPTURE_VARIABLE, type CaptureSettings } from './capture/log.ts';
import { withExchanges } from './exchanges.ts';

/** Runs tests where they are, as their own runner would, and watches their requests to the target. */
export function runLive(
  files: readonly string[],
  assessment: Assessment,
  target: string,
  variable: string,
): Promise<LiveRun> {
  const { root } = assessment.checkout.location;
  const scratch = fs.mkdtempSync(join(tmpdir(), 'izri-gate-'));
  const settings: CaptureSettings = { folder: join(scratch, 'requests'), target, variable };
  fs.mkdirSync(settings.folder);
  // This code runs from dist/, where the preload is a file of its own.
  const preload = `--require ${JSON.stringify(join(__dirname, 'gate-capture.cjs'))}`;
  const { env, withheld } = environmentForTests(process.env, { root, allowed: assessment.config.verify.env });
  env[CAPTURE_VARIABLE] = JSON.stringify(settings);
  const processes = new Processes(randomUUID(), env, Date.now() + assessment.config.verify.timeoutSeconds * 1000);
  let reports = 0;
  const context: RunContext = {
    root,
    isProbe: false,
    newReportPath: () => join(scratch, `report-${(reports += 1)}`),
    // A test script may set options of its own.
    run: (command) =>
      processes.run({
        ...command,
        env: {
          ...command.env,
          [variable]: target,
          NODE_OPTIONS: `${command.env?.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? ''} ${preload}`,
        },
      }),
  };
  const cleanUp = (): void => {
    processes.endAll();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  };
  return untilInterrupted(cleanUp, async () => {
    const result = mergeResults(await runTests(files, assessment, context));
    const hasFailed = result.errors.size > 0 || result.cases.some(({ status }) => status === 'failed');
    if (hasFailed && withheld.length > 0) process.stderr.write(`izri: ${printable(describeWithheld(withheld))}\n`);
    const watched = files.filter((file) => {
      const launch = assessment.config.verify.command === undefined ? launchOf(file, assessment.changed) : undefined;
      return WATCHED_RUNNERS.some((name) => name === launch?.runner.name);
    });
    return withExchanges(result, settings.folder, root, (file) => watched.includes(file));
  });
}
