// The one loop over the table of checks. Every surface gets a file's results from here.
import type { Analysis } from '../analysis/analysis.ts';
import type { ChangedFile } from '../analysis/changed-file.ts';
import type { Check } from '../checks/check.ts';
import { FileContext } from '../checks/file-context.ts';
import { once } from '../common/collections.ts';
import { unreadableFile } from '../common/mishap.ts';
import { isSourceFile } from '../common/paths.ts';
import { LineMap } from '../common/text.ts';
import { isRefusal, outcomeOf, type Remark } from '../findings/observation.ts';
import type { IgnoreComment } from '../findings/report.ts';
import { coveringComment, ignoreCommentsIn, mayHaveIgnoreComments } from '../report/ignore-comments.ts';
import { crashResults, type FileResults, resultsOf, type StaticResults } from '../report/results.ts';
import { blameOf } from './blame.ts';

/** With `change`, only what is its doing is reported. A crash costs only the check that it happened in. */
export function checkFile(
  checks: readonly Check[],
  analysis: Analysis,
  path: string,
  change?: ChangedFile,
): FileResults {
  const { project } = analysis;
  try {
    const file = FileContext.open(analysis, path, change);
    if (!('reason' in file)) return runChecks(checks, file);
    // What izri cannot read in an untouched file is no news about the change.
    if (change?.isTouched === false) return { ...resultsOf(project, path, []), ignores: [], applies: true };
    const mishap = file.isVideo ? undefined : unreadableFile(path, file.reason);
    const refusal = { subject: path, reason: `it ${file.reason}`, mishap };
    return { ...resultsOf(project, path, [refusal]), ignores: [], applies: true };
  } catch (error) {
    return { ...crashResults('references', path, error, project.config), ignores: [], applies: true, hasCrashed: true };
  }
}

function runChecks(checks: readonly Check[], file: FileContext): FileResults {
  const { project, path, change } = file;
  const remarks: Remark[] = [];
  const blames = new Map<Remark, (remark: Remark) => boolean>();
  let applies = false;
  let crash: StaticResults | undefined;
  for (const check of checks) {
    if (!check.files(path) || (change?.isTouched === false && !check.atRisk)) continue;
    try {
      const said = withoutUnwantedMishaps(check, file, check.run(file));
      if (!said) continue;
      applies = true;
      const blame = change && said.length > 0 ? blameOf(check, file, change, said) : undefined;
      for (const remark of said) {
        remarks.push(remark);
        if (blame) blames.set(remark, blame);
      }
    } catch (error) {
      // Checks share their look-ups, so a second crash is most likely the same one.
      crash ??= crashResults(check.name, path, error, project.config);
    }
  }
  const { findings, unchecked, missed } = resultsOf(
    project,
    path,
    remarks,
    (remark) => blames.get(remark)?.(remark) ?? true,
  );
  const ignores = ignoresIn(file, remarks);
  if (!crash) return { findings, unchecked, missed, ignores, applies };
  return {
    findings: [...findings, ...crash.findings],
    unchecked,
    missed: [...missed, ...crash.missed],
    ignores,
    applies: true,
    hasCrashed: true,
  };
}

/** A mishap costs nothing where the config or a comment would have hidden whatever the check found. */
function withoutUnwantedMishaps(
  { reports }: Check,
  { project, text }: FileContext,
  remarks: readonly Remark[] | undefined,
): readonly Remark[] | undefined {
  if (!remarks?.some((remark) => isRefusal(remark) && remark.mishap)) return remarks;
  const isOff = reports.every((category) => project.config.rules[category] === 'off');
  const lines = once(() => new LineMap(text));
  const isIgnored = (start: number): boolean =>
    mayHaveIgnoreComments(text) &&
    [...reports, 'check_incomplete' as const].some((category) => coveringComment(lines(), { start, category }));
  return remarks.map((remark) =>
    isRefusal(remark) && (isOff || (remark.start !== undefined && isIgnored(remark.start)))
      ? { ...remark, mishap: undefined }
      : remark,
  );
}

/** The ignore comments that the change adds, or that hide nothing. */
function ignoresIn({ path, text, change }: FileContext, remarks: readonly Remark[]): IgnoreComment[] {
  if (change?.isTouched === false || !mayHaveIgnoreComments(text)) return [];
  const isAdded = (line: number): boolean => change?.sides.change.isAddedLine(path, line) ?? false;
  const wasJudged = (line: number): boolean => !change || isSourceFile(path) || isAdded(line);
  return ignoreCommentsIn(path, text, outcomeOf(remarks), wasJudged)
    .map((comment) => ({ ...comment, added: isAdded(comment.line) }))
    .filter(({ added, used }) => added || used === false);
}
