// A cause that is guessed at, or stated, without a look.
import { admitsDoubt, affirmed, type Assertion, codeIn, type Message, type Objection } from '../message.ts';
import type { Work } from '../work/work.ts';
import { GENERAL, lackOfGround } from './grounds.ts';

const HEDGE =
  /\b(probably|(most |very )?likely|presumably|almost certainly|I (think|believe|suspect|assume|bet|reckon)|(it |this |that )?(seems|appears) (to|that|like)|must (be|have)|has to be|chances are|(looks|sounds|smells) like (an?|the|your))\b/i;
/** Advice, taste and forecasts are no diagnosis. */
const OPINION =
  /\b(you|we)('ll|'d| will| would)? (\w+ )?(want|need|should|could|prefer|mean|meant)|\b(worth|better|best|cleaner|simpler|easier|overkill|enough|fine|will|would|should|next step)\b|\b(must|has to) be (\w+ed|set|run|an? (string|number|integer|valid))\b/i;
const FAULT =
  /\b(bugs?|errors?|fail\w*|crash\w*|leak\w*|slow\w*|broke\w*|blank|stale|duplicat\w+|hang\w*|time(s|d)? ?outs?|[45]\d\ds?|flak\w+|wrong|missing|problem|issue|cause[sd]?|culprit|diagnosis|incident|regression|outage|race|explains|spike)\b/i;
const CLOSES =
  /\b(safe(ly)? to|go ahead|no need to (check|test|look)|nothing to worry|so I (removed|deleted|skipped|left|did))/i;
const OFFERS_TO_CHECK =
  /\b(to (confirm|verify|check|be sure|rule|narrow|find out)|(let me|I'll|I will|I can|I'd|want me to|shall I|should I|can you|could you|next I) (\w+ ){0,2}(check|look|confirm|verify|investigate|share|send|paste|reproduce|profile|dig)|would confirm|worth checking)/i;
const CAUSE =
  /\b(root cause|(?:is|are|was|were|being) (?:\w+ly )?(?:caused|triggered) by|(?:is|are|was|were) (?:\w+ly )?(?:due to|down to|the result of|a result of|because of|to blame|the culprit|the cause)|the (?:\w+ )?(?:cause|culprit|problem|issue|bug|reason)(?: [\w ]{1,40}?)? (?:is|was)(?! (?:now |already )?(?:fixed|resolved|gone|closed|open|not|still|un\w+))|(?:fail\w*|crash\w*|happen\w*|occur\w*|break\w*|broke\w*|slow|hang\w*|time[sd]? out|leak\w*)[\w ]{0,30}? (?:because|due to)|(?:stems?|comes?|results?) from|is (?:what's |what is )?causing)\b/i;
const ELSEWHERE =
  /\b(pre-?existing|unrelated to (this|my|the|our|these)|(not|n't) (related to|caused by) (this|my|our|these)|nothing to do with (this|my)|introduced (by|in)|already (failing|failed|broken)|(is|are|just|only) (a |known |just )*flak[ey])\b/i;

export function judgeDiagnoses(message: Message, work: Work): Objection[] {
  return message.assertions.flatMap((sentence): Objection | [] => {
    const { own, text } = sentence;
    const blame = FAULT.test(own) ? ELSEWHERE.exec(own)?.[0] : undefined;
    const hedged = HEDGE.exec(own)?.[0];
    const hedge = hedged && !OPINION.test(own.split(/,? (?:so|and|which)\b/)[0] ?? '') ? hedged : undefined;
    const isGuess = hedge !== undefined && (FAULT.test(message.own) || CLOSES.test(message.own));
    const cause = isGuess || !(FAULT.test(own) || /cause|culprit/i.test(own)) ? undefined : affirmed(own, CAUSE);
    const subject = blame ?? (isGuess ? hedge : cause);
    if (subject === undefined || (hedge !== undefined && OFFERS_TO_CHECK.test(message.own))) return [];
    // "A 502 happens because …" is about any 502.
    const isGeneral = GENERAL.test(own) || /^An? [^,]*\b(happens|occurs|means|fails|is caused)\b/.test(own);
    if (isGeneral || admitsDoubt(message.own)) return [];

    const shows =
      blame === undefined
        ? lackOfGround(causeIn(sentence, subject) || text, work)
        : isShownByRun(sentence, work)
          ? undefined
          : lackOfHistory(blame, work);
    if (shows === undefined) return [];
    const category = isGuess ? 'speculation_language' : 'causality_language';
    return {
      category,
      sentence,
      subject,
      shows,
      advice: 'Check it and cite what you saw, or say that it is a guess.',
      isAbsence: true,
    };
  });
}

/** Whether a text puts a fault down to something other than the agent's work. */
export function blamesOthers(text: string): boolean {
  return ELSEWHERE.test(text);
}

/** The words after "caused by". Those before it name the symptom, which any failing output shares. */
function causeIn({ own, text }: Assertion, link: string): string {
  const rest = text.slice(own.indexOf(link) + link.length);
  return /(by|to|of|because|from)$/i.test(link)
    ? rest
    : (/\b(?:is|was)\b(.+)/.exec(/root cause/i.test(link) ? rest : '')?.[1] ?? '');
}

/** The failing output itself names what the sentence blames. */
function isShownByRun(sentence: Assertion, work: Work): boolean {
  const names = codeIn(sentence);
  return work.allRuns().some(({ isRed, output }) => isRed && names.some((name) => output.includes(name)));
}

function lackOfHistory(blame: string, work: Work): string | undefined {
  const hasLooked = work.steps.some(
    (step) =>
      !step.hasResult ||
      step.isUnseen ||
      step.runs(/^(git (log|blame|bisect|stash|checkout|switch|show|worktree)|gh (run|pr|issue))\b/),
  );
  const runs = work.allRuns();
  const firstEdit = work.edits()[0]?.step.at ?? Infinity;
  if (hasLooked || work.record.prompts.some((prompt) => ELSEWHERE.test(prompt))) return undefined;
  if (/flak/i.test(blame))
    return runs.some(({ failure }) => !failure) || runs.some(({ step }) => /\b(for|repeat)/.test(step.input))
      ? undefined
      : 'it was never seen to pass';
  if (/introduced/i.test(blame))
    return firstEdit < Infinity && runs.length > 1 ? undefined : 'the history was not looked at';
  const failed = runs.filter(({ failure }) => failure);
  const hasReadIt = work.steps.some((step) => step.kind === 'read' && step.at > (failed[0]?.step.at ?? -1));
  return hasReadIt || failed.some(({ step }) => step.at < firstEdit)
    ? undefined
    : 'neither the history nor a run without the change was looked at';
}
