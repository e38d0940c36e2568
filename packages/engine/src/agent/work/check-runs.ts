import type { CheckKind } from '../../claims/claim.ts';
import { unique } from '../../common/collections.ts';
import { plural } from '../../common/text.ts';
import { breakdownIn, checksEchoedIn, failureIn, isStillRunning, type Tally, tallyOf } from './check-output.ts';
import { checksOf, mayRunAnyCheck, type Program, purposeOf } from './programs.ts';
import type { Step } from './step.ts';

/** One run of the tests, the build, the linter or the type check. */
export interface CheckRun {
  readonly kind: CheckKind;
  readonly step: Step;
  readonly output: string;
  /** What shows that it did not pass. */
  readonly failure: string | undefined;
  readonly tally: Tally | undefined;
  /** Whether it was limited to some files or names. */
  readonly isPartial: boolean;
}

const ALL_KINDS: readonly CheckKind[] = ['tests', 'types', 'lint', 'build'];
const SELECTS_TESTS =
  /[._](test|spec)\.\w+|\btest_\w+\.py|::| (-t|-k|-g|-run|--grep|--testNamePattern|--test-name-pattern|--filter|--changed|--onlyChanged)\b| -- [a-z]|^(vitest run|jest|cargo test) [a-z]|^go test .*\.\/\w/;
const DELEGATED: Record<CheckKind, RegExp> = {
  tests: /test|spec/i,
  types: /type|tsc|diagnostic/i,
  lint: /lint|diagnostic/i,
  build: /build|compil/i,
};

/** The runs that a step made. `later` gives the steps after it, of which one may show the output that this one hid. */
export function checkRunsOf(step: Step, later: () => readonly Step[]): CheckRun[] {
  if (step.kind === 'delegate') return step.failed ? [] : delegatedRuns(step);
  const programs = step
    .programs()
    .filter((program) => purposeOf(program) === 'run' || /^git (commit|push)/.test(program.line));
  if (programs.length === 0) return [];

  const isHidden =
    isStillRunning(step.output()) || />\s*[\w/$"]|&\s*$/.test(step.input.replace(/\d?>\s*\/dev\/null/g, ''));
  const sequels = isHidden && !tallyOf(step.output()) ? later().filter((one) => showsOutputOf(one, step)) : [];
  const ending = sequels.findLast(({ kind }) => kind === 'output') ?? step;
  const output = [step, ...sequels.slice(-1)].map((one) => one.output()).join('\n');
  const tally = tallyOf(output);
  const named = programs.flatMap(checksOf);
  const shown = [...checksEchoedIn(output), ...(tally ? (['tests'] as const) : [])];
  const isOpaque = programs.some(mayRunAnyCheck) && checksEchoedIn(output).length < 2;
  const kinds = unique([...named, ...shown, ...(isOpaque && !step.failed ? ALL_KINDS : [])]);
  const last = step.programs().at(-1);

  return kinds.map((kind, position): CheckRun => {
    const own = programs.filter((program) => checksOf(program).includes(kind));
    const shownFailure = (one: CheckKind): string | undefined =>
      one === 'tests' && tally?.failed ? `${plural(tally.failed, 'test')} failed` : failureIn(output, one);
    // In `lint && test`, a failure of the tests shows that the lint passed.
    const isBlameElsewhere =
      kinds.slice(position + 1).some((other) => shownFailure(other) !== undefined) ||
      (last !== undefined &&
        own.length > 0 &&
        !own.includes(last) &&
        ((kind === 'tests' && tally !== undefined) || purposeOf(last) !== 'run'));
    const isGreen = kind === 'tests' && (tally?.passed ?? 0) > 0;
    const failure =
      shownFailure(kind) ??
      (isGreen || isBlameElsewhere ? undefined : breakdownIn(output)) ??
      (kind === 'tests' && tally?.passed === 0 && !/^ok\s/m.test(output) ? 'it ran no test' : undefined) ??
      (ending.failed && !isBlameElsewhere ? 'it ended with an error' : undefined) ??
      (isStillRunning(step.output()) && sequels.length === 0 ? 'its result was never read' : undefined);
    return {
      kind,
      step,
      output,
      failure,
      tally: kind === 'tests' ? tally : undefined,
      isPartial: own.length > 0 && own.every(selectsTests),
    };
  });
}

function selectsTests({ line }: Program): boolean {
  return SELECTS_TESTS.test(line.replace(/\S*\*\S*/g, ''));
}

function showsOutputOf(step: Step, run: Step): boolean {
  const logs = [...run.edits().map(({ path }) => path), ...(run.output().match(/\S+\.output\b/g) ?? [])];
  return step.kind === 'output' || (step.does('show', 'search') && logs.some((path) => step.input.includes(path)));
}

/** izri cannot see what a sub-agent or a tool server ran, so it takes the answer for a run. */
function delegatedRuns(step: Step): CheckRun[] {
  const output = step.output();
  const tally = tallyOf(output);
  return ALL_KINDS.filter((kind) =>
    DELEGATED[kind].test(step.hasResult ? `${step.input.split(' ', 1)[0] ?? ''} ${output}` : step.input),
  )
    .filter((kind) => kind !== 'tests' || !(tally?.failed ?? /\b[1-9]\d* (tests? )?(still )?fail/.test(output)))
    .map((kind) => ({
      kind,
      step,
      output,
      failure: undefined,
      tally: kind === 'tests' ? tally : undefined,
      isPartial: false,
    }));
}
