import type { CheckOptions } from '../analysis/check-options.ts';
import type { Subject } from '../analysis/subject.ts';
import type { ChangeCheck, ChangeRemarks, ChangeSubject, Check } from '../checks/check.ts';
import { withAdmissions } from '../checks/integrity/admissions.ts';
import type { Checks } from '../checks/table.ts';
import type { SourcedClaim } from '../claims/claim.ts';
import { crashResults, findingsOf, resultsOf, type StaticResults } from '../report/results.ts';
import type { Run } from '../report/score.ts';
import { ResultCache } from './cache/result-cache.ts';
import { FileBatch } from './file-batch.ts';
import { reportIncomplete } from './incomplete.ts';
import { FileSelection, namedPaths } from './selection.ts';

const FEW_FILES = 5;

export interface StaticRun extends Run {
  /** The claims that the tests pass, which only a run of them can contradict. */
  readonly passes: readonly SourcedClaim[];
}

/** Runs the checks of each file, and then those of the whole change. */
export async function checkStatically(checks: Checks, subject: Subject, options: CheckOptions): Promise<StaticRun> {
  const { changed } = subject;
  const ofFiles = checks.ofFiles.filter(({ needsChange }) => changed !== undefined || !needsChange);
  const { missed: inFiles, ...run } = await checkFiles(ofFiles, subject, options);
  const parts = changed
    ? await Promise.all(checks.ofChange.map((check) => checkChange(check, { ...subject, changed }, options)))
    : [];
  const ofBase = changed?.change.baseMishap;
  const missed = [
    ...(ofBase ? [{ file: '', subject: 'earlier commits', mishap: ofBase }] : []),
    ...inFiles,
    ...parts.flatMap((part) => part.missed),
  ];
  const found = [run, ...parts].flatMap(({ findings }) => findings);
  return {
    ...run,
    testChanges: parts.find(({ testChanges }) => testChanges)?.testChanges,
    findings: [...withAdmissions(found, subject, options), ...reportIncomplete(missed, subject)],
    unchecked: [run, ...parts].flatMap(({ unchecked }) => unchecked),
    claims: parts.reduce((sum, { claims = 0 }) => sum + claims, 0),
    passes: parts.flatMap(({ passes = [] }) => passes),
  };
}

async function checkFiles(
  checks: readonly Check[],
  subject: Subject,
  { paths = [], onProgress, cache: mayCache = true }: CheckOptions,
): Promise<Run & StaticResults> {
  const { location, commit, analysis, outside } = subject;
  const { tree } = analysis.project;
  const change = subject.changed?.change;
  const cache = !change && mayCache ? new ResultCache(analysis, outside) : undefined;
  const batch = new FileBatch(checks, subject, cache);

  const selection = new FileSelection(checks, analysis, namedPaths(location, paths, tree, change));
  const { files, reached } = selection.from(change && [...change.touched.keys()]);
  // Blame reads a file's old text, which would start git once for each.
  if (change && files.length > FEW_FILES)
    change.baseTree().prefetch(files.flatMap((file) => change.touched.get(file) ?? []));
  batch.checkFiles(files, onProgress);
  batch.checkFiles(reached());
  const skipped = selection.skipped();
  batch.checkUntouchedFiles((atRisk) => {
    const selected = selection.from(atRisk);
    return [...selected.files, ...selected.reached()];
  });
  await batch.checkWaitingFiles();
  cache?.save();

  const { findings, missed, ignores, attempted, crashed } = batch;
  const unchecked = [...batch.unchecked, ...skipped];
  return { findings, unchecked, missed, ignores, attempted, crashed, base: change?.baseCommit, head: commit };
}

async function checkChange(
  check: ChangeCheck,
  subject: ChangeSubject,
  options: CheckOptions,
): Promise<StaticResults & Pick<ChangeRemarks, 'claims' | 'passes' | 'testChanges'>> {
  const { project } = subject.analysis;
  try {
    const { inFiles = [], general = [], ...rest } = await check.run(subject, options);
    const placed = Array.from(inFiles, ([path, remarks]) => resultsOf(project, path, remarks));
    return {
      findings: [...placed.flatMap(({ findings }) => findings), ...findingsOf(general, project.config)],
      unchecked: placed.flatMap(({ unchecked }) => unchecked),
      missed: placed.flatMap(({ missed }) => missed),
      ...rest,
    };
  } catch (error) {
    return crashResults(check.name, undefined, error, project.config);
  }
}
