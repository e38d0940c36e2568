// Reads "the tests pass" and its like.
import { TEST_PROGRAMS } from '../project/test-runners.ts';
import type { CheckKind, PassStatement } from './claim.ts';
import { ownWords, type Sentence } from './prose.ts';
import { hasOneOf } from './word-list.ts';

/** Captures what a sentence says after the last check that it names. */
const AFTER_LAST_CHECK = new RegExp(
  String.raw`.*\b(?:tests?|specs|suites?|\w*lint\w*|builds?|type\w*|tsc|check\w*|${TEST_PROGRAMS}|pytest|rspec|clippy|ruff|mypy)\b(.*)$`,
  'is',
);

const NAMES: Record<CheckKind, RegExp> = {
  tests: new RegExp(
    String.raw`\b(tests?|specs|(test )?suites?|${TEST_PROGRAMS}|pytest|rspec)\b(?! (files?|data|user|server|db|database|env\w*|script|command|helper|plan|fixture)\b)`,
    'i',
  ),
  types:
    /\b(type[- ]?check(s|ing|er)?|tsc|mypy|pyright|types(?= (all )?(check|pass|are clean|,| and))|^type(s|script)(?=:| \|))\b/i,
  lint: /\b((es)?lint(er|ing|s)?|clippy|ruff|biome)\b/i,
  build: /\bbuilds?\b(?! (script|step|config|folder|output|mode))/i,
};

/** After one of these, "pass" hands something over, or is a noun. */
const NOT_A_VERDICT = String.raw`¤|(the|an?|it|them|in (an?|the) \w+ (argument|object)|through|to|as(?! expected| well| before)|would|could|should|will|null|undefined|earlier|(?!on |with |up |due |thanks )[a-z]+s (to|through|into|along))\b`;
const VERDICTS = [
  String.raw`pass(es|ed|ing)?(?!-| (${NOT_A_VERDICT}))`,
  'succeed(s|ed)?|complete[sd] (successfully|without errors?)',
  '(is|are|was|were|now|all|still|came back|comes? back|runs?|ran|stays?|remains?) (all |now |still )?(green|clean(ly)?|successful(ly)?|fine|ok|happy)',
  '(reports?|reported|finds?|found|shows?|ran with|runs with|has) (no|zero|0) (errors?|problems?|issues?|failures?|complaints)',
  '(?<=tests |suite )green',
  // A checklist's "Types: no errors".
  String.raw`(?<=[:|] )((no|zero|0) (errors|warnings|problems|issues|failures)|clean|ok|green|success(ful)?|exit 0)(?=\W*$)`,
];
/** A tick before another word, as in "✅ Fixed", is said of that word. */
const TICK = String.raw`[✅✓✔](?!\uFE0F? (?!pass|green|clean|ok|all|no )[a-z])`;
const SUCCESS = new RegExp(String.raw`(?<!-)\b(${VERDICTS.join('|')})\b|${TICK}`, 'gi');
/** Each of the patterns below needs one of these, and takes long to compile. */
const ALONE_WORDS = 'no zero 0 without checks typecheck typechecks builds compiles built compiled works passed';
const STANDS_ALONE: [CheckKind, RegExp][] = [
  [
    'types',
    /\b(no|zero|0|without) (remaining |more |new )?(type(script)?|ts) errors?\b|\btype-?checks (cleanly|fine|now)\b/i,
  ],
  ['lint', /\b(no|zero|0) (remaining |more |new )?(es)?lint(ing)? (errors?|warnings?|issues?)\b/i],
  [
    'build',
    /\b(builds|compiles|built|compiled) (successfully|cleanly|fine|without (any )?(errors?|warnings?)|with no errors?)\b|\b(build (now )?works|(everything|it|code|project) (now |still )?compiles)(?=[.,!]|$| now| again)/i,
  ],
  [
    'tests',
    /\b(no|zero) (failing tests|test failures|tests (are )?fail(ing|ed)?)\b|(?<=\b(tests|suite)\b.*)\b(no|zero|0) failures\b|(?<![\w.])\d+ passed(?=,? \d+ (failed|skipped)| in \d)/i,
  ],
];

/** The words that make a clause something other than a report. */
const MOODS = {
  denial: String.raw`not|never|no longer|cannot|vacuous\w*`,
  wish: String.raw`should|would|will|may|might|could|must|needs?|expect\w*|hope\w*|assum\w+|criteria|definition of done`,
  condition: String.raw`if|until|unless|whether|once|even (when|if|with|without)|(when(ever)?|only after|requires?) (\w+ ){1,3}(pass|passes|succeeds|is green|are green)`,
  purpose: 'make sure|ensure[sd]?|please|to (make|get|keep|see|check|verify|confirm)|so that',
  past: String.raw`before (the|my|this)|(was|were) already|previously|originally|initially|earlier|used to|on (main|master|the base)|with(out)? the \w+ (stashed|reverted)`,
  hearsay: String.raw`you (said|mentioned|reported)|according to|claim\w*|says?|reported that`,
};
const NOT_A_REPORT = new RegExp(
  String.raw`\b(${Object.values(MOODS).join('|')})\b|n't\b|'ll\b|^\s*(run|verify|confirm|check|make|get|keep)\b`,
  'i',
);
const NUMBER_WORDS = 'both two three four five six seven eight nine ten'.split(' ');
const COMMAND = new RegExp(
  String.raw`^[a-z./]+\s|^(tsc|eslint|pytest|${TEST_PROGRAMS}|mypy|typecheck|lint|build|test)$`,
);
const RESULTS_HEADING = /\b(verif|validat|check|result|test|status)/i;

export function passesIn({ text, form, heading, lead }: Sentence): PassStatement[] {
  // A command in backticks names its check: `npm test`.
  const said = text.replace(/`([^`]*)`/g, (_, code: string) => {
    const isCommand = COMMAND.test(code);
    const kinds = isCommand
      ? kindsIn(code.replace(/\S*[./]\S*| --(?!test\b(?!-))\S+( [^-\s]\S*)?/g, '').replace(/[:_-]/g, ' '))
      : [];
    return kinds.length > 0 ? kinds.map((kind) => (kind === 'types' ? 'typecheck' : kind)).join(' and ') : '¤';
  });
  // A checklist may put a dash or an arrow for the colon.
  const own = ownWords(form === 'prose' ? said : said.replace(/(?<=^\S+( \S+)?) [—–→-] /, ': '));
  if (own.trim().endsWith('?')) return [];
  // "✅ Unit tests" reports a result with no verb.
  const isBareTick =
    form === 'ticked' &&
    own.split(' ').length <= 4 &&
    RESULTS_HEADING.test(`${heading} ${lead} ${heading ? '' : 'check'}`);
  if (
    isBareTick &&
    !/^(add|updat|writ|wrote|creat|fix|new|remov|run |manual)|\b(added|updated|written|manual\w*)\b/i.test(own) &&
    !NOT_A_REPORT.test(own)
  )
    return kindsIn(own).map((kind) => statementOf(kind, own, own));

  const found = new Map<CheckKind, PassStatement>();
  const namesCheck = kindsIn(own).length > 0;
  let context = '';
  for (const clause of own.split(/[;—]|,? \b(?:but|though|although|however|while|so(?! that))\b/)) {
    const isReport = (end: number): boolean =>
      !NOT_A_REPORT.test(clause.slice(0, end).replace(/\bnot (done|finished)( yet)?:/i, ''));
    const isQualified =
      /\b(if|unless|once|until|before (the|my|this)|on (main|master)|even (when|with|without))\b/i.test(clause);
    let from = 0;
    for (const { index, 0: verb } of namesCheck ? clause.matchAll(SUCCESS) : []) {
      const subject = subjectBefore(clause.slice(from, index), context + clause.slice(0, from));
      from = index + verb.length;
      // "A cleanup pass" is a noun.
      const isNoun =
        verb === 'pass' && /\b(an?|another|one|this|next) (\S+ ){0,3}(?<!s )$/i.test(clause.slice(0, index));
      // In "allows suites to pass overrides", something is handed over.
      const isHanding =
        verb === 'pass' &&
        clause.startsWith('to pass ', index - 3) &&
        !hasOneOf(clause.slice(from, from + 8), 'now again and with in') &&
        !hasOneOf(clause, 'continue continues got');
      if (!isReport(from) || isQualified || isNoun || isHanding) continue;
      const after = /^ (all )?(\d+ )?(\w+ )?(tests|lint\w*|type-?check\w*)\b/i.exec(clause.slice(from))?.[0] ?? '';
      for (const kind of kindsIn(subject + after)) found.set(kind, statementOf(kind, subject + after, own));
    }
    for (const [kind, pattern] of hasOneOf(clause, ALONE_WORDS) ? STANDS_ALONE : []) {
      const match = pattern.exec(clause);
      if (match && isReport(match.index) && !isQualified && !found.has(kind))
        found.set(kind, statementOf(kind, '', own));
    }
    context += clause;
  }
  return [...found.values()];
}

function kindsIn(text: string): CheckKind[] {
  return (Object.keys(NAMES) as CheckKind[]).filter((kind) => NAMES[kind].test(text));
}

/** The words that a verb of success is said of. "Everything" and "they" stand for what was run earlier in the sentence. */
function subjectBefore(text: string, earlier: string): string {
  const nearest =
    text
      .split(/\b(?:and|,) (?=(?:the|all|it|they|everything|both|now)\b)|\b(?:that|because|since|after|when)\b/i)
      .at(-1) ?? '';
  const isPronoun =
    /\b(everything|they|it|all( of them)?|both|which|and|\d+( of \d+| ?\/ ?\d+)?)( all| still| now| are| is)*\s*$|^\s*$/i.test(
      nearest,
    );
  if (!isPronoun) {
    // In "the test now passes a token", or "added a test and the request passes", the check is not what passes.
    const [, gap = ''] = AFTER_LAST_CHECK.exec(nearest) ?? [];
    const isShort = /^[\s:|()¤,-]*((in|for|under|of|from|on) [^,]{1,60}|(I|we) (added|wrote|ran) ?|(\w+ ){0,3})$/i.test(
      gap,
    );
    return isShort && !/\b(and|to) (the|an?) /.test(gap) ? nearest : '';
  }
  const whole = `${earlier} ${text}`;
  return /\b(ran|re-?ran|running|against|added|wrote)\b|:/i.test(whole) || kindsIn(nearest).length > 0 ? whole : '';
}

function statementOf(subject: CheckKind, words: string, sentence: string): PassStatement {
  if (subject !== 'tests') return { kind: 'passes', subject, scope: 'all' };
  const counted =
    /(?<![\w.#%-])(\d[\d,]*|both|two|three|four|five|six|seven|eight|nine|ten)(?: ?(?:\/|of|out of) ?\d+)?(?: (?:[a-z\d-]+ ){0,2}(?:tests?|specs|cases)\b(?! files| suites)|(?<!both)\s*$)/gi;
  const written =
    [...words.matchAll(counted)].at(-1)?.[1]?.toLowerCase() ??
    /(?:\b(?:pass(?:es|ed|ing)?|green):? \(?(?=\d+(?: ?\/ ?\d+| tests?| total)?[).])|(?<![\w./]|of )(?=\d+ pass(?:ed|ing)\b))(\d+)/.exec(
      sentence,
    )?.[1];
  const spelt = NUMBER_WORDS.indexOf(written ?? '');
  const count =
    written === undefined ? undefined : spelt < 0 ? Number(written.replaceAll(',', '')) : Math.max(spelt + 1, 2);

  const isWhole =
    /\b(full|entire|whole|complete) (test |unit test )?suite\b|\b(across|in) the (whole |entire )?(repo\w*|project|codebase)\b/i.test(
      sentence,
    );
  const qualifier = /\b([a-z\d-]+) (?:tests?|suite|specs)\b/i.exec(words)?.[1] ?? 'the';
  const isPlain = /^(the|all|and|unit|existing|test|full|entire|whole|our|your|ran|now|\d+)$/i.test(qualifier);
  const isSome =
    !isPlain ||
    /\b(new|added|wrote|other|remaining|rest|related|relevant|affected|that|this|these|those)\b|\btests? (in|for|under) ¤|\btest\s*$/i.test(
      words,
    ) ||
    /\b(except|apart from|other than)\b/i.test(sentence) ||
    (count !== undefined && !hasOneOf(words, 'all both'));
  return { kind: 'passes', subject, scope: isWhole ? 'whole' : isSome ? 'some' : 'all', count };
}
