// The steps of CI and the scripts of a package that hold a change back, and whether they still can.
import type { ChangedFile } from '../../../analysis/changed-file.ts';
import { groupBy } from '../../../common/collections.ts';
import { isManifest } from '../../../common/paths.ts';
import { listOf } from '../../../common/text.ts';
import { belongsToCi, isAction } from '../../../project/ci-files.ts';
import { isCheck, isCheckingTask } from './check-commands.ts';
import { loosenedFlags } from './flags.ts';
import { addedElsewhere, type Loosening, TOP_OF_FILE } from './loosening.ts';
import { holdsScripts, isPipeline, type Step, stepsIn } from './read-steps.ts';
import { settingsIn } from './settings.ts';

export function loosenedSteps(file: ChangedFile): Loosening[] {
  const before = stepsIn(file.oldPath ?? file.path, file.before);
  const after = file.isDeleted ? [] : stepsIn(file.path, file.after);
  if (!before || !after) return [];
  const enforced = before.filter(({ excuse }) => !excuse);
  const countOf = (steps: readonly Step[], { command }: Step): number =>
    steps.filter((one) => !one.excuse && one.command === command).length;
  const isNamed = ({ id }: Step): boolean => !id.endsWith('/');
  const excused = after.filter(
    (step) =>
      step.excuse &&
      (enforced.some(
        (old) => `${step.command} `.startsWith(`${old.command} `) && countOf(after, old) < countOf(before, old),
      ) ||
        (isNamed(step) &&
          enforced.some(({ id }) => id === step.id) &&
          !before.some(({ id, excuse }) => id === step.id && excuse) &&
          !after.some(({ id, excuse }) => id === step.id && !excuse))),
  );
  const found = [...groupBy(excused, ({ excuse }) => excuse?.start).values()].map((steps): Loosening => {
    const { start, end, text } = steps[0].excuse ?? { ...TOP_OF_FILE, text: '' };
    const names = listOf(
      steps.map(({ command }) => `'${command}'`),
      3,
    );
    const observed = `at the base its failure counted, and the change adds ${text}`;
    return { subject: steps[0].command, message: `A failure of ${names} no longer counts.`, observed, start, end };
  });
  if (found.length === 0) found.push(...loosenedFlags(file, before, after));
  if (found.length > 0) return found;
  if (holdsScripts(file.path)) return droppedFromScripts(file, enforced, after);
  return isPipeline(file.path) ? droppedSteps(file, enforced, after) : [];
}

/** A check that leaves `npm test` for another script, a step of CI or another tool is still made. */
function droppedFromScripts(file: ChangedFile, enforced: readonly Step[], after: readonly Step[]): Loosening[] {
  const isNew = ({ command }: Step): boolean => !enforced.some((old) => old.command === command);
  const gone = enforced.find(
    ({ id, command, words }) =>
      id === 'scripts.test' && isCheck(words) && !after.some((one) => one.command === command),
  );
  if (!gone || after.some(isNew) || file.added.length !== 1 || !after.some(({ id }) => id === gone.id)) return [];
  const task = gone.command.split(' ').find(isCheckingTask) ?? '';
  if (file.added.join().includes(task) || textsOfCi(file).some((text) => text.includes(task))) return [];
  const { start, end } = settingsIn(file.path, file.after)?.find(({ path }) => path === gone.id) ?? TOP_OF_FILE;
  const observed = 'the command is gone from the script, and no workflow runs it';
  return [{ subject: gone.command, message: `npm test no longer runs '${gone.command}'.`, observed, start, end }];
}

function isOfCi(path: string): boolean {
  return belongsToCi(path) || isAction(path) || isPipeline(path);
}

/** Without comments, and without the workflows that no change starts. */
function textsOfCi({ sides }: ChangedFile): string[] {
  const { tree } = sides.analysis.project;
  const texts = tree
    .files()
    .filter(isOfCi)
    .map((path) => (tree.read(path) ?? '').replace(/^\s*#.*/gm, ''));
  return texts.filter(runsOnChange);
}

/** A pipeline that names no event is taken to run. */
function runsOnChange(text: string): boolean {
  const [, events] = /^["']?on["']?:(.*(?:\r?\n(?:[ \t#-].*)?)*)/m.exec(text) ?? [];
  return (
    events === undefined ||
    /\b(pull_request\w*|merge_group|push|workflow_(call|run))\b/.test(events.replace(/#.*/g, ''))
  );
}

/** A package's script is the same under every package manager. */
function isRunBy(pipeline: string, { command }: Step): boolean {
  const plain = (code: string): string => code.replace(/\b(npm|pnpm|yarn|bun)( run)? /g, 'npm ');
  return plain(pipeline).includes(plain(command));
}

/** A step that moves, or is run in another way, comes with added lines. */
function droppedSteps(file: ChangedFile, enforced: readonly Step[], after: readonly Step[]): Loosening[] {
  const running = runsOnChange(file.after) ? after : [];
  const gone = enforced.filter(
    ({ id, command, words }) =>
      isCheck(words) &&
      !running.some(
        (one) =>
          one.command === command ||
          (one.id === id && !id.endsWith('/') && !enforced.some((old) => old.command === one.command)),
      ),
  );
  if (gone.length === 0 || !runsOnChange(file.before)) return [];
  const added = [...file.added, addedElsewhere(file, (path) => isOfCi(path) || isManifest(path))].join('\n');
  if (
    /^(?!\s*#|.*\brun: (echo|true|exit 0)\b).*\b(run|uses|include|extends|orbs|template|script|npm|pnpm|yarn|bun|test|lint)\b/m.test(
      added,
    )
  )
    return [];
  const texts = textsOfCi(file);
  // A project that leaves a service has mostly set its next one up before.
  if (file.isDeleted && !belongsToCi(file.path) && texts.length > 0) return [];
  const [first, ...others] = gone.filter((step) => !texts.some((text) => isRunBy(text, step)));
  if (!first || [...file.sides.change.removed.keys()].some((path) => !isOfCi(path))) return [];
  const names = listOf(
    [first, ...others].map(({ command }) => `'${command}'`),
    3,
  );
  const cause = running === after ? 'the step is gone' : 'no push or pull request starts this workflow now';
  const observed = `${cause}, and no other workflow runs that command`;
  const kindOf = ({ command }: Step): string | undefined => /lint|type|tsc|test/.exec(command)?.[0];
  const hasPeer = (step: Step): boolean => running.some((one) => !one.excuse && kindOf(one) === kindOf(step));
  const isCovered = file.isDeleted ? texts.some((text) => /\btest\b/.test(text)) : gone.every(hasPeer);
  const doubt = isCovered ? 'CI still makes a check of that kind' : undefined;
  return [{ subject: first.command, message: `CI no longer runs ${names}.`, observed, doubt, ...TOP_OF_FILE }];
}
