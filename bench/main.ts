// Usage: npm run bench -- [--rounds N] [--skip PEER]… DIR…
import { availableParallelism } from 'node:os';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { EMPTY_NODE, installPeers, izri, PEER_COMMANDS } from './commands.ts';
import { type Command, measure, median, type Sample } from './measure.ts';
import { type ScratchCopy, scratchCopyOf } from './scratch-copy.ts';

const SMALL_CHANGES = 9;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' }, skip: { type: 'string', multiple: true, default: [] } },
});
const rounds = Number(values.rounds);
if (positionals.length === 0 || !(rounds >= 1)) {
  console.error('Usage: npm run bench -- [--rounds N] [--skip PEER]… DIR…   (each DIR is a git checkout)');
  process.exit(2);
}

installPeers();
const peers = PEER_COMMANDS.filter(
  ({ name }) => !values.skip.some((skipped) => name.toLowerCase().includes(skipped.toLowerCase())),
);
console.log(`Node ${process.version}, ${availableParallelism()} cores. Wall-clock medians of ${rounds} cold runs.`);
for (const folder of positionals) {
  const copy = scratchCopyOf(resolve(process.env.INIT_CWD ?? '.', folder));
  try {
    console.log(`\n${basename(resolve(folder))}, ${copy.sources.length} source files\n`);
    timeWholeRepository(copy, [izri('--all'), ...peers]);
    timeSmallChanges(copy);
  } finally {
    copy.remove();
  }
}

/** The tools take turns, so that a busy moment on the machine falls on all of them. */
function timeWholeRepository({ folder }: ScratchCopy, commands: readonly Command[]): void {
  const rows = commands.map((command) => ({ command, samples: [] as Sample[], failure: '' }));
  for (let round = 0; round < rounds; round += 1) {
    for (const row of rows.filter(({ failure }) => !failure)) {
      try {
        row.samples.push(measure(row.command, folder));
      } catch (error) {
        row.failure = (error as Error).message;
      }
    }
  }
  const secondsOf = (samples: Sample[] = []): number => median(samples.map(({ seconds }) => seconds));
  console.log("| Whole repository | Seconds | Times izri's | Peak MB |\n| --- | --- | --- | --- |");
  for (const { command, samples, failure } of rows) {
    const peak = Math.max(...samples.map(({ megabytes }) => megabytes ?? NaN));
    const ratio = secondsOf(samples) / secondsOf(rows[0]?.samples);
    const figures = [
      secondsOf(samples).toFixed(2),
      ratio.toFixed(1),
      Number.isNaN(peak) ? 'not measured' : peak.toFixed(0),
    ];
    console.log(`| ${[command.name, ...(failure ? [failure, '', ''] : figures)].join(' | ')} |`);
  }
}

function timeSmallChanges(copy: ScratchCopy): void {
  const checks: number[] = [];
  const starts: number[] = [];
  for (let change = 0; change < SMALL_CHANGES; change += 1) {
    copy.changeFiveFiles(change);
    const repeated = (command: Command): number =>
      median(Array.from({ length: rounds }, () => measure(command, copy.folder).seconds));
    checks.push(repeated(izri()));
    starts.push(repeated(EMPTY_NODE));
  }
  const start = median(starts);
  const describe = (seconds: number): string =>
    `${(seconds * 1000).toFixed(0)} ms, ${(seconds / start).toFixed(1)} times`;
  console.log(
    `\n${SMALL_CHANGES} different five-file changes, against ${(start * 1000).toFixed(0)} ms for node -e 0: ` +
      `median ${describe(median(checks))}; slowest ${describe(Math.max(...checks))}.`,
  );
}
