// Takes an assertion apart into single demands, so that `toEqual({ a: 1 })` and `expect(x.a).toBe(1)` can be compared.
import type { Node } from 'oxc-parser';
import { calleeName, dottedName, keyOf } from '../../syntax/ast.ts';
import { chainOf } from '../../syntax/test-blocks.ts';
import { constant, type Expectation, of, plain, type Subject, subjectOf, within } from './expectation.ts';
import { type Expression, literalOf, partOf, type Scope, spell, valueOf } from './expression.ts';
import type { MatcherCall } from './matcher-calls.ts';
import type { Demand } from './matchers.ts';
import { inPlainestForm } from './plainest-form.ts';

const MAX_DEPTH = 8;
const BOUNDS: Readonly<Record<string, Demand | undefined>> = {
  '>': 'above',
  '>=': 'above',
  '<': 'below',
  '<=': 'below',
};
const ASYMMETRIC: Readonly<Record<string, Demand | undefined>> = {
  any: 'type',
  anything: 'present',
  stringContaining: 'contains',
  stringMatching: 'contains',
  closeTo: 'near',
};

export function expectationsOf(call: MatcherCall, scope: Scope): Expectation[] {
  return asWritten(call, scope).map((one) => inPlainestForm(one, call.name));
}

function asWritten(call: MatcherCall, scope: Scope): Expectation[] {
  const { name, matcher, isNegated, part } = call;
  const actual = { node: call.actual, scope };
  const args = call.args.map((node) => ({ node, scope }));
  const [first, second] = args;
  // A constant demands nothing of the code.
  if (literalOf(actual, false)) return [];
  const whole = subjectOf(actual);
  const subject = within(whole, matcher?.demand === 'throws' ? '.<thrown>' : part + (matcher?.part ?? ''));
  const isOfWhole = subject.written === whole.written;
  if (matcher?.demand === 'equals' && isOfWhole && first && spell(first, 'written') === whole.written) return [];
  const custom = (): Expectation[] => {
    const value = `${isNegated ? 'not ' : ''}${name}(${args.map((one) => spell(one, 'resolved')).join()})`;
    return [{ subject, demand: 'custom', value }];
  };
  if (!matcher) return custom();
  const { demand } = matcher;
  const literal = 'value' in matcher ? { value: matcher.value } : first && literalOf(first);

  if (demand === 'truthy' || demand === 'falsy') {
    const holds = (demand === 'truthy') !== isNegated;
    return (isOfWhole ? ofCondition(actual, holds) : undefined) ?? [plain(subject, holds ? 'truthy' : 'falsy')];
  }
  if (demand === 'equals' && typeof literal?.value === 'boolean') {
    const holds = literal.value !== isNegated;
    const ofState = isOfWhole ? ofCondition(actual, holds) : matcher.part && [constant(subject, holds)];
    if (ofState) return ofState;
  }
  if (isNegated) {
    // Code that throws fails its test anyway.
    if (demand === 'throws') return [];
    if (demand === 'present') return [name === 'toBeDefined' ? constant(subject, undefined) : plain(subject, 'falsy')];
    if (demand !== 'equals') return custom();
    if (literal && (literal.value ?? null) === null) return [plain(subject, 'present')];
    return [
      'value' in matcher ? { ...constant(subject, matcher.value), demand: 'differs' } : of(subject, 'differs', first),
    ];
  }
  if ('value' in matcher && demand !== 'type')
    return [{ ...constant(subject, matcher.value), ...(demand === 'above' && { demand, isStrict: true }) }];
  switch (demand) {
    case 'equals':
      // Playwright takes a pattern wherever it takes a text.
      if (matcher.part && first && spell(first, 'resolved').startsWith('/')) return [of(subject, 'contains', first)];
      return isOfWhole && first ? ofEquality(actual, first) : ofValue(subject, first);
    case 'partial':
      return ofValue(subject, first, true);
    case 'contains':
      if (first && isOfWhole && isListOfConstants(actual) && !literal) return [of(subjectOf(first), 'oneOf', actual)];
      if (!first || valueOf(first).node.type !== 'ObjectExpression') return [of(subject, demand, first)];
      return name.startsWith('toContain')
        ? ofValue(within(subject, '.<item>'), first, name !== 'toContainEqual')
        : ofValue(subject, first, true);
    case 'above':
    case 'below':
      return [ofBound(isOfWhole ? actual : subject, demand, first, matcher.isStrict)];
    case 'between':
      return [of(subject, 'above', first), of(subject, 'below', second)];
    case 'near':
      return [{ ...of(subject, demand, first), digits: Number(second ? literalOf(second)?.value : 2) }];
    case 'margin':
      return [{ ...of(subject, 'near', first), digits: digitsOf(second ? Number(literalOf(second)?.value) : 1e-7) }];
    case 'snapshot':
      return [of(subject, 'equals', first)];
    case 'property': {
      const property = within(
        subject,
        `.${typeof literal?.value === 'string' ? literal.value : of(subject, 'custom', first).value}`,
      );
      return second ? ofValue(property, second) : [plain(property, 'present')];
    }
    case 'keys': {
      const keys = args.map((one) => literalOf(one)?.value);
      return keys.includes(undefined) ? custom() : [{ subject, demand: 'shape', value: keys.sort().join() }];
    }
    case 'throws': {
      const telling = args.filter(({ node }) => dottedName(node) !== 'Error');
      if (telling.length === 0) return [plain(subject, 'truthy')];
      return telling.flatMap((one) =>
        valueOf(one).node.type === 'ObjectExpression' ? ofValue(subject, one, true) : of(subject, 'contains', one),
      );
    }
    case 'calledWith':
      return [
        ...(name.includes('Once') ? [constant(within(subject, '.length'), 1)] : []),
        ...ofList(within(subject, '.<item>'), args, false, 0),
      ];
    case 'present':
    case 'differs':
      return [plain(subject, demand)];
    default:
      return ['value' in matcher ? { subject, demand, value: String(matcher.value) } : of(subject, demand, first)];
  }
}

/** For a call that may assert anything. */
export function opaqueExpectation(name: string, args: readonly Expression[]): Expectation {
  const subject = { written: name, resolved: name, outline: name };
  return { subject, demand: 'custom', value: `(${args.map((one) => spell(one, 'resolved')).join()})` };
}

/** What it takes for a condition to hold, or not to. Nothing when it is a plain value. */
function ofCondition(condition: Expression, holds: boolean, depth = 0): Expectation[] | undefined {
  const value = valueOf(condition, false);
  const { node } = value;
  const part = (inner: Node): Expression => partOf(value, inner);
  const inTurn = (inner: Node, wanted: boolean): Expectation[] =>
    (depth < MAX_DEPTH ? ofCondition(part(inner), wanted, depth + 1) : undefined) ?? [
      plain(subjectOf(part(inner)), wanted ? 'truthy' : 'falsy'),
    ];
  if (node.type === 'UnaryExpression' && node.operator === '!') return inTurn(node.argument, !holds);
  if (node.type === 'UnaryExpression' && node.operator === 'typeof')
    return [plain(subjectOf(part(node.argument)), 'present')];
  if (node.type === 'LogicalExpression' && node.operator !== '??') {
    const sides = [...inTurn(node.left, holds), ...inTurn(node.right, holds)];
    if ((node.operator === '&&') === holds) return sides;
    const choices = `[${sides.map(({ value: one }) => one).join()}]`;
    return sides.map(({ subject }) => ({ subject, demand: 'oneOf', value: choices }));
  }
  if (node.type === 'BinaryExpression') {
    const [left, right] = [part(node.left), part(node.right)];
    if (/^[=!]==?$/.test(node.operator))
      return node.operator.startsWith('=') === holds
        ? ofEquality(left, right)
        : [of(subjectOf(left), 'differs', right)];
    const demand = node.operator === 'instanceof' ? 'type' : BOUNDS[node.operator];
    if (!holds) return undefined;
    if (node.operator === 'in') return [ofKey(right, left)];
    if (demand === 'type') return [of(subjectOf(left), demand, right)];
    return demand && [ofBound(left, demand, right, !node.operator.endsWith('='))];
  }
  const [argument, key] = node.type === 'CallExpression' ? node.arguments : [];
  if (node.type !== 'CallExpression' || !argument) return undefined;
  if (dottedName(node.callee) === 'Boolean') return inTurn(argument, holds);
  if (!holds) return calleeName(node) === 'isNaN' ? [plain(subjectOf(part(argument)), 'differs')] : undefined;
  if (key && dottedName(node.callee) === 'Object.hasOwn') return [ofKey(part(argument), part(key))];
  if (node.callee.type !== 'MemberExpression') return undefined;
  const owner = part(node.callee.object);
  const [, kind] = /^(Array|Number)\.is(Array|Finite|Integer)$/.exec(dottedName(node.callee) ?? '') ?? [];
  if (kind !== undefined) return [{ ...plain(subjectOf(part(argument)), 'type'), value: kind }];
  if (calleeName(node) === 'test') return [of(subjectOf(part(argument)), 'contains', owner)];
  if (!/^(includes|startsWith|endsWith)$/.test(calleeName(node) ?? '')) return undefined;
  return [
    isListOfConstants(owner)
      ? of(subjectOf(part(argument)), 'oneOf', owner)
      : of(subjectOf(owner), 'contains', part(argument)),
  ];
}

function ofEquality(actual: Expression, expected: Expression): Expectation[] {
  const { node, scope } = valueOf(actual, false);
  // `total ?? 120` equals 120 also when there is no total.
  if (node.type === 'LogicalExpression' && spell({ node: node.right, scope }, 'written') === spell(expected, 'written'))
    if (node.operator !== '&&' && literalOf(expected)?.value)
      return [of(subjectOf({ node: node.left, scope }), 'oneOf', actual)];
  const [owner] = node.type === 'CallExpression' && dottedName(node.callee) === 'Object.keys' ? node.arguments : [];
  if (owner && isListOfConstants(expected)) {
    const keys = spell(expected, 'written').slice(1, -1).replaceAll('"', '').split(',');
    return [{ subject: subjectOf({ node: owner, scope }), demand: 'shape', value: keys.sort().join() }];
  }
  return node.type === 'UnaryExpression' && node.operator === 'typeof'
    ? [of(subjectOf({ node: node.argument, scope }), 'type', expected)]
    : ofValue(subjectOf(actual), expected);
}

function ofKey(owner: Expression, key: Expression): Expectation {
  const name = literalOf(key)?.value;
  return plain(within(subjectOf(owner), `.${typeof name === 'string' ? name : spell(key, 'written')}`), 'present');
}

function ofBound(
  actual: Expression | Subject,
  demand: Demand,
  bound: Expression | undefined,
  isStrict = false,
): Expectation {
  const distance = demand === 'below' && 'node' in actual ? ofDistance(actual, bound) : undefined;
  return distance ?? { ...of('node' in actual ? subjectOf(actual) : actual, demand, bound), isStrict };
}

function digitsOf(margin: number): number {
  return -Math.log10(margin * 2);
}

/** `Math.abs(a - b) < margin` is `toBeCloseTo` by hand. */
function ofDistance(actual: Expression, margin: Expression | undefined): Expectation | undefined {
  const { node, scope } = valueOf(actual, false);
  const [gap] = node.type === 'CallExpression' && dottedName(node.callee) === 'Math.abs' ? node.arguments : [];
  const most = margin && literalOf(margin)?.value;
  if (gap?.type !== 'BinaryExpression' || gap.operator !== '-' || typeof most !== 'number') return undefined;
  return {
    ...of(subjectOf({ node: gap.left, scope }), 'near', { node: gap.right, scope }),
    digits: digitsOf(most),
  };
}

function ofValue(subject: Subject, expected: Expression | undefined, isPartial = false, depth = 0): Expectation[] {
  if (!expected) return [];
  const value = valueOf(expected);
  const { node } = value;
  // A field that is expected to be itself.
  if (depth > 0 && spell(expected, 'written') === subject.written) return [];
  const part = (inner: Node): Expression => partOf(value, inner);
  const isWrittenOut = (items: readonly (Node | null)[]): boolean =>
    depth < MAX_DEPTH && items.every((one) => one && one.type !== 'SpreadElement');
  if (node.type === 'ObjectExpression' && isWrittenOut(node.properties)) {
    const keys = node.properties.map((one) => keyOf(one) ?? value.scope.code.slice(one.start, one.end));
    const parts = node.properties.flatMap((one, index) =>
      one.type === 'Property'
        ? ofValue(within(subject, `.${keys[index] ?? ''}`), part(one.value), isPartial, depth + 1)
        : [],
    );
    return [isPartial ? plain(subject, 'partial') : { subject, demand: 'shape', value: keys.sort().join() }, ...parts];
  }
  if (node.type === 'ArrayExpression' && isWrittenOut(node.elements))
    return ofList(
      subject,
      node.elements.flatMap((one) => (one ? part(one) : [])),
      isPartial,
      depth,
    );

  const [, name] =
    /^(?:expect|jasmine)\.(\w+)$/.exec(node.type === 'CallExpression' ? (dottedName(node.callee) ?? '') : '') ?? [];
  const inner = node.type === 'CallExpression' && node.arguments[0] ? part(node.arguments[0]) : undefined;
  if (name === 'objectContaining' && inner && depth < MAX_DEPTH)
    return valueOf(inner).node.type === 'ObjectExpression'
      ? ofValue(subject, inner, true, depth + 1)
      : [of(subject, 'partial', inner)];
  if (name === 'arrayContaining' && inner) {
    const list = valueOf(inner);
    const items =
      list.node.type === 'ArrayExpression'
        ? list.node.elements.flatMap((one) => (one ? partOf(list, one) : []))
        : [inner];
    return items.length > 0 ? items.map((item) => of(subject, 'contains', item)) : [plain(subject, 'type')];
  }
  // sinon's matchers take more than one value: `match(part)`, or any of a kind, as `match.func` does.
  const [, kind] = /^sinon\.match(\.\w+|)/.exec(chainOf(node).join('.')) ?? [];
  if (kind !== undefined) return [of(subject, kind === '' ? 'partial' : 'present', value)];
  const demand = name !== undefined && Object.hasOwn(ASYMMETRIC, name) ? ASYMMETRIC[name] : undefined;
  if (demand) return [{ ...of(subject, demand, inner), ...(demand === 'near' && { digits: 2 }) }];
  return [of(subject, isPartial && depth === 0 ? 'partial' : 'equals', value)];
}

function ofList(subject: Subject, items: readonly Expression[], isPartial: boolean, depth: number): Expectation[] {
  return [
    constant(within(subject, '.length'), items.length),
    ...items.flatMap((item, index) => ofValue(within(subject, `.${index}`), item, isPartial, depth + 1)),
  ];
}

function isListOfConstants(expression: Expression): boolean {
  const list = valueOf(expression, false);
  const items = list.node.type === 'ArrayExpression' ? list.node.elements : [];
  return items.length > 0 && items.every((one) => one && literalOf(partOf(list, one)));
}
