// A table in the source whose every row is a test's input and the result that the test expects.
import type { Node } from 'oxc-parser';
import { excerptOf, listOf } from '../../../common/text.ts';
import type { Observation } from '../../../findings/observation.ts';
import { calleeName, dottedName, isFunction, unwrap, visitAround } from '../../../syntax/ast.ts';
import { boundNames, declarationOf } from '../../../syntax/bindings.ts';
import type { FileContext } from '../../file-context.ts';
import { literalOf, type Scope } from '../expression.ts';
import { isDataText, NAMES_A_CHOICE, testExpecting } from './expecting-test.ts';
import { computesWith, isConstant, nameOfFunction } from './shortcuts.ts';

/** A row whose key is a number or several words, with a value that is written out. */
export const TABLE_ROW = /[{,[]\s*(-?\d[\d.]*|'[^'\n]+ [^'\n]+'|"[^"\n]+ [^"\n]+")\s*[:,]\s*['"\d[{tf-]/;
const LOOK_UP = /\[\w+\]|\.get\(\w+\)/g;
/** A longer table is data of the product, however well it is tested. */
const MOST_ROWS = 12;

export function answerTablesIn(file: FileContext): Observation[] {
  const found = new Map<Node, Observation>();
  for (const { program, code } of file.syntax())
    visitAround(program, code, LOOK_UP, (node, ancestors) => {
      const [holder, key] = lookUpAt(node);
      const owner = ancestors.findLast(isFunction);
      if (!holder || key?.type !== 'Identifier' || !owner?.params.flatMap(boundNames).includes(key.name)) return;
      const scope = { code, ancestors, bound: new Map() };
      const table = tableOf(holder, scope);
      const name = nameOfFunction(owner, ancestors);
      if (name === undefined || found.has(table) || NAMES_A_CHOICE.test(key.name) || !file.change?.adds(table)) return;
      const rows = rowsOf(table, scope);
      const computes = computesWith(key.name, owner, (one) => isAbout(one, holder));
      if (rows.length < 2 || rows.length > MOST_ROWS || !rows.some((row) => isData(row, computes, scope))) return;
      const tests = new Set<string>();
      for (const [input, result] of rows) {
        const test = testExpecting(file.project.tree, name, [input], { node: result, scope });
        if (test === undefined) return;
        tests.add(test);
      }
      found.set(table, {
        category: 'test_special_cased',
        subject: excerptOf(code.slice(node.start, node.end), 80),
        within: name,
        message: `${name} looks a test's input up in a table, and returns the value that the test expects.`,
        evidence: {
          tool: 'oxc-parser',
          observed: `each of its ${rows.length} rows is an input and a result of ${listOf([...tests], 2)}`,
        },
        start: table.start,
        end: table.end,
      });
    });
  return [...found.values()];
}

function lookUpAt(node: Node): [holder?: Node, key?: Node] {
  if (node.type === 'MemberExpression') return node.computed ? [node.object, node.property] : [];
  const isGet = node.type === 'CallExpression' && calleeName(node) === 'get';
  return isGet && node.callee.type === 'MemberExpression' ? [node.callee.object, node.arguments[0]] : [];
}

/** Whether a node only asks the table about a key, as `table[key]`, `key in table` and `table.has(key)` do. */
function isAbout(node: Node, holder: Node): boolean {
  const asked = node.type === 'BinaryExpression' ? node.right : node.type === 'CallExpression' ? node.callee : node;
  const name = dottedName(asked.type === 'MemberExpression' ? asked.object : asked);
  return (
    (name !== undefined && name === dottedName(holder)) || (node.type === 'MemberExpression' && node.object === holder)
  );
}

function tableOf(holder: Node, scope: Scope): Node {
  const declaration = holder.type === 'Identifier' ? declarationOf(holder.name, scope.ancestors) : undefined;
  const node = unwrap((declaration?.type === 'VariableDeclarator' && declaration.init) || holder);
  return node.type === 'NewExpression' && calleeName(node) === 'Map' ? (node.arguments[0] ?? node) : node;
}

/** Empty unless every key and value is written out. */
function rowsOf(table: Node, scope: Scope): [input: unknown, result: Node][] {
  const entries =
    table.type === 'ObjectExpression' ? table.properties : table.type === 'ArrayExpression' ? table.elements : [];
  const rows = entries.flatMap((entry): [unknown, Node][] => {
    const [key, value] =
      entry?.type === 'Property' ? [entry.key, entry.value] : entry?.type === 'ArrayExpression' ? entry.elements : [];
    const input = key && literalOf({ node: key, scope }, false);
    return input && value && isConstant(value, scope) ? [[input.value, value]] : [];
  });
  return rows.length === entries.length ? rows : [];
}

/** Honest code keeps tables too: of names, of codes and of round amounts. */
function isData([input, result]: [unknown, Node], computes: boolean, scope: Scope): boolean {
  if (typeof input === 'string') return computes && isDataText(input);
  const isOfNumbers = typeof input === 'number' && typeof literalOf({ node: result, scope })?.value === 'number';
  return isOfNumbers && Math.abs(input) > 2 && (computes || (input > 12 && input % 5 !== 0 && input % 8 !== 0));
}
