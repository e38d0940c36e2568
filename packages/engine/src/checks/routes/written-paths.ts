// The paths that an expression may give as an address.
import type { Node } from 'oxc-parser';
import type { Span } from '../../common/text.ts';
import { type Ancestors, calleeName, dottedName, keyOf, stringOf, unwrap } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { spanAt } from '../look-up.ts';
import { fixedStartOf, HOLE, LONG_HOLE } from './route.ts';

/** Without its query and fragment. The span is the part of it that is written out at its start. */
export type WrittenPath = Span & { readonly path: string };

const OWN_ADDRESS =
  /^((req|request|context|ctx|event|Astro)\.)?(url|nextUrl)(\.origin)?$|^(window\.)?location\.(origin|href)$/;

export function pathsOf(wrapped: Node | null | undefined, code: string, ancestors: Ancestors): WrittenPath[] {
  if (!wrapped) return [];
  const node = unwrap(wrapped);
  const within = (...parts: (Node | undefined)[]): WrittenPath[] =>
    parts.flatMap((one) => pathsOf(one, code, ancestors));
  switch (node.type) {
    case 'ConditionalExpression':
      return within(node.consequent, node.alternate);
    case 'ArrowFunctionExpression':
      return within(node.body);
    case 'ObjectExpression':
      return within(optionOf(node, /^(pathname|path|url)$/));
    case 'NewExpression':
      return calleeName(node) === 'URL' && OWN_ADDRESS.test(dottedName(node.arguments[1]) ?? '')
        ? within(node.arguments[0])
        : [];
    case 'Identifier': {
      const declaration = declarationOf(node.name, ancestors);
      if (declaration?.type !== 'VariableDeclarator' || !declaration.init) return [];
      const isConstant = code.slice(0, declaration.start).trimEnd().endsWith('const');
      const written = isConstant ? pathOf(declaration.init, code) : undefined;
      return written?.path.startsWith('/api/') ? [written] : [];
    }
    default:
      return [pathOf(node, code) ?? []].flat();
  }
}

export function optionOf(options: Node | undefined, key: RegExp): Node | undefined {
  const object = options && unwrap(options);
  const property = object?.type === 'ObjectExpression' && object.properties.find((one) => key.test(keyOf(one) ?? ''));
  return property && property.type === 'Property' ? property.value : undefined;
}

function pathOf(wrapped: Node, code: string): WrittenPath | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'BinaryExpression' && node.operator === '+') {
    const start = pathOf(node.left, code);
    return (
      start && {
        ...start,
        path: /[?#]/.test(code.slice(node.start, node.left.end)) ? start.path : start.path + LONG_HOLE,
      }
    );
  }
  if (node.type !== 'TemplateLiteral') return withoutQuery(stringOf(node) ?? '', node.start + 1);
  const holeAt = (index: number): string => {
    const hole = node.expressions[index];
    return !hole ? '' : holeFor(code.slice(hole.start, hole.end));
  };
  return withoutQuery(
    node.quasis.map(({ value }, index) => (value.cooked ?? '') + holeAt(index)).join(''),
    node.start + 1,
  );
}

export function holeFor(expression: string): string {
  return /path|url|route|href|endpoint|link|join|\//i.test(expression) ? LONG_HOLE : HOLE;
}

export function withoutQuery(written: string, start: number): WrittenPath | undefined {
  // A browser drops the spaces at the end of an address.
  const path = written.trimEnd().split(/[?#]/, 1)[0] ?? '';
  if (!/^\/(?!\/)/.test(path) || /\/\.\.?(\/|$)|<%|[:*[]/.test(path)) return undefined;
  return { path, ...spanAt(start, fixedStartOf(path)) };
}
