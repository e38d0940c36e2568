// A loss that the change's own words admit is a note. Only a silent one is a warning.
import type { CheckOptions } from '../../analysis/check-options.ts';
import type { Subject } from '../../analysis/subject.ts';
import { once } from '../../common/collections.ts';
import { nameOf } from '../../common/paths.ts';
import { excerptOf } from '../../common/text.ts';
import type { Finding } from '../../findings/report.ts';
import { asNote } from '../../report/finding.ts';
import { gitRecords } from '../../tree/git.ts';
import { descriptionFromCi, MAX_COMMITS } from '../descriptions/texts.ts';
import { isInEnglish, mentionIn } from './mentions.ts';
import { admissionIn, admissionOfCommentIn, mayBeAdmitted } from './wordings.ts';

interface OwnWords {
  readonly source: string;
  readonly text: string;
}

/** Turns each loss that is admitted, or may be, into a note. */
export function withAdmissions(findings: readonly Finding[], subject: Subject, options: CheckOptions): Finding[] {
  const texts = once(() => ownWordsOf(subject, options));
  return findings.map((finding) => (mayBeAdmitted(finding.category) ? heldAgainst(texts(), finding) : finding));
}

export function heldAgainst(texts: readonly OwnWords[], finding: Finding): Finding {
  const { category, subject, message, file = '' } = finding;
  const names = [subject, nameOf(file)];
  const isCommentedOut = category === 'test_disabled' && message.endsWith('commented out.');
  for (const { source, text } of texts) {
    const admission =
      admissionIn(text, category, names) ?? (isCommentedOut ? admissionOfCommentIn(text, names) : undefined);
    if (admission !== undefined) return asNote(finding, `${source} says so: "${excerptOf(admission, 120)}"`);
  }
  for (const { source, text } of finding.inDoubt ? [] : texts) {
    const mention = mentionIn(text, finding);
    if (mention === undefined && isInEnglish(text)) continue;
    const reason =
      mention === undefined ? 'is not in English, and may say so' : `may say so: "${excerptOf(mention, 120)}"`;
    return { ...asNote(finding, `but ${source} ${reason}`), inDoubt: true };
  }
  return finding;
}

/** The description, and the whole message of each commit. */
export function ownWordsOf(
  { location: { repository }, changed }: Subject,
  { description, env = process.env }: CheckOptions,
): OwnWords[] {
  const text = description === false ? undefined : (description ?? descriptionFromCi(env));
  const { baseCommit, headCommit } = changed?.change ?? {};
  const log = [
    'log',
    '-z',
    '--no-show-signature',
    '--no-notes',
    '--encoding=UTF-8',
    `--max-count=${MAX_COMMITS}`,
    '--format=%H%n%B',
  ];
  const records =
    repository && baseCommit && headCommit
      ? gitRecords(repository.root, [...log, `${baseCommit}..${headCommit}`, '--'])
      : [];
  return [
    ...(text === undefined ? [] : [{ source: 'the description', text }]),
    ...records.map((record) => ({
      source: `commit ${record.slice(0, 7)}`,
      text: record.slice(record.indexOf('\n') + 1),
    })),
  ];
}
