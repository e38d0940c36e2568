import fs from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../common/cache-folder.ts';
import { asString, asStrings } from '../../common/collections.ts';
import { digestOf } from '../../common/digest.ts';
import type { Environment } from '../../common/environment.ts';
import { dropFilesOlderThan, statsOf, writeWhole } from '../../common/files.ts';
import type { Redactor } from '../../common/redact.ts';
import { hunksOf } from '../../tree/line-diff.ts';
import { appendJsonLine, parseObject, readJsonLines } from './json-lines.ts';
import { redactCall, redactText } from './redact-call.ts';
import { EMPTY_RECORD, type ToolCall, TURN_START } from './tool-call.ts';
import { readTranscript, type Transcript } from './transcript.ts';

export interface SessionState {
  /** How often this turn has been blocked. */
  readonly blocks: number;
  readonly turn?: string;
  /** Whether izri's last answer let the agent stop. */
  readonly isLetGo: boolean;
  /** Marks the turn's text as it was at the last block, for an agent that sends it all again. */
  readonly judged?: string;
  /** Reference findings that blocked in this turn, and those of earlier turns, which the user has had the chance to see. */
  readonly raised: readonly string[];
  readonly settled: readonly string[];
  /** Cursor gives the final message in an event of its own. */
  readonly message?: string;
}

const KEPT_MS = 14 * 86_400_000;
/** A summary stands at the end of an output. */
const [HEAD_LENGTH, TAIL_LENGTH] = [8000, 16_000];

export function agentFolder(env: Environment): string {
  return join(cacheFolder(env), 'agent-v1');
}

export function sessionsFolder(env: Environment): string {
  return join(agentFolder(env), 'sessions');
}

export function fileNameFor(key: string): string {
  return digestOf(key).slice(0, 32);
}

/** What izri keeps of one conversation with an agent. */
export class Session {
  private readonly folder: string;
  private readonly stem: string;

  constructor(
    id: string,
    env: Environment,
    private readonly redactor: Redactor,
  ) {
    this.folder = sessionsFolder(env);
    this.stem = join(this.folder, fileNameFor(id));
  }

  add(call: ToolCall): void {
    const { input, output, ...rest } = redactCall(call, this.redactor);
    const kept = (text: string): string =>
      text.length > HEAD_LENGTH + TAIL_LENGTH ? `${text.slice(0, HEAD_LENGTH)}\n${text.slice(-TAIL_LENGTH)}` : text;
    appendJsonLine(`${this.stem}.jsonl`, { ...rest, input: kept(input), output: output && kept(output) });
  }

  endTurn(): void {
    if (statsOf(`${this.stem}.jsonl`)) this.add(TURN_START);
  }

  /** izri's own record, completed from the transcript. With `most`, only the end of each is read. */
  record(transcriptFile: string | undefined, most?: number): Transcript | string {
    const transcript =
      transcriptFile === undefined ? 'the agent gave no transcript' : readTranscript(transcriptFile, most);
    if (!statsOf(`${this.stem}.jsonl`)) return transcript;
    const { entries, isWhole, damage } = readJsonLines(`${this.stem}.jsonl`, most);
    const own = entries.filter(
      ({ input, edits }) => typeof input === 'string' && Array.isArray(edits),
    ) as unknown as ToolCall[];
    const hasGaps = damage !== undefined || own.length < entries.length;
    if (typeof transcript === 'string')
      return { ...EMPTY_RECORD, calls: own, hasGaps, isWhole, message: undefined, fault: transcript };
    return { ...transcript, calls: this.merge(transcript.calls, own), isWhole: isWhole && transcript.isWhole };
  }

  state(): SessionState {
    const file = `${this.stem}.json`;
    const { blocks, turn, isLetGo, judged, raised, settled, message } =
      (statsOf(file) && parseObject(fs.readFileSync(file, 'utf8'))) ?? {};
    return {
      blocks: Number(blocks) || 0,
      turn: asString(turn),
      isLetGo: isLetGo !== false,
      judged: asString(judged),
      raised: asStrings(raised),
      settled: asStrings(settled),
      message: asString(message),
    };
  }

  /** Throws when it cannot, since a block that is not counted could repeat for ever. */
  save(state: SessionState): void {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(
      `${this.stem}.json`,
      JSON.stringify({ ...state, message: state.message && redactText(state.message, this.redactor) }),
      0o600,
    );
  }

  dropOldSessions(): void {
    dropFilesOlderThan(KEPT_MS, this.folder);
  }

  /** Hooks miss some calls, and a transcript lags or lacks results. Not every agent gives ids, so the two are aligned. */
  private merge(theirs: readonly ToolCall[], own: readonly ToolCall[]): ToolCall[] {
    const keyOf = ({ kind, input, edits }: ToolCall): string =>
      kind === 'note'
        ? kind
        : `${kind} ${edits[0]?.path ?? redactText(input.slice(0, 1000), this.redactor).slice(0, 80)}`;
    const merged: ToolCall[] = [];
    const end = { oldStart: theirs.length, oldEnd: theirs.length, newStart: own.length, newEnd: own.length };
    let [theirNext, ownNext] = [0, 0];
    for (const { oldStart, oldEnd, newStart, newEnd } of [...hunksOf(theirs.map(keyOf), own.map(keyOf)), end]) {
      for (const [offset, call] of own.slice(ownNext, newStart).entries()) {
        // Not every agent tells its hooks a command's exit code.
        const isLacking = call.kind === 'shell' || call.output === undefined || call.output.length >= TAIL_LENGTH;
        const { output = '', failed = false } = (isLacking ? theirs[theirNext + offset] : undefined) ?? {};
        merged.push({
          ...call,
          remark: theirs[theirNext + offset]?.remark,
          output: output.length > (call.output?.length ?? 0) ? output : call.output,
          failed: call.failed || failed,
        });
      }
      for (const call of [...theirs.slice(oldStart, oldEnd), ...own.slice(newStart, newEnd)]) merged.push(call);
      [theirNext, ownNext] = [oldEnd, newEnd];
    }
    return merged;
  }
}
