import type { Node } from 'oxc-parser';
import { remember } from '../common/collections.ts';
import { type Ancestors, isFunction } from './ast.ts';

/** The names that a pattern or a declaration binds. */
export function boundNames(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case undefined:
      return [];
    case 'Identifier':
      return [node.name];
    case 'ObjectPattern':
      return node.properties.flatMap(boundNames);
    case 'ArrayPattern':
      return node.elements.flatMap(boundNames);
    case 'Property':
      return boundNames(node.value);
    case 'RestElement':
      return boundNames(node.argument);
    case 'AssignmentPattern':
    case 'TSQualifiedName':
      return boundNames(node.left);
    case 'TSParameterProperty':
      return boundNames(node.parameter);
    case 'VariableDeclaration':
      return node.declarations.flatMap(boundNames);
    default:
      return node && 'id' in node ? boundNames(node.id) : [];
  }
}

const scopes = new WeakMap<Node, Map<string, Node>>();

/**
 * What declares a name at some place: a variable declarator, an import declaration, or a function.
 * Nothing means that the name is global. A `declare` statement only describes a global.
 */
export function declarationOf(name: string, ancestors: Ancestors): Node | undefined {
  for (let index = ancestors.length - 1; index >= 0; index -= 1) {
    const scope = ancestors[index];
    if (!scope) continue;
    if (!scopes.has(scope)) scopes.set(scope, declarationsIn(scope));
    const declaration = scopes.get(scope)?.get(name);
    if (declaration) return declaration;
  }
  return undefined;
}

function declarationsIn(scope: Node): Map<string, Node> {
  const declarations = new Map<string, Node>();
  const bind = (names: string[], node: Node): void => {
    for (const name of names) remember(declarations, name, () => node);
  };
  if (isFunction(scope)) bind(scope.params.flatMap(boundNames), scope);
  if (scope.type === 'CatchClause') bind(boundNames(scope.param), scope);
  for (const entry of statementsOf(scope)) {
    const statement = entry?.type === 'ExportNamedDeclaration' ? entry.declaration : entry;
    if (!statement || ('declare' in statement && statement.declare)) continue;
    if (statement.type === 'VariableDeclaration') for (const one of statement.declarations) bind(boundNames(one), one);
    else if (statement.type === 'ImportDeclaration')
      bind(
        statement.specifiers.map(({ local }) => local.name),
        statement,
      );
    else if (statement.type === 'TSImportEqualsDeclaration') bind([statement.id.name], statement);
    else if (/^(Function|Class)Declaration$/.test(statement.type)) bind(boundNames(statement), statement);
  }
  return declarations;
}

function statementsOf(scope: Node): readonly (Node | null)[] {
  if (scope.type === 'ForOfStatement' || scope.type === 'ForInStatement') return [scope.left];
  if (scope.type === 'ForStatement') return [scope.init];
  return 'body' in scope && Array.isArray(scope.body) ? scope.body : [];
}
