import { join, relative } from 'node:path';
import type { CheckResult, Finding, Severity, Unchecked } from '@izri/engine';
import { LineMap, printable, summarize } from '@izri/engine/internal';
import { frameOf } from './code-frame.ts';
import type { Colors } from './colors.ts';

export interface PrettyOptions {
  readonly colors: Colors;
  readonly showUnchecked: boolean;
  /** Paths are shown from here, so that a terminal can open them. */
  readonly cwd: string;
}

const SEVERITY_COLORS = { error: 'red', warn: 'yellow', info: 'blue' } as const satisfies Record<
  Severity,
  keyof Colors
>;

export function formatPretty(
  { report, root, readFile }: CheckResult,
  { colors, showUnchecked, cwd }: PrettyOptions,
): string {
  const placeOf = ({ file, line, column }: Partial<Finding>): string =>
    file === undefined
      ? ''
      : printable([relative(cwd, join(root, file)).replaceAll('\\', '/'), line, column].filter(Boolean).join(':'));

  // Findings come sorted by file, so one file's lines are enough to keep.
  let source: { file: string; lines: LineMap } | undefined;
  const describeFinding = (finding: Finding): string => {
    const { file, line, column = 1, endLine, endColumn = column, severity, category, message, evidence } = finding;
    const paint = colors[SEVERITY_COLORS[severity]];
    const heading =
      `${paint(colors.bold(severity))} ${paint(category)} ${colors.underline(placeOf(finding))}`.trimEnd();
    const rows = [heading, `  ${colors.bold(printable(message))}`];
    if (file !== undefined && line !== undefined) {
      if (source?.file !== file) source = { file, lines: new LineMap(readFile(file) ?? '') };
      const text = withoutCredentials(source.lines.line(line));
      const { code, marks } = frameOf(text, column, endLine === line ? endColumn : text.length + 1);
      rows.push(
        `  ${colors.dim(`${line} |`)} ${code}`,
        `  ${colors.dim(`${' '.repeat(String(line).length)} |`)} ${paint(marks)}`,
      );
    }
    return [...rows, `  ${colors.dim(printable(`${evidence.tool}: ${evidence.observed}`))}`].join('\n');
  };
  const describeUnchecked = (item: Unchecked): string =>
    `${colors.dim('unchecked')} ${placeOf(item)} ${printable(item.subject === item.file ? item.reason : `'${item.subject}': ${item.reason}`)}`;

  const hasUnchecked = report.unchecked.length > 0;
  const paint = colors[report.verdict === 'pass' ? 'green' : report.verdict === 'fail' ? 'red' : 'yellow'];
  const summary =
    paint(summarize(report)) + (hasUnchecked && !showUnchecked ? colors.dim(' See --show-unchecked.') : '');
  const unchecked = hasUnchecked && showUnchecked ? [report.unchecked.map(describeUnchecked).join('\n')] : [];
  return `${[...report.findings.map(describeFinding), ...unchecked, summary].join('\n\n')}\n`;
}

/** A dependency's URL can carry a token. It is masked at its own length, so that columns still line up. */
function withoutCredentials(line: string): string {
  return line.replace(/(?<=:\/\/)[^\s/@'"]+(?=@)/g, (credentials) => '*'.repeat(credentials.length));
}
