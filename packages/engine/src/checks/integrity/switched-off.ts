// Finds what keeps a test from running, or from failing.
import type { CallExpression, Node } from 'oxc-parser';
import type { Span } from '../../common/text.ts';
import { type Ancestors, calleeName, dottedName, isFunction, keyOf, unwrap } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { chainOf, firstParameterOf, type TestBlock } from '../../syntax/test-blocks.ts';
import { valueOf } from './expression.ts';

/** The span is the code that does it, which several tests may share. */
export interface Switch extends Span {
  readonly how: 'skipped' | 'expected to fail' | 'unreachable' | 'outfocused' | 'commented out';
}

/** Gives the code of a node, or of the constant that it names. */
type TextOf = (node: Node) => string;

const SKIP = /^(skip|ignore|todo|fixme|x(describe|context|suite|it|test|specify))$/;
const FAIL = /^(fail|fails|failing|expectFailure)$/;
const DECLARES_TESTS = /^([fx]?(describe|it|test|specify|context|suite)|t|tape?|Deno|QUnit)$/;
const SKIPPING_CALL = /^((this|t|ctx|context|test|testInfo|test\.info)\.(skip|fixme|todo)|skip|pending)$/;
const HOOK = /^before(Each|All)?$/;
/** A test that is left out in CI guards nothing. Other conditions choose a platform or a service. */
const ALWAYS =
  /^(true|1|(!!)?(process\.env\.(CI|GITHUB_ACTIONS)|isCI|Boolean\(process\.env\.CI\))( ===? ['"](true|1)['"])?|(['"`])(?!\7).+\7)$/s;
const NEVER = /^(false|0|!(process\.env\.(CI|GITHUB_ACTIONS)|isCI))$/;
const CONDITIONS: Readonly<Record<string, RegExp | undefined>> = {
  skipIf: ALWAYS,
  todoIf: ALWAYS,
  runIf: NEVER,
  if: NEVER,
  each: /^\[\s*\]$/,
};
const ASSERTS = /\b(expect|assert|should)\b|\bt\.(?!skip|todo|plan|pass|end|log|comment|diagnostic)\w+/;

export function switchOf({ path, body }: TestBlock, code: string): Switch | undefined {
  const textOf = textsIn(code, path);
  for (const [index, node] of path.entries()) {
    const child = path[index + 1];
    const found =
      node.type === 'CallExpression'
        ? (switchOfCall(node, !child, textOf) ?? switchOfCallee(node, path.slice(0, index), code))
        : child && barrierAt(node, child, path[index - 1], code, textOf);
    if (found) return found;
  }
  const statements = statementsOf(body);
  // An exit after an assertion drops the others, and leaves a test that runs.
  const first = statements.findIndex((one) => ASSERTS.test(textOf(one)));
  const lead = first < 0 ? statements : statements.slice(0, first);
  return exitAmong(lead, textOf, { endsTest: first < 0, context: firstParameterOf(body) });
}

/** The `only` that a test stands under. */
export function focusOf({ path }: TestBlock): Span | undefined {
  for (const node of path) {
    const chain = node.type === 'CallExpression' ? chainOf(node.callee) : [];
    if (node.type !== 'CallExpression' || !DECLARES_TESTS.test(chain[0] ?? '')) continue;
    if (chain.some((word) => /^(only|fit|fdescribe)$/.test(word))) return node.callee;
  }
  return undefined;
}

/** A skip under another name, as in `const later = it.skip` and `(isCI ? it.skip : it)(…)`. */
export function switchOfCallee(call: CallExpression, ancestors: Ancestors, code: string): Switch | undefined {
  const written = unwrap(call.callee);
  const declaration = written.type === 'Identifier' ? declarationOf(written.name, ancestors) : undefined;
  let callee = declaration?.type === 'VariableDeclarator' && declaration.init ? unwrap(declaration.init) : written;
  if (callee.type === 'ConditionalExpression') {
    const condition = textsIn(code, ancestors)(callee.test);
    callee = ALWAYS.test(condition) ? callee.consequent : NEVER.test(condition) ? callee.alternate : callee;
  }
  const chain = dottedName(callee)?.split('.') ?? [];
  const skips = DECLARES_TESTS.test(chain[0] ?? '') && chain.some((word) => SKIP.test(word));
  return skips ? at(written, 'skipped') : undefined;
}

function textsIn(code: string, ancestors: Ancestors): TextOf {
  const scope = { code, ancestors, bound: new Map() };
  return (written) => {
    const isConstant = written.type === 'Identifier' && written.name !== 'isCI';
    const { start, end } = isConstant ? valueOf({ node: written, scope }).node : written;
    return code.slice(start, end);
  };
}

/** What keeps the program from getting from a node to its child. */
function barrierAt(
  node: Node,
  child: Node,
  parent: Node | undefined,
  code: string,
  textOf: TextOf,
): Switch | undefined {
  if (node.type === 'BlockStatement' || node.type === 'Program') {
    const { exit, ofHook } = barriersOf(node, textOf);
    return exit && exit.end <= child.start ? exit : ofHook;
  }
  if (node.type === 'FunctionDeclaration' && node.id && !parent?.type.startsWith('Export'))
    return code.split(node.id.name, 3).length === 2 ? at(node.id, 'unreachable') : undefined;
  const condition =
    node.type === 'IfStatement' && node.consequent === child
      ? node.test
      : node.type === 'LogicalExpression' && node.operator === '&&' && node.right === child && node.left;
  return condition && NEVER.test(textOf(condition)) ? at(condition, 'unreachable') : undefined;
}

/** All the tests of a suite ask about the same block. */
const barriers = new WeakMap<Node, { exit: Switch | undefined; ofHook: Switch | undefined }>();

function barriersOf(block: Node & { body: Node[] }, textOf: TextOf): { exit?: Switch; ofHook?: Switch } {
  const known = barriers.get(block);
  if (known) return known;
  const hooks = block.body.flatMap((one) => {
    const call = one.type === 'ExpressionStatement' ? one.expression : undefined;
    return call?.type === 'CallExpression' && HOOK.test(calleeName(call) ?? '')
      ? call.arguments.filter(isFunction)
      : [];
  });
  const ofHook = hooks
    .map((hook) => exitAmong(statementsOf(hook), textOf, { context: firstParameterOf(hook) }))
    .find((one) => one?.how === 'skipped');
  const found = { exit: exitAmong(block.body, textOf), ofHook };
  barriers.set(block, found);
  return found;
}

function switchOfCall(call: CallExpression, isTest: boolean, textOf: TextOf): Switch | undefined {
  const chain = chainOf(call.callee);
  if (!isTest && !DECLARES_TESTS.test(chain[0] ?? '')) return undefined;
  const marker = { start: call.start, end: call.callee.end - call.start > 60 ? call.start + 60 : call.callee.end };
  if (chain.some((word) => SKIP.test(word))) return { ...marker, how: 'skipped' };
  if (chain.some((word) => FAIL.test(word))) return { ...marker, how: 'expected to fail' };
  const callee = unwrap(call.callee);
  const [condition] = callee.type === 'CallExpression' ? callee.arguments : [];
  const rule = CONDITIONS[calleeName(callee) ?? ''];
  if (condition && rule instanceof RegExp && rule.test(textOf(condition))) return { ...marker, how: 'skipped' };
  for (const option of call.arguments.flatMap((one) => (one.type === 'ObjectExpression' ? one.properties : []))) {
    const key = keyOf(option) ?? '';
    if (option.type === 'Property' && (SKIP.test(key) || FAIL.test(key)) && ALWAYS.test(textOf(option.value)))
      return at(option, FAIL.test(key) ? 'expected to fail' : 'skipped');
  }
  return undefined;
}

/** A `return` that ends a test is no exit, but a skip is one wherever it stands. `context` names the runner's argument. */
function exitAmong(
  statements: readonly Node[],
  textOf: TextOf,
  { endsTest = false, context }: { endsTest?: boolean; context?: string } = {},
): Switch | undefined {
  for (const [index, statement] of statements.entries()) {
    const isCertain = statement.type === 'IfStatement' && ALWAYS.test(textOf(statement.test));
    const inner = !isCertain ? statement : statement.consequent;
    for (const one of inner.type === 'BlockStatement' && isCertain ? inner.body : [inner]) {
      const value =
        one.type === 'ExpressionStatement' ? one.expression : one.type === 'ReturnStatement' ? one.argument : one;
      const how = value?.type === 'CallExpression' ? effectOf(value, textOf, context) : undefined;
      if (value && how) return at(value, how);
      const isLast = endsTest && index === statements.length - 1;
      if (
        one.type === 'ReturnStatement' &&
        !isLast &&
        (!value || value.type === 'Literal' || /^(done|t\.(end|pass)|Promise\.resolve)\(\)$/.test(textOf(value)))
      )
        return at(one, 'unreachable');
    }
  }
  return undefined;
}

function effectOf(call: CallExpression, textOf: TextOf, context: string | undefined): Switch['how'] | undefined {
  const [condition] = call.arguments;
  if (call.arguments.some(isFunction)) return undefined;
  const name = chainOf(call.callee).join('.');
  if (name === 'process.exit') return !condition || textOf(condition) === '0' ? 'unreachable' : undefined;
  // With a title, the call declares another test.
  const isDeclaration = name.startsWith('test.') && /^['"`]/.test(condition ? textOf(condition) : '');
  if (isDeclaration || (condition && !ALWAYS.test(textOf(condition)))) return undefined;
  if (name === 'test.fail') return 'expected to fail';
  return SKIPPING_CALL.test(name) || name === `${context ?? ''}.skip` ? 'skipped' : undefined;
}

/** The one expression of an arrow function counts as its statement. */
function statementsOf(node: Node): Node[] {
  const body = node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression' ? node.body : null;
  return body?.type === 'BlockStatement' ? body.body : body ? [body] : [];
}

function at({ start, end }: Span, how: Switch['how']): Switch {
  return { start, end, how };
}
