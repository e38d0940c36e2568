// The variables that hold a whole module, and the members that a file reads from them.
import type { Node } from 'oxc-parser';
import { perText } from '../../analysis/derived.ts';
import { escapeRegExp, matchesOf } from '../../common/text.ts';
import { type Ancestors, calleeName, keyOf, stringOf, visitAround } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { type ImportedName, insideQuotes } from '../../syntax/facts.ts';
import { allowsAbsence } from '../../syntax/guards.ts';
import type { FileContext, ResolvedReference } from '../file-context.ts';
import { isCssModule } from './stylesheet.ts';

export interface ModuleObject extends ResolvedReference {
  readonly variable: string;
  readonly form: 'namespace' | 'default' | 'required';
}

export interface Member extends ImportedName {
  /** Whether the code tests for it there, or sets it. */
  readonly isOptional: boolean;
}

const REQUIRED_INTO = /\b(const|let|var)\s+([\w$]+)\s*=\s*(?:require|await\s+import)\(\s*['"]$/;
const REQUIRE_ENDS = /^['"]\s*\)\s*(;|\n\s*[^\s.([?]|$)/;

export function moduleObjectsIn(file: FileContext): ModuleObject[] {
  const { text } = file;
  return file.fromReferences(({ reference, resolution }): ModuleObject[] => {
    const { statementStart, start, end, names, valueBindings, specifier, optional } = reference;
    const as = (form: ModuleObject['form'], variable: string | undefined): ModuleObject[] =>
      variable === undefined ? [] : [{ reference, resolution, variable, form }];
    if (optional !== undefined) return [];
    if (valueBindings.length === 0) {
      const isWhole =
        names.length === 0 &&
        /^(require|import\()/.test(text.slice(statementStart, statementStart + 7)) &&
        REQUIRE_ENDS.test(text.slice(end, end + 40));
      const [, keyword, variable] = (isWhole && REQUIRED_INTO.exec(text.slice(Math.max(start - 100, 0), start))) || [];
      if (variable === undefined || (keyword !== 'const' && isReassigned(text, variable))) return [];
      return as('required', variable);
    }
    if (names.length === 0 && /require\(\s*['"]$/.test(text.slice(statementStart, start)))
      return as('required', valueBindings[0]);
    if (valueBindings.length > names.length)
      return as('namespace', /\*\s*as\s+([\w$]+)/.exec(text.slice(statementStart, start))?.[1]);
    // Of any other module, the default export is one value among many.
    const isItself = isCssModule(specifier) || (resolution.kind === 'supplied' && resolution.by === 'Node.js');
    return isItself && names[0]?.name === 'default' ? as('default', valueBindings[0]) : [];
  });
}

function isReassigned(text: string, variable: string): boolean {
  return (text.match(new RegExp(String.raw`(?<![\w$.])${escapeRegExp(variable)}\s*=(?![=>])`, 'g'))?.length ?? 0) > 1;
}

/**
 * What a search of the text takes for the members. It finds every one, and some in comments, types and strings too.
 * Nothing where the text may destructure the variable, which only a parse can read.
 */
export function seemingMembersOf(
  { text }: FileContext,
  { variable, reference }: ModuleObject,
): ImportedName[] | undefined {
  const members: ImportedName[] = [];
  for (const { 0: whole, 1: dotted, 2: quoted, index } of matchesOf(usesOf(variable), text)) {
    const name = dotted ?? quoted;
    if (name === undefined) return undefined;
    const end = index + whole.length;
    if (index < reference.start || index > reference.end) members.push({ name, start: end - name.length, end });
  }
  return members;
}

const usesOf = perText((variable): RegExp => {
  const takenApart = String.raw`(?<=\}\s*=\s*[\w$]+)(?![\w$.(])`;
  const member = String.raw`(?<![\w$/'"-].{${variable.length}})\s*(?:\??\.\s*([\w$]+)|(?:(?:\?\.)?\[|,(?<=spyOn\(\s*[\w$]+\s*,))\s*['"\x60]([^'"\x60\n]+))`;
  return new RegExp(`${escapeRegExp(variable)}(?:${takenApart}|${member})`, 'g');
});

export function membersOf(file: FileContext, object: ModuleObject): Member[] {
  const members: Member[] = [];
  for (const { program, code } of file.syntax()) {
    visitAround(program, code, new RegExp(escapeRegExp(object.variable), 'g'), (node, ancestors) => {
      if (node.type === 'VariableDeclarator' && node.init && isVariableOf(object, node.init, ancestors))
        members.push(...destructuredIn(node.id));
      const [owner, spied] = node.type === 'CallExpression' && calleeName(node) === 'spyOn' ? node.arguments : [];
      const spiedName = stringOf(spied);
      if (owner && spied && spiedName !== undefined && isVariableOf(object, owner, ancestors))
        members.push({ name: spiedName, ...insideQuotes(spied), isOptional: false });
      if (node.type !== 'MemberExpression' && node.type !== 'JSXMemberExpression') return;
      const name = node.type === 'MemberExpression' ? keyOf(node) : node.property.name;
      if (name === undefined || !isVariableOf(object, node.object, ancestors)) return;
      const { start, end } = node.property.type.endsWith('Identifier') ? node.property : insideQuotes(node.property);
      // A closing tag repeats its opening one, and types are the compiler's to judge.
      if (!/^(JSXClosingElement|TSClassImplements|TSInterfaceHeritage)$/.test(ancestors.at(-1)?.type ?? ''))
        members.push({ name, start, end, isOptional: allowsAbsence(node, ancestors) });
    });
  }
  return members;
}

function destructuredIn(pattern: Node): Member[] {
  return (pattern.type === 'ObjectPattern' ? pattern.properties : []).flatMap((one) => {
    if (one.type !== 'Property' || one.computed || one.key.type !== 'Identifier') return [];
    const { name, start, end } = one.key;
    return { name, start, end, isOptional: one.value.type === 'AssignmentPattern' };
  });
}

function isVariableOf({ variable, reference }: ModuleObject, node: Node, ancestors: Ancestors): boolean {
  if ((node.type !== 'Identifier' && node.type !== 'JSXIdentifier') || node.name !== variable) return false;
  const declaration = declarationOf(variable, ancestors);
  return (
    declaration !== undefined &&
    !('params' in declaration) &&
    declaration.start < reference.start &&
    reference.end < declaration.end
  );
}
