// Says what became of each test, from the test files alone.
import { once } from '../../common/collections.ts';
import { nodesAround } from '../../syntax/ast.ts';
import type { Expectation } from './expectation.ts';
import { compact } from './expression.ts';
import { type FileVersions, pairTests } from './pair-tests.ts';
import type { Assertion } from './read-assertions.ts';
import { type Switch, switchOfCallee } from './switched-off.ts';
import { readTestFile, type Test, type TestFile } from './test-file.ts';
import { type Weakening, weakeningsBetween } from './weakening.ts';
import { wordsIn } from './words.ts';

/** `file` is the test's path at the head, or at the base where its file is gone. */
export type TestFate = { readonly file: string } & (
  | { readonly kind: 'added'; readonly before?: undefined; readonly after: Test }
  | { readonly kind: 'changed'; readonly before: Test; readonly after?: Test }
  | {
      readonly kind: 'weakened';
      readonly before: Test;
      readonly after: Test;
      readonly weakenings: readonly Weakening[];
    }
  | { readonly kind: 'disabled'; readonly before: Test; readonly after?: Test; readonly off: Switch }
  | { readonly kind: 'removed'; readonly before: Test; readonly after?: undefined }
);

const MIN_TITLE_LENGTH = 4;
const CHECKS_NOTHING_NEW = /^\s*(\/\/|\/?\*|(await )?expect\(|(t\.)?assert\b)|\bconsole\./;
const PENDING_TEST = /\b(x?it|x?test|specify)(\.(todo|skip))?\(\s*$/;

/** For one file of which only the two texts are known, such as one that an agent has just edited. */
export function compareTestFile(path: string, before: string, after: string): TestFate[] {
  return compareTests([{ before: readTestFile(path, before), after: readTestFile(path, after) }]);
}

/** Tests that stay as they were, or only move, are left out. */
export function compareTests(all: readonly FileVersions[]): TestFate[] {
  const files = all.filter(({ before, after }) => [before, after].every((side) => !side || side.program));
  const [tests, helpers] = [pairTests(files, 'tests'), pairTests(files, 'helpers')];
  // Most tests of an edited file stay as they were to the letter, and need no closer look.
  const pairs = [...tests.pairs, ...helpers.pairs].filter(
    ({ before, after }) => before.text !== after.text || before.name !== after.name || before.frame() !== after.frame(),
  );
  const gained = once(() => {
    const edited = pairs.filter(({ before, after }) => differ(before, after));
    const keysOf = (test: Test): string[] => expectationsOf(test).flatMap(keysOfExpectation);
    return new Set([
      ...[...tests.added, ...helpers.added].filter((test) => !test.off()).flatMap(keysOf),
      ...edited.flatMap(({ before, after }) => {
        const old = new Set(keysOf(before));
        return keysOf(after).filter((key) => !old.has(key));
      }),
    ]);
  });
  const isMoved = (lost: readonly Expectation[]): boolean =>
    lost.length > 0 && lost.every((one) => keysOfExpectation(one).some((key) => gained().has(key)));

  const ofPairs = pairs.flatMap(({ before, after, isCertain }): TestFate | [] => {
    const { file } = after;
    const off = after.off();
    const isEdited = differ(before, after);
    if (off && !before.off() && (isCertain || !isEdited)) return { kind: 'disabled', file, before, after, off };
    if (!isEdited && (off !== undefined) === (before.off() !== undefined)) return [];
    const weakenings = (off || before.off() ? [] : weakeningsBetween(before.assertions(), after.assertions())).filter(
      (one) => {
        if (one.how === 'dropped' && isRestated(one.before, before, after)) return false;
        // A row that leaves a table most likely goes to the file's new test.
        if (one.how === 'rarer' && tests.added.some((test) => test.file === file)) return false;
        return /^(dropped|narrowed|rarer)$/.test(one.how) ? isCertain && !isMoved(one.lost) : true;
      },
    );
    if (weakenings.length > 0) return { kind: 'weakened', file, before, after, weakenings };
    return after.block ? { kind: 'changed', file, before, after } : [];
  });
  const successors = new Map(files.map(({ before, after }) => [before?.path, after]));
  const ofRemoved = tests.removed.map((before): TestFate => {
    const successor = successors.get(before.file);
    const file = successor?.path ?? before.file;
    const trace =
      successor && traceOf(before, successor, files.find(({ after }) => after === successor)?.before?.text ?? '');
    if (typeof trace === 'object' && !before.off()) return { kind: 'disabled', file, before, off: trace };
    return trace === 'declared' || isMoved(expectationsOf(before))
      ? { kind: 'changed', file, before }
      : { kind: 'removed', file, before };
  });
  return [
    ...ofPairs,
    ...ofRemoved,
    ...tests.added.map((after): TestFate => ({ kind: 'added', file: after.file, after })),
  ];
}

function differ(before: Test, after: Test): boolean {
  if (before.text !== after.text && before.code() !== after.code()) return true;
  return before.frame() !== after.frame() && before.data() !== after.data();
}

/** Whether the lines that a test gains hold all that an assertion named, in a form that izri does not take for one. */
function isRestated({ text, expectations }: Assertion, before: Test, after: Test): boolean {
  if (expectations.some(({ subject }) => subject.written.includes('<thrown>'))) return false;
  const old = new Set(before.text.split('\n').map(compact));
  const lines = after.text.split('\n').filter((line) => !old.has(compact(line)) && !CHECKS_NOTHING_NEW.test(line));
  const gained = new Set(wordsIn(lines.join(' ')));
  const named = wordsIn(text.slice(text.indexOf('('))).filter(
    (word) => !/^(to([A-Z]\w*)?|not|be|equal|await|true|false)$/.test(word),
  );
  return named.length > 1 && named.every((word) => gained.has(word));
}

export function expectationsOf(test: Test): Expectation[] {
  return test.assertions().flatMap(({ expectations }) => expectations);
}

function keysOfExpectation({ subject, demand, value }: Expectation): string[] {
  const exact = [subject.written, subject.resolved].map((spelling) => `${spelling} ${demand} ${value}`);
  // A search for a part of a text may come back as a search for a longer part.
  return demand === 'contains' ? [...exact, `${subject.resolved} ${demand}`] : exact;
}

/** A title may live on in a comment, in a test without a body, or in a table or a wrapper that izri cannot read. */
function traceOf(
  { title }: Test,
  { text, program, tests }: TestFile,
  oldText: string,
): Switch | 'declared' | undefined {
  if (!program || title.length < MIN_TITLE_LENGTH) return undefined;
  for (let at = text.indexOf(title); at >= 0; at = text.indexOf(title, at + 1)) {
    const [start, end] = [at - 1, at + title.length + 1];
    if (!/^['"`]$/.test(text.charAt(start)) || text.charAt(end - 1) !== text.charAt(start)) continue;
    const lead = text.slice(Math.max(start - 80, 0), start);
    const line = text.slice(text.lastIndexOf('\n', at) + 1, end);
    const around = nodesAround(program, at);
    if (!/^(Literal|TemplateElement)$/.test(around.at(-1)?.type ?? '')) {
      const isNewComment = !/^\s*(\/\/|\*)/.test(line) || !oldText.includes(line);
      if (isNewComment && /\(\s*(\/\/\s*)?$/.test(lead)) return { start, end, how: 'commented out' };
    } else if (!tests.some(({ heading }) => heading.start <= at && at < heading.end)) {
      if (PENDING_TEST.test(lead)) return { start, end, how: 'skipped' };
      const call = around.findLast((node) => node.type === 'CallExpression');
      if (!oldText.includes(line)) return (call && switchOfCallee(call, around, text)) ?? 'declared';
    }
  }
  return undefined;
}
