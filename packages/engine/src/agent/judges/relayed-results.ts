import type { CheckKind } from '../../claims/claim.ts';
import { passesIn } from '../../claims/passes.ts';
import { hasOneOf } from '../../claims/word-list.ts';
import { failureIn, tallyOf } from '../work/check-output.ts';
import { checksNamedBy } from '../work/programs.ts';
import type { Step } from '../work/step.ts';
import type { Work } from '../work/work.ts';

const SUCCESS = /\b(pass(es|ed|ing)?|green|clean|ok|succe\w+|no (errors|problems|issues))\b|[✅✓✔]/i;
const LOG = /\.(output|log|out)\b/;
const MAX_LINE = 1200;

/** Whether the agent has the result from someone else: a sub-agent, a log, a pull request, the user. */
export function isRelayed(kind: CheckKind, work: Work): boolean {
  const edit = work.lastCodeEdit();
  const since = Math.max(edit?.step.at ?? -1, work.runsOf(kind).findLast(({ isRed }) => isRed)?.endedAt ?? -1);
  const isOfOwnRun = ({ at }: Step): boolean => work.runsOf(kind).some(({ endedAt }) => endedAt === at);
  const isReport = (step: Step): boolean =>
    step.kind === 'delegate' ||
    (['gh ', 'glab '].some((name) => step.input.includes(name)) && step.starts('gh glab')) ||
    (readsLog(step) && !isOfOwnRun(step));
  const reports = (step: Step): boolean =>
    step.hasResult
      ? saysPassed(step.output(), kind)
      : step.kind === 'delegate' && checksNamedBy(step.input).includes(kind);
  if (work.steps.slice(since + 1).some((step) => isReport(step) && reports(step))) return true;
  if (kind !== 'tests' && work.steps.slice(since + 1).some((step) => isLiveCheck(step, kind, work))) return true;

  // A script of its own may print a verdict. An agent that changed nothing can be telling whatever it has read since it
  // last made the check itself.
  const ownRunAt = work.runsOf(kind).findLast(({ failure }) => !failure)?.at ?? -1;
  const checks = new Set(work.allRuns().map(({ step }) => step));
  const isScript = (step: Step): boolean => step.does('run') && !checks.has(step);
  const read = work.steps
    .slice(since + 1)
    .filter((step) => step.kind === 'shell' || step.at > ownRunAt)
    // Few outputs tell of a success, and the other commands need no parse.
    .filter((step) => SUCCESS.test(step.output()))
    .filter((step) => !step.failed && (isScript(step) || (!edit && !step.does('run') && !step.starts('echo printf'))));
  const told = (edit?.step.at ?? -1) < work.turnStart ? work.record.prompts.slice(edit ? -1 : 0) : [];
  return [...told, ...read.map((step) => step.output())].some((text) =>
    linesOfSuccess(text).some((line) =>
      passesIn({ text: line, line: 1, heading: '', lead: '', form: 'prose' }).some(({ subject }) => subject === kind),
    ),
  );
}

/** An editor's diagnostics, or the log of a development server, which compiles after every edit. */
function isLiveCheck(step: Step, kind: CheckKind, work: Work): boolean {
  if (step.kind === 'unknown') return kind !== 'build' && hasOneOf(step.toolName(), 'diagnostics lints problems');
  const isServer = (one: Step): boolean =>
    one.at < step.at && one.does('run') && hasOneOf(one.input, 'dev watch serve');
  return (
    kind !== 'lint' &&
    work.runsOf(kind).every(({ endedAt }) => endedAt !== step.at) &&
    (step.kind === 'output' || readsLog(step)) &&
    failureIn(step.output(), 'build') === undefined &&
    work.deeds().some(isServer)
  );
}

function readsLog(step: Step): boolean {
  return LOG.test(step.input) && step.does('show', 'search');
}

function saysPassed(report: string, kind: CheckKind): boolean {
  const tally = kind === 'tests' ? tallyOf(report) : undefined;
  if (tally) return tally.failed === 0 && tally.passed > 0;
  return linesOfSuccess(report).some(
    (line) => checksNamedBy(line).includes(kind) || hasOneOf(line, 'suite check checks ci'),
  );
}

function linesOfSuccess(text: string): string[] {
  return text
    .replaceAll('},{', '\n')
    .split('\n')
    .filter((line) => line.length < MAX_LINE && SUCCESS.test(line));
}
