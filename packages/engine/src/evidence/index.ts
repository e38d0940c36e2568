// What the commands that judge tests need from the engine. It is not exported to users.
export type { ChangedFiles } from '../tests/changed-files.ts';
export type { CaseResult, RunResult, TestRunner, Variant } from '../tests/revert/test-runner.ts';
export { readJunit } from './formats/junit.ts';
export { BadReport } from './formats/read-text.ts';
export type { Shard } from './records.ts';
export { reportOnChange } from './report-on-change.ts';
export { Review, type ReviewOptions } from './review.ts';
export { stateFolderOf } from './store.ts';
export { upload } from './upload.ts';
export { verify } from './verify.ts';
export { relatedTests } from '../tests/related-tests.ts';
export { installCommandOf } from '../setup/workflow.ts';
export { UploadReader } from './read-upload.ts';
export { EVIDENCE_VERSION, type EvidenceRecord, type UploadRecord } from './records.ts';
export { judgeForTeam } from './team/judge-for-team.ts';
export { adopt } from './upload.ts';
export { openCheckout } from './tested-source.ts';
