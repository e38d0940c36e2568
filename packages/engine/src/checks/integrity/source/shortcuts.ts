// The branches of a function that give a constant under a condition.
import type { Node } from 'oxc-parser';
import {
  type Ancestors,
  dottedName,
  isFunction,
  keyOf,
  nameIn,
  unwrap,
  visitAround,
  walk,
} from '../../../syntax/ast.ts';
import { declarationOf } from '../../../syntax/bindings.ts';
import type { FileContext } from '../../file-context.ts';
import { literalOf, type Scope, valueOf } from '../expression.ts';
import { functionOf } from '../read-assertions.ts';

/** A condition, and the constant that a function gives under it. */
export interface Shortcut {
  readonly condition: Node;
  /** The same, or the constant or function that it names. */
  readonly meaning: Node;
  /** What a `case` is compared with. */
  readonly switched: Node | undefined;
  readonly result: Node;
  readonly owner: Node & { params: Node[] };
  readonly name: string;
  readonly scope: Scope;
}

/** Only conditions that hold a match of `clue` are looked at. */
export function shortcutsIn(file: FileContext, clue: RegExp): Shortcut[] {
  const shortcuts: Shortcut[] = [];
  for (const { program, code } of file.syntax())
    visitAround(program, code, new RegExp(clue, 'g'), (node, ancestors) => {
      if (node.type !== 'IfStatement' && node.type !== 'ConditionalExpression' && node.type !== 'SwitchCase') return;
      const branch = Array.isArray(node.consequent) ? node.consequent.at(-1) : node.consequent;
      if (!node.test || !file.isInQuestion(node.test)) return;
      const last = branch?.type === 'BlockStatement' ? branch.body.at(-1) : branch;
      const user = ancestors.findLast(({ type }) => type !== 'ConditionalExpression');
      const isReturned = /^(ReturnStatement|ArrowFunctionExpression)$/.test(user?.type ?? '');
      const result = settled(last?.type === 'ReturnStatement' ? last.argument : isReturned ? last : undefined);
      const owner = ancestors.findLast(isFunction);
      const name = owner && nameOfFunction(owner, ancestors);
      const scope = { code, ancestors: [], bound: new Map() };
      const parent = ancestors.at(-1);
      const switched = parent?.type === 'SwitchStatement' ? parent.discriminant : undefined;
      const { node: value } = valueOf({ node: node.test, scope: { ...scope, ancestors } });
      const called =
        value.type === 'CallExpression' && value.arguments.length === 0 ? dottedName(value.callee) : undefined;
      const meaning = functionOf(declarationOf(called ?? '', ancestors)) ?? value;
      if (result && owner && name && isConstant(result, scope))
        shortcuts.push({ condition: node.test, meaning, switched, result, owner, name, scope });
    });
  return shortcuts;
}

/** The value inside `Promise.resolve(…)`. */
function settled(node: Node | null | undefined): Node | null | undefined {
  return node?.type === 'CallExpression' && dottedName(node.callee) === 'Promise.resolve' ? node.arguments[0] : node;
}

/** Whether a function does more with a parameter than compare it for equality. */
export function computesWith(
  parameter: string,
  owner: Node & { params: Node[] },
  isLeftOut: (node: Node) => boolean,
): boolean {
  let computes = false;
  walk(owner, (node, ancestors) => {
    if (isLeftOut(node) || owner.params.includes(node)) return false;
    const parent = ancestors.at(-1);
    const isCompared = parent?.type === 'BinaryExpression' && /^[=!]==?$/.test(parent.operator);
    computes ||= node.type === 'Identifier' && node.name === parameter && !isCompared;
    return !computes;
  });
  return computes;
}

export function isConstant(wrapped: Node | null, scope: Scope): boolean {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'ArrayExpression') return node.elements.every((one) => isConstant(one, scope));
  if (node?.type === 'ConditionalExpression')
    return isConstant(node.consequent, scope) && isConstant(node.alternate, scope);
  if (node?.type === 'ObjectExpression')
    return node.properties.every((one) => one.type === 'Property' && isConstant(one.value, scope));
  return node !== null && literalOf({ node, scope }) !== undefined;
}

export function nameOfFunction(owner: Node, ancestors: Ancestors): string | undefined {
  const parent = ancestors[ancestors.indexOf(owner) - 1];
  if ('id' in owner && owner.id) return nameIn(owner.id);
  return parent?.type === 'VariableDeclarator' ? nameIn(parent.id) : parent && keyOf(parent);
}
