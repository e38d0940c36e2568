import { join } from 'node:path';
import type { ChangedFiles } from '../analysis/changed-files.ts';
import type { Environment } from '../common/environment.ts';
import { folderOf, isManifest } from '../common/paths.ts';
import { Redactor } from '../common/redact.ts';
import type { Report } from '../findings/report.ts';
import type { Location } from '../tree/location.ts';
import type { Tree } from '../tree/tree.ts';
import { labelOf } from './change-label.ts';
import type { CheckResult } from './check-result.ts';
import { diffViewOf } from './diff-view.ts';

/** What a report is about. */
export interface Reported {
  readonly location: Location;
  readonly tree: Tree;
  readonly changed?: ChangedFiles;
  readonly env: Environment;
}

/** Every report leaves the engine through here, so no format, hook or client needs to hide anything in it. */
export function redactedResult(report: Report, reported: Reported): CheckResult {
  const { location, tree, changed } = reported;
  const redactor = redactorOf(reported);
  // Without tests the summaries hold only counts, so a clean check need not look for env files.
  const signals = report.tests || report.revert ? redactor.data(report.signals) : report.signals;
  return {
    report: { ...redactor.data({ ...report, signals: undefined }), signals },
    root: location.root,
    readFile: (path) => tree.read(path),
    readDiff: changed && (() => diffViewOf(changed, redactor)),
    readLabel: () => redactor.data(labelOf(location, report.head, reported.env)),
  };
}

/** Knows the secrets of the environment and of the repository's env files, also those beside a deeply nested package. */
export function redactorOf({ location: { root, folder }, tree, env }: Reported): Redactor {
  return Redactor.around(folder, env, () => [
    root,
    ...tree
      .files()
      .filter(isManifest)
      .map((file) => join(root, folderOf(file))),
  ]);
}
