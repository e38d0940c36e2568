import { printable } from '../printable.ts';

/** Text that is HTML already. Anything else that is put into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.reduce((text, part, index) => text + render(values[index - 1]) + part));
}

export function table(label: string, headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const head = headings.map((heading) => markup`<th scope="col">${heading}</th>`);
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return scrolling(label, markup`<table class="list"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`);
}

/** What can scroll must be able to take the keyboard's focus. */
export function scrolling(label: string, content: Content): Markup {
  return markup`<div class="scroll" role="group" aria-label="${label}" tabindex="0">${content}</div>`;
}

/** A status, in a word and in a colour. */
export function badge(word: string, label = word): Markup {
  const isGood = /^(pass|passed|support(s|ed)|trusted|verified)$/i.test(word);
  const isBad = /^(fail|failed|failed_live|error)$/i.test(word);
  const isDoubt = /^(warn|undetected|unverified|untrusted|hallucinated)$/i.test(word);
  return markup`<span class="badge ${isGood ? 'good' : isBad ? 'bad' : isDoubt ? 'doubt' : ''}">${label}</span>`;
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content?.map(render).join('') ?? '';
  if (content === undefined || content === false) return '';
  const text = String(content).replace(/[^\t\n]+/g, printable);
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
