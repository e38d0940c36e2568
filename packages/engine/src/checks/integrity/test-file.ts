// One version of a test file, read only as far as a comparison asks.
import type { Node, Program } from 'oxc-parser';
import { once, unique } from '../../common/collections.ts';
import type { Span } from '../../common/text.ts';
import { type Ancestors, unwrap, walk } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { parseFile } from '../../syntax/read-facts.ts';
import { type TestBlock, testBlocksIn } from '../../syntax/test-blocks.ts';
import { compact } from './expression.ts';
import { type Assertion, assertionsOfBody, functionOf, type HelperLookUp } from './read-assertions.ts';
import { loopsAlong } from './rows.ts';
import { focusOf, type Switch, switchOf } from './switched-off.ts';
import { wordsIn } from './words.ts';

/** A test, or a named function that holds assertions. */
export interface Test extends Span {
  readonly file: string;
  /** Absent for a helper. */
  readonly block: TestBlock | undefined;
  readonly title: string;
  /** With the titles of its suites. */
  readonly name: string;
  readonly heading: Span;
  readonly text: string;
  /** Its code and its table, without title, layout and subtests. */
  readonly code: () => string;
  /** The tables and numbers outside it that it names. */
  readonly data: () => string;
  /** Its file without the tests, and where the focus is. While that stays the same, other edits do not reach the test. */
  readonly frame: () => string;
  readonly words: () => ReadonlySet<string>;
  readonly off: () => Switch | undefined;
  readonly assertions: () => readonly Assertion[];
}

export interface TestFile {
  readonly path: string;
  readonly text: string;
  /** Absent when it does not parse, so that nothing is known of its tests. */
  readonly program: Program | undefined;
  readonly tests: readonly Test[];
  readonly helpers: readonly Test[];
}

const MAY_ASSERT = /\b(expect|assert)\b|\bt\.\w+\(/;

export function readTestFile(path: string, text: string, lookUp: HelperLookUp = () => undefined): TestFile {
  const [script] = parseFile(path, text);
  if (!script || script.broken) return { path, text, program: undefined, tests: [], helpers: [] };
  const { program, code } = script;
  const blocks = testBlocksIn(program, code);
  const calls = new Set(blocks.flatMap((block) => block.path.slice(-1)));
  const focus = once(() => (/\.only\b|\bf(it|describe)\b/.test(code) ? blocks.map(focusOf).find(Boolean) : undefined));
  const frame = once(() => {
    const innermost = blocks.filter(({ hasSubtests }) => !hasSubtests);
    return ownCodeOf(program, innermost, code).replace(/[\s;]+/g, '') + String(focus()?.start);
  });
  const common = (
    body: Node,
    ancestors: Ancestors,
    written: () => string,
  ): Pick<Test, 'file' | 'code' | 'data' | 'frame' | 'words' | 'assertions'> => ({
    file: path,
    code: once(() => compact(written())),
    data: once(() => dataOf(written(), [...ancestors, body], code)),
    frame,
    words: once(() => new Set(wordsIn(written()))),
    assertions: once(() => assertionsOfBody(body, { code, ancestors, bound: new Map() }, lookUp, calls)),
  });

  const tests = blocks.map((block): Test => {
    const { start, end, title, writtenSuites, heading, body } = block;
    const off = (): Switch | undefined => {
      const only = focus();
      const isOutfocused = only && !focusOf(block) && !(start <= only.start && only.end <= end);
      return (
        switchOf(block, code) ?? (isOutfocused ? { start: only.start, end: only.end, how: 'outfocused' } : undefined)
      );
    };
    const name = [...writtenSuites, title].join(' > ');
    const written = (): string =>
      tableOf(block, code) + ownCodeOf(body, block.hasSubtests ? blocks : [], code) + argumentsOf(block, code);
    return {
      start,
      end,
      block,
      title,
      name,
      heading,
      text: code.slice(start, end),
      off: once(off),
      ...common(body, block.path, written),
    };
  });

  const helpers: Test[] = [];
  walk(program, (node, ancestors) => {
    if (calls.has(node) || node.type === 'ImportDeclaration') return false;
    const id = node.type === 'VariableDeclarator' || node.type === 'FunctionDeclaration' ? node.id : null;
    const body = id && functionOf(node);
    if (id?.type !== 'Identifier' || !body) return true;
    const written = code.slice(body.start, body.end);
    if (MAY_ASSERT.test(written))
      helpers.push({
        start: node.start,
        end: node.end,
        block: undefined,
        title: id.name,
        name: id.name,
        heading: { start: id.start, end: id.end },
        text: written,
        off: () => undefined,
        ...common(body, [...ancestors], () => written),
      });
    return false;
  });
  return { path, text, program, tests, helpers };
}

function tableOf({ path }: TestBlock, code: string): string {
  const call = path.at(-1);
  const callee = call?.type === 'CallExpression' ? unwrap(call.callee) : undefined;
  if (callee?.type === 'TaggedTemplateExpression') return code.slice(callee.quasi.start, callee.end);
  return callee?.type === 'CallExpression' ? code.slice(callee.callee.end, callee.end) : '';
}

/** What AVA hands to a macro. */
function argumentsOf({ body, end }: TestBlock, code: string): string {
  return body.type === 'Identifier' ? code.slice(body.end, end - 1) : '';
}

function dataOf(written: string, ancestors: Ancestors, code: string): string {
  const tables = loopsAlong(ancestors).map(({ table }) => code.slice(table.start, table.end));
  const values = unique(wordsIn([written, ...tables].join(' '))).flatMap((word) => {
    const declaration = declarationOf(word, ancestors);
    const value = declaration?.type === 'VariableDeclarator' && declaration.init ? unwrap(declaration.init) : undefined;
    const isData = value?.type === 'ArrayExpression' || (value?.type === 'Literal' && typeof value.value === 'number');
    return isData ? code.slice(value.start, value.end) : [];
  });
  return compact([...tables, ...values].join());
}

function ownCodeOf(body: Span, blocks: readonly TestBlock[], code: string): string {
  let own = '';
  let from = body.start;
  for (const { start, end } of blocks) {
    if (start < from || end > body.end) continue;
    own += code.slice(from, start);
    from = end;
  }
  return own + code.slice(from, body.end);
}
