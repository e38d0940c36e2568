import type { Node } from 'oxc-parser';
import { escapeRegExp } from '../common/text.ts';
import { type Ancestors, calleeName, stringOf, userOf } from './ast.ts';
import type { EnvRead } from './facts.ts';

/** Calls that pass a missing value on as one that a default can replace. */
const CONVERSION = /^(Number|String|parse\w*|to[A-Z]\w*|trim|split|replace|includes|startsWith)$/;
/** Helpers whose second argument is a default, as in `toNumber(value, 30)`. */
const WITH_DEFAULT = /^(?!parseInt$|parseFloat$)\w*(Int|Integer|Float|Number|Bool|Boolean|Flag|Default)$/;
const NEARBY = 20_000;
/** Only generated code is deeper, and following it would overflow the stack. */
const DEEPEST = 500;
const GIVES_UP = /\bthrow\b|\bexit\((?!0?\))|\bsetFailed\(/;

/** What the code around a read shows: that it does without the value, that it stops without it, or neither. */
export function needOf(read: Node, ancestors: Ancestors, code: string): EnvRead['need'] {
  const { user, child } = userOf(read, ancestors);
  if (!user || ancestors.length > DEEPEST) return undefined;
  const above = ancestors.slice(0, ancestors.lastIndexOf(user));
  const outer = (): EnvRead['need'] => needOf(user, above, code);
  switch (user.type) {
    case 'IfStatement':
      return isNegated(user.test, code) && GIVES_UP.test(code.slice(user.consequent.start, user.consequent.end))
        ? 'required'
        : 'optional';
    case 'ConditionalExpression':
      return user.test === child ? 'optional' : outer();
    case 'LogicalExpression':
    case 'UnaryExpression':
      return outer() ?? 'optional';
    case 'BinaryExpression':
      if (!/^[=!]==?$/.test(user.operator)) return outer();
      // A comparison with a word is a switch. One with nothing may be the test before giving up.
      return [user.left, user.right].some((side) => /^(?!undefined$)./.test(stringOf(side) ?? ''))
        ? 'optional'
        : (outer() ?? 'optional');
    case 'VariableDeclarator':
      return needOfPattern(user.id, above, code);
    case 'AssignmentPattern':
      return 'optional';
    case 'MemberExpression':
      return user.object === child ? (outer() ?? (user.optional ? 'optional' : undefined)) : undefined;
    case 'CallExpression':
      if (/^(Boolean|expect)$/.test(calleeName(user) ?? '')) return 'optional';
      if (user.arguments[0] === child && user.arguments.length > 1 && WITH_DEFAULT.test(calleeName(user) ?? ''))
        return 'optional';
      return CONVERSION.test(calleeName(user) ?? '') ? outer() : undefined;
    default:
      return undefined;
  }
}

/** The same for a value that is given a name, by the uses of that name. One more name is not followed. */
export function needOfPattern(pattern: Node, ancestors: Ancestors, code: string): EnvRead['need'] {
  if (pattern.type === 'AssignmentPattern') return 'optional';
  const scope = ancestors.findLast(({ type }) => type === 'BlockStatement' || type === 'Program');
  if (pattern.type !== 'Identifier' || !scope) return undefined;
  // The uses that decide stand close by, and a file may name thousands of variables.
  const after = code.slice(pattern.end, Math.min(scope.end, pattern.end + NEARBY));
  const name = String.raw`(?<![\w$.])${escapeRegExp(pattern.name)}\b`;
  if (new RegExp(String.raw`if \([^{;]{0,200}!${name}[^}]{0,300}?(${GIVES_UP.source})`).test(after)) return 'required';
  const isTested = new RegExp(String.raw`(?:if \(|!|&& |\|\| )${name}(?![.(])|${name}\s*(\?[^.:]|\|\||&&|[=!]==)`);
  return isTested.test(after) ? 'optional' : undefined;
}

function isNegated({ start, end }: Node, code: string): boolean {
  return /!(?!=)|===?\s*(undefined|null|['"]undefined|['"]{2})/.test(code.slice(start, end).replaceAll('!!', ''));
}
