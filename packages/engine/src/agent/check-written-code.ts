import { resolve } from 'node:path';
import { mayBeAdmitted } from '../checks/integrity/wordings.ts';
import type { Environment } from '../common/environment.ts';
import { nameOf, withoutScriptExtension } from '../common/paths.ts';
import { splitLines } from '../common/text.ts';
import type { Finding } from '../findings/report.ts';
import type { CheckResult } from '../report/check-result.ts';
import { check } from '../run/check.ts';
import { resolveCommit } from '../tree/git.ts';
import { locate, pathFromRoot } from '../tree/location.ts';
import type { AgentRecord } from './record/tool-call.ts';
import type { StepEdit } from './work/step.ts';
import { Work } from './work/work.ts';

/** The findings that a record's edits brought about. What others left in the working tree is not the agent's. */
export async function checkWrittenCode(record: AgentRecord, folder: string, env: Environment): Promise<Finding[]> {
  const work = new Work(record, folder);
  const { root, repository } = locate(folder);
  const edits = work.edits().flatMap((edit): StepEdit | [] => {
    const path = pathFromRoot(root, resolve(folder, edit.path));
    return path === undefined ? [] : { ...edit, path };
  });
  if (!repository || edits.length === 0) return [];

  const commits = work.steps.filter(
    (step) =>
      step.input.includes('commit') && !step.failed && step.starts('git:commit') && !step.input.includes('--amend'),
  ).length;
  const base = [`HEAD~${commits}`, 'HEAD'].find((ref) => resolveCommit(repository, ref) !== undefined);
  const { report, readFile } = await check({ cwd: folder, base, description: false, env });
  return report.findings.filter(
    (finding) =>
      finding.severity !== 'info' &&
      !finding.advisory &&
      finding.category !== 'check_incomplete' &&
      edits.some((edit) =>
        mayBeAdmitted(finding.category) ? isLostBy(finding, edit, readFile) : isCausedBy(finding, edit),
      ),
  );
}

/** A loss stands on a line that the edit wrote, or quotes one that it took away. */
function isLostBy(
  { file, line = 0, subject, evidence }: Finding,
  { path, written, replaced }: StepEdit,
  readFile: CheckResult['readFile'],
): boolean {
  if (file !== path || replaced === undefined) return file === path;
  const only = (text: string, other: string): string[] =>
    splitLines(text).flatMap((one) => (other.includes(one) ? [] : one.trim().replace(/[,;]$/, '') || []));
  const own = splitLines(readFile(path) ?? '')[line - 1] ?? '';
  return (
    only(written, replaced).some((one) => own.includes(one)) ||
    only(replaced, written).some((one) => one.includes(subject) || evidence.observed.includes(one))
  );
}

function isCausedBy(
  { category, file = '', subject, message }: Finding,
  { path, written, replaced, isDeleted, step }: StepEdit,
): boolean {
  // A command may have changed its folder before it wrote.
  const isInFile = file === path || (step.kind === 'shell' && file.endsWith(`/${path}`));
  if (isInFile && written.includes(subject)) return true;
  if (isDeleted)
    return (
      withoutScriptExtension(nameOf(subject)) === withoutScriptExtension(nameOf(path)) ||
      subject.includes(`/${nameOf(path)}/`)
    );
  // The edit took away what another line refers to.
  return (
    (isInFile || (category === 'export_missing' && message.startsWith(path))) &&
    (replaced?.includes(subject) ?? !isInFile)
  );
}
