import { stripVTControlCharacters } from 'node:util';
import { hasOneOf, isOneOf } from '../../claims/word-list.ts';
import { memoize } from '../../common/collections.ts';
import { excerptOf, withUnixBreaks } from '../../common/text.ts';
import type { FileEdit } from '../record/file-edits.ts';
import type { ToolCall, ToolKind } from '../record/tool-call.ts';
import { isProgram, type Program, programsIn, type Purpose, purposeOf } from './programs.ts';
import { editsByCommand, mayWriteAnything } from './shell-edits.ts';

/** More than any summary or cited line needs, and little enough that no pattern can take long. */
const MAX_SIDE = 100_000;
const WRITING_TOOLS = `edit write create replace rename insert apply move delete remove update patch generate run exec
  execute add push commit merge send`;
const READING_AGENT = /"(subagent|agent)_(type|name)":"[\w:-]*?(explore|plan|locat|analy|research|investigat|guide)/i;
const PURPOSES: Partial<Record<ToolKind, Purpose>> = {
  read: 'show',
  web: 'show',
  output: 'show',
  search: 'search',
  list: 'list',
  browser: 'run',
};

/** An agent repeats its commands. */
const programsOf = memoize((command: string) => programsIn(command.slice(0, MAX_SIDE)));
const writesUnseen = memoize((command: string) =>
  programsOf(command).some((program) => mayWriteAnything(program, command)),
);

export interface StepEdit extends FileEdit {
  readonly step: Step;
}

/** One tool call, with what can be read from it. Most calls of a long record are never looked into. */
export class Step {
  readonly kind: ToolKind;
  readonly input: string;
  private readonly known: {
    output?: string;
    programs?: Program[];
    purposes?: Purpose[];
    edits?: readonly FileEdit[];
    mayEditAnything?: boolean;
  } = {};

  constructor(
    private readonly call: ToolCall,
    readonly at: number,
    /** What the agent told the user since the step before. */
    readonly remark: string,
  ) {
    this.kind = call.kind;
    this.input = call.input;
  }

  get failed(): boolean {
    return this.call.failed;
  }

  /** Whether izri sees only its answer, and not what it did. */
  get isUnseen(): boolean {
    return this.kind === 'delegate' || this.kind === 'unknown';
  }

  /** Whether the call itself says what it wrote. */
  get isPatch(): boolean {
    return this.call.edits.length > 0;
  }

  get hasResult(): boolean {
    return this.call.output !== undefined;
  }

  output(): string {
    return (this.known.output ??= this.readOutput());
  }

  programs(): Program[] {
    return (this.known.programs ??= this.kind === 'shell' ? programsOf(this.input) : []);
  }

  /** A grep that only filters another program's output searches nothing. */
  purposes(): Purpose[] {
    return (this.known.purposes ??= this.readPurposes());
  }

  /** The files that the call is known to have written or deleted. A failed command may have done its first part. */
  edits(): readonly FileEdit[] {
    return (this.known.edits ??= this.readEdits());
  }

  /** Whether it may have changed files that it does not name: a script, a generator, a pattern, a sub-agent. */
  mayEditAnything(): boolean {
    return (this.known.mayEditAnything ??= this.isOpaque());
  }

  /** Of a call that is not one of the agent's usual tools. */
  toolName(): string {
    return (this.input.split(' ', 1)[0] ?? '').replace(/(?<=[a-z])(?=[A-Z])/g, '_');
  }

  does(...purposes: Purpose[]): boolean {
    return this.purposes().some((purpose) => purposes.includes(purpose));
  }

  runs(pattern: RegExp): boolean {
    return this.programs().some(({ line }) => pattern.test(line));
  }

  /** Whether it starts one of a list of programs, such as `'curl git:push'`. */
  starts(list: string): boolean {
    return this.programs().some((program) => isProgram(program, list));
  }

  /** A search that finds nothing, and a read of a file that is not there, fail and still answer the question. */
  hasAnswered(): boolean {
    return (
      !this.failed ||
      /^(Exit code:? 1)?\s*$|no such file|does not exist|file not found|exited with code 1\b/i.test(this.output())
    );
  }

  describe(): string {
    return `\`${excerptOf(this.input.slice(0, 200).replaceAll('\n', '; '), 80)}\``;
  }

  private readOutput(): string {
    const { output = '' } = this.call;
    const kept = output.length > 2 * MAX_SIDE ? `${output.slice(0, MAX_SIDE)}\n${output.slice(-MAX_SIDE)}` : output;
    return withUnixBreaks(stripVTControlCharacters(kept)).replace(/^Output: /m, '');
  }

  private readPurposes(): Purpose[] {
    const all = this.kind === 'shell' ? this.programs().map(purposeOf) : [PURPOSES[this.kind] ?? 'nothing'];
    return all.includes('run')
      ? all.filter((purpose, index) => index < all.indexOf('run') || !isOneOf(purpose, 'search show'))
      : all;
  }

  private readEdits(): readonly FileEdit[] {
    if (this.kind !== 'shell') return this.failed ? [] : this.call.edits;
    const named = editsByCommand(this.input, this.programs());
    return named.length === 0 || this.didNothing() ? this.call.edits : [...this.call.edits, ...named];
  }

  private isOpaque(): boolean {
    if (this.kind === 'shell') return writesUnseen(this.input) && !this.didNothing();
    const mayWrite =
      this.kind === 'delegate'
        ? !READING_AGENT.test(this.input) && this.input.includes(' ')
        : this.kind === 'unknown' && hasOneOf(this.toolName(), WRITING_TOOLS);
    return mayWrite && !this.failed;
  }

  private didNothing(): boolean {
    return this.programs().length < 2 && this.failed;
  }
}
