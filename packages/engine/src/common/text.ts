import { stripVTControlCharacters } from 'node:util';

/** Offsets in UTF-16 code units, into text that has no byte-order mark. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** For text that an editor or a linter has decoded, which may keep the mark. */
export function withoutBom(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

const LINE_BREAK = /\r\n?|\n/g;

export function splitLines(text: string): string[] {
  return text.split(LINE_BREAK);
}

export function withUnixBreaks(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** Converts between offsets and 1-based lines and columns. */
export class LineMap {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (LINE_BREAK.lastIndex = 0; LINE_BREAK.test(text);) this.starts.push(LINE_BREAK.lastIndex);
  }

  positionOf(offset: number): { line: number; column: number } {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.starts[low] ?? 0) + 1 };
  }

  offsetOf(line: number, column = 1): number {
    return Math.min((this.starts[line - 1] ?? Infinity) + column - 1, this.text.length);
  }

  /** The numbers of the lines that a span lies on. */
  linesOf({ start, end }: Span): number[] {
    const first = this.positionOf(start).line;
    return Array.from({ length: this.positionOf(end).line - first + 1 }, (_, index) => first + index);
  }

  /** The text of a line without its line break, or '' when there is no such line. */
  line(number: number): string {
    const start = this.starts[number - 1];
    return start === undefined ? '' : this.text.slice(start, this.starts[number]).replace(/[\r\n]+$/, '');
  }
}

export function plural(count: number, noun: string): string {
  // `toLocaleString` would spend 15 ms of every run loading locale data.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A comma-separated list that stays short however many items there are. */
export function listOf(items: readonly string[], most = 12): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Matches names against patterns in which `*` stands for any run of characters. */
export function wildcardMatcher(patterns: readonly string[]): (name: string) => boolean {
  const exact = new Set(patterns);
  const wild = patterns.filter((pattern) => pattern.includes('*'));
  if (wild.length === 0) return (name) => exact.has(name);
  const source = wild.map((pattern) => pattern.split(/\*+/).map(escapeRegExp).join('.*')).join('|');
  const expression = new RegExp(`^(?:${source})$`);
  return (name) => exact.has(name) || expression.test(name);
}

/** The start of a message, on one line and without colour codes. */
export function excerptOf(text: string, most = 200): string {
  const plain = stripVTControlCharacters(text.slice(0, most * 20)).split(/\n\s+at /, 1)[0] ?? '';
  const line = plain.replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** A URL can carry a token. It is masked at its own length, so that columns still line up. */
export function withoutCredentials(line: string): string {
  return line.replace(/(?<=:\/\/)[^\s/@'"]+(?=@)/g, (credentials) => '*'.repeat(credentials.length));
}

/** As `matchAll`, for a global pattern that matches no empty text. That copies its pattern, which shows over many files. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
