// Lists the assertions that a test runs: its own, those of each row of its table, and those of its helpers.
import type { Node, TryStatement } from 'oxc-parser';
import { once } from '../../common/collections.ts';
import { excerptOf, type Span } from '../../common/text.ts';
import { type Ancestors, calleeName, isFunction, nameIn, unwrap, walk } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { chainOf } from '../../syntax/test-blocks.ts';
import type { Expectation } from './expectation.ts';
import { expectationsOf, opaqueExpectation } from './expectations.ts';
import { bind, type Expression, type Scope } from './expression.ts';
import { COUNTS_ASSERTIONS, type Guard, guardOf } from './guards.ts';
import { matcherCallsAt } from './matcher-calls.ts';
import { rowsAround } from './rows.ts';

/** The span is where the test makes it, which for a helper's is the call. */
export interface Assertion extends Span {
  readonly text: string;
  readonly expectations: readonly Expectation[];
  readonly guard?: Guard;
  /** The helper that holds it. */
  readonly helper?: string;
}

/** The function that a test helper's module exports under a name. `true` stands for one that cannot be read. */
export type HelperLookUp = (specifier: string, name: string) => Expression | true | undefined;

const ASSERTING_CALL =
  /assert|expect|^(should|must|verify|ensure|check)($|[A-Z])|^(get|find)(All)?By[A-Z]|^waitFor(?!Timeout)\w|snapshot|^fail$/i;
/** The subject of a `try` that fails its test unless something is thrown. */
export const BY_HAND = '<thrown>';
const MAX_HELPER_DEPTH = 2;
const MAX_ASSERTIONS = 2000;

/** A body that is only a name stands for a helper, which AVA calls with its context and the test's other arguments. */
export function assertionsOfBody(
  body: Node,
  scope: Scope,
  lookUp: HelperLookUp,
  excluded: ReadonlySet<Node>,
): Assertion[] {
  const test = scope.ancestors.at(-1);
  if (body.type !== 'Identifier' || test?.type !== 'CallExpression') return assertionsIn(body, scope, lookUp, excluded);
  const helper = helperOf([body.name], scope.ancestors, scope.code, lookUp);
  if (typeof helper !== 'object') return [];
  const args = test.arguments.filter(({ start }) => start > body.start).map((node) => ({ node, scope }));
  const place = { start: body.start, end: test.end, helper: body.name };
  return ofHelper(helper, [undefined, ...args], lookUp, 0).map((one) => ({ ...one, ...place }));
}

/** The function that a declaration gives its name to, also inside AVA's `test.macro(…)`. */
export function functionOf(declaration: Node | undefined): Node | undefined {
  const value = declaration?.type === 'VariableDeclarator' && declaration.init ? unwrap(declaration.init) : declaration;
  const node = value?.type === 'CallExpression' && calleeName(value) === 'macro' ? value.arguments[0] : value;
  return node && isFunction(node) ? node : undefined;
}

/** `scope` holds the nodes around `root`. Nothing inside the `excluded` nodes is read. */
function assertionsIn(
  root: Node,
  scope: Scope,
  lookUp: HelperLookUp,
  excluded: ReadonlySet<Node> = new Set(),
  depth = 0,
): Assertion[] {
  const found: Assertion[] = [];
  walk(root, (node, inner) => {
    if (found.length > MAX_ASSERTIONS || excluded.has(node)) return false;
    const parent = inner.at(-1);
    if (parent?.type === 'BlockStatement' && isAfterReturn(node, parent.body)) return false;
    if (node.type === 'TryStatement' && demandsThrow(node, root, scope.code))
      found.push({ start: node.start, end: node.end, text: 'try', expectations: [opaqueExpectation(BY_HAND, [])] });
    if (node.type !== 'CallExpression' && (node.type !== 'MemberExpression' || parent?.type === 'MemberExpression'))
      return true;
    if (node.type === 'MemberExpression' && parent?.type === 'CallExpression' && parent.callee === node) return true;
    const around = once(() => [...scope.ancestors, ...inner]);
    const calls = matcherCallsAt(node, around);
    const [call] = calls;
    if (!call && node.type !== 'CallExpression') return true;
    const ancestors = around();
    const helper =
      call || node.type !== 'CallExpression'
        ? undefined
        : helperOf(chainOf(node.callee), ancestors, scope.code, lookUp);
    if (!call && !helper) return true;

    const place = { start: node.start, end: node.end, guard: guardOf(node, inner, scope.code) };
    const text = excerptOf(scope.code.slice(node.start, node.end), 1000);
    for (const row of rowsAround({ ...scope, ancestors })) {
      if (call) found.push({ ...place, text, expectations: calls.flatMap((one) => expectationsOf(one, row)) });
      if (!helper || node.type !== 'CallExpression') continue;
      const [name, args] = [calleeName(node) ?? '', node.arguments.map((argument) => ({ node: argument, scope: row }))];
      if (helper === true) found.push({ ...place, text, expectations: [opaqueExpectation(name, args)] });
      // A function inside the test has been read where it stands.
      else if (depth < MAX_HELPER_DEPTH && !(helper.scope.code === scope.code && isInside(helper.node, root)))
        for (const one of ofHelper(helper, args, lookUp, depth))
          found.push({ ...one, ...place, guard: place.guard ?? one.guard, helper: name });
    }
    // A matcher's chain holds no other assertion, but its arguments may.
    if (call && node.type === 'CallExpression')
      for (const argument of [call.actual, ...call.args].flatMap(functionsIn))
        found.push(...assertionsIn(argument, { ...scope, ancestors }, lookUp, excluded, depth));
    return !call;
  });
  return found;
}

/** The outermost ones, such as the hooks among the options of a call. */
function functionsIn(root: Node): Node[] {
  const found: Node[] = [];
  walk(root, (node) => {
    if (isFunction(node)) found.push(node);
    return !isFunction(node);
  });
  return found;
}

function isAfterReturn(statement: Node, siblings: readonly Node[]): boolean {
  const isHoisted = statement.type === 'FunctionDeclaration';
  return !isHoisted && siblings.some(({ type, end }) => type === 'ReturnStatement' && end <= statement.start);
}

function demandsThrow({ block, handler }: TryStatement, test: Node, code: string): boolean {
  const last = block.body.at(-1);
  const fails =
    last !== undefined &&
    /^(throw\b|expect\.(fail|unreachable)\(|expect\((true|false)\))/.test(code.slice(last.start, last.end));
  return handler !== null && (fails || COUNTS_ASSERTIONS.test(code.slice(test.start, test.end)));
}

function ofHelper(
  { node, scope }: Expression,
  args: (Expression | undefined)[],
  lookUp: HelperLookUp,
  depth: number,
): Assertion[] {
  const bound = new Map<string, Expression>();
  for (const [index, parameter] of (isFunction(node) ? node.params : []).entries()) bind(parameter, args[index], bound);
  return assertionsIn(node, { ...scope, bound }, lookUp, new Set(), depth + 1);
}

function helperOf(
  chain: readonly string[],
  ancestors: Ancestors,
  code: string,
  lookUp: HelperLookUp,
): Expression | true | undefined {
  const [root = ''] = chain;
  if (root === 'expect' || root === 'console') return undefined;
  const declaration = declarationOf(root, ancestors);
  const own = functionOf(declaration);
  const isParameter = own !== undefined && ancestors.includes(own);
  if (chain.length === 1 && own && !isParameter)
    return { node: own, scope: { code, ancestors: ancestors.filter((one) => isInside(own, one)), bound: new Map() } };
  if (chain.length === 1 && declaration?.type === 'ImportDeclaration') {
    const specifier = declaration.specifiers.find(({ local }) => local.name === root);
    const name = specifier && 'imported' in specifier ? nameIn(specifier.imported) : 'default';
    const imported = lookUp(declaration.source.value, name ?? root);
    if (imported) return imported;
  }
  const isQuery = root === 'cy' && chain.at(-1) === 'contains';
  return isQuery || ASSERTING_CALL.test(chain.at(-1) ?? '') || chain.includes('assert') || undefined;
}

function isInside(inner: Span, outer: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end && inner !== outer;
}
