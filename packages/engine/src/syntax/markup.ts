// The markup of a component or a page. Each framework has its own dialect, and only what they share is read.
import type { Span } from '../common/text.ts';

/** An attribute whose value is written out. The span is the value's. */
export interface Attribute extends Span {
  readonly tag: string;
  readonly value: string;
  readonly tagStart: number;
}

const NOT_MARKUP =
  /^\s*---[^]*?\n---|<!--[^]*?(?:-->|$)|\{\s*\/\*[^]*?(?:\*\/|$)|(?<=<(script|style|pre|code)\b[^<>]{0,300}(?<!\/)>)[^]*?(?:<\/\1|$)/g;
/** A value in quotes, or an expression that is one string: Vue's in quotes, and Svelte's and Astro's in braces. */
const ATTRIBUTE =
  /(?<=\s)(?:(?:href|to|src|poster|action)=(?:(["'])(.*?)\1|\{(['"`])([^'"`\n]*)\3\})|:(?:href|to|src|poster)="(['`])([^'"`\n]*)\5")/dg;
const LONGEST_TAG = 2000;

export function hasMarkup(path: string): boolean {
  return /\.(vue|svelte|astro|html)$/.test(path);
}

/** The text with its comments, scripts, styles and code samples blanked out. */
export function markupOf(text: string): string {
  return text.replace(NOT_MARKUP, (part) => ' '.repeat(part.length));
}

/** The attributes that hold an address. */
export function addressAttributesIn(text: string): Attribute[] {
  const markup = markupOf(text);
  return Array.from(markup.matchAll(ATTRIBUTE)).flatMap(({ index, indices }) => {
    const from = Math.max(index - LONGEST_TAG, 0);
    const opening = /<([A-Za-z][\w.:-]*)\s[^<]*$/.exec(markup.slice(from, index));
    const [start = 0, end = 0] = indices?.[2] ?? indices?.[4] ?? indices?.[6] ?? [];
    if (!opening) return [];
    return { tag: opening[1] ?? '', value: markup.slice(start, end), start, end, tagStart: from + opening.index };
  });
}
