// Finds what keeps an assertion from failing its test.
import type { Node } from 'oxc-parser';
import { type Ancestors, calleeName, isFunction } from '../../syntax/ast.ts';

export type Guard = { readonly kind: 'swallowed' } | { readonly kind: 'conditional'; readonly condition: string };

export const COUNTS_ASSERTIONS = /\.(assertions|hasAssertions|plan)\(|\bplan: \d/;
const PASSES_FAILURE_ON = /\b(throw|expect|assert\w*|fail\w*|reject|done|t\.\w+|exit)\b|=\s*\w+;?\s*$|\.push\(/m;
const ENDS_TEST = /\b(done|resolve)\(\)/;
const RETURNS = /\breturn;?\s*\}?$/;
/** What a handler may hold that passes whatever it has caught. */
const NEVER_FAILS =
  /\/\/.*|\b(console\.\w+|t\.(pass|log|comment|diagnostic))\([^;\n]*\)|\bexpect\((true\)\.toBe\(true|\w+\)\.toBe(Defined|Truthy)\()\)/g;

/** `ancestors` start at the test's function. */
export function guardOf(assertion: Node, ancestors: Ancestors, code: string): Guard | undefined {
  const textOf = (node: Node): string => code.slice(node.start, node.end);
  const swallows = (handler: Node): boolean => !PASSES_FAILURE_ON.test(textOf(handler).replace(NEVER_FAILS, ''));
  let guard: Guard | undefined;
  for (const [index, node] of ancestors.entries()) {
    const child = ancestors[index + 1] ?? assertion;
    if (node.type === 'TryStatement' && node.block === child && node.handler && swallows(node.handler.body))
      return { kind: 'swallowed' };
    const [handler] = node.type === 'CallExpression' && node.callee === child ? node.arguments : [];
    if (handler && calleeName(node) === 'catch' && isFunction(handler) && swallows(handler))
      return { kind: 'swallowed' };
    const condition = conditionAt(node, child, textOf);
    if (condition) guard = { kind: 'conditional', condition: textOf(condition) };
  }
  // A test that counts its assertions fails when one is passed over.
  return guard && ancestors[0] && COUNTS_ASSERTIONS.test(textOf(ancestors[0])) ? undefined : guard;
}

/** The condition under which `child` is passed over, with nothing in its place. */
function conditionAt(node: Node, child: Node, textOf: (node: Node) => string): Node | undefined {
  if (node.type === 'IfStatement' && node.consequent === child) {
    // After a branch that returns, the rest of the function is the other branch.
    const hasOther = node.alternate ? PASSES_FAILURE_ON.test(textOf(node.alternate)) : RETURNS.test(textOf(child));
    // A test that ends only in this branch cannot pass without it.
    return hasOther || ENDS_TEST.test(textOf(child)) ? undefined : node.test;
  }
  if (node.type === 'LogicalExpression' && node.right === child) return node.left;
  if (node.type !== 'BlockStatement') return undefined;
  const exit = node.body.find(
    (one) =>
      one.end <= child.start &&
      one.type === 'IfStatement' &&
      RETURNS.test(textOf(one.consequent)) &&
      !PASSES_FAILURE_ON.test(textOf(one.consequent)),
  );
  return exit?.type === 'IfStatement' ? exit.test : undefined;
}
