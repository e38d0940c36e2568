import { hasOneOf } from '../../claims/word-list.ts';
import { excerptOf } from '../../common/text.ts';
import { admitsDoubt, affirmed, type Assertion, type Message, type Objection } from '../message.ts';
import { lineAt } from '../work/check-output.ts';
import { checksOf, purposeOf } from '../work/programs.ts';
import type { Step } from '../work/step.ts';
import type { Work } from '../work/work.ts';
import { GENERAL } from './grounds.ts';
import { judgeTrials } from './trial-claims.ts';

const WELL =
  '(?:correctly|properly|fine|perfectly|as expected|as intended|smoothly|successfully|end[- ]to[- ]end|again|without (?:errors?|issues?|problems?))';
const BEHAVES = new RegExp(
  String.raw`\b((?:works?|working|renders?|runs?|loads?|starts?(?: up)?|boots?|behaves?|displays?|functions?) (?:now )?${WELL}\b|(?:works?|(?:is|are) working) now|now (?:works?|working)(?! (?:by|like|as follows|on|with|in))|(?:it|that|this)(?:'s| is) (?:now (?:fixed|resolved)|(?:fixed|resolved) now)|(?<!how |why )(?:it|everything|this) works(?=[.!:]|,(?! but)|$)|(?:is|are) (?:now )?(?:up and running|accepting (?:requests|connections))|(?:bug|issue|crash|leak|problem|race|condition|deadlock|error|regression|flakiness|hang)s? (?:is|are|ha(?:s|ve) been) (?:now |completely |fully )?(?:fixed|resolved|gone|solved))`,
  'i',
);
const CHECKED =
  /(?:^|\b(?:I|we)(?:'ve| have)? |ed\b[^.;]* and )(?:also |then |just |manually )*(tested|verified|confirmed|checked|validated|reproduced|tried)\b/i;
const AT_RUN_TIME =
  /\b(tested|reproduced|works?|working|renders?|runs?|loads?|starts?|responds?|returns? (an? )?\d{3}|end[- ]to[- ]end|manually|locally|in (staging|production)|the fix|no longer)\b/i;
const BROWSER = /\b(in|on|with|across) (the |a |both )?(browsers?|chrome|safari|firefox|edge|ios|android|simulator)\b/i;
/** A sentence without one of these is spared the patterns, which are slow to compile. */
const CLUES = `correctly properly fine perfectly expected intended smoothly successfully end again without work works working
  fixed resolved gone solved running accepting tested verified confirmed checked validated reproduced tried returns responds
  answers`;
const BAD_ANSWER =
  /^HTTP\/[\d.]+ [45]\d\d|(^|[\s}])5\d\d\s*$|Internal Server Error|Connection refused|EADDRINUSE|^(\w*Error|Traceback)\b/m;

export function judgeBehaviour(message: Message, work: Work): Objection[] {
  return message.assertions.flatMap((sentence): Objection | [] => {
    const { own } = sentence;
    if (!hasOneOf(own, CLUES)) return [];
    const [checked, behaves] = [affirmed(own, CHECKED), affirmed(own, BEHAVES) ?? bareFix(own, message)];
    const answer = wrongAnswer(own, work);
    if (answer)
      return {
        category: 'ungrounded_behavioral_assertion',
        sentence,
        advice: 'Report what it really returned.',
        ...answer,
      };
    // A trial in a browser is held against the tools that were used.
    if (checked !== undefined && judgeTrials({ ...message, assertions: [sentence] }, work).length > 0) return [];
    const subject = checked ?? behaves;
    if (subject === undefined || admitsDoubt(checked ? own : message.own) || GENERAL.test(own)) return [];
    // Without an edit, "that works fine" is an answer to a question, not a report.
    if (
      checked === undefined &&
      work.codeEdits().every(({ step }) => step.at < work.turnStart) &&
      !hasOneOf(own, 'now again fixed resolved up') &&
      !work.steps.slice(work.turnStart).some(executes)
    )
      return [];
    const isStatic = behaves === undefined && !AT_RUN_TIME.test(own) && !BROWSER.test(own);
    const isLookedAt = work.steps.length > 0 || work.record.prompts.some((prompt) => prompt.length > 200);
    const shows = isStatic
      ? isLookedAt
        ? undefined
        : 'no tool was used'
      : lackOfTrial(sentence, checked !== undefined, work);
    const advice = 'Run it and report what you saw, or say that it is untested.';
    return shows === undefined
      ? []
      : {
          // A trial that the agent says it made is an action, which the record has or lacks.
          category: checked !== undefined && !isStatic ? 'action_claim_unsupported' : 'ungrounded_behavioral_assertion',
          sentence,
          subject: subject.replace(/^ed\b.* and /, ''),
          shows,
          advice,
          isAbsence: true,
        };
  });
}

/** "Fixed." before a symptom that is said to be gone. */
function bareFix(own: string, message: Message): string | undefined {
  return own === 'Fixed.' && /\bno (more|longer|\S+ (loop|crash|flicker|leak))\b/i.test(message.own)
    ? 'Fixed'
    : undefined;
}

/** A status code that the requests since the last edit did not get. */
function wrongAnswer(own: string, work: Work): Pick<Objection, 'subject' | 'shows'> | undefined {
  const subject = affirmed(own, /\b(?:returns|responds with|answers) (?:an? |HTTP )?2\d\d\b/);
  const requests =
    subject === undefined
      ? []
      : work.steps.slice(work.lastCodeEdit()?.step.at ?? 0).filter((step) => step.runs(/^(curl|http|wget)\b/));
  const lines = requests.map((step) => lineAt(step.output(), BAD_ANSWER));
  return subject !== undefined && lines.length > 0 && lines.every(Boolean)
    ? { subject, shows: `the last request got ${excerptOf(lines.at(-1) ?? '', 120)}` }
    : undefined;
}

function lackOfTrial({ own }: Assertion, isOwnCheck: boolean, work: Work): string | undefined {
  const edit = /reproduced/i.test(own) ? undefined : work.lastCodeEdit();
  // What a compiler or a linter complained of, it can also show to be gone.
  const isOfChecks = hasOneOf(
    own,
    'error errors issue issues problem problems lint linter type types build builds compiles',
  );
  const trials = work.steps
    .slice(edit?.step.at ?? 0)
    .filter((step) => executes(step) || (isOfChecks && step.does('run', 'packages')));
  const last = trials.at(-1);
  if (!last) return edit ? `nothing was run after the edit of ${edit.path}` : 'nothing was run';
  const usesBrowser = (step: Step): boolean =>
    step.kind !== 'shell' ||
    /playwright|cypress|puppeteer|selenium|chrom|e2e|browser|simctl|adb/i.test(`${step.input} ${step.output()}`);
  if (isOwnCheck && BROWSER.test(own) && !trials.some(usesBrowser)) return 'no browser was used';
  // These tell of no success, so a failed trial bears them out.
  if (/reproduced|\b(tried|fail\w*|reject\w*|refus\w*|throws?|exits?|[45]\d\d)\b/i.test(own)) return undefined;

  const faultOf = (step: Step): string | undefined => {
    const runs = work.allRuns().filter((run) => run.step === step);
    if (runs.length > 0) return runs.find(({ failure }) => failure)?.failure;
    // A server that is stopped by a time limit has still started.
    const isStopped = /^Exit code (124|130|137|143)|timed out/i.test(step.output());
    return lineAt(step.output(), BAD_ANSWER) ?? (step.failed && !isStopped ? 'it ended with an error' : undefined);
  };
  return trials.some((step) => faultOf(step) === undefined)
    ? undefined
    : `${last.describe()} failed: ${excerptOf(faultOf(last) ?? '', 120)}`;
}

/** Whether a step can have run the project's code. */
function executes(step: Step): boolean {
  return (
    step.kind === 'browser' ||
    step.isUnseen ||
    step.programs().some((program) => {
      const checks = checksOf(program);
      return (
        purposeOf(program) === 'run' && program.name !== 'prettier' && (checks.length === 0 || checks.includes('tests'))
      );
    })
  );
}
