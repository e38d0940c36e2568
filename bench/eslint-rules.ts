import { eslintWith } from './commands.ts';
import { measure, median } from './measure.ts';
import type { ScratchCopy } from './scratch-copy.ts';

/** What each plugin adds to a run of ESLint that only parses. */
export function timeEslintRules({ folder }: ScratchCopy, rounds: number): void {
  const commands = [eslintWith('none'), eslintWith('izri'), eslintWith('import-x')];
  const samples = Array.from({ length: rounds }, () => commands.map((command) => measure(command, folder).seconds));
  const [bare = NaN, izri = NaN, importX = NaN] = commands.map((_, index) =>
    median(samples.map((round) => round[index] ?? NaN)),
  );
  console.log(
    `ESLint takes ${bare.toFixed(2)} s with no rules. All of izri's add ${(izri - bare).toFixed(2)} s, which is ` +
      `${((100 * (izri - bare)) / (importX - bare)).toFixed(0)}% of the ${(importX - bare).toFixed(2)} s that import-x's three add.\n`,
  );
}
