import { plural } from '../../common/text.ts';
import type { Finding, Report, Unchecked } from '../report.ts';
import { printable } from './printable.ts';
import { summarize } from './summary.ts';

/** GitHub takes 65,536 characters in a comment, and this leaves room for the rest. */
const MAX_TABLE_LENGTH = 28_000;

export function formatMarkdown(report: Report): string {
  const { findings, unchecked, verdict } = report;
  const parts = [`## izri: ${verdict}`, summarize(report)];
  if (findings.length > 0) {
    const rows = findings.map((one) => [
      one.severity,
      `\`${one.category}\``,
      text(placeOf(one)),
      text(one.message),
      text(one.evidence.observed),
    ]);
    parts.push(table(['Severity', 'Category', 'Place', 'Finding', 'Evidence'], rows));
  }
  if (unchecked.length > 0) {
    const rows = unchecked.map((one) => [placeOf(one), one.subject, one.reason].map(text));
    parts.push(
      `<details><summary>${plural(unchecked.length, 'unchecked item')}</summary>`,
      table(['Place', 'Subject', 'Reason'], rows),
      '</details>',
    );
  }
  return `${parts.join('\n\n')}\n`;
}

function placeOf({ file = '', line }: Finding | Unchecked): string {
  return line === undefined ? file : `${file}:${line}`;
}

function table(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  let length = 0;
  const fitting = lines.filter((line) => (length += line.length + 1) <= MAX_TABLE_LENGTH);
  const more = lines.length - fitting.length;
  return (
    fitting.join('\n') + (more > 0 ? `\n\n${plural(more, 'more row')} did not fit. The JSON report has them all.` : '')
  );
}

/** Keeps a user's text from becoming markup, a link, or a mention that notifies someone. */
function text(value: string): string {
  return printable(value)
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\\`*_[\]|~$!]/g, '\\$&')
    .replace(/@(?=\w)|(?<!&)#(?=\d)|:(?=\/\/)|(?<=\bwww)(?=\.)/g, '$&<!---->');
}
