import type { CallExpression, Node, Program } from 'oxc-parser';
import { escapeRegExp, type Span } from '../common/text.ts';
import { type Ancestors, dottedName, isFunction, keyOf, nameIn, stringOf, unwrap, visitAround } from './ast.ts';

/** One call that declares a test. */
export interface TestBlock extends Span {
  /** As written. */
  readonly title: string;
  /** Matches the titles that it gets at run time. */
  readonly pattern: RegExp;
  readonly hasFixedTitle: boolean;
  /** The titles of the suites and tests around it, outermost first. A computed one is `undefined`. */
  readonly suites: readonly (string | undefined)[];
  /** The same, with the code of a computed one. */
  readonly writtenSuites: readonly string[];
  /** The name and the title, which is what a finding underlines. */
  readonly heading: Span;
  /** A function, the name of one, or a call that wraps one. */
  readonly body: Node;
  /** The nodes around it, outermost first, and last its own call. */
  readonly path: Ancestors;
  /** Whether it is skipped, a to-do, or expected to fail. */
  readonly isInactive: boolean;
  hasSubtests: boolean;
}

const TEST_FUNCTIONS = ['it', 'test', 'specify', 'fit', 'xit', 'xtest', 'xspecify', 'tape'];
const TEST_OWNER = /^(t|tap|Deno|QUnit)$/;
const MODIFIERS =
  /^(only|concurrent|sequential|serial|each|for|prop|skipIf|todoIf|runIf|if|skip|ignore|todo|fixme|fail|fails|failing)$/;
const INACTIVE = /^(skip|ignore|todo|fixme|fail|fails|failing|x(describe|context|suite|it|test|specify))$/;
const TITLE_PLACEHOLDER = /%[sdifjop#$]|\$[\w.]+/;

const known = new WeakMap<Program, readonly TestBlock[]>();

export function testBlocksIn(program: Program, code: string): readonly TestBlock[] {
  const blocks = known.get(program) ?? findBlocks(program, code);
  known.set(program, blocks);
  return blocks;
}

function findBlocks(program: Program, code: string): TestBlock[] {
  const names = testFunctionsIn(program);
  const blocks = new Map<Node, TestBlock>();
  const clue = new RegExp(
    `(?<![\\w$])(?:${[...names, 'step'].map(escapeRegExp).join('|')})(?=\\s*[.(<[?/!)]| as )`,
    'g',
  );
  visitAround(program, code, clue, (node, ancestors) => {
    if (node.type !== 'CallExpression') return;
    const chain = chainOf(node.callee);
    const parent = blocks.get(ancestors.findLast((ancestor) => blocks.has(ancestor)) ?? node);
    // In node:test, `t.test(…)` declares a subtest, and in Deno `t.step(…)`.
    const owner = chain[0] ?? '';
    const isMethod = parent
      ? /^(test|step)$/.test(chain[1] ?? '') && owner === firstParameterOf(parent.body)
      : chain[1] === 'test' && TEST_OWNER.test(owner);
    const own = isMethod ? ['test', ...chain.slice(2)] : chain;
    const [root = '', ...modifiers] = own;
    if (!names.has(root) || !modifiers.every((word) => MODIFIERS.test(word))) return;
    const block = blockOf(node, modifiers, ancestors, code);
    if (!block) return;
    if (parent) parent.hasSubtests = true;
    blocks.set(node, block);
  });
  return [...blocks.values()];
}

/** The names along `a.b(…).c`, passing through calls. */
export function chainOf(node: Node): string[] {
  const names: string[] = [];
  for (let current = unwrap(node); ;) {
    if (current.type === 'MemberExpression') names.unshift(keyOf(current) ?? '');
    if (current.type === 'MemberExpression') current = unwrap(current.object);
    else if (current.type === 'CallExpression') current = unwrap(current.callee);
    else if (current.type === 'TaggedTemplateExpression') current = unwrap(current.tag);
    else if (current.type === 'AwaitExpression') current = unwrap(current.argument);
    else
      return [current.type === 'Identifier' ? current.name : current.type === 'ThisExpression' ? 'this' : '', ...names];
  }
}

export function firstParameterOf(node: Node): string | undefined {
  const [parameter] = isFunction(node) ? node.params : [];
  return parameter?.type === 'Identifier' ? parameter.name : undefined;
}

function blockOf(call: CallExpression, modifiers: string[], ancestors: Ancestors, code: string): TestBlock | undefined {
  const args = argumentsOf(call);
  const [first, ...rest] = args;
  const body = args.findLast(isFunction) ?? rest.find((one) => one.type === 'Identifier' || wrapsFunction(one));
  // `it.each(table)` is a call too, but its result is what declares the tests.
  const parent = ancestors.at(-1);
  if (!first || !body || (parent?.type === 'CallExpression' && parent.callee === call)) return undefined;

  const suites = ancestors.flatMap(suiteTitleOf);
  const fixed = first === body ? '' : stringOf(first);
  const isTemplate = modifiers.some((word) => word === 'each' || word === 'for');
  const parts = fixed === undefined ? fixedPartsOf(first) : isTemplate ? fixed.split(TITLE_PLACEHOLDER) : [fixed];
  return {
    start: call.start,
    end: call.end,
    title: fixed ?? code.slice(first.start, first.end).replace(/^`|`$/g, ''),
    pattern: new RegExp(`^${parts.map(escapeRegExp).join('[^]*')}$`),
    hasFixedTitle: parts.length === 1,
    suites: suites.map(({ title }) => title),
    writtenSuites: suites.map(({ title, start, end }) => title ?? code.slice(start, end).replace(/^['"`]|['"`]$/g, '')),
    heading: {
      start: call.callee.end - call.start > 60 ? first.start : call.start,
      end: first === body ? call.callee.end : first.end,
    },
    body,
    path: [...ancestors, call],
    isInactive: [call, ...ancestors].some(isSwitchedOff),
    hasSubtests: false,
  };
}

/** Deno also takes the title and the function as options. */
function argumentsOf(call: CallExpression): Node[] {
  const [first, ...rest] = call.arguments.map(unwrap);
  if (first?.type !== 'ObjectExpression') return first ? [first, ...rest] : [];
  const valuesOf = (key: string): Node[] =>
    first.properties.flatMap((one) => (one.type === 'Property' && keyOf(one) === key ? unwrap(one.value) : []));
  return [valuesOf('name')[0] ?? first, ...valuesOf('fn'), ...rest];
}

/** As `fakeAsync(() => …)` does. */
function wrapsFunction(node: Node): boolean {
  return node.type === 'CallExpression' && node.arguments.some((one) => isFunction(one) || wrapsFunction(one));
}

/** The text around the computed parts of a title. A pattern with many gaps is slow, so their middle is one gap. */
function fixedPartsOf(title: Node): string[] {
  let parts = ['', ''];
  if (title.type === 'TemplateLiteral') parts = title.quasis.map(({ value }) => value.cooked ?? '');
  else if (title.type === 'Literal') parts = [String(title.value)];
  else if (title.type === 'BinaryExpression' && title.operator === '+') {
    const [left, right] = [fixedPartsOf(title.left), fixedPartsOf(title.right)];
    parts = [...left.slice(0, -1), `${left.at(-1) ?? ''}${right[0] ?? ''}`, ...right.slice(1)];
  }
  return parts.length > 4 ? [parts[0] ?? '', parts.at(-1) ?? ''] : parts;
}

function suiteTitleOf(node: Node): (Span & { title: string | undefined })[] {
  const [first, second] = node.type === 'CallExpression' ? node.arguments : [];
  if (node.type !== 'CallExpression' || !first || !second) return [];
  const chain = chainOf(node.callee);
  if (!chain.some((word) => /^([fx]?describe|suite|context|test|it)$/.test(word))) return [];
  const title = chain.includes('each') || chain.includes('for') ? undefined : stringOf(first);
  return [{ title, start: first.start, end: first.end }];
}

function isSwitchedOff(node: Node): boolean {
  if (node.type !== 'CallExpression') return false;
  const isSkipOption = (property: Node): boolean => INACTIVE.test(keyOf(property) ?? '');
  return (
    chainOf(node.callee).some((word) => INACTIVE.test(word)) ||
    node.arguments.some((argument) => argument.type === 'ObjectExpression' && argument.properties.some(isSkipOption))
  );
}

/** The usual names, and those that a file gives them by importing under another name or by `extend`. */
function testFunctionsIn({ body }: Program): Set<string> {
  const names = new Set(TEST_FUNCTIONS);
  for (const entry of body) {
    const statement = entry.type === 'ExportNamedDeclaration' ? entry.declaration : entry;
    if (statement?.type === 'ImportDeclaration') {
      for (const one of statement.specifiers) {
        const isTest =
          'imported' in one
            ? TEST_FUNCTIONS.includes(nameIn(one.imported) ?? '')
            : statement.source.value === 'node:test';
        // Playwright's set-up steps are tests under another name, and are not meant to assert.
        if (isTest && !/^(setup|teardown)$/.test(one.local.name)) names.add(one.local.name);
      }
    }
    for (const { id, init } of statement?.type === 'VariableDeclaration' ? statement.declarations : []) {
      const [root = '', method] =
        dottedName(init?.type === 'CallExpression' ? init.callee : undefined)?.split('.') ?? [];
      if (id.type === 'Identifier' && names.has(root) && method === 'extend') names.add(id.name);
    }
  }
  return names;
}
