// A check that stays, and is given a flag that lets more through or loses one that held it back.
import type { ChangedFile } from '../../../analysis/changed-file.ts';
import { folderOf, isManifest, nameOf } from '../../../common/paths.ts';
import { runnerConfiguredBy } from '../../../project/test-runners.ts';
import { addedElsewhere, type Loosening } from './loosening.ts';
import type { Step } from './read-steps.ts';

/** A flag and its value, as in `--max-warnings 0`. */
const STRICT =
  /(?<= )--(max-warnings[ =]\d+|error-on-warnings|deny-warnings|check-coverage(?!=false)|100|fail-on[ =](info|warn))(?= |$)/g;
const LENIENT =
  /(?<= )(--no-?check|--strict false|--ignore-snapshots|--update(-snapshots|Snapshot)?|-u(?! [a-z]+( |$)))(?= |$)/gi;
const BY_TITLE = /(?<= )(-t(?! \d)|-g|--(testNamePattern|test-(name|skip)-pattern|f?grep|grep-invert|match))[ =]\S+/g;
/** Where a change also edits one of these, a flag may have moved there. */
const MAY_HOLD_OPTIONS =
  /(^|\/)(package\.json|biome\.jsonc?|\.(c8|nyc|oxlint)rc[^/]*|(c8|nyc)\.config\.\w+|config\.yml)$/;

export function loosenedFlags(file: ChangedFile, before: readonly Step[], after: readonly Step[]): Loosening[] {
  // A step that is split in two may well give each half a part of the work.
  if (after.length > before.length || file.added.length > file.removed.length) return [];
  const only = (steps: readonly Step[], others: readonly Step[]): Step[] =>
    steps.filter(({ id, words }) => !others.some((one) => one.id === id && one.words.join() === words.join()));
  const gone = only(before, after).filter(({ excuse }) => !excuse);
  return only(after, before).flatMap((step) => {
    const old = gone.find((one) => one.id === step.id && isSameProgram(one, step));
    const found = old && !/update|watch|debug|dev|local/i.test(step.id) ? looseningOf(old, step, file) : undefined;
    return found ? { ...found, subject: step.command, start: step.start, end: step.end } : [];
  });
}

/** Whether both start with the same words, or the new one only lacks the tool that measured coverage. */
function isSameProgram(old: Step, step: Step): boolean {
  const leadOf = ({ words }: Step): string => words.join(' ').replace(/ -.*/, '');
  return (
    `${leadOf(step)} `.startsWith(`${leadOf(old)} `) ||
    (/^(c8|nyc)$/.test(leadOf(old)) && old.words.at(-1) === step.words.at(-1))
  );
}

function looseningOf(
  old: Step,
  step: Step,
  file: ChangedFile,
): Omit<Loosening, 'subject' | 'start' | 'end'> | undefined {
  const [was = '', is = ''] = [old, step].map(({ words }) => words.join(' '));
  const onlyIn = (text: string, other: string, flags: RegExp): string | undefined =>
    other.search(flags) < 0 ? text.match(flags)?.[0] : undefined;
  const filter = onlyIn(is, was, BY_TITLE);
  if (filter !== undefined && !/\$|\b(lint|docker|nx|mocha.* -t)\b/.test(is)) {
    const message = `'${step.command}' now runs only some of the tests.`;
    return { category: 'test_disabled', message, observed: `the change adds ${filter}` };
  }
  const [lenient, strict] = [onlyIn(is, was, LENIENT), onlyIn(was, is, STRICT)];
  const message = `'${step.command}' now lets more through.`;
  if (lenient !== undefined && !/\b(docker|mocha)\b/.test(is))
    return { message, observed: `the change adds ${lenient}` };
  const mayHoldOptions = (path: string): boolean =>
    MAY_HOLD_OPTIONS.test(path) || runnerConfiguredBy(nameOf(path)) !== undefined;
  const hasMoved = (): boolean =>
    addedElsewhere(file, mayHoldOptions) !== '' ||
    file.added.join().includes(strict ?? '') ||
    (strict?.includes('coverage') === true && hasCoverageConfig(file));
  return strict === undefined || hasMoved() ? undefined : { message, observed: `the change takes out ${strict}` };
}

/** A config may ask for the same as the flag did. */
function hasCoverageConfig({ path, after, sides }: ChangedFile): boolean {
  const names = sides.analysis.project.tree.list(isManifest(path) ? folderOf(path) : '');
  return /"check-?coverage"/i.test(after) || names.some((name) => /^\.?(c8|nyc)/.test(name));
}
