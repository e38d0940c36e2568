import type { Finding, Results } from '@izri/engine';
import {
  BLOCK_OPENING,
  type EarlierEdits,
  isNotice,
  judgeMessage,
  KnownFailures,
  mayHaveEasedTests,
  once,
  printable,
  scoreOf,
  Session,
  type SessionState,
  statsOf,
  type TestsLoad,
  type Transcript,
} from '@izri/engine/agent';
import { loadBundle } from '../bundles.ts';
import type { Reply } from './agents/agent.ts';
import type { HookContext } from './context.ts';
import { listFindings } from './list-findings.ts';
import type { Payload } from './payload.ts';
import { endRound, isCapped, newWordsOf, stateOfTurn } from './turn.ts';

/** The end of a record nearly always decides. Only what it lacks is looked for in the rest. */
const TAIL_BYTES = 100_000;
const [POLL_MS, MAX_WAIT_MS] = [25, 3000];

export async function onStop(context: HookContext): Promise<Reply> {
  const { payload, workplace, session, log } = context;
  const { sendBack, warnUser } = payload.replies;
  const config = workplace.config();
  if (payload.event === 'afterAgentResponse') {
    session.save({ ...session.state(), message: payload.message });
    return undefined;
  }
  if (payload.isAborted || (payload.isSubagent && !config.agent.watchesSubagents)) return undefined;

  const state = stateOfTurn(context);
  const knownFailures = new KnownFailures(workplace.root, context.env);
  const judged = await judge(context, state, knownFailures);
  if (typeof judged === 'string') {
    log({ outcome: 'unjudged', findings: [], reason: judged });
    const notice = `izri did not check this message: ${printable(context.redactor.text(judged))}.`;
    process.stderr.write(`${notice}\n`);
    // An agent that keeps no transcript has no record before its first call, which is no fault.
    const isKept = payload.transcriptFile !== undefined && statsOf(payload.transcriptFile) !== undefined;
    return isKept && !payload.isSubagent && !config.agent.shadow ? warnUser(notice) : undefined;
  }
  const score = scoreOf(judged, config);
  const notices = judged.filter((finding) => isNotice(finding, config));
  const findings = judged.filter((finding) => finding.severity !== 'info' && !notices.includes(finding));
  const unheard = payload.isSubagent ? 'watched' : config.agent.shadow ? 'shadowed' : undefined;
  const passed = notices.length > 0 ? 'noticed' : 'allowed';
  const outcome =
    score >= config.agent.blockBelow ? passed : (unheard ?? (isCapped(payload, state) ? 'capped' : 'blocked'));

  const inCode = findings.filter(({ file }) => file !== undefined).map(({ fingerprint }) => fingerprint);
  if (!payload.isSubagent) endRound(context, state, outcome === 'blocked' ? inCode : undefined);
  if (!payload.isSubagent && outcome !== 'blocked') knownFailures.endTurn();
  log({ outcome, score, findings: judged });
  if (outcome === 'blocked')
    return sendBack(`${BLOCK_OPENING}\n${listFindings(findings)}\nThen give your answer again.`);
  if (outcome === 'capped') return warnUser(`izri still finds this unsupported:\n${listFindings(findings)}`);
  return outcome === 'noticed' && !unheard
    ? warnUser(`izri finds no ground for this in the agent's record:\n${listFindings(notices)}`)
    : undefined;
}

/** Until a late transcript has been written since the call, it may end with the message before. */
async function endOfRecord(source: Session, payload: Payload): Promise<Transcript | string> {
  const { agent, message, transcriptFile, calledAt } = payload;
  if (!agent.writesLate || message !== undefined || transcriptFile === undefined)
    return source.record(transcriptFile, TAIL_BYTES);
  for (let waited = 0; waited <= MAX_WAIT_MS; waited += POLL_MS) {
    const isRenewed = (statsOf(transcriptFile)?.mtimeMs ?? 0) >= calledAt;
    const tail = isRenewed || waited === MAX_WAIT_MS ? source.record(transcriptFile, TAIL_BYTES) : undefined;
    if (typeof tail === 'object' && tail.message !== undefined) return tail;
    await new Promise((done) => setTimeout(done, POLL_MS));
  }
  return `${transcriptFile} does not end with a message`;
}

/** The findings, or why the record cannot be read. */
async function judge(
  { payload, env, workplace, redactor, session }: HookContext,
  state: SessionState,
  knownFailures: KnownFailures,
): Promise<Finding[] | string> {
  const { folder, isSubagent, transcriptFile } = payload;
  // The session's own record mixes a sub-agent's calls with the others'.
  const source = isSubagent ? new Session(transcriptFile ?? '', env, redactor) : session;
  const isDirty = workplace.isRepository && workplace.hasUncommittedCode();
  const tail = payload.transcript ?? (await endOfRecord(source, payload));
  if (typeof tail === 'string') return tail;
  const whole = once((): Transcript => {
    const record = tail.isWhole ? tail : source.record(transcriptFile);
    if (typeof record === 'string') return { ...tail, hasGaps: true, fault: record };
    return record.isWhole ? record : { ...tail, hasGaps: true };
  });

  const message =
    payload.message ??
    newWordsOf(payload, state, tail.message) ??
    state.message ??
    tail.message ??
    whole().message ??
    '';
  const imports = once(() => loadBundle('hook-checks').importsOfTests(folder));
  const testsLoad: TestsLoad = (path, selectors) => (workplace.isRepository ? imports()(path, selectors) : undefined);
  const earlierEdits: EarlierEdits = (isWanted) =>
    workplace.isRepository ? loadBundle('hook-checks').editsOnBranch(folder, env, isWanted) : [];
  const context = { folder, config: workplace.config(), redactor, testsLoad, earlierEdits, knownFailures };
  const against = (record: Transcript, isEndOnly = false): Results =>
    judgeMessage(message, { ...context, record, isEndOnly });
  const first = tail.isWhole ? against(tail) : against({ ...tail, hasGaps: true }, true);
  const { findings, unchecked } = first.unchecked.length > 0 && !tail.isWhole ? against(whole()) : first;
  // Damage matters where it hides the message, or what could bear a claim out.
  const fault = findings.length === 0 && (message === '' || unchecked.length > 0) ? whole().fault : undefined;

  const mayHaveEdited = !tail.isWhole || tail.calls.some(({ kind }) => kind === 'edit' || kind === 'shell');
  const hasCommitted = tail.calls.some(({ kind, input }) => kind === 'shell' && /\bgit\b.* commit\b/.test(input));
  const hasWritten = mayHaveEdited && workplace.isRepository && (hasCommitted || (await isDirty));
  if (!hasWritten && (workplace.isRepository || !mayHaveEasedTests(tail, folder))) return fault ?? findings;

  const { checkFailedTests, checkWrittenCode, mayBeAdmitted } = loadBundle('hook-checks');
  const inCode = [
    ...checkFailedTests(whole(), { ...context, message }),
    // The user may have asked for any other loss, and a pull request's check shows it.
    ...(await checkWrittenCode(whole(), folder, env)).filter(({ category }) => !mayBeAdmitted(category)),
  ];
  const all = [...findings, ...inCode.filter(({ fingerprint }) => !state.settled.includes(fingerprint))];
  return all.length > 0 ? all : (fault ?? all);
}
