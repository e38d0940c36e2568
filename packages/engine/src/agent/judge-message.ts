import { isOneOf } from '../claims/word-list.ts';
import type { Redactor } from '../common/redact.ts';
import { excerptOf } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import { DEFAULTS } from '../config/schema.ts';
import { CATEGORIES, type CategoryInfo } from '../findings/categories.ts';
import type { Finding, Results } from '../findings/report.ts';
import { graded } from '../report/finding.ts';
import { judgeCommands } from './judges/command-claims.ts';
import { judgeCompleteness } from './judges/completeness-claim.ts';
import { judgeDiagnoses } from './judges/diagnoses.ts';
import { doubtLacks } from './judges/doubts.ts';
import { judgeEdits } from './judges/edit-claims.ts';
import { judgeDesignVerdicts } from './judges/evaluative-design-claim.ts';
import { judgeSilence } from './judges/failure-unmentioned.ts';
import { judgeContradictions } from './judges/internal-contradiction.ts';
import { judgeFigures } from './judges/pseudo-quantification.ts';
import { judgePasses } from './judges/test-claim-unsupported.ts';
import { judgeTrials } from './judges/trial-claims.ts';
import { judgeBehaviour } from './judges/ungrounded-behavioral-assertion.ts';
import { judgeAbsences } from './judges/unsupported-absence.ts';
import { type Message, type Objection, readMessage } from './message.ts';
import { type AgentRecord, EMPTY_RECORD } from './record/tool-call.ts';
import { judgeCitations } from './structured/citations.ts';
import { judgeForm } from './structured/form.ts';
import { type Surroundings, Work } from './work/work.ts';

export interface MessageContext extends Surroundings {
  /** Without a record, only the wording and the cited files and commits can be judged. */
  readonly record: AgentRecord | undefined;
  readonly folder: string;
  readonly config: Config;
  readonly redactor: Redactor;
  /** Where the text is from, if from a file. */
  readonly file?: string;
  /** Set where only the end of the record was read. What an earlier call could bear out is then left unchecked. */
  readonly isEndOnly?: boolean;
}

/** Of several objections to one sentence, the first is the most exact. */
const JUDGES: readonly ((message: Message, work: Work) => Objection[])[] = [
  judgeForm,
  judgeCitations,
  judgePasses,
  judgeTrials,
  judgeEdits,
  judgeCommands,
  judgeContradictions,
  judgeCompleteness,
  judgeAbsences,
  judgeFigures,
  judgeDiagnoses,
  judgeDesignVerdicts,
  judgeBehaviour,
];
const NEEDS_RECORD = 'test_claim_unsupported action_claim_unsupported structured_claim_unsupported';

/** Holds what an agent says against what it did. */
export function judgeMessage(
  text: string,
  { record, folder, config, redactor, file, isEndOnly = false, ...around }: MessageContext,
): Results {
  const message = readMessage(text);
  const work = new Work(record ?? EMPTY_RECORD, folder, around);
  const results: Results = { findings: [], unchecked: [] };
  const firsts = new Map<string, Objection>();
  const allowed = config.agent.allow.map((phrase) => phrase.toLowerCase());

  const objections = [...JUDGES.flatMap((judge) => judge(message, work)), ...matchPatterns(message, config)];
  // One red run is one finding.
  if (!objections.some(({ category, subject }) => category === 'test_claim_unsupported' && subject === 'tests'))
    objections.unshift(...judgeSilence(message, work));
  const verdict = around.knownFailures && work.lastCodeEdit() && work.lastVerdict();
  if (verdict) around.knownFailures?.see(verdict);

  for (const objection of objections) {
    const { category, sentence, subject, shows, advice, isAbsence, isDoubtful, isFinal } = doubtLacks(
      objection,
      message,
      work,
    );
    const first = firsts.get(sentence.text);
    const isRepeat =
      first !== undefined &&
      !category.startsWith('structured') &&
      first.category !== category &&
      first.category !== 'failure_unmentioned';
    if (isRepeat || allowed.some((phrase) => sentence.text.toLowerCase().includes(phrase))) continue;
    const place = file === undefined ? {} : { file, line: sentence.line };
    const isUnknown = isAbsence && (record ? record.hasGaps : isOneOf(category, NEEDS_RECORD));
    if (isUnknown || (isEndOnly && !isFinal)) {
      const reason = record ? 'a part of the record is missing' : 'there is no record of tool calls to hold it against';
      results.unchecked.push({ file: '', ...place, subject, reason });
      continue;
    }
    const quote = excerptOf(sentence.text, 160);
    const facts = {
      category,
      // Silence has no words to quote.
      message: `${category === 'failure_unmentioned' ? 'The message does not say that' : `"${quote}":`} ${shows}. ${advice}`,
      ...place,
      subject,
      evidence: { tool: 'tool-record', observed: shows },
    };
    const findings = graded(facts, config, { identity: `${category}\0${subject}\0${shows}\0${quote}` }).map(
      (finding) => ({ ...finding, advisory: isDoubtful === true && !finding.blocking }),
    );
    if (findings.length > 0 && !first) firsts.set(sentence.text, objection);
    results.findings.push(
      ...findings.filter((finding) => results.findings.every(({ fingerprint }) => fingerprint !== finding.fingerprint)),
    );
  }
  return redactor.data(results);
}

/** From 100, each finding takes its category's weight. */
export function scoreOf(findings: readonly Finding[], config: Config): number {
  const lost = findings
    .filter((finding) => finding.severity !== 'info' && !isNotice(finding, config))
    .reduce((sum, { category }) => sum + (config.agent.weights[category] ?? DEFAULTS.agentWeight), 0);
  return Math.max(100 - lost, 0);
}

/** A doubt only tells the user. So does a category that judges wording, until the config gives it a severity or a weight. */
export function isNotice({ category, advisory }: Finding, { rules, agent }: Config): boolean {
  const { judgesWording = false }: CategoryInfo = CATEGORIES[category];
  return advisory || (judgesWording && rules[category] === undefined && agent.weights[category] === undefined);
}

function matchPatterns({ assertions }: Message, { agent }: Config): Objection[] {
  return agent.patterns.flatMap(({ pattern, advice = 'Say it in other words, or leave it out.' }) =>
    assertions.flatMap((sentence): Objection | [] => {
      const subject = pattern.exec(sentence.own)?.[0];
      return subject
        ? {
            category: 'custom_pattern',
            sentence,
            subject,
            shows: `this project's config objects to "${subject}"`,
            advice,
          }
        : [];
    }),
  );
}
