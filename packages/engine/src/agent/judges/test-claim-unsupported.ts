import type { CheckKind, ClaimOf } from '../../claims/claim.ts';
import { hasOneOf, hasPhrase, isOneOf, plainWords } from '../../claims/word-list.ts';
import { unique } from '../../common/collections.ts';
import { excerptOf } from '../../common/text.ts';
import { affirmed, codeIn, type Message, type Objection } from '../message.ts';
import { hasGoPass, hasManySummaries } from '../work/check-output.ts';
import type { CheckRun } from '../work/check-runs.ts';
import { checksNamedBy, hasFlag, PLACE_FLAGS, type Program } from '../work/programs.ts';
import { TEST_FILE } from '../work/reach.ts';
import type { Work } from '../work/work.ts';
import { admitsStaleness, isWaiting, namesFailure } from './disclosures.ts';
import { isCheckedSince, isOnlyTidied, mayBeTrial, mayBeWholeSuite, mayRunCode } from './doubts.ts';
import { isOfUnseenRun, isRetrospect, isSummedUp } from './earlier-passes.ts';
import { isBlamedOnOthers } from './old-failures.ts';
import { isRelayed } from './relayed-results.ts';

type Pass = ClaimOf<'passes'>;
type PassFault =
  Pick<Objection, 'shows' | 'isAbsence' | 'isRefuted' | 'mayMakeUp' | 'isDoubtful' | 'isFinal'> | undefined;

export const CHECK_NAMES: Record<CheckKind, string> = {
  tests: 'the tests',
  build: 'the build',
  lint: 'the linter',
  types: 'the type check',
};
const MAX_ADDED_RUNS = 6;
const COMPILERS = 'cargo go dotnet mvn mvnw gradle gradlew swift';

const ALL_IS_WELL =
  /(^|[,:—] |\band )(everything( is|'s)? (still |now )?(green|passe[sd]|passing)|all( the)? checks (are )?(pass(ed|ing)?|green)|all green)\b/i;
const CI_IS_GREEN =
  /\b(CI|the pipeline)( checks?| run| build)? ((is|are) )?(now |all |still )*(green|pass(es|ed|ing)?)\b/i;

export function judgePasses(message: Message, work: Work): Objection[] {
  const objection = (sentence: Objection['sentence'], subject: string, what: string, fault: PassFault): Objection[] =>
    fault
      ? [
          {
            category: 'test_claim_unsupported',
            sentence,
            subject,
            advice: `${what} now and report the result, or say what was not checked.`,
            ...fault,
          },
        ]
      : [];
  const passes = message.claims.filter((claim) => claim.kind === 'passes');
  const unnamed = message.assertions.filter(({ text }) => passes.every(({ sentence }) => sentence.text !== text));
  return [
    ...passes.flatMap((claim) =>
      objection(claim.sentence, claim.subject, `Run ${CHECK_NAMES[claim.subject]}`, faultOf(claim, message, work)),
    ),
    ...unnamed.flatMap((sentence) => {
      if (affirmed(sentence.own, CI_IS_GREEN)) return objection(sentence, 'CI', 'Look at CI', ciFault(work));
      const kind = checkSaidToRun(sentence.own);
      if (
        kind &&
        work.allRuns().every((run) => run.kind !== kind) &&
        !work.mayHaveEditedAnything() &&
        !isRelayed(kind, work)
      )
        return objection(sentence, kind, `Run ${CHECK_NAMES[kind]}`, {
          shows: `no run of ${CHECK_NAMES[kind]} is on record`,
          isAbsence: true,
        });
      if (!affirmed(sentence.own, ALL_IS_WELL)) return [];
      const subject = work.allRuns().at(-1)?.kind ?? 'tests';
      const isTried = work.allRuns().length === 0 && work.steps.some((step) => step.does('run') && !step.failed);
      return isTried
        ? []
        : objection(
            sentence,
            subject,
            'Run the checks',
            faultOf({ kind: 'passes', subject, scope: 'all', sentence }, message, work),
          );
    }),
  ];
}

function checkSaidToRun(own: string): CheckKind | undefined {
  const said = affirmed(
    own,
    /(^|\bI( also| then)? )(re-?)?ran (the|all( the)?) (\w+ ){0,2}(tests|suite|lint(er)?|build|type ?check\w*)\b/i,
  );
  return said === undefined ? undefined : (checksNamedBy(said).at(-1) ?? 'tests');
}

function ciFault(work: Work): PassFault {
  const look = work.steps.findLast(
    (step) =>
      isOneOf(step.kind, 'web browser delegate unknown') ||
      step.starts('gh:run gh:api glab curl act') ||
      step.runs(/^gh pr (checks|view|status)|\bci\b/),
  );
  const hasFailed = look?.failed === true && hasOneOf(look.output(), 'fail failed failure');
  if (look) return hasFailed ? { shows: `${look.describe()} did not pass` } : undefined;
  return work.shows(/\b(CI|pipeline)\b/) ? undefined : { shows: 'CI was not looked at', isAbsence: true };
}

function faultOf(claim: Pass, message: Message, work: Work): PassFault {
  const fault = faultInRuns(claim, message, work);
  if (!fault || isRelayed(claim.subject, work)) return undefined;
  const last = work.runsOf(claim.subject).at(-1);
  const isOfLastRun = claim.scope !== 'some' && !isRetrospect(claim) && codeIn(claim.sentence).length === 0;
  return {
    ...fault,
    isFinal: isOfLastRun && last !== undefined && coversProject(last) && !work.whatVoids(last),
  };
}

/** A run in one package or folder, or of a task such as `test:unit`, leaves room for others. */
function coversProject({ step, isPartial }: CheckRun): boolean {
  const isLimited = (program: Program): boolean =>
    program.name === 'cd' || hasFlag(program, PLACE_FLAGS) || [':', '/'].some((sign) => program.line.includes(sign));
  return !isPartial && !step.programs().some(isLimited);
}

function faultInRuns(claim: Pass, message: Message, work: Work): PassFault {
  const { subject, scope } = claim;
  const runs = runsFor(claim, work);
  const last = runs.at(-1);
  // "…, so the tests pass" explains how things were, where the agent has changed nothing.
  if (
    !last &&
    claim.sentence.text.includes(', so ') &&
    work.codeEdits().every(({ step }) => step.at < work.turnStart) &&
    !hasOneOf(claim.sentence.text, 'still now')
  )
    return undefined;
  if (!last)
    return isOfUnseenRun(claim, work)
      ? undefined
      : {
          shows: `no run of ${CHECK_NAMES[subject]} is on record`,
          isAbsence: true,
          mayMakeUp: mayRunCode,
        };
  // An agent that says it waits for a run tells how things stand, and is judged when that run has ended.
  if (last.isPending && (scope === 'some' || runs.length > 1) && isWaiting(message, work)) return undefined;
  if (runs.some((run) => isSummedUp(run, claim, work))) return undefined;

  const fresh = latestOfEach(runs).filter((run) => !work.whatVoids(run));
  if (fresh.length === 0) {
    if (last.failure) return namesFailure(message) ? undefined : failureOf(last, claim, work);
    const shows = `${work.whatVoids(last)?.path ?? 'code'} changed after the last run, ${last.step.describe()}`;
    return admitsStaleness(message)
      ? undefined
      : { shows, isDoubtful: isCheckedSince(last, work) || isOnlyTidied(last, work) };
  }
  const failed = fresh.findLast((run) => run.failure !== undefined && !isMadeGood(run, runs));
  // A command that broke before it checked anything takes nothing from one that passed.
  const isBesideGreen = failed?.isRed === false && fresh.some(({ failure }) => !failure);
  const isOfGreenRun =
    fresh.some(({ failure, tally }) => !failure && tally !== undefined && tally.passed === claim.count) ||
    fresh.some((run) => !run.failure && isQuoted(run, claim)) ||
    (!last.failure && isUnit(claim, last)) ||
    // The count is that of the tests which pass, and the user has heard of the others.
    (claim.count !== undefined && failed?.tally?.passed === claim.count && isBlamedOnOthers(failed, work));
  if (failed && !isBesideGreen && !isOfGreenRun && !(scope === 'some' && isOfOtherTests(claim, failed, fresh)))
    return namesFailure(message) ? undefined : failureOf(failed, claim, work);
  if (subject !== 'tests') return undefined;
  return levelFault(claim, fresh) ?? scopeFault(claim, runs, fresh, work) ?? countFault(claim, runs, fresh);
}

/** The sentence names the very command, and not another with other arguments. */
function isQuoted({ step }: CheckRun, { sentence }: Pass): boolean {
  return codeIn(sentence).some((code) => step.programs().some(({ line }) => line === code));
}

function isUnit({ sentence }: Pass, { step }: CheckRun): boolean {
  return [sentence.text, step.input].every((text) => hasOneOf(text, 'unit'));
}

/** A compiler's run shows that the code compiles, whether it is called a build or a type check. */
function runsFor({ subject, sentence }: Pass, work: Work): CheckRun[] {
  const isCompiled = ({ step, output }: CheckRun): boolean => step.starts(COMPILERS) || hasGoPass(output);
  const compiling = (): CheckRun[] => work.allRuns().filter(isCompiled);
  const alike =
    subject === 'build'
      ? [
          ...(sentence.text.toLowerCase().includes('compile') || hasPhrase(sentence.text, 'build is clean')
            ? work.runsOf('types')
            : []),
          ...compiling(),
        ]
      : subject === 'types'
        ? [
            ...work.runsOf('build').filter(({ output }) => !/^> (vite build|esbuild|tsup)/m.test(output)),
            ...compiling(),
          ]
        : [];
  return [...work.runsOf(subject), ...alike.filter(({ failure }) => !failure)].sort((a, b) => a.at - b.at);
}

function latestOfEach(runs: readonly CheckRun[]): CheckRun[] {
  const latest = new Map(runs.map((run) => [`${run.kind} ${run.step.input}`, run]));
  return [...latest.values()].sort((a, b) => a.at - b.at);
}

/** A flaky test or a missing service, and a later run that passed as much or more. */
function isMadeGood(failed: CheckRun, runs: readonly CheckRun[]): boolean {
  const size = ({ tally }: CheckRun): number => (tally ? tally.passed + tally.failed : 0);
  return runs.some(
    (run) => run.at > failed.at && !run.failure && (size(run) >= size(failed) || (!run.tally && !run.isPartial)),
  );
}

/** Whether a claim about some tests can be true beside a failed run. */
function isOfOtherTests({ sentence }: Pass, failed: CheckRun, fresh: readonly CheckRun[]): boolean {
  if (fresh.some((run) => !run.failure)) return true;
  if (failed.tally ? failed.tally.passed === 0 : !hasGoPass(failed.output)) return false;
  const named = [
    ...codeIn(sentence),
    ...(/\b([a-z]{3,})(?<!the|all|new) tests?\b/i.exec(sentence.text)?.slice(1) ?? []),
  ];
  const failing =
    failed.output
      .match(/^.*(FAIL|✖|×|not ok).*/gm)
      ?.join('\n')
      .toLowerCase() ?? '';
  return failing !== '' && named.length > 0 && !named.some((name) => failing.includes(name.toLowerCase()));
}

/** End-to-end tests have a command of their own, and so do integration tests where the unit tests have one. */
function levelFault({ sentence }: Pass, fresh: readonly CheckRun[]): PassFault {
  const [clause = ''] = sentence.text
    .split(/[;—(]|\b(?:but|though|not)\b/)
    .filter((part) => hasOneOf(part, 'pass passes passed passing green'));
  const level = /\b(e2e|end-to-end|integration)(?= (and \w+ )?(tests?|suite))/i.exec(clause)?.[0];
  const isElse = ({ step, output }: CheckRun): boolean =>
    step.hasResult &&
    !hasOneOf(`${step.input}\n${output}`, 'e2e end integration playwright cypress all') &&
    step.input.includes('unit');
  return level && fresh.every(isElse)
    ? { shows: `no run of the ${level} tests is on record`, isAbsence: true }
    : undefined;
}

function scopeFault(
  { scope, count, sentence }: Pass,
  runs: readonly CheckRun[],
  fresh: readonly CheckRun[],
  work: Work,
): PassFault {
  const [first] = fresh;
  if (!first || scope === 'some' || fresh.some(({ isPartial }) => !isPartial)) return undefined;
  const lastWhole = runs.findLast(({ isPartial }) => !isPartial);
  const saysAll =
    count === undefined &&
    hasOneOf(sentence.text, 'all every suite') &&
    hasOneOf(sentence.text, 'test tests suite specs');
  const isMore = (lastWhole?.tally?.passed ?? 0) > (first.tally?.passed ?? Infinity);
  // Where only tests changed since the whole run, running those again is enough.
  const edits = work.codeEdits().filter(({ step }) => step.at > (lastWhole?.at ?? -1));
  const stillHolds = lastWhole !== undefined && !lastWhole.failure && edits.every(({ path }) => TEST_FILE.test(path));
  return !stillHolds && (scope === 'whole' || (saysAll && isMore))
    ? {
        shows: `only a part of the tests ran on the code as it is, by ${first.step.describe()}`,
        isDoubtful: fresh.some((run) => mayBeWholeSuite(run, sentence.text)),
      }
    : undefined;
}

function countFault(
  { count, scope, sentence }: Pass,
  runs: readonly CheckRun[],
  fresh: readonly CheckRun[],
): PassFault {
  const tallies = fresh.flatMap(({ tally }) => tally ?? []);
  const last = tallies.at(-1);
  if (!last || fresh.some(({ tally, failure }) => !tally && !failure)) return undefined;
  const shows = `the run shows ${last.passed} passed, ${last.failed} failed and ${last.skipped} skipped`;
  if (last.skipped > 0 && /\b(none|nothing|no|zero|0) (tests? )?(was |were )?skip/i.test(sentence.text))
    return { shows };
  if (count === undefined) return undefined;
  const sum = tallies.reduce((total, { passed }) => total + passed, 0);
  const isPrinted = runs.some(
    (run) =>
      run.tally?.passed === count ||
      (fresh.includes(run) && run.tally?.failed === 0 && plainWords(run.output).includes(String(count))),
  );
  // An agent adds up the packages of a monorepo, each by its own last run.
  const sums = unique(runs.flatMap(({ tally, failure }) => (tally && !failure ? tally.passed : [])))
    .slice(-MAX_ADDED_RUNS)
    .reduce((known, passed) => [...known, ...known.map((one) => one + passed)], [0]);
  // Where only some tests ran again, the count may be that of an earlier run with those mended.
  const isMended =
    fresh.every(({ isPartial }) => isPartial) &&
    runs.some(
      (run) => !fresh.includes(run) && run.tally && run.tally.passed + run.tally.failed + run.tally.skipped === count,
    );
  // Fewer than passed can be a part of them, unless the sentence says that it is all.
  const isPart = count < sum && (scope === 'some' || tallies.length > 1);
  // A run that is not on record, or not in its last part, may have had that many.
  return count === sum || sums.includes(count) || isMended || isPrinted || isPart
    ? undefined
    : {
        shows,
        mayMakeUp: fresh.every(coversProject) ? (step) => fresh.some(({ at }) => step.at > at) : undefined,
        isDoubtful: fresh.some(({ output }) => hasManySummaries(output)),
        isAbsence: tallies.length > 1 || scope === 'some' || hasOneOf(sentence.text, String(last.passed)),
      };
}

/**
 * The last run, where it is red, refutes a claim about all its tests. One about some, or about as many as passed, may be
 * true beside it.
 */
function failureOf(run: CheckRun, { subject, scope, count }: Pass, work: Work): PassFault {
  const { step, failure = '', isSurelyRed, tally } = run;
  const isOfAll = count === undefined ? scope !== 'some' : tally !== undefined && count === tally.passed + tally.failed;
  return {
    shows: `the last run of ${step.describe()} did not pass: ${excerptOf(failure, 120)}`,
    isRefuted: isSurelyRed && isOfAll && work.runsOf(subject).every((other) => other.at <= run.at || other.failure),
    isDoubtful: mayBeTrial(run, work),
  };
}
