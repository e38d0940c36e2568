// The agents declare their transcripts unstable, so each line is told by its shape, and an unknown one is passed over.
import { describeError } from '../../common/errors.ts';
import { readClaude } from './formats/claude.ts';
import { readCodex } from './formats/codex.ts';
import { readCopilot } from './formats/copilot.ts';
import { readGemini } from './formats/gemini.ts';
import { readOpenCode } from './formats/opencode.ts';
import { type JsonLines, parseObject, readJsonLines } from './json-lines.ts';
import { type Format, RecordBuilder, type TranscriptEntry } from './record-builder.ts';
import type { AgentRecord } from './tool-call.ts';

export interface Transcript extends AgentRecord {
  /** The agent's last words, if nothing follows them. */
  readonly message: string | undefined;
  readonly isWhole: boolean;
  /** Why some or all of the agent's transcript was passed over. */
  readonly fault?: string;
}

const SKIM_BYTES = 800;
const SKIMMED = '\0skimmed';

/** A transcript, or why it cannot be read. */
export function readTranscript(file: string, most?: number): Transcript | string {
  let lines: JsonLines;
  try {
    lines = readJsonLines(file, most, skimResult);
  } catch (error) {
    return `${file} cannot be read (${describeError(error)})`;
  }
  const transcript = transcriptOf(lines);
  const { entries, isWhole, damage } = lines;
  if (!damage) return transcript ?? `${file} is not a transcript of a kind that izri knows`;
  const fault = `${isWhole ? `line ${damage.line}` : 'a line'} of ${file} is not a JSON object`;
  // A lost line of the last turn may have been its last run or its message.
  const later = transcriptOf({ entries: entries.slice(damage.after), isWhole });
  return transcript && later?.prompts.length ? { ...transcript, fault } : fault;
}

export function transcriptOf({ entries, isWhole, damage }: JsonLines): Transcript | undefined {
  const record = new RecordBuilder();
  const known = entries.filter((entry) => read(entry, record)).length;
  const { calls, prompts, message, hasGaps } = record;
  return known === 0 && isWhole
    ? undefined
    : {
        calls: calls.filter((call) => call !== undefined),
        prompts,
        message,
        hasGaps: hasGaps || damage !== undefined,
        isWhole,
      };
}

/** Results are nearly all of a transcript, and few are ever looked at. So a line that holds one is parsed on demand. */
function skimResult(line: Buffer): TranscriptEntry | undefined {
  if (line.length < SKIM_BYTES) return undefined;
  const start = line.toString('latin1', 0, SKIM_BYTES);
  const match = /"tool_use_id":"([\w-]+)"|"type":"function_call_output","call_id":"([\w-]+)"/.exec(start);
  if (
    !match ||
    // A line that was cut short.
    !line.subarray(-2).includes('}') ||
    start.includes('"tool_use"') ||
    line.includes('{"type":"tool_result"', match.index) ||
    line.includes('{"tool_use_id"', match.index)
  )
    return undefined;
  return { [SKIMMED]: { id: match[1] ?? match[2], line } };
}

const readSkimmed: Format = (entry, record) => {
  if (!(SKIMMED in entry)) return false;
  const { id, line } = entry[SKIMMED] as { id: string; line: Buffer };
  record.endLater(id, (call) => {
    const alone = new RecordBuilder();
    alone.open(id, call);
    read(parseObject(line.toString()) ?? {}, alone);
    return alone.calls[0] ?? call;
  });
  return true;
};

const FORMATS = [readSkimmed, readCodex, readOpenCode, readGemini, readClaude, readCopilot];

function read(entry: TranscriptEntry, record: RecordBuilder): boolean {
  return FORMATS.some((format) => format(entry, record));
}
