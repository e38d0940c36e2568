import { Analysis } from '../src/analysis/analysis.ts';
import { ChangedFiles } from '../src/analysis/changed-files.ts';
import { deletedGatesIn, gateLoosened } from '../src/checks/integrity/gate-loosened.ts';
import { deletedTestsIn, lostTests } from '../src/checks/integrity/lost-tests.ts';
import { placeholderCode } from '../src/checks/integrity/source/placeholder-code.ts';
import { testSpecialCased } from '../src/checks/integrity/source/test-special-cased.ts';
import { testWithoutSubject } from '../src/checks/integrity/test-without-subject.ts';
import { withDefaults } from '../src/config/config.ts';
import { checkFile } from '../src/run/check-file.ts';
import { changeOf } from '../src/tree/change.ts';
import { type Project, treeOf } from './project.ts';

/** `null` deletes a file. */
export type Edits = Record<string, Project[string] | null>;

const CHECKS = [lostTests, gateLoosened, placeholderCode, testSpecialCased, testWithoutSubject];

export function changedProject(before: Project, edits: Edits) {
  const base = { 'package.json': {}, ...before };
  const head = Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null);
  const [baseTree, tree] = [treeOf(base), treeOf(Object.fromEntries(head) as Project)];
  const differences = Object.keys(edits).map((path) => ({
    path: tree.isFile(path) ? path : undefined,
    before: baseTree.isFile(path) ? { path, kind: 'file' as const, id: '' } : undefined,
  }));
  const change = changeOf({ tree }, { baseCommit: 'base', headCommit: 'head', baseTree: () => baseTree, differences });
  return new ChangedFiles(change, new Analysis(tree, withDefaults({})));
}

/** The categories that the checks of tests and gates report for a change in memory. */
export function lossesIn(before: Project, edits: Edits) {
  const changed = changedProject(before, edits);
  const inFiles = [...changed.change.touched.keys()].flatMap(
    (path) => checkFile(CHECKS, changed.analysis, path, changed.file(path)).findings,
  );
  return [...inFiles, ...deletedTestsIn(changed), ...deletedGatesIn(changed)].map((one) =>
    'inDoubt' in one || ('doubt' in one && one.doubt) ? `note of ${one.category}` : one.category,
  );
}
