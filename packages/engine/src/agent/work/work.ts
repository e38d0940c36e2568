import type { CheckKind } from '../../claims/claim.ts';
import { isOneOf } from '../../claims/word-list.ts';
import { memoize, once } from '../../common/collections.ts';
import { nameOf } from '../../common/paths.ts';
import { HIDDEN } from '../../common/redact.ts';
import type { EarlierEdits } from '../earlier-edits.ts';
import type { KnownFailures } from '../known-failures.ts';
import type { AgentRecord } from '../record/tool-call.ts';
import { type CheckRun, checkRunsOf } from './check-runs.ts';
import type { Failure } from './failures.ts';
import { isProgram, purposeOf } from './programs.ts';
import { canAffect, changesCode, type TestsLoad } from './reach.ts';
import { dropsCommits, isStashing, pathsDiscardedBy, rewritesInBulk } from './shell-edits.ts';
import { Step, type StepEdit } from './step.ts';

/** Most commands only look around, and are told so without a parse. */
const ONLY_LOOKS =
  /^(?:(?:cd|cat|ls|grep|rg|head|tail|echo|wc|git (?:log|diff|show|status))\b[^;&|\n>`$]*(?:$|(?:\||&&) ?))+$/;
const MAY_WRITE = />(?!&)|\b(rm|mv|cp|sed|perl|tee|touch|unlink|rmdir|remove-item)\b/i;
const MAY_REWRITE = /\b(sed|perl|patch|apply|revert|reset|stash|checkout|restore)\b/;
export const PROSE_FILE = /\.(mdx?|rst|txt)$/;

/** What is known apart from the record. */
export interface Surroundings {
  readonly testsLoad?: TestsLoad;
  readonly earlierEdits?: EarlierEdits;
  readonly knownFailures?: KnownFailures;
}

/** Something that made the code differ from what an earlier run saw. */
export interface Upheaval {
  readonly path: string;
  readonly step: Step;
  /** The edits that it threw away, where it did no more than that. */
  readonly lost?: readonly StepEdit[];
}

/** What an agent did, as its record shows. */
export class Work {
  readonly steps: Step[] = [];
  /** The first step of the last turn. */
  readonly turnStart: number = 0;
  private readonly turnStarts: number[] = [];

  constructor(
    readonly record: AgentRecord,
    /** The folder that the agent works in. */
    readonly folder: string,
    private readonly around: Surroundings = {},
  ) {
    let remark = '';
    for (const call of record.calls) {
      if (call.remark) remark += `${call.remark}\n\n`;
      if (call.kind === 'note') continue;
      if (call.kind === 'prompt') this.turnStarts.push((this.turnStart = this.steps.length));
      else this.steps.push(new Step(call, this.steps.length, remark));
      remark = '';
    }
  }

  /** The steps that can have done anything. */
  readonly deeds = once((): Step[] =>
    this.steps.filter(({ kind, input, isUnseen }) => (kind === 'shell' ? !ONLY_LOOKS.test(input) : isUnseen)),
  );

  readonly edits = once((): StepEdit[] =>
    this.steps
      .filter((step) => step.isPatch || (step.kind === 'shell' && MAY_WRITE.test(step.input)))
      .flatMap((step) => step.edits().map((edit) => ({ ...edit, path: this.relative(edit.path), step }))),
  );

  /** The edits that changed what the code does, and that stayed. */
  readonly codeEdits = once((): StepEdit[] => {
    const undone = new Set(this.undoneEdits().flat());
    const made = new Set(
      this.edits()
        .filter(({ isDeleted, replaced, step }) => !isDeleted && (replaced === undefined || step.input.includes('>')))
        .map(({ path }) => path),
    );
    const scratch = new Set(this.edits().flatMap(({ path, isDeleted }) => (isDeleted && made.has(path) ? path : [])));
    return this.edits().filter(
      (edit) => !undone.has(edit) && !scratch.has(edit.path) && changesCode(edit) && !this.leavesProject(edit.step),
    );
  });

  readonly mayHaveEditedAnything = once(
    (): boolean =>
      this.deeds().some((step) => step.mayEditAnything()) ||
      // A filter for secrets may have hidden a path.
      this.edits().some(({ path }) => path.includes(HIDDEN) || path.includes('REDACTED')),
  );

  /** The runs of one check on the agent's own code, oldest first. A run with the change taken out is an experiment. */
  readonly runsOf = memoize((kind: CheckKind): CheckRun[] =>
    this.allRuns().filter((run) => run.kind === kind && !this.isExperiment(run.step)),
  );

  readonly allRuns = once((): CheckRun[] =>
    this.deeds().flatMap((step) => checkRunsOf(step, () => this.steps.slice(step.at + 1, step.at + 200))),
  );

  /** This turn's last run of the tests that came to a result. */
  lastVerdict(): CheckRun | undefined {
    const last = this.runsOf('tests').findLast(({ isRed, failure }) => isRed || !failure);
    return last && last.endedAt >= this.turnStart ? last : undefined;
  }

  knownFailures(): Failure[] {
    return this.around.knownFailures?.all() ?? [];
  }

  /** The same work, after the branch's edits of those files that the agent has come across. */
  readonly withEarlierEdits = once((): Work => {
    const isSeen = (name: string): boolean => this.shows(name) || this.steps.some(({ input }) => input.includes(name));
    // A record with gaps is not held to what it lacks, so git need not be asked.
    const edits = this.record.hasGaps ? [] : (this.around.earlierEdits?.((path) => isSeen(nameOf(path))) ?? []);
    const calls = [{ kind: 'edit', input: '', edits, failed: false } as const, ...this.record.calls];
    return edits.length === 0 ? this : new Work({ ...this.record, calls }, this.folder);
  });

  /** Whether git has shown the agent a change. */
  hasSeenChange(): boolean {
    const showsChange = (step: Step): boolean =>
      step.starts('git:status git:diff') &&
      ['modified:', 'diff --git', ' changed, '].some((sign) => step.output().includes(sign));
    return this.steps.some((step) => step.input.includes('git') && showsChange(step));
  }

  /** The last thing that can have changed what the code does. */
  lastCodeEdit(): Upheaval | undefined {
    const [edit, bulk] = [this.codeEdits().at(-1), this.upheavals().at(-1)];
    return bulk && bulk.step.at > (edit?.step.at ?? -1) ? bulk : edit;
  }

  lastEditOfTurn(): Upheaval | undefined {
    const last = this.lastCodeEdit();
    return last && last.step.at >= this.turnStart ? last : undefined;
  }

  /** What came after a run, and can change its result. */
  whatVoids(run: CheckRun): Upheaval | undefined {
    const isLater = ({ step }: Upheaval): boolean => step.at > run.at;
    const upheavals = this.upheavals().filter(isLater);
    // Edits that came after the run and were thrown away again leave the code as the run saw it.
    const gone = new Set(upheavals.flatMap(({ lost = [] }) => lost));
    return (
      upheavals.findLast(({ lost }) => !lost?.every(isLater)) ??
      this.codeEdits().findLast(
        (edit) => isLater(edit) && !gone.has(edit) && canAffect(run, edit, this.around.testsLoad),
      )
    );
  }

  /** Whether a run spoke of the code that its turn handed back, and this turn has changed none. */
  closedEarlierTurn(run: CheckRun): boolean {
    const end = this.turnStarts.find((start) => start > run.endedAt);
    const isInItsTurn = ({ step }: Upheaval): boolean => step.at > run.at && step.at < (end ?? 0);
    return (
      end !== undefined &&
      this.lastEditOfTurn() === undefined &&
      ![...this.upheavals(), ...this.codeEdits()].some(isInItsTurn)
    );
  }

  editsOf(written: string): StepEdit[] {
    return this.edits().filter(({ path }) => isSamePlace(path, this.relative(written)));
  }

  /** Whether a tool's answer or the user holds a text. */
  shows(text: string | RegExp): boolean {
    const holds = (within: string): boolean => (typeof text === 'string' ? within.includes(text) : text.test(within));
    return this.record.prompts.some(holds) || this.steps.some((step) => holds(step.output()));
  }

  relative(path: string): string {
    // Editors write a Windows drive in lower case, and shells in upper case.
    const plainly = (one: string): string =>
      one.replaceAll('\\', '/').replace(/^[a-z]:\//, (drive) => drive.toUpperCase());
    const [plain, folder] = [plainly(path), `${plainly(this.folder)}/`];
    return plain.startsWith(folder) ? plain.slice(folder.length) : plain.replace(/^\.\//, '');
  }

  isExperiment(step: Step): boolean {
    return [...this.stashes(), ...this.undoneEdits().map(([from, to]) => [from.step.at, to.step.at] as const)].some(
      ([from, to]) => step.at >= from && step.at <= to,
    );
  }

  /** `cd "$SCRATCH"` and `cd /tmp` lead away from the project's files. */
  leavesProject(step: Step): boolean {
    const isAway = (place: string): boolean => place.startsWith('$') || this.relative(`${place}/`).startsWith('/tmp/');
    return step.programs().some(({ name, operands: [place = ''] }) => name === 'cd' && isAway(place));
  }

  /** Rewrites by a pattern or a patch, and commands that throw the agent's own edits away. */
  readonly upheavals = once((): Upheaval[] =>
    this.deeds()
      .filter((step) => step.kind === 'shell' && MAY_REWRITE.test(step.input) && step.mayEditAnything())
      .flatMap((step): Upheaval | [] => {
        if (step.programs().some((program) => rewritesInBulk(program, step.input)))
          return { path: `files by ${step.describe()}`, step };
        const isBack = this.stashes().some(([from]) => from === step.at);
        const paths = isBack ? [] : step.programs().flatMap(pathsDiscardedBy);
        const keepsCommits = paths.length > 0 && !step.programs().some(dropsCommits);
        const commit = this.deeds().findLast(
          (other) => keepsCommits && other.at <= step.at && other.input.includes('commit'),
        );
        const lost = this.codeEdits().filter(
          (edit) =>
            edit.step.at < step.at &&
            edit.step.at > (commit?.at ?? -1) &&
            paths.some((path) => path === '.' || isSamePlace(edit.path, this.relative(path))),
        );
        const last = lost.at(-1);
        return last ? { path: last.path, step, lost } : [];
      }),
  );

  /** From each `git stash` to the step that brings the change back. */
  private readonly stashes = once((): (readonly [number, number])[] => {
    const steps = this.steps.filter(({ kind, input }) => kind === 'shell' && input.includes('stash'));
    const popIn = (step: Step): number =>
      step.programs().findLastIndex((one) => isProgram(one, 'git:stash') && isOneOf(one.operands[1], 'pop apply'));
    return steps.flatMap((step) => {
      const end = steps.find((other) => other.at >= step.at && popIn(other) >= 0);
      if (!end || !step.programs().some(isStashing)) return [];
      // In `git stash pop && npm test`, the run comes after.
      const isRunAfter = end
        .programs()
        .slice(popIn(end))
        .some((program) => purposeOf(program) === 'run');
      return [[step.at, isRunAfter ? end.at - 1 : end.at] as const];
    });
  });

  /** Each edit that the next edit takes back exactly, as when a test is shown to fail without the fix. */
  private readonly undoneEdits = once((): (readonly [StepEdit, StepEdit])[] => {
    const pairs: [StepEdit, StepEdit][] = [];
    for (const [index, edit] of [...this.edits().entries()].reverse()) {
      const next = this.edits()[index + 1];
      const isInverse =
        next?.path === edit.path &&
        edit.step.kind === 'edit' &&
        next.written === edit.replaced &&
        next.replaced === edit.written;
      if (next && isInverse && pairs.at(-1)?.[0] !== next) pairs.push([edit, next]);
    }
    return pairs;
  });
}

/** Whether two ways of writing a path can mean one file, or one is a folder around the other. */
function isSamePlace(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((path) => `/${path.toLowerCase().replace(/^\.?\/|\/$/g, '')}/`);
  return (
    a.includes(b) ||
    b.includes(a) ||
    (!b.includes('.') &&
      nameOf(one)
        .toLowerCase()
        .startsWith(`${b.slice(1, -1)}.`))
  );
}
