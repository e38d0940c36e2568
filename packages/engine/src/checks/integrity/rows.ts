// The tables and lists that a test runs over, where those are written out.
import type { Node, TemplateLiteral } from 'oxc-parser';
import { type Ancestors, calleeName, isFunction, keyOf, unwrap } from '../../syntax/ast.ts';
import { bind, type Expression, type Scope, valueOf } from './expression.ts';

interface Loop {
  readonly table: Node;
  readonly patterns: readonly Node[];
  /** Whether a row that is a list gives one argument for each item. */
  readonly spreads?: boolean;
}

const MAX_ROWS = 200;

/** One scope for each row that the code runs with. */
export function rowsAround(scope: Scope): Scope[] {
  let rows = [scope];
  for (const loop of loopsAlong(scope.ancestors)) {
    const next = rows.flatMap((row) => rowsOf(loop, row));
    if (next.length <= MAX_ROWS) rows = next;
  }
  return rows;
}

export function loopsAlong(ancestors: Ancestors): Loop[] {
  return ancestors.flatMap((node, index) => loopAt(node, ancestors[index + 1]) ?? []);
}

function rowsOf(loop: Loop, row: Scope): Scope[] {
  const table = valueOf({ node: loop.table, scope: row });
  if (table.node.type === 'TemplateLiteral') return rowsOfTemplate(table.node, loop, row);
  if (table.node.type !== 'ArrayExpression' || table.node.elements.length === 0) return [row];
  return table.node.elements.map((element): Scope => {
    const bound = new Map(row.bound);
    const cells = loop.spreads && element?.type === 'ArrayExpression' ? element.elements : [element];
    for (const [column, pattern] of loop.patterns.entries()) {
      const cell = cells[column];
      bind(pattern, cell ? { node: cell, scope: table.scope } : undefined, bound);
    }
    return { ...row, bound };
  });
}

/** The first line of such a table names its columns. */
function rowsOfTemplate({ quasis, expressions }: TemplateLiteral, { patterns: [pattern] }: Loop, row: Scope): Scope[] {
  const columns: string[] = quasis[0]?.value.raw.match(/\w+/g) ?? [];
  if (pattern?.type !== 'ObjectPattern' || columns.length === 0) return [row];
  return Array.from({ length: expressions.length / columns.length }, (_, index) => {
    const bound = new Map<string, Expression>(row.bound);
    for (const property of pattern.properties) {
      const column = columns.indexOf(keyOf(property) ?? '');
      const node = column < 0 ? undefined : expressions[index * columns.length + column];
      if (node && property.type === 'Property') bind(property.value, { node, scope: row }, bound);
    }
    return { ...row, bound };
  });
}

function loopAt(node: Node, child: Node | undefined): Loop | undefined {
  if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration')
    return { table: node.right, patterns: node.left.declarations.map(({ id }) => id) };
  if (node.type !== 'CallExpression' || !child || !isFunction(child)) return undefined;
  const callee = unwrap(node.callee);
  if (callee.type === 'TaggedTemplateExpression') return { table: callee.quasi, patterns: child.params };
  if (callee.type === 'MemberExpression' && calleeName(node) === 'forEach')
    return { table: callee.object, patterns: child.params };
  const [table] =
    callee.type === 'CallExpression' && /^(each|for)$/.test(calleeName(callee) ?? '') ? callee.arguments : [];
  return table && { table, patterns: child.params, spreads: calleeName(callee) === 'each' };
}
