import type { Report } from '@izri/engine';
import { IZRI } from './commands.ts';
import { measure, median } from './measure.ts';

/** Replays commits of a checkout whose dependencies are installed, and times what izri adds to their test runs. */
export function timeVerify(folder: string, commits: readonly string[], rounds: number): void {
  console.log('| Commit | Outcome | Fail without it | New and pass both ways | Test runs | izri adds |');
  console.log('| --- | --- | --- | --- | --- | --- |');
  for (const commit of commits) {
    const argv = [
      process.execPath,
      IZRI,
      'verify',
      '--head',
      commit,
      '--base',
      `${commit}^`,
      '--offline',
      '--format',
      'json',
    ];
    const command = { name: 'izri verify', argv, finished: (stdout: string) => stdout.includes('"revert"') };
    const runs = Array.from({ length: rounds }, () => {
      const { seconds, stdout } = measure(command, folder);
      return { seconds, revert: (JSON.parse(stdout) as Report).revert };
    });
    const inTests = median(runs.map(({ revert }) => revert?.testSeconds ?? 0));
    const added = median(runs.map(({ seconds, revert }) => seconds - (revert?.testSeconds ?? 0)));
    const { outcome, counts, tests = [] } = runs[0]?.revert ?? {};
    const written = tests.filter((test) => test.written);
    const cells = [
      commit,
      `${outcome ?? ''}${tests.some(({ stubbed }) => stubbed) ? ', through emptied bodies' : ''}`,
      counts?.supports,
      `${written.filter(({ result }) => result === 'undetected').length} of ${written.length}`,
      `${inTests.toFixed(2)} s`,
      `${added.toFixed(2)} s (${((100 * added) / inTests).toFixed(0)}%)`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}
