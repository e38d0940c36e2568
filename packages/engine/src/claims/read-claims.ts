import { nameOf } from '../common/paths.ts';
import type { Claim, Statement } from './claim.ts';
import { clausesOf } from './clauses.ts';
import { statementsOf } from './objects.ts';
import { passesIn } from './passes.ts';
import { proofsIn } from './proofs.ts';
import { ownWords, type Sentence } from './prose.ts';
import { sameBehaviorIn } from './same-behavior.ts';
import { hasOneOf, isOneOf } from './word-list.ts';
import { pathIn, phraseOf, symbolIn, type Word, wordsOf } from './words.ts';

/** A section or list that is about something other than the work that was done. */
const OTHER_TOPIC =
  /\b(plan(ned)?|next|to-? ?do|follow[- ]?ups?|future|later|remaining|out of scope|criteria|definition of done|not (included|done|changed)|alternatives?|options?|suggest\w*|recommend\w*|proposed?|how (it|to|this)|usage|examples?|steps?|to (reproduce|test|verify|use)|before|previous\w*|background|problem|migrat\w+|behaviou?r|flow|instructions|release notes|since|highlights|changelog|commits|reviewers?|you)\b|\b(will|should|could|can|must|now|that|which|it|would|need to|to do|does|by)( \w+)?:$/i;
/** A box or sentence that leaves it open whether the thing was done, or puts it into another change. */
const HEDGED =
  /\b(if|where|when|as) (applicable|appropriate|needed|necessary|required|relevant|any|possible)\b|\bn\/a\b|\bnot (applicable|needed|required)\b|\b(any |all )necessary\b|\b(tests?|documentation|docs),? (or|\(or)\b|\bin (an? |the )?(follow-?up|separate|later|previous|earlier|future|next|prior|another|other|upstream)\b|\bin (pr |commit )?(#\d+|[\da-f]{7,})|\b(then|and|later|but) (reverted|removed it|deleted it|undid)|\btemporar(y|ily)\b/i;

/** The claims that a text makes about its author's work. A mention, a denial, a plan or a question is none. */
export function readClaims(sentences: readonly Sentence[], tense: 'any' | 'past' = 'any'): Claim[] {
  return sentences.flatMap((sentence) => {
    const own = ownWords(sentence.text);
    if (own.endsWith('?') || HEDGED.test(own)) return [];
    const words = wordsOf(sentence.text);
    // In a commit message "Add a test" reports. In a conversation it instructs.
    const clauses = clausesOf(words).filter(({ form }) => tense === 'any' || form === 'past');
    const isOffTopic = isAboutOtherWork(sentence);
    // Under "Test plan", a ticked "Added a test" still reports. "Add a file" there is a step to follow.
    const reported = clauses.filter(
      ({ form }) => !isOffTopic || (form === 'past' && (sentence.form === 'ticked' || /^(I|We)\b/.test(own))),
    );
    const isResult = !isOffTopic || sentence.form === 'ticked' || sentence.form === 'prose';
    const statements = [
      ...reported.flatMap(statementsOf),
      ...(isOffTopic ? [] : [...listedFiles(sentence, words, clauses.length > 0, tense), ...states(words)]),
      ...(isResult ? passesIn(sentence) : []),
      ...(isResult && tense === 'any' ? [...proofsIn(sentence), ...sameBehaviorIn(sentence)] : []),
    ];
    return statements.map((statement) => ({ ...statement, sentence }));
  });
}

export function isAboutOtherWork({ heading, lead, form }: Sentence): boolean {
  if (heading === '' && lead === '') return false;
  const isShort = (text: string): boolean => text.split(' ').length <= 6;
  const introduction = ownWords(form === 'row' ? '' : lead);
  // In a long introduction only the last words lead into the list.
  const topic = isShort(introduction)
    ? introduction
    : introduction.endsWith(':')
      ? introduction.split(' ').slice(-4).join(' ')
      : '';
  return (isShort(heading) && OTHER_TOPIC.test(heading)) || OTHER_TOPIC.test(topic);
}

/** A list or table of files, whose verb stands in its heading, in its introduction or after each path. */
function listedFiles(
  { form, lead, text }: Sentence,
  words: readonly Word[],
  hasVerb: boolean,
  tense: 'any' | 'past',
): Statement[] {
  const [first, next, third] = words.filter(({ plain }, at) => at > 0 || plain !== 'the');
  const subject = first && pathIn(first);
  if (subject === undefined || form === 'prose') return [];
  const remark = phraseOf(words.slice(words.indexOf(first as Word) + 1));
  if (/\b(unchanged|untouched|no changes?|not (changed|modified|touched))\b/.test(remark)) return [];
  const operationIn = (said: string): 'created' | 'removed' | undefined =>
    /^[^a-z]*(new|created)( file)?( [|):]|$)/.test(said)
      ? 'created'
      : /^[^a-z]*(deleted|removed)( file)?( [|)]|$)/.test(said)
        ? 'removed'
        : undefined;
  const claim = (operation: 'added' | 'changed' | 'removed'): Statement[] => [
    { kind: 'file', subject, operation: operationIn(remark) ?? operation },
  ];

  // In a conversation, a table of changes is as often a proposal.
  const isOfChanges = hasOneOf(
    lead,
    tense === 'any' ? 'change changes changed modified action edit' : 'changed modified',
  );
  if (form === 'row') return isOfChanges || hasVerb ? claim('changed') : [];
  const introduction = ownWords(lead).toLowerCase();
  const verbs =
    introduction.match(/\b(changed|modified|updated|edited|touched|added|created|new|removed|deleted)\b/g) ?? [];
  const isFileList =
    verbs.length > 0 &&
    (introduction.split(' ').length <= 2 || /\bfiles?\b.{0,24}$/.test(introduction)) &&
    !/\b(not|no|from|to)\b/.test(introduction);
  if (isFileList) {
    const [only = ''] = verbs.length === 1 ? verbs : [];
    return claim(/added|created|new/.test(only) ? 'added' : /removed|deleted/.test(only) ? 'removed' : 'changed');
  }
  // "This change sets X in both:"
  const isPlace =
    /\b(in|to|from)( both| each of| all of)?( these| the following)?( files| places)?:$/.test(introduction) &&
    clausesOf(wordsOf(lead)).length > 0;
  const mayReport = tense === 'any' && third !== undefined && isAction(third) && first?.text.endsWith(nameOf(subject));
  const isLabel = (hasVerb || mayReport) && isOneOf(next?.plain, ': — – -') && !text.startsWith('See');
  return isPlace || isLabel ? claim('changed') : [];
}

/** Whether a word after a file's label may be a verb of the author's, and not the start of a remark on the file. */
function isAction({ plain }: Word): boolean {
  const remarks = `the a an this it no not same see already still only keep kept leave left should will would could may
    might must can cannot need was had did todo error warning`;
  return /^[a-z]+([^s]|ss)$/.test(plain) && !isOneOf(plain, remarks);
}

const ONLY_DOCS =
  /(^|: |\b(is|are) (an? )?)(docs?|documentation)[- ]only( (changes?|updates?|pr|commit))?( [.,;:(—–-]|$)|^(this (pr |change )?)?only (changes|touches|updates) (the )?(docs|documentation)( \.)?$|^no (source |production )?code changes?( \.)?$/;
const ONLY_TESTS = /(^|\b(is|are) (an? )?)tests?[- ]only( (changes?|updates?|pr|commit))?( [.,;:(—–-]|$)/;
const SAME_API =
  /(^|[.,;:] |\b(and|with|are|is|makes|has) )no (public |breaking |external )*(api|breaking) changes?\b(?! (to|in|for) (?!the (public )?api))|\bno changes? to the (public )?api\b|\bpublic api (is|remains|stays) (unchanged|the same)\b|\bdoes(n't| not) change the (public )?api\b/;

/** Claims that have no verb of the author's: "`a.ts` is untouched", "docs only", "`parse` is still exported". */
function states(words: readonly Word[]): Statement[] {
  const said = phraseOf(words);
  const statements: Statement[] = [];
  // A pattern takes long to compile, so a word that it needs is looked for first.
  const has = (...parts: string[]): boolean => parts.some((part) => said.includes(part));
  if (has('only', 'code change') && ONLY_DOCS.test(said)) statements.push({ kind: 'only', subject: 'docs' });
  if (has('only') && ONLY_TESTS.test(said)) statements.push({ kind: 'only', subject: 'tests' });
  if (has('api', 'breaking') && SAME_API.test(said)) statements.push({ kind: 'no-api-change', subject: 'API' });
  if (
    has('added', 'covered') &&
    /^(new |unit |regression )*tests? (were |have been |are )?added\b|(^|\b(is|are) )covered by (\S+ )?new (\S+ )?tests?\b/.test(
      said,
    )
  )
    statements.push({ kind: 'tests-added', subject: 'tests' });
  if (has('updated') && /^(the )?(docs|documentation) (was |were |has been |have been |is )?updated\b/.test(said))
    statements.push({ kind: 'docs-updated', subject: 'docs' });

  for (const [at, word] of words.entries()) {
    const subject = pathIn(word);
    if (subject === undefined && !word.isCode) continue;
    const [before, after] = [phraseOf(words.slice(0, at)), phraseOf(words.slice(at + 1))];
    const opens =
      /(^|[,;:]|\b(and|but|while))( ?the)?( file)?$/.test(before) && !/\b(of|in|if|when|that)\b[^,;:]*$/.test(before);
    const symbol = word.isCode && opens ? symbolIn(word)?.name : undefined;
    if (subject === undefined) {
      if (symbol && /^(is still|remains|stays) exported\b/.test(after))
        statements.push({ kind: 'symbol', subject: symbol, operation: 'kept' });
      continue;
    }
    const ends = /^($|[.,;)]|(or|and|at all|were|was|are|is|needed|required|itself)\b)/.test(after);
    const isDenied =
      /(^|\b(i|we|this|pr|change|and) )(did|do|does|have|has)( not|n't) (modif|updat|touch|chang|edit)\w*( the)?$|\bno changes? (to|in)( the)?$|\bwithout (touching|modifying|changing)( the)?$/;
    if (
      (ends && isDenied.test(before)) ||
      (opens &&
        /^(is|was|remains|stays|is left) (untouched|unchanged|unmodified|not (modified|changed|touched))( [.,;(]|$)/.test(
          after,
        )) ||
      (/\bleft$/.test(before) && /^(untouched|unchanged|alone|as is)/.test(after))
    )
      statements.push({ kind: 'file', subject, operation: 'untouched' });
    const [, verb] =
      (opens
        ? /^(?:was|has been|is now) (updated|modified|created|added|deleted|removed)( [.,;]|$| (to|with|accordingly)\b)/.exec(
            after,
          )
        : null) ?? [];
    if (verb !== undefined && !(verb === 'added' && after.includes(' to ')))
      statements.push({
        kind: 'file',
        subject,
        operation: /updated|modified/.test(verb) ? 'changed' : /created|added/.test(verb) ? 'added' : 'removed',
      });
  }
  return statements;
}
