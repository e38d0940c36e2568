import type { Report } from '../report.ts';
import { formatGithub } from './github.ts';
import { formatMarkdown } from './markdown.ts';
import { formatSarif } from './sarif.ts';

const FORMATTERS = {
  json: (report: Report): string => `${JSON.stringify(report, null, 2)}\n`,
  sarif: formatSarif,
  github: formatGithub,
  markdown: formatMarkdown,
};

export type ReportFormat = keyof typeof FORMATTERS;

export const REPORT_FORMATS = Object.keys(FORMATTERS) as readonly ReportFormat[];

export function formatReport(report: Report, format: ReportFormat): string {
  return FORMATTERS[format](report);
}
