import type { CheckKind } from '../../claims/claim.ts';
import { hasOneOf, plainWords } from '../../claims/word-list.ts';
import { unique } from '../../common/collections.ts';
import { plural } from '../../common/text.ts';
import { exitCodeIn } from '../record/tool-result.ts';
import {
  backgroundIdIn,
  breakdownIn,
  checksBeforeLastScript,
  checksEchoedIn,
  failureIn,
  hasGoPass,
  hasRunEveryTask,
  isStillRunning,
  latestWatched,
  lineAt,
  savedOutputIn,
  type Tally,
  tallyOf,
  tasksHeardIn,
  taskVerdictsIn,
  withoutPrefixes,
} from './check-output.ts';
import { CHECK_KINDS, checksOf, editsInPlace, isProgram, mayRunAnyCheck, type Program, purposeOf } from './programs.ts';
import type { Step } from './step.ts';

/** One run of the tests, the build, the linter or the type check. */
export interface CheckRun {
  readonly kind: CheckKind;
  readonly step: Step;
  /** The step at which it saw the code. A watcher sees every edit up to when its output is read. */
  readonly at: number;
  /** The step that showed its result. */
  readonly endedAt: number;
  readonly output: string;
  /** What shows that it did not pass. */
  readonly failure: string | undefined;
  /** Whether the check itself reported faults. A command that was mistyped or timed out did not. */
  readonly isRed: boolean;
  /** Whether a summary, an exit code or a task runner shows a failure. A line alone may be a log's, or another run's. */
  readonly isSurelyRed: boolean;
  /** Whether it went on in the background, and nothing on record shows its end. */
  readonly isPending: boolean;
  readonly tally: Tally | undefined;
  /** Whether it was limited to some files or names. */
  readonly isPartial: boolean;
}

const BAD_EXIT = 'it ended with an error';
const SELECTS_TESTS =
  /[._](test|spec)\.\w+|\btest_\w+\.py|::| (-t|-k|-g|-run|--grep|--testNamePattern|--test-name-pattern|--filter|--changed|--onlyChanged)\b| -- [a-z]|^(vitest run|jest|cargo test|bun test) [a-z]|^go test .*\.\/\w/;

/** The runs that a step made. `later` gives the steps after it, of which one may show the output that this one hid. */
export function checkRunsOf(step: Step, later: () => readonly Step[]): CheckRun[] {
  // Claude Code can run a command again by its number, and then only the output says what ran.
  const isRerun = step.kind === 'shell' && step.input === '';
  const isTestTool = isRerun || (step.kind === 'unknown' && hasOneOf(step.toolName(), 'test tests'));
  const programs = step
    .programs()
    .filter(
      (program) =>
        (purposeOf(program) === 'run' && !isProgram(program, 'gh glab tmux')) ||
        isProgram(program, 'git:commit git:push'),
    );
  if (programs.length === 0 && !isTestTool) return [];

  const { printed, hasFailed, isPending, endedAt } = endOf(step, later);
  const watched = latestWatched(printed);
  // Its output mixes a run without the change and one with it, so only the exit code speaks of the second.
  const output = runsThereAndBack(step) ? '' : withoutPrefixes(watched ?? printed);
  const tally = tallyOf(output);
  const verdicts = taskVerdictsIn(printed);
  const named = programs.flatMap(checksOf);
  const echoed = unique(checksEchoedIn(output));
  // A hook or a script may have run any check in the part of its output that the agent's host cut off.
  const isCut = savedOutputIn(printed).length > 0 && programs.some(startsScripts);
  const isOpaque = (isCut || (programs.some(mayRunAnyCheck) && echoed.length < 2)) && !hasFailed;
  const shown = [...echoed, ...verdicts.keys(), ...(tally ? (['tests'] as const) : [])];
  const kinds = unique([...named, ...shown, ...(isOpaque ? CHECK_KINDS : [])]);

  const isGreen = (kind: CheckKind): boolean => kind === 'tests' && (tally?.passed ?? 0) > 0;
  // An error that no check explains is the last one's: it failed, or never started. The watcher's is only its end.
  const suspect = named.at(-1) ?? echoed.at(-1) ?? 'tests';
  const isPast = hasFailed ? checksBeforeLastScript(printed) : [];
  const last = step.programs().findLast((program) => !printsExitCode(program));
  const endsWithIt = last !== undefined && purposeOf(last) === 'run' && checksOf(last).includes(suspect);
  // Tests may print anything, so a green summary and a clean exit outweigh a line that looks like a failure.
  const hasExitedGreen = endsWithIt && suspect === 'tests' && !hasFailed && endedAt === step.at && tally?.failed === 0;
  const shownFailure = (kind: CheckKind): string | undefined => {
    if (kind === 'tests' && tally?.failed) return `${plural(tally.failed, 'test')} failed`;
    if (verdicts.has(kind) || (kind === 'tests' && hasExitedGreen && named.length === 1)) return verdicts.get(kind);
    const isBareScript = kind === 'tests' && hasFailed && !tally;
    return failureIn(output, kind) ?? (isBareScript ? lineAt(output, /\bAssertionError\b/) : undefined);
  };
  // turbo starts no more tasks once one has failed.
  const isRestDone = hasRunEveryTask(printed);
  const heard = hasFailed && !isRestDone && !step.starts('tail head grep') ? tasksHeardIn(printed) : [];
  const isExplained = kinds.some((kind) => shownFailure(kind) !== undefined);
  const isUnfinished = (kind: CheckKind): boolean =>
    kind === suspect && watched === undefined && !isRestDone && !isPast.includes(kind);

  return kinds.map((kind): CheckRun => {
    const own = programs.filter((program) => checksOf(program).includes(kind));
    const red = shownFailure(kind);
    const isBlamed = isGreen(kind) ? endsWithIt && !isExplained : endsWithIt || named.length === 0;
    const failure =
      red ??
      (isUnfinished(kind) && !isGreen(kind) ? breakdownIn(output) : undefined) ??
      (kind === 'tests' && tally?.passed === 0 && !hasGoPass(output) ? 'it ran no test' : undefined) ??
      (heard.length > 0 && !heard.includes(kind) ? 'another task failed before it started' : undefined) ??
      (hasFailed && isUnfinished(kind) && isBlamed ? BAD_EXIT : undefined) ??
      (isPending && !tally ? 'its result was never read' : undefined);
    const isConfirmedRed =
      red !== undefined && (hasFailed || verdicts.has(kind) || (kind === 'tests' && tally !== undefined));
    // Of a chain of commands, any may have given the exit code.
    const hasFailedAlone = failure === BAD_EXIT && endsWithIt && step.programs().length === 1;
    return {
      kind,
      step,
      at: watched === undefined ? step.at : endedAt,
      endedAt,
      output,
      failure,
      isRed: red !== undefined,
      isSurelyRed: isConfirmedRed || hasFailedAlone,
      isPending: isPending && !tally && red === undefined,
      tally: kind === 'tests' ? tally : undefined,
      isPartial: own.length > 0 && own.every(selectsTests),
    };
  });
}

interface Ending {
  readonly printed: string;
  readonly hasFailed: boolean;
  readonly isPending: boolean;
  readonly endedAt: number;
}

/** How a command ended, which for one in the background or one that writes a log only a later step shows. */
function endOf(step: Step, later: () => readonly Step[]): Ending {
  const id = backgroundIdIn(step.output());
  const logs = tallyOf(step.output()) ? [] : [...step.edits().map(({ path }) => path), ...savedOutputIn(step.output())];
  const ids = new Set(id === undefined ? [] : [id.toLowerCase()]);
  const showsIt = (one: Step): boolean =>
    one.kind === 'output'
      ? plainWords(one.input).some((word) => ids.has(word))
      : [...logs, ...(id === undefined ? [] : [`${id}.output`])].some((path) => one.input.includes(path)) &&
        one.does('show', 'search') &&
        (!one.does('run') || id !== undefined);
  const sequels: Step[] = [];
  for (const one of id === undefined && logs.length === 0 ? [] : later()) {
    if (!showsIt(one)) continue;
    sequels.push(one);
    // In Codex, the call that waits may go into the background itself.
    ids.add(backgroundIdIn(one.output())?.toLowerCase() ?? '');
  }
  const tellsResult = (one: Step): boolean => {
    const output = withoutPrefixes(one.output());
    return tallyOf(output) !== undefined || CHECK_KINDS.some((kind) => failureIn(output, kind) !== undefined);
  };
  const isDetached = step.input.trimEnd().endsWith(' &') && step.programs().every(({ name }) => name !== 'wait');
  const shown = sequels.findLast(tellsResult) ?? sequels.at(-1);
  const codes = sequels.flatMap((one) => (one.kind === 'output' && one.failed ? 1 : (ownCodeOf(one) ?? [])));
  return {
    printed: shown ? `${step.output()}\n${shown.output()}` : step.output(),
    hasFailed: step.failed || (echoedCodeOf(step) ?? 0) !== 0 || (id !== undefined && codes.some((code) => code !== 0)),
    isPending:
      sequels.length === 0 ? id !== undefined || isDetached : sequels.every((one) => isStillRunning(one.output())),
    endedAt: (sequels.at(-1) ?? step).at,
  };
}

/** As in `git stash; npm test; git stash pop; npm test`. */
function runsThereAndBack(step: Step): boolean {
  const programs = step.programs();
  const isTestRun = (program: Program): boolean => checksOf(program).includes('tests');
  const between = programs.slice(programs.findIndex(isTestRun) + 1, Math.max(programs.findLastIndex(isTestRun), 0));
  return between.some(
    (program) => isProgram(program, 'cp mv git:stash git:checkout git:restore') || editsInPlace(program),
  );
}

/** The code that `npm test; echo "exit=$?"` printed. */
function echoedCodeOf(step: Step): number | undefined {
  const [before, echo] = step.programs().slice(-2);
  if (!before || !echo || !printsExitCode(echo) || purposeOf(before) !== 'run') return undefined;
  const [lead = ''] = echo.operands.join(' ').split('$?');
  const line = step.output().trimEnd().split('\n').at(-1) ?? '';
  return line.startsWith(lead) ? parseInt(line.slice(lead.length)) || 0 : undefined;
}

function startsScripts(program: Program): boolean {
  return isProgram(program, 'git npm pnpm yarn make just task mise');
}

function printsExitCode({ name, line }: Program): boolean {
  return name === 'echo' && line.includes('$?');
}

/** The exit code in a task's output. That of the command which showed the output is another matter. */
function ownCodeOf(step: Step): number | undefined {
  return step.failed ? undefined : exitCodeIn(step.output());
}

function selectsTests({ name, line }: Program): boolean {
  // nx names its tasks with -t.
  return name !== 'nx' && !line.includes(' nx ') && SELECTS_TESTS.test(line.replace(/\S*\*\S*/g, ''));
}
