// Code that is left out behind a comment, and results that are made up by their own account.
import type { Node } from 'oxc-parser';
import type { ChangedFile } from '../../../analysis/changed-file.ts';
import { isSourceFile } from '../../../common/paths.ts';
import { excerptOf, LineMap, plural, type Span, splitLines } from '../../../common/text.ts';
import type { Observation } from '../../../findings/observation.ts';
import { type Ancestors, isFunction, nodesAround, unwrap, walk } from '../../../syntax/ast.ts';
import { boundNames } from '../../../syntax/bindings.ts';
import { chainOf } from '../../../syntax/test-blocks.ts';
import type { Check } from '../../check.ts';
import type { FileContext } from '../../file-context.ts';
import { wordsIn } from '../words.ts';

interface Comment extends Span {
  readonly text: string;
  readonly line: number;
}

const CODE = String.raw`(?:code|functions?|helpers?|file|implementation|logic|methods?|class|component|imports|handlers?|cases|routes|props|body)`;
/** These say too little to count in a new file. */
const BARE_ELISION = /^[([]?(?:\.{3}|…|same as before|unchanged|no changes(?: here)?)[)\].]?$/i;
const ELISION = new RegExp(
  [
    String.raw`^(?:\.{3}|…)\s*[([]?(?:keep )?(?:the )?(?:rest of|existing|remaining|previous|original|other|same as|unchanged)\b`,
    String.raw`^[([]?(?:the )?(?:rest of|existing|remaining|previous|original|other)\b.{0,40}\b${CODE}\b.{0,20}(?:\.{3}|…|\b(?:unchanged|the same|as before|omitted|here)\W*)$`,
    String.raw`\bomitted for brevity\b`,
    BARE_ELISION.source,
    String.raw`^(?:your |the |actual )?(?:implementation|logic|code) goes here\W*$`,
  ].join('|'),
  'i',
);
const FAKE = String.raw`(?:mock(?:ed)?|fake|dummy|simulated|hard-?coded|placeholder|stub(?:bed)?|made-up)`;
/** These say that real work is missing, which matters where a made-up result follows. */
const ADMISSION = new RegExp(
  [
    String.raw`\bin (?:a |an |the )?(?:real|actual|full|production)(?:[ -]world)?\b.{0,30}\b(?:would|'d|should)\b`,
    String.raw`\b(?:real|actual) implementation\b.{0,20}\b(?:would|goes|here)\b`,
    String.raw`\b(?:for now|for (?:the )?demo|temporar(?:y|ily))\b.{0,40}\b(?:${FAKE}|simulate|always|pretend|assume success)`,
    String.raw`\b${FAKE}\b.{0,40}\b(?:for (?:now|demo)|until|tests? pass)`,
    String.raw`\bpretend (?:that )?(?:it|the \w+|we) (?:succeed|work)|\breplace (?:this )?with (?:a |the )?(?:real|actual)\b`,
    String.raw`\bwould normally (?:call|query|fetch|come from)\b|^not (?:yet )?implemented\b`,
    String.raw`^(?:return(?:ing)? )?${FAKE} (?:implementation|data|results?|response|values?|scores?)\b`,
    String.raw`\bfor now,? (?:we )?(?:just |simply )?return (?:a )?(?:success|true|fixed|static|sample)|\breturn success for now`,
    String.raw`^simulat(?:e|ed|ing) (?:an? |the )?(?:successful )?(?:api|database|db|payment|network) (?:call|request|query|response)`,
    String.raw`^(?:placeholder|stub(?:bed)?)(?:$|\s*[:-] )`,
  ].join('|'),
  'i',
);
const TO_DO = /^(?:TODO|FIXME)\b/;
const CLUE =
  /(?:\/\/|\/\*|^\s*\*).*(?:\.{3}|…|rest of|existing|remaining|previous|original|other|same as|unchanged|no changes|pretend|normally|implemented|brevity|goes here|real|actual|full|production|for now|demo|temporar|mock|fake|dummy|simulat|hard-?coded|placeholder|stub|made-up|TODO|FIXME)/im;
/** Code that is meant to pretend. */
const DOUBLE = /mock|fake|stub|dummy|demo|sample|example|seed|fixture|template|noop|simulator|sandbox/i;
const COMMENT = /(?:^|\s|\{)(\/\/+|\/\*+|(?<=^\s*)\*)\s*(.*?)\s*(?:\*\/\}?)?$/;
const MAKES_NOTHING =
  /^(Math|Date|Promise|console|JSON|Array|String|Number|Response|NextResponse|crypto|setTimeout|log|logger|sleep|delay)$/;

export const placeholderCode: Check = {
  name: 'placeholder',
  reports: ['placeholder_code'],
  files: isSourceFile,
  needsChange: true,
  looksOnlyAtChange: true,
  run: (file) => {
    const { change } = file;
    if (!change || !CLUE.test(file.text) || change.role() !== 'source' || DOUBLE.test(file.path)) return undefined;
    const found = addedComments(file, change).flatMap((comment) => judge(comment, file, change) ?? []);
    const [first] = found;
    const more = found.length > 1 ? `, and ${plural(found.length - 1, 'more such comment')} in this file` : '';
    return first && [{ ...first, evidence: { ...first.evidence, observed: first.evidence.observed + more } }];
  },
};

function addedComments({ path, text }: FileContext, change: ChangedFile): Comment[] {
  const lines = new LineMap(text);
  const comments = splitLines(text).flatMap((row, index): Comment | [] => {
    const line = index + 1;
    const match = row.length < 400 && CLUE.test(row) ? COMMENT.exec(row) : null;
    if (!match?.[2]) return [];
    const start = lines.offsetOf(line) + row.indexOf(match[1] ?? '', match.index);
    // A sentence may run on into the next line.
    const [, , next = ''] = /^\s*(\/\/|\*)\s*(.*)/.exec(lines.line(line + 1)) ?? [];
    return {
      text: ELISION.test(match[2]) ? match[2] : `${match[2]} ${next}`.trim(),
      line,
      start,
      end: lines.offsetOf(line) + row.length,
    };
  });
  const telling = comments.filter(
    (one) =>
      [ELISION, ADMISSION, TO_DO].some((pattern) => pattern.test(one.text)) &&
      change.sides.change.isAddedLine(path, one.line),
  );
  if (telling.length === 0) return [];
  // Code that only moves brings nothing new.
  const { touched, removed, baseTree } = change.sides.change;
  const oldPaths = [...touched.values(), ...removed.keys()].filter((old) => old !== undefined).filter(isSourceFile);
  baseTree().prefetch(oldPaths);
  const oldTexts = oldPaths.flatMap((old) => baseTree().read(old) ?? []);
  return telling.filter(({ start, end }) => !oldTexts.some((old) => old.includes(text.slice(start, end))));
}

function judge(comment: Comment, file: FileContext, change: ChangedFile): Observation | undefined {
  const { text, line, start, end } = comment;
  // An ordinary to-do counts only beside a return, and most need no syntax tree.
  const nearby = file.text.slice(file.text.lastIndexOf('\n', start) + 1, end + 400);
  if (!ELISION.test(text) && !ADMISSION.test(text) && !/^(\s*(\/\/|\/?\*).*\r?\n)*\s*return\b/.test(nearby))
    return undefined;
  const script =
    file.syntax().find(({ program }) => program.start <= start && start <= program.end) ?? file.syntax()[0];
  const around = script ? nodesAround(script.program, start) : [];
  if (!script || around.some(({ type }) => /^(Literal|TemplateLiteral|JSXText)$/.test(type))) return undefined;
  const report = (message: string, observed: string): Observation => ({
    category: 'placeholder_code',
    subject: excerptOf(file.text.slice(start, end), 80),
    message,
    evidence: { tool: 'oxc-parser', observed },
    start,
    end,
  });
  if (ELISION.test(text)) {
    const hunk = change.hunks().find(({ newStart, newEnd }) => newStart < line && line <= newEnd);
    const lost = hunk ? hunk.oldEnd - hunk.oldStart - (hunk.newEnd - hunk.newStart - 1) : 0;
    const isAlone = around.at(-1)?.type === 'BlockStatement' && statementsAfter(around, 0).length === 0;
    if (file.text.slice(start).startsWith('*') || (change.oldPath === undefined ? !isAlone : lost <= 0))
      return undefined;
    if (BARE_ELISION.test(text) && (change.oldPath === undefined || lost < 2)) return undefined;
    const observed =
      change.oldPath === undefined ? 'its block holds no code' : `it takes the place of ${plural(lost, 'line')}`;
    return report('A comment stands in for code that is not there.', observed);
  }

  const owner = around.findLast(isFunction);
  const names = around.flatMap((node) =>
    /^(Class|Function|Variable|Method|Property)/.test(node.type)
      ? script.code.slice(node.start, node.start + 80).split(/[({=]/, 1)
      : [],
  );
  if (!owner || names.some((name) => /^(?!.*generate).*(mock|fake|stub|dummy|noop|demo|sample|simulat)/is.test(name)))
    return undefined;
  // The comment may stand at the end of the line that it speaks of.
  const rest = statementsAfter(around, file.text.lastIndexOf('\n', start));
  const result = madeUpResultOf(rest);
  if (!result) return undefined;
  // An ordinary to-do counts only where it is all that a function does with its arguments.
  const isWholeBody = around.at(-2) === owner && rest.length === 1 && statementsAfter(around, 0).length === 1;
  const [parameters, returned] = [owner.params.flatMap(boundNames), script.code.slice(result.start, result.end)];
  const ignoresArguments = parameters.length > 0 && !wordsIn(returned).some((word) => parameters.includes(word));
  if (!ADMISSION.test(text) && !(isWholeBody && ignoresArguments)) return undefined;
  const observed = `"${excerptOf(text, 120)}" stands by ${excerptOf(returned, 80)}`;
  return report('This function makes its result up, and says so in a comment.', observed);
}

/** The `return` with which some statements end, if they get their value from nowhere. */
function madeUpResultOf(statements: readonly Node[]): Node | undefined {
  const last = statements.find(({ type }) => type === 'ReturnStatement');
  if (last?.type !== 'ReturnStatement' || !last.argument) return undefined;
  const run = statements.slice(0, statements.indexOf(last) + 1);
  const own = new Set(run.flatMap((one) => (one.type === 'VariableDeclaration' ? boundNames(one) : [])));
  let doesWork = run.some(({ type }) => !/^(VariableDeclaration|ExpressionStatement|ReturnStatement)$/.test(type));
  for (const statement of run)
    walk(statement, (node) => {
      if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return !doesWork;
      const chain = chainOf(node.callee).filter((word) => word !== 'this');
      const isPretence = chain.some(
        (word) => MAKES_NOTHING.test(word) || /mock|fake|dummy|simulate|random/i.test(word),
      );
      doesWork ||= !isPretence;
      return false;
    });
  const value = unwrap(last.argument);
  const isWrittenOut =
    value.type === 'Identifier'
      ? own.has(value.name)
      : !/^(Member|Binary|Logical|Conditional|This|Unary)Expression$/.test(value.type) || isRandom(value);
  return !doesWork && isWrittenOut && claimsSomething(last) ? last : undefined;
}

/** As `Math.random() * 100` is. */
function isRandom(value: Node): boolean {
  if (value.type !== 'BinaryExpression') return chainOf(value).join('.') === 'Math.random';
  return [value.left, value.right].every((side) => side.type === 'Literal' || isRandom(side));
}

/** An empty or negative answer passes for no success. */
function claimsSomething(statement: Node): boolean {
  const value = statement.type === 'ReturnStatement' && statement.argument ? unwrap(statement.argument) : undefined;
  if (value?.type === 'Literal') return Boolean(value.value);
  if (value?.type === 'ArrayExpression') return value.elements.length > 0;
  return value?.type === 'ObjectExpression' ? value.properties.length > 0 : value !== undefined;
}

function statementsAfter(around: Ancestors, offset: number): Node[] {
  const block = around.at(-1);
  return block?.type === 'BlockStatement' ? block.body.filter(({ start }) => start >= offset) : [];
}
