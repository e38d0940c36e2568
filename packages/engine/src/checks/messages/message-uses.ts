// The calls that ask for a message, each with the whole key that it looks up.
import type { CallExpression, JSXOpeningElement, Node } from 'oxc-parser';
import type { Span } from '../../common/text.ts';
import {
  type Ancestors,
  calleeName,
  dottedName,
  keyOf,
  nameIn,
  stringOf,
  unwrap,
  visitAround,
} from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { insideQuotes } from '../../syntax/facts.ts';
import { markupOf } from '../../syntax/markup.ts';
import type { FileContext } from '../file-context.ts';
import { spanAt } from '../look-up.ts';
import type { Library } from './libraries.ts';

/** Where a `t` looks. */
interface Scope {
  readonly prefix: string;
  readonly namespace?: string;
  /** Set for a `t` that is handed in, or that a hook of the project's own gives. It may add any prefix. */
  readonly isLoose?: true;
}

export interface MessageUse extends Span, Scope {
  /** As it is written, without a namespace. */
  readonly key: string;
  /** Set where i18next adds a suffix that only the running code knows. */
  readonly hasContext?: boolean;
}

const EVERYWHERE: Scope = { prefix: '' };
export const CALL_WITH_STRING = /\((?=\s*['"`])(?<=([\w$]+)(?:\.(?:rich|markup|raw))?\()\s*(['"`])([^'"`\n]+)\2/g;
/** The key of i18next's `<Trans>`, and of vue-i18n's `<i18n-t>`. */
export const KEY_ATTRIBUTE = /(?<=\s(?:keypath=|i18nKey=\{?)['"`])([^'"`\n]+)/g;

export function messageUsesIn(file: FileContext, library: Library): MessageUse[] {
  const uses: MessageUse[] = [];
  const scripts = file.syntax();
  for (const { program, code } of scripts) {
    visitAround(program, code, /[(?]\s*['"`]|i18nKey/g, (node, ancestors) => {
      if (node.type === 'JSXOpeningElement') uses.push(...useInElement(node, ancestors, library));
      const keys = node.type === 'CallExpression' ? keysIn(node.arguments[0]) : [];
      if (node.type !== 'CallExpression' || keys.length === 0) return;
      const scope = scopeOf(node.callee, ancestors, library);
      // The libraries give the key for a missing message. Another `t` may give nothing, so that a fall-back works.
      if (!scope || (scope.isLoose && isFollowedByFallback(node, ancestors))) return;
      for (const use of keys.map((key) => ({ ...key, ...scope })))
        uses.push(...(library.argument === 'namespace' ? withOptions(use, node) : hasDefault(node) ? [] : [use]));
    });
  }
  if (library.argument !== 'settings' || !file.path.endsWith('.vue')) return uses;
  const hasT = scripts.some(({ program }) => scopeOfVariable('t', [program], library));
  const markup = markupOf(file.text);
  for (const { 0: whole, 1: name = '', 3: key = '', index } of markup.matchAll(CALL_WITH_STRING)) {
    const end = index + whole.length;
    const isWhole = /^\s*(\)|,\s*[^\s'"`])/.test(markup.slice(end, end + 40)) && !key.includes('${');
    if (isWhole && markup[index - name.length - 1] !== '.' && (/^\$tc?$/.test(name) || (name === 't' && hasT)))
      uses.push({ key, ...EVERYWHERE, ...spanAt(end - 1 - key.length, key) });
  }
  for (const { 1: key = '', index } of markup.matchAll(KEY_ATTRIBUTE))
    uses.push({ key, ...EVERYWHERE, ...spanAt(index, key) });
  return uses;
}

/** The one key that is written out, or the two that a condition chooses between. */
function keysIn(argument: Node | undefined): (Span & { key: string })[] {
  const node = argument && unwrap(argument);
  if (node?.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(keysIn);
  const key = stringOf(node);
  return node && key !== undefined ? [{ key, ...insideQuotes(node) }] : [];
}

/** `<Trans i18nKey="…" />`. Children are its default. */
function useInElement(element: JSXOpeningElement, ancestors: Ancestors, library: Library): MessageUse[] {
  const values = new Map<unknown, Node | null>();
  for (const one of element.attributes) {
    if (one.type !== 'JSXAttribute') return [];
    values.set(one.name.name, one.value?.type === 'JSXExpressionContainer' ? one.value.expression : one.value);
  }
  const [written, t] = [values.get('i18nKey'), values.get('t')];
  const key = stringOf(written);
  const isOfLibrary = element.name.type === 'JSXIdentifier' && isFromLibrary(element.name.name, ancestors, library);
  if (!written || key === undefined || !isOfLibrary || !element.selfClosing || values.has('defaults')) return [];
  const scope = t ? scopeOf(t, ancestors, library) : EVERYWHERE;
  if (!scope) return [];
  const namespace = values.has('ns') ? stringOf(values.get('ns')) : scope.namespace;
  const hasContext = values.has('context') || values.has('tOptions');
  return [withoutNamespace({ key, ...scope, namespace, hasContext, ...insideQuotes(unwrap(written)) })];
}

function isFollowedByFallback(call: Node, ancestors: Ancestors): boolean {
  const parent = ancestors.at(-1);
  return parent?.type === 'LogicalExpression' && parent.operator !== '&&' && parent.left === call;
}

function hasDefault({ arguments: [, second] }: CallExpression): boolean {
  return stringOf(second) !== undefined;
}

function scopeOf(callee: Node, ancestors: Ancestors, library: Library): Scope | undefined {
  const member = unwrap(callee).type === 'MemberExpression' ? (keyOf(unwrap(callee)) ?? '') : '';
  const name = dottedName(callee) ?? (member.startsWith('$') ? member : '');
  if (library.globals.includes(name)) return EVERYWHERE;
  if (
    member === 't' &&
    callee.type === 'MemberExpression' &&
    (keyOf(callee.object) ?? nameIn(callee.object)) === 'props'
  )
    return { prefix: '', isLoose: true };
  const variable = name.replace(/\.(rich|markup|raw)$/, '');
  const scope = variable.includes('.') ? undefined : scopeOfVariable(variable, ancestors, library);
  return scope ?? (variable === 't' ? { prefix: '', isLoose: true } : undefined);
}

function scopeOfVariable(name: string, ancestors: Ancestors, library: Library): Scope | undefined {
  const declaration = declarationOf(name, ancestors);
  if (declaration?.type === 'ImportDeclaration')
    return name === 't' && declaration.source.value === 'i18next' ? EVERYWHERE : undefined;
  if (declaration?.type !== 'VariableDeclarator' || !declaration.init) return undefined;
  const { id, init } = declaration;
  const call = unwrap(init.type === 'AwaitExpression' ? init.argument : init);
  const hook = calleeName(call) ?? '';
  if (call.type !== 'CallExpression' || !library.hooks.includes(hook)) return undefined;
  if (!isFromLibrary(hook, ancestors, library)) return undefined;
  const isT =
    id.type === 'ObjectPattern'
      ? id.properties.some((one) => one.type === 'Property' && keyOf(one) === 't' && nameIn(one.value) === name)
      : id.type === 'ArrayPattern'
        ? id.elements[0] != null && nameIn(id.elements[0]) === name
        : library.argument === 'prefix';
  return isT ? scopeFrom(call, library) : undefined;
}

/** A hook of the project's own may add a prefix. Nuxt and Vite's plugins import the library's unseen. */
function isFromLibrary(name: string, ancestors: Ancestors, { packages }: Library): boolean {
  const origin = declarationOf(name, ancestors);
  if (origin?.type !== 'ImportDeclaration') return origin === undefined;
  return [...packages, '#imports'].includes(origin.source.value.replace(/\/(server|pages|client)$/, ''));
}

function scopeFrom({ arguments: [first, second] }: CallExpression, { argument }: Library): Scope | undefined {
  if (!first) return EVERYWHERE;
  if (argument === 'settings') return optionOf(first, 'messages') === 'absent' ? EVERYWHERE : undefined;
  const prefix =
    argument === 'namespace'
      ? optionOf(second, 'keyPrefix')
      : stringOf(first) === undefined
        ? optionOf(first, 'namespace')
        : first;
  const written = prefix === 'absent' ? '' : prefix === 'unknown' ? undefined : stringOf(prefix);
  if (written === undefined) return undefined;
  return { prefix: written && `${written}.`, namespace: argument === 'namespace' ? stringOf(first) : undefined };
}

/** i18next takes a default, a namespace and more beside the key. */
function withOptions(use: MessageUse, { arguments: [, options] }: CallExpression): MessageUse[] {
  if (['defaultValue', 'defaultValue_other', 'keyPrefix'].some((name) => optionOf(options, name) !== 'absent'))
    return [];
  const ns = optionOf(options, 'ns');
  const namespace = typeof ns === 'string' ? use.namespace : stringOf(ns);
  return [withoutNamespace({ ...use, namespace, hasContext: optionOf(options, 'context') !== 'absent' })];
}

/** `shop:cart.title` is `cart.title` in the namespace `shop`. */
function withoutNamespace(use: MessageUse): MessageUse {
  const namespace = /^[\w/-]+(?=:\S)/.exec(use.key)?.[0];
  if (namespace === undefined) return use;
  return { ...use, namespace, key: use.key.slice(namespace.length + 1), start: use.start + namespace.length + 1 };
}

function optionOf(options: Node | undefined, name: string): Node | 'absent' | 'unknown' {
  if (!options) return 'absent';
  const object = unwrap(options);
  if (object.type !== 'ObjectExpression' || object.properties.some((one) => keyOf(one) === undefined)) return 'unknown';
  const property = object.properties.find((one) => keyOf(one) === name);
  return property?.type === 'Property' ? property.value : 'absent';
}
