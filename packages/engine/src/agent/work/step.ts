import { stripVTControlCharacters } from 'node:util';
import { memoize } from '../../common/collections.ts';
import { excerptOf, withUnixBreaks } from '../../common/text.ts';
import type { FileEdit, ToolCall, ToolKind } from '../record/tool-call.ts';
import { checksOf, editsInPlace, type Program, programsIn, type Purpose, purposeOf } from './programs.ts';

/** More than any summary or cited line needs, and little enough that no pattern can take long. */
const MAX_SIDE = 100_000;
const REDIRECTION = /(?<![-=<>&\d])\d?>>?\s*['"]?([\w./@~[\]-]+)/g;
const FORMATS = /^(prettier|black|gofmt|rustfmt|cargo fmt)\b|\b(format|fmt)\b/;
const PURPOSES: Partial<Record<ToolKind, Purpose>> = {
  read: 'show',
  web: 'show',
  output: 'show',
  search: 'search',
  list: 'list',
  browser: 'run',
};

/** An agent repeats its commands. */
const programsOf = memoize((command: string) => programsIn(command));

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
  ) {
    this.kind = call.kind;
    this.input = call.input;
  }

  get failed(): boolean {
    return this.call.failed;
  }

  get hasResult(): boolean {
    return this.call.output !== undefined;
  }

  output(): string {
    return (this.known.output ??= this.readOutput());
  }

  programs(): Program[] {
    return (this.known.programs ??= this.kind === 'shell' ? programsOf(this.input.slice(0, MAX_SIDE)) : []);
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

  /** Whether it rewrites code by a pattern, which a formatter does too, but to no effect. */
  rewritesCode(): boolean {
    const isBulk = (program: Program): boolean =>
      editsInPlace(program) || /^(patch|git (apply|merge|pull|rebase|cherry-pick|revert))\b/.test(program.line);
    return (
      this.mayEditAnything() &&
      !/up.to.date/i.test(this.output()) &&
      this.programs().some((program) => isBulk(program) && !FORMATS.test(program.line))
    );
  }

  does(...purposes: Purpose[]): boolean {
    return this.purposes().some((purpose) => purposes.includes(purpose));
  }

  runs(pattern: RegExp): boolean {
    return this.programs().some(({ line }) => pattern.test(line));
  }

  /** A search that finds nothing, and a read of a file that is not there, fail and still answer the question. */
  hasAnswered(): boolean {
    return (
      !this.failed ||
      /^(Exit code:? 1)?\s*$|no such file|does not exist|file not found|exited with code 1\b/i.test(this.output())
    );
  }

  describe(): string {
    return `\`${excerptOf(this.input.split('\n', 1)[0] ?? '', 80)}\``;
  }

  private readOutput(): string {
    const { output = '' } = this.call;
    const kept = output.length > 2 * MAX_SIDE ? `${output.slice(0, MAX_SIDE)}\n${output.slice(-MAX_SIDE)}` : output;
    return withUnixBreaks(stripVTControlCharacters(kept)).replace(/^Output: /m, '');
  }

  private readPurposes(): Purpose[] {
    const all = this.kind === 'shell' ? this.programs().map(purposeOf) : [PURPOSES[this.kind] ?? 'nothing'];
    return all.includes('run')
      ? all.filter((purpose, index) => index < all.indexOf('run') || !/search|show/.test(purpose))
      : all;
  }

  private readEdits(): readonly FileEdit[] {
    if (this.kind !== 'shell') return this.failed ? [] : this.call.edits;
    if (this.failed && this.programs().length < 2) return [];
    const written = (path: string): FileEdit => ({ path, written: this.input, replaced: this.input });
    const lines = this.input.includes('<<') ? (this.input.match(/^.*<<.*/gm) ?? []) : [this.input];
    const bare = lines.join('\n').replace(/(?<!> ?)('[^']*'|"[^"]*")/g, '');
    const redirected = Array.from(bare.matchAll(REDIRECTION), ([, path = '']) => path).filter(
      (path) => !path.startsWith('/dev/'),
    );
    return [
      ...redirected.map(written),
      ...this.programs().flatMap((program) => {
        const paths = program.args.filter(
          (word) => /^[\w./@~*[(][^\s;=]*$/.test(word) && !/^s[/|#].*[/|#]\w*$/.test(word),
        );
        const [verb, operands] = program.name === 'git' ? [paths[0] ?? '', paths.slice(1)] : [program.name, paths];
        const deleted = (path: string): FileEdit => ({ path, written: '', isDeleted: true });
        if (/^(rm|rmdir|unlink|remove-item)$/.test(verb)) return operands.map(deleted);
        if (verb === 'mv') return [...operands.slice(0, -1).map(deleted), ...operands.slice(-1).map(written)];
        if (verb === 'cp') return operands.slice(-1).map(written);
        return editsInPlace(program) || /^(tee|touch)$/.test(verb) ? operands.map(written) : [];
      }),
    ];
  }

  private isOpaque(): boolean {
    if (this.kind !== 'shell') return this.kind === 'delegate' && !this.failed;
    if (this.failed && this.programs().length < 2) return false;
    return this.programs().some((program) => {
      const { line } = program;
      const purpose = purposeOf(program);
      if (purpose === 'files')
        return /[*$]|\b(xargs|find)\b/.test(this.input.replace(/'[^']*'/g, '')) || line.includes('*.');
      if (purpose === 'git')
        return /^git (apply|am|checkout|restore|reset|revert|merge|pull|rebase|cherry-pick|clean)\b(?! -b)/.test(line);
      if (purpose !== 'run' || /^(curl(?!.* -o)|gh)\b/i.test(line)) return false;
      return checksOf(program).length === 0 || /\b(fix|write|update\w*)\b| -u\b/.test(line);
    });
  }
}
