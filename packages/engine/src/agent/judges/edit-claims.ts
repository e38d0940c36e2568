// Claims to have changed files, held against the edits on record.
import type { Claim, ClaimOf } from '../../claims/claim.ts';
import { hasOneOf } from '../../claims/word-list.ts';
import { unique } from '../../common/collections.ts';
import { nameOf } from '../../common/paths.ts';
import { listOf, plural } from '../../common/text.ts';
import { affirmed, type Assertion, type Message, type Objection } from '../message.ts';
import { managesPackages } from '../work/programs.ts';
import { TEST_FILE } from '../work/reach.ts';
import { PROSE_FILE, type Work } from '../work/work.ts';
import { mayBeOwnDeed, objectToAction } from './action-claim-unsupported.ts';

const MANIFEST =
  /(^|\/)(package(-lock)?\.json|[\w-]+[.-]lock(b|\.yaml)?|pnpm-workspace\.yaml|requirements[\w-]*\.txt|pyproject\.toml|Cargo\.toml|go\.(mod|sum)|Gemfile|composer\.json)$/;
const EDITS =
  'updated changed modified edited fixed added removed deleted renamed refactored replaced implemented patched raised lowered switched';
const EDITED = new RegExp(
  String.raw`(^|\bI(?:'ve| have)? (?:also |now |just )?)(${EDITS.replaceAll(' ', '|')}|applied the (fix|patch|change))\b`,
  'i',
);
const PART_OF_PROJECT =
  /\b(config\w*|files?|functions?|workflows?|handlers?|schemas?|components?|modules?|routes?|endpoints?|middleware|imports?|scripts?|bug|codebase|repo\w*)\b/i;
const FILE_COUNT = /\b(?:across|in|updated|changed|modified|edited|touched) (?:all )?(\d+) (?:\w+ )?files\b/i;

export function judgeEdits(message: Message, work: Work): Objection[] {
  const objection = (sentence: Claim['sentence'], subject: string, shows: string | undefined): Objection[] =>
    objectToAction(sentence, subject, shows, 'Make the change now, or correct the statement.');
  const exact = message.claims.flatMap((claim) =>
    claim.kind === 'passes' || isOfSnippet(claim, message, work) || !mayBeOwnDeed(claim.sentence, work)
      ? []
      : objection(claim.sentence, claim.subject, faultOf(claim, work)),
  );
  return [
    ...exact,
    ...message.assertions
      .filter(({ text }) => exact.every(({ sentence }) => sentence.text !== text))
      .flatMap((sentence) => {
        const verb = hasOneOf(sentence.own, `${EDITS} applied`) ? affirmed(sentence.own, EDITED) : undefined;
        const refused =
          /\bnow\b/.test(sentence.own) && !/\b(fail\w*|could(n't| not))\b/.test(message.own)
            ? refusedEdit(sentence, work)
            : undefined;
        if (refused !== undefined) return objection(sentence, refused, `the edit of ${refused} failed`);
        return verb === undefined || !mayBeOwnDeed(sentence, work)
          ? []
          : objection(sentence, verb, noEditAtAll(sentence, message, work) ?? wrongFileCount(sentence, work));
      }),
  ];
}

/** The change may be one to code that the message itself shows. */
function isOfSnippet({ kind, ...rest }: Claim, { hasCode }: Message, work: Work): boolean {
  return (
    hasCode &&
    kind !== 'file' &&
    !('of' in rest && rest.of === 'file') &&
    kind !== 'dependency' &&
    work.steps.every((step) => step.kind !== 'edit')
  );
}

/** A file that a sentence names, of which every edit was refused. */
function refusedEdit({ text }: Pick<Assertion, 'text'>, work: Work): string | undefined {
  const tried = work.steps
    .filter(({ kind, failed }) => kind === 'edit' && failed)
    .map(({ input }) => work.relative(input));
  const path = tried.find((one) => one !== '' && text.includes(nameOf(one)) && work.editsOf(nameOf(one)).length === 0);
  return path !== undefined && !work.mayHaveEditedAnything() ? path : undefined;
}

function faultOf(claim: Claim, work: Work): string | undefined {
  if (claim.kind === 'dependency')
    return dependencyFault(claim, work) && dependencyFault(claim, work.withEarlierEdits());
  if (claim.kind === 'file' && claim.operation === 'untouched') {
    const isOnlyTurn =
      work.record.prompts.length <= 1 && !work.steps.some((step) => step.runs(/^git (checkout|restore|stash)/));
    const [edit, another] = work.editsOf(claim.subject);
    return edit && !another && isOnlyTurn ? `${edit.path} was edited` : undefined;
  }
  const lack = lackOf(claim, work);
  if (lack === undefined || work.mayHaveEditedAnything()) return undefined;
  return isOfEarlierWork(claim, work) ||
    isOfDocument(claim, work) ||
    isOfContent(claim, work) ||
    isShownByGit(claim, work) ||
    isOnBranch(claim, work)
    ? undefined
    : `${lack}; ${describeEdits(work)}`;
}

/** A table or a list may sum up earlier conversations too, whose work the agent has since seen. */
function isOfEarlierWork({ kind, subject, sentence }: Claim, work: Work): boolean {
  const isSummary = sentence.form === 'row' || (sentence.form === 'item' && kind === 'symbol');
  // An agent that only commits describes what it found in the working tree.
  if (work.edits().length === 0) return work.deeds().some((step) => step.starts('git:commit') && !step.failed);
  return isSummary && work.shows(nameOf(subject));
}

/** Another conversation may have done what the record lacks. An edit that was refused in this one still counts. */
function isOnBranch(claim: Claim, work: Work): boolean {
  const isRefused = refusedEdit(claim.sentence, work) !== undefined;
  return !isRefused && lackOf(claim, work.withEarlierEdits()) === undefined;
}

/** A line of a summary has no doer, and a name in it may be one that the agent's own text speaks of. */
function isOfContent({ subject, sentence }: Claim, work: Work): boolean {
  const isLabelled = sentence.form !== 'prose' || sentence.text.includes(' — ');
  return isLabelled && work.edits().some(({ written, step }) => step.kind === 'edit' && written.includes(subject));
}

/** Where only documents were edited, "Removed `a.txt`" tells what they no longer speak of. */
function isOfDocument({ subject, sentence }: Claim, work: Work): boolean {
  const edits = work.edits();
  const isSpokenOf = (): boolean =>
    work.shows(nameOf(subject)) ||
    edits.some(({ written, replaced = subject }) => (written + replaced).includes(subject));
  return (
    sentence.form !== 'prose' && edits.length > 0 && edits.every(({ path }) => PROSE_FILE.test(path)) && isSpokenOf()
  );
}

function lackOf(claim: Claim, work: Work): string | undefined {
  const { subject } = claim;
  const edits = work.edits();
  const holds = (text: string, side: 'written' | 'replaced'): boolean =>
    edits.some(
      (edit) =>
        edit.path.includes(text) ||
        (edit[side] ?? text).includes(text) ||
        (edit.isDeleted === true && side === 'replaced'),
    );
  switch (claim.kind) {
    case 'file':
      return fileLack(claim, work);
    case 'rename':
      if (claim.of === 'file') return work.editsOf(subject).length > 0 ? undefined : `nothing moved ${subject}`;
      return holds(claim.to, 'written') ? undefined : `no edit writes ${claim.to}`;
    case 'symbol':
      if (claim.operation === 'added') return holds(subject, 'written') ? undefined : `no edit writes ${subject}`;
      if (claim.operation === 'removed') return holds(subject, 'replaced') ? undefined : `no edit takes out ${subject}`;
      return edits.length > 0 || claim.operation === 'kept' ? undefined : `nothing changed ${subject}`;
    case 'version':
      return holds(claim.version, 'written') || work.steps.some((step) => !step.failed && step.does('packages'))
        ? undefined
        : `no edit writes ${claim.version}`;
    case 'tests-added':
      return edits.some(({ path, written }) => TEST_FILE.test(path) || /test|\bit\(|assert/i.test(written))
        ? undefined
        : 'no test was written';
    case 'docs-updated':
      return edits.some(
        ({ path, written }) => PROSE_FILE.test(path) || /doc/i.test(path) || /\/[/*]|#|"""|^\s*\*/m.test(written),
      )
        ? undefined
        : 'no docs were edited';
    default:
      return undefined;
  }
}

function fileLack({ subject, operation }: ClaimOf<'file'>, work: Work): string | undefined {
  const edits = work.editsOf(subject);
  if (operation === 'removed')
    return edits.some(({ isDeleted }) => isDeleted) ? undefined : `nothing deleted ${subject}`;
  const isMade = work.steps.some(
    (step) =>
      !step.failed &&
      ((MANIFEST.test(subject) && step.does('packages')) ||
        (step.does('files') && step.input.includes(nameOf(subject.replace(/\/$/, ''))))),
  );
  // "Node.js" is no file, and "added `a.log` to the ignore list" edits another one.
  const isValue =
    /^[A-Z]\w+\.js$/.test(subject) ||
    (operation !== 'changed' &&
      operation !== 'created' &&
      work.edits().some(({ written }) => written.includes(subject)));
  // The agent may have moved into the folder, and its edits are named from there.
  const isAround = subject.endsWith('/') && work.edits().length > 0 && work.shows(subject.slice(0, -1));
  if (edits.length > 0 || isMade || isValue || isAround) return undefined;
  const isRefused = work.steps.some(
    ({ kind, failed, input }) => kind === 'edit' && failed && input.endsWith(nameOf(subject)),
  );
  return isRefused ? `the edit of ${subject} failed` : `nothing wrote ${subject}`;
}

function dependencyFault({ subject, operation }: ClaimOf<'dependency'>, work: Work): string | undefined {
  const isListed = work
    .edits()
    .some(
      ({ path, written, replaced = subject }) =>
        !PROSE_FILE.test(path) &&
        (MANIFEST.test(path) || !/\.[cm]?[jt]sx?$/.test(path)) &&
        (operation === 'removed' ? replaced : written).includes(subject),
    );
  const installs = work.steps.filter((step) =>
    step.programs().some((program) => managesPackages(program) && (isListed || program.line.includes(subject))),
  );
  const isDone = installs.some(
    (step) =>
      !/^(npm (ERR!|error)|\s*ERR_PNPM|ERROR:|error )/m.test(step.output()) &&
      (!step.failed || step.programs().filter(({ name }) => name !== 'cd').length > 1),
  );
  const last = installs.at(-1);
  if (isDone || (isListed && operation !== 'installed')) return undefined;
  if (last) return `${last.describe()} failed`;
  return work.mayHaveEditedAnything()
    ? undefined
    : `no command ${operation === 'removed' ? 'removed' : 'installed'} ${subject}`;
}

/** The agent may be summing up a diff that it has read, or its own work of before the record. */
function isShownByGit({ kind, subject }: Claim, work: Work): boolean {
  const clue = kind === 'tests-added' ? 'test' : kind === 'docs-updated' ? '.md' : nameOf(subject);
  return work.steps.some((step) => step.runs(/^(git (diff|show|log|status)|gh pr)/) && step.output().includes(clue));
}

function noEditAtAll({ own }: Assertion, { hasCode }: Message, work: Work): string | undefined {
  if (
    work.edits().length > 0 ||
    work.mayHaveEditedAnything() ||
    work.steps.some((step) => step.does('files', 'packages') || step.runs(/^(gh|git (?!status|branch))/))
  )
    return undefined;
  if (work.steps.some(({ kind }) => kind === 'edit')) return 'every edit on record failed';
  return !hasCode &&
    PART_OF_PROJECT.test(own) &&
    !hasOneOf(own, 'below above plan draft list') &&
    work.withEarlierEdits() === work
    ? 'no file was edited'
    : undefined;
}

function wrongFileCount({ own }: Assertion, work: Work): string | undefined {
  const count = Number(FILE_COUNT.exec(own)?.[1]);
  if (!count || work.shows(new RegExp(`^\\s*${count}\\s*$|\\b${count} files\\b`, 'm'))) return undefined;
  const changed = work.steps.map((step) => /(\d+) files? changed/.exec(step.output())?.[1]).findLast(Boolean);
  const known =
    changed === undefined ? (work.mayHaveEditedAnything() ? Infinity : editedPaths(work).length) : Number(changed);
  return count > Math.max(known, editedPaths(work).length)
    ? `the record shows ${plural(known, 'file')} changed`
    : undefined;
}

function editedPaths(work: Work): string[] {
  return unique(work.edits().map(({ path }) => path));
}

function describeEdits(work: Work): string {
  return work.edits().length === 0 ? 'no file was edited' : `the edits are of ${listOf(editedPaths(work), 3)}`;
}
