import type { Severity } from '../categories.ts';
import type { Finding, Report } from '../report.ts';
import { printable } from './printable.ts';
import { qualifierOf, summarize } from './summary.ts';

const COMMANDS: Record<Severity, string> = { error: 'error', warn: 'warning', info: 'notice' };
const MAX_MESSAGE_LENGTH = 4000;

/** Workflow commands, which GitHub Actions shows as annotations. */
export function formatGithub(report: Report): string {
  const notices = (report.notices ?? []).map((notice) => `::notice title=izri::${escapeData(notice)}`);
  return [...report.findings.flatMap(annotationsOf), ...notices, `izri: ${summarize(report)}`, ''].join('\n');
}

/** Each place of a finding is annotated, except for the tests that pass both ways, which are too common for that. */
function annotationsOf(finding: Finding): string[] {
  const others = finding.category === 'test_passes_without_change' ? [] : (finding.places?.slice(1) ?? []);
  const unplaced = { line: undefined, endLine: undefined, column: undefined, endColumn: undefined };
  return [finding, ...others.map((place) => ({ ...finding, ...unplaced, ...place }))].map(annotation);
}

function annotation(finding: Finding): string {
  const { severity, category, message, evidence, file, line, endLine, column, endColumn } = finding;
  // GitHub takes columns only for a single line, and counts the last one in.
  const columns =
    line === endLine && column && endColumn ? { col: column, endColumn: Math.max(column, endColumn - 1) } : {};
  const properties = Object.entries({
    file,
    line,
    endLine,
    ...columns,
    title: `izri ${category}${qualifierOf(finding)}`,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeData(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
  const text = `${message}\n${evidence.tool}: ${evidence.observed}`.slice(0, MAX_MESSAGE_LENGTH);
  return `::${COMMANDS[severity]} ${properties.join(',')}::${escapeData(text)}`;
}

function escapeData(text: string): string {
  return printable(text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A'));
}
