// The public API, which the izri package exports. Everything here must keep working in later releases.
export type { Environment } from './common/environment.ts';
export { IzriError } from './common/errors.ts';
export { VERSION } from './common/version.ts';
export type { Resolution } from './modules/resolve/resolution.ts';
export { CATEGORIES, type Category, type CategoryInfo, type Severity, type SignalName } from './report/categories.ts';
export type { DiffRow, FileView } from './report/diff-view.ts';
export { formatReport, REPORT_FORMATS, type ReportFormat } from './report/formats/format-report.ts';
export type * from './report/test-reports.ts';
export type {
  BaselineEntry,
  BaselineReport,
  Evidence,
  Finding,
  FindingPlace,
  IgnoreComment,
  Producer,
  Report,
  Results,
  Signal,
  Unchecked,
  Verdict,
} from './report/report.ts';
export { check, type CheckOptions, type CheckResult } from './run/check.ts';
export { openWorkspace, type Workspace, type WorkspaceOptions } from './live/workspace.ts';
