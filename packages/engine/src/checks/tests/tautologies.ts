import type { Node } from 'oxc-parser';
import type { Span } from '../../common/text.ts';
import { type Ancestors, dottedName, isFunction, keyOf, stringOf, unwrap, walk } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { runtimeShape } from '../../syntax/runtime-shape.ts';
import { chainOf, type TestBlock } from '../../syntax/test-blocks.ts';

export interface Tautology extends Span {
  readonly reason: string;
}

const IDENTITY = /^(toBe|equal|equals|eq|strictEqual)$/;
const DEEP_EQUALITY = /^(toEqual|toStrictEqual|toMatchObject|eql|deepEqual|deepStrictEqual)$/;
const CHECKS_OF_ONE_VALUE: Readonly<Record<string, ((value: unknown) => boolean) | undefined>> = {
  assert: Boolean,
  ok: Boolean,
  toBeTruthy: Boolean,
  toBeFalsy: (value) => !value,
  toBeDefined: (value) => value !== undefined,
  toBeUndefined: (value) => value === undefined,
  toBeNull: (value) => value === null,
  true: (value) => value === true,
  isTrue: (value) => value === true,
  false: (value) => value === false,
  isFalse: (value) => value === false,
};
const LOCATOR = /^(locator|getBy[A-Z]\w*|first|last|nth|filter)$/;
/** Reading a property twice is how a test shows that a getter keeps its answer. */
const ABOUT_IDENTITY = /\b(same|stable|cach|memo|ident|getter|singleton|referen|once|lazy|lazily)/i;

interface MatcherCall {
  readonly matcher: string;
  readonly actual: Node;
  readonly expected: Node | undefined;
  readonly isNegated: boolean;
}

export function tautologiesIn(block: TestBlock, code: string): Tautology[] {
  // Where assertions are counted, a constant one shows that a callback was reached.
  if (/\.(plan|assertions|hasAssertions)\(/.test(code.slice(block.start, block.end))) return [];
  const found: Tautology[] = [];
  walk(block.body, (node, ancestors) => {
    const assertion = assertionAt(node, ancestors.at(-1));
    const reason =
      assertion &&
      (whyAlwaysHolds(assertion, block.title) ?? whyKindDecides(assertion, [...block.path, ...ancestors], code));
    if (reason) found.push({ start: node.start, end: node.end, reason });
  });
  return found;
}

function assertionAt(node: Node, parent: Node | undefined): MatcherCall | undefined {
  const isChaiProperty =
    node.type === 'MemberExpression' && parent?.type !== 'MemberExpression' && parent?.type !== 'CallExpression';
  if (node.type !== 'CallExpression' && !isChaiProperty) return undefined;
  const chain = chainOf(node);
  const matcher = chain.at(-1) ?? '';
  const [first, second] = node.type === 'CallExpression' ? node.arguments : [];
  if (chain.slice(-3).includes('assert') && chain.slice(0, -1).every((word) => /^(t|chai|assert|strict)$/.test(word)))
    return first && { matcher, actual: first, expected: second, isNegated: false };

  if (chain[0] !== 'expect' || !chain.slice(1, -1).every((word) => /^(soft|not|to|be|is|deep)$/.test(word)))
    return undefined;
  let subject = unwrap(node.type === 'CallExpression' ? node.callee : node);
  while (subject.type === 'MemberExpression' && keyOf(subject) !== undefined) subject = unwrap(subject.object);
  const actual = subject.type === 'CallExpression' ? subject.arguments[0] : undefined;
  return (
    actual && {
      matcher: chain.includes('deep') ? 'eql' : matcher,
      actual,
      expected: first,
      isNegated: chain.includes('not'),
    }
  );
}

function whyAlwaysHolds({ matcher, actual, expected, isNegated }: MatcherCall, title: string): string | undefined {
  const constant = constantOf(actual);
  const check = Object.hasOwn(CHECKS_OF_ONE_VALUE, matcher) ? CHECKS_OF_ONE_VALUE[matcher] : undefined;
  if (check) return constant && check(constant.value) !== isNegated ? 'it checks a constant' : undefined;
  const isDeep = DEEP_EQUALITY.test(matcher);
  if (!expected || !(isDeep || IDENTITY.test(matcher))) return undefined;

  const other = constantOf(expected);
  if (constant && other)
    return Object.is(constant.value, other.value) !== isNegated ? 'it compares two constants' : undefined;
  if (isNegated || runtimeShape(unwrap(actual)) !== runtimeShape(unwrap(expected))) return undefined;
  if (isDeep && isLiteralData(actual)) return 'it compares two constants';
  const name = dottedName(actual);
  return name && !(name.includes('.') && ABOUT_IDENTITY.test(title)) ? `it compares ${name} with itself` : undefined;
}

/** Some values pass a matcher by what they are, whatever the code under test does. */
function whyKindDecides(call: MatcherCall, ancestors: Ancestors, code: string): string | undefined {
  const { matcher, expected, isNegated } = call;
  if (matcher === 'toBe' && isNegated && expected && /^(Array|Object|New)Expression$/.test(unwrap(expected).type))
    return 'a new object is never the same as another';
  const actual = initialValueOf(unwrap(call.actual), ancestors, code);
  if (actual !== unwrap(call.actual) && constantOf(actual)) return whyAlwaysHolds({ ...call, actual }, '');
  const check = Object.hasOwn(CHECKS_OF_ONE_VALUE, matcher) ? CHECKS_OF_ONE_VALUE[matcher] : undefined;
  const passes = (...values: unknown[]): boolean => values.every((value) => check && check(value) !== isNegated);
  if (actual.type === 'UnaryExpression' && actual.operator === 'typeof' && passes('undefined'))
    return 'typeof gives a word for every value';
  const chain = actual.type === 'CallExpression' ? chainOf(actual) : [];
  const last = chain.at(-1) ?? '';
  if (chain[0] === 'page' && LOCATOR.test(last) && code.includes('playwright') && passes({}))
    return 'a locator exists whether or not anything matches it';
  if (/^queryBy[A-Z]|^querySelector$/.test(last) && passes({}, null)) return `${last} gives null when nothing matches`;
  if (/^queryAllBy[A-Z]|^querySelectorAll$/.test(last) && passes({}))
    return `${last} gives a list when nothing matches`;
  return undefined;
}

/** What a constant of the test itself was given. */
function initialValueOf(node: Node, ancestors: Ancestors, code: string): Node {
  const declaration = node.type === 'Identifier' ? declarationOf(node.name, ancestors) : undefined;
  const owner = ancestors.findLast(isFunction);
  if (declaration?.type !== 'VariableDeclarator' || declaration.id.type !== 'Identifier' || !declaration.init)
    return node;
  const isConstant = /\bconst\s+$/.test(code.slice(Math.max(declaration.start - 12, 0), declaration.start));
  return isConstant && owner && declaration.start > owner.start ? unwrap(declaration.init) : node;
}

function constantOf(node: Node): { value: unknown } | undefined {
  const inner = unwrap(node);
  if (inner.type === 'Literal') return 'regex' in inner ? undefined : { value: inner.value };
  if (inner.type === 'Identifier' && inner.name === 'undefined') return { value: undefined };
  const text = stringOf(inner);
  return text === undefined ? undefined : { value: text };
}

function isLiteralData(node: Node | null): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.every(isLiteralData);
  if (node?.type === 'ObjectExpression')
    return node.properties.every((one) => one.type === 'Property' && isLiteralData(one.value));
  return node !== null && constantOf(node) !== undefined;
}
