import { asRecord, asString } from '../../common/collections.ts';
import { type ToolCall, toolCallOf, TURN_START } from './tool-call.ts';
import { withResult } from './tool-result.ts';

export const BLOCK_OPENING = 'izri checked your last message against the record of your work.';

export type TranscriptEntry = Record<string, unknown>;

/** Reads one line of an agent's transcript into a record. False for a line of another agent's shape. */
export type Format = (entry: TranscriptEntry, record: RecordBuilder) => boolean;

export class RecordBuilder {
  /** A call that was taken back leaves a hole. */
  readonly calls: (ToolCall | undefined)[] = [];
  readonly prompts: string[] = [];
  message: string | undefined;
  hasGaps = false;
  /** The id of the script whose commands the transcript is listing. */
  script: unknown;
  /** Where the calls that await a result stand. Some models give several calls the same id. */
  private readonly waiting = new Map<unknown, number[]>();
  private readonly places = new Map<unknown, number>();

  say(role: 'user' | 'assistant', text: string): void {
    this.message = role === 'user' ? undefined : [this.message, text].filter(Boolean).join('\n\n');
    // A block's reason comes back as a prompt. It quotes the claim, and must not become evidence for it.
    if (role === 'assistant' || text.includes(BLOCK_OPENING)) return;
    // Gemini puts what a hook adds, such as izri's conventions, into the user's prompt.
    this.prompts.push(text.replace(/<hook_context>[^]*?(<\/hook_context>|$)/g, ''));
    this.add(TURN_START);
  }

  add(call: ToolCall): void {
    this.calls.push(this.message ? { ...call, remark: this.message } : call);
    this.message = undefined;
  }

  begin(id: unknown, name: unknown, input: unknown): void {
    this.open(id, toolCallOf(asString(name) ?? '', input));
  }

  open(id: unknown, call: ToolCall): void {
    this.waiting.set(id, [...(this.waiting.get(id) ?? []), this.calls.length]);
    this.places.set(id, this.calls.length);
    this.add(call);
  }

  end(id: unknown, result: unknown, isError: boolean): void {
    this.endLater(id, (call) => withResult(call, result, isError));
  }

  endLater(id: unknown, answer: (call: ToolCall) => ToolCall): void {
    const at = this.waiting.get(id)?.shift() ?? -1;
    const call = this.calls[at];
    if (call) this.calls[at] = new AnsweredCall(call, answer);
  }

  /** For a call that the transcript tells again, and better. */
  takeBack(id: unknown): void {
    const at = this.places.get(id);
    if (at !== undefined) this.calls[at] = undefined;
    this.waiting.delete(id);
  }

  /** A summary that no call precedes has replaced the calls. */
  summarise(): void {
    this.hasGaps ||= this.calls.every((call) => call?.kind === 'prompt');
  }
}

export function listIn(value: unknown): TranscriptEntry[] {
  return Array.isArray(value) ? value.map(asRecord) : [];
}

/** A call whose result is read when it is first wanted. */
class AnsweredCall implements ToolCall {
  readonly kind;
  readonly input;
  readonly edits;
  readonly remark;
  private answered: ToolCall | undefined;

  constructor(
    private readonly call: ToolCall,
    private readonly answer: (call: ToolCall) => ToolCall,
  ) {
    this.kind = call.kind;
    this.input = call.input;
    this.edits = call.edits;
    this.remark = call.remark;
  }

  get output(): string | undefined {
    return (this.answered ??= this.answer(this.call)).output;
  }

  get failed(): boolean {
    return (this.answered ??= this.answer(this.call)).failed;
  }
}
