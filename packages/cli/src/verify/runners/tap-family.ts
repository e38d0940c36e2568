// AVA and tape report in TAP, which names no file. So each file gets a process.
import { join } from 'node:path';
import { asRecord, asString, type CaseResult, relativePath, type RunResult } from '@izri/engine/verify';
import { Parser, type Result } from 'tap-parser';
import { readLog } from '../processes.ts';
import {
  type Adapter,
  eachFile,
  failureOf,
  settle,
  startNode,
  startRunner,
  summaryOfOutput,
  withV8Coverage,
} from './adapter.ts';

/** What AVA reports as a failed test, though it is the file's. */
const OF_THE_FILE = /exited (with|due to)|^No tests found|^Couldn.t find any|^Timed out while|^(before|after)\S* hook/;
/** The last is the parser's own remark on a log that breaks off. */
const TAPE_TOTALS = /^(tests|pass|fail|skip|todo) +\d+$|^ok$|^test count\(\d+\) != plan/;
const PLAN = /^1\.\.\d+\r?$/m;

export const runAva: Adapter = (batch, context) =>
  eachFile(
    batch.files,
    batch.flags.some((flag) => /^(-s|--serial)$/.test(flag)) ? 1 : undefined,
    context,
    async (file) => {
      const log = context.newReportPath();
      // Its arguments are globs.
      const pattern = relativePath(batch.folder, file).replace(/[()[\]{}*?!]/g, '[$&]');
      const args = [...batch.flags, '--tap', pattern];
      const finished = await startRunner(['ava', 'ava'], args, withV8Coverage(batch, context), context, log);
      const events = Parser.parse(readLog(log));
      const points = events.flatMap(([event, value]) => (event === 'assert' ? (value as Result) : []));
      const failed = points.filter(({ ok }) => !ok);
      const [, plan] = events.find(([event]) => event === 'plan') ?? [];
      // The plan counts only real tests.
      const isBroken = asRecord(plan).end !== points.length || failed.some(({ name }) => OF_THE_FILE.test(name));
      if (isBroken) {
        // An assertion has failed all the same, whatever else was thrown in the file.
        const wrong = failed.filter(({ name, diag }) => asRecord(diag).assertion && !OF_THE_FILE.test(name));
        const cause = failed.find((point) => !wrong.includes(point));
        const broken = failureOf([file], cause ? messageOf(cause) : summaryOfOutput(finished));
        return { ...broken, cases: wrong.map((point) => caseOf(file, point.name, [point])) };
      }
      const cases = points.map((point) => caseOf(file, point.name, [point]));
      return settle({ files: [file] }, cases, new Map(), finished);
    },
  );

/** The project runs its files in one process, one after the other, so they may share a port. */
export const runTape: Adapter = (batch, context) =>
  eachFile(batch.files, 1, context, async (file): Promise<RunResult> => {
    const log = context.newReportPath();
    const finished = await startNode(
      [...batch.flags, join(context.root, file)],
      withV8Coverage(batch, context),
      context,
      log,
    );
    const text = readLog(log);
    // Each test is a comment with its title, followed by its assertions.
    const tests: { title: string; points: Result[] }[] = [];
    for (const [event, value] of Parser.parse(text)) {
      const title = event === 'comment' ? String(value).replace(/^# ?/, '').trim() : undefined;
      if (title !== undefined && !TAPE_TOTALS.test(title)) tests.push({ title, points: [] });
      if (event === 'assert') tests.at(-1)?.points.push(value as Result);
    }
    // The parser makes up a plan for a log without assertions.
    const hasEnded = PLAN.test(text);
    const last = hasEnded ? undefined : tests.pop();
    const cases = tests.flatMap(({ title, points }) => (points.length > 0 ? caseOf(file, title, points) : []));
    if (hasEnded) return settle({ files: [file] }, cases, new Map(), finished);
    // tape prints a title only once the test yields, so the last one of a killed run may be an earlier test's.
    if (!last || finished.code === null) return { ...failureOf([file], summaryOfOutput(finished)), cases };
    // tape catches nothing, so a test that throws ends the process.
    const message = summaryOfOutput(finished);
    const status = finished.code === 1 && /Error/.test(message) ? 'failed' : 'unfinished';
    return { cases: [...cases, { file, name: last.title, title: last.title, status, message }], errors: new Map() };
  });

function caseOf(file: string, title: string, points: readonly Result[]): CaseResult {
  const counted = points.filter(({ skip, todo }) => !skip && !todo);
  const failure = counted.find(({ ok }) => !ok);
  const status = failure ? 'failed' : counted.length > 0 ? 'passed' : 'skipped';
  return { file, name: title, title, status, message: failure && messageOf(failure) };
}

function messageOf({ name, diag }: Result): string {
  const { message, details, expected, actual } = asRecord(diag);
  const said = [message, ...Object.entries(asRecord(details)).flat()].flatMap((one) => asString(one) ?? []);
  const values = expected === undefined ? '' : `: expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`;
  // AVA quotes a thrown error's message as a string literal.
  return said.join(' ').replaceAll("\\'", "'").trim() || `${name}${values}`;
}
