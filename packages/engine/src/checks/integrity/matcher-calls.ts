// Reads the uses of matchers in an assertion, in each of the ways that libraries let one be written.
import type { Node } from 'oxc-parser';
import { type Ancestors, calleeName, dottedName, isFunction, keyOf, stringOf, unwrap } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { chainOf } from '../../syntax/test-blocks.ts';
import { CHAIN_WORD, type Matcher, MATCHERS } from './matchers.ts';

/** One use of a matcher. */
export interface MatcherCall {
  readonly name: string;
  /** Absent for one that the table lacks. */
  readonly matcher: Matcher | undefined;
  readonly actual: Node;
  /** The part of `actual` that the chain has moved on to, such as what a promise rejects with. */
  readonly part: string;
  readonly args: readonly Node[];
  readonly isNegated: boolean;
}

/** One word of a chain. It has `args` where it is called. */
interface Link {
  readonly word: string;
  readonly args?: readonly Node[];
}

const EXPECT = /^((chai|t|ctx|context)\.)?expect(Async|\.(soft|poll|element))?$|^should$/;
const ASSERTION_MODULE = /^(assert|strict|should)$/;
const RUNNER_CONTEXT = /^(t|tt|tap|st|plan)$/;
/** Whatever else a runner's `t` offers is an assertion. */
const NO_ASSERTION =
  /^(test|step|plan|end|pass|skip|todo|mock\w*|diagnostic|comment|log|context|timeout|setTimeout|teardown|(before|after)(Each)?|autoend|signal)$/;
/** Nothing but an assertion has such a name, whatever object offers it. */
const OWN_TO_ASSERTIONS = /^(not)?(deep)?strictEqual$/i;
const BARE_ASSERTION = /^(assert\w*|(not)?(deep)?(strict)?equal|ok)$/i;
const OVER_ITEMS = /^(map|flatMap|filter|some|every|find\w*|forEach)$/;
/** These take several values. After any other matcher's value comes a message. */
const TAKES_MORE = /^(calledWith|margin|property)$/;

/** `node` must be the whole of its chain. Empty where it is no assertion. */
export function matcherCallsAt(node: Node, ancestors: () => Ancestors): MatcherCall[] {
  if (node.type !== 'CallExpression' && node.type !== 'MemberExpression') return [];
  const chain = chainOf(node);
  const name = chain.at(-1) ?? '';
  if (/^(then|catch|finally)$/.test(name)) return [];
  const isChained = chain.some((word) => /^(expect(Async)?|should)$/.test(word));
  const chained = isChained ? chainedCalls(node, chain[0] === 'cy') : [];
  if (chained.length > 0 || node.type !== 'CallExpression') return chained;

  const [first, second, ...rest] = node.arguments;
  if (!first || !isAssertingFunction(chain, ancestors)) return [];
  const matcher = MATCHERS.get(name === 'not' ? 'notEqual' : name);
  const isSwapped = matcher?.demand === 'equals' && first.type === 'Literal' && second && second.type !== 'Literal';
  const [actual, expected] = isSwapped ? [second, first] : [first, second];
  // A text after a function that must throw is the message.
  const isMessage = matcher?.demand === 'throws' && expected?.type === 'Literal' && !('regex' in expected);
  const takesMore = !matcher || TAKES_MORE.test(matcher.demand) || /^assert(Throws|Rejects)$/.test(name);
  const args = expected && !isMessage ? [expected, ...(takesMore ? rest : [])] : [];
  return [{ name, matcher, actual, part: '', args, isNegated: matcher?.isNegated ?? false }];
}

function isAssertingFunction(chain: readonly string[], ancestors: () => Ancestors): boolean {
  const [name = '', owner] = chain.toReversed();
  if (owner === undefined || OWN_TO_ASSERTIONS.test(name)) return BARE_ASSERTION.test(name) && MATCHERS.has(name);
  if (chain.some((word) => NO_ASSERTION.test(word))) return false;
  if (ASSERTION_MODULE.test(owner)) return owner !== 'should' || chain.length === 2;
  if (chain.length > 2 || !(RUNNER_CONTEXT.test(owner) || BARE_ASSERTION.test(name))) return false;
  // TypeBox, tRPC and io-ts go by the name `t` too. A runner's is an argument, or tap's own export.
  const around = ancestors();
  const declaration = declarationOf(owner, around);
  if (!declaration || !isFunction(declaration) || !around.includes(declaration))
    return RUNNER_CONTEXT.test(owner) && MATCHERS.has(name) && around.at(-1)?.type === 'ExpressionStatement';
  const user = calleeName(around[around.indexOf(declaration) - 1]) ?? '';
  return RUNNER_CONTEXT.test(owner) ? !OVER_ITEMS.test(user) : user === 'test';
}

function chainedCalls(node: Node, isCypress: boolean): MatcherCall[] {
  const links: Link[] = [];
  for (let link = node; ;) {
    const callee = link.type === 'CallExpression' ? unwrap(link.callee) : link;
    const args = link.type === 'CallExpression' ? link.arguments : undefined;
    if (args && EXPECT.test(dottedName(callee) ?? '')) return args[0] ? callsAlong(links, args[0]) : [];
    if (callee.type !== 'MemberExpression') return [];
    const word = keyOf(callee) ?? '';
    link = unwrap(callee.object);
    // Cypress takes the chain as a text: should('have.text', 'Paid').
    if (args && /^(should|and)$/.test(word)) {
      const words = stringOf(args[0])?.split('.');
      if (!words) return [];
      const last = { word: words.pop() ?? '', args: args.slice(1) };
      const own = [{ word: 'should' }, ...words.map((one) => ({ word: one })), last];
      links.unshift(...own);
      if (!/^(should|and)$/.test(calleeName(link) ?? '')) return callsAlong(links, link);
    } else if (isCypress) return [];
    else if (word === 'should') return callsAlong(links, link);
    else links.unshift({ word, args });
  }
}

/** chai lets one matcher follow another. A chain with a word that izri does not know is one custom matcher. */
function callsAlong(links: readonly Link[], actual: Node): MatcherCall[] {
  const last = links.at(-1);
  // A matcher of jest's kind does nothing unless it is called.
  if (!last || (!last.args && /^to[A-Z]/.test(last.word))) return [];
  const calls: MatcherCall[] = [];
  let [part, isNegated, flag] = ['', false, ''];
  for (const link of links) {
    const { word, args = [] } = link;
    const isLead = !link.args && link !== last;
    if (word === 'should') [part, isNegated] = ['', false];
    else if (isLead && CHAIN_WORD.test(word)) {
      isNegated ||= word === 'not';
      if (word === 'rejects') part = '.<thrown>';
    } else if (isLead && /^(length(Of)?|include|contain)$/.test(word)) flag = word;
    else {
      const isOfLength = flag.startsWith('length');
      const name = flag === '' || isOfLength ? word : { text: 'toContainText', members: 'includeMembers' }[word];
      const matcher = MATCHERS.get(name ?? '');
      if (!name || !matcher) return [customCall(links, actual)];
      const own = isOfLength ? `${part}.length` : part;
      calls.push({ name, matcher, actual, part: own, args, isNegated: isNegated !== (matcher.isNegated ?? false) });
      if (word === 'property') part += `.${stringOf(args[0]) ?? ''}`;
      flag = '';
    }
  }
  return calls;
}

function customCall(links: readonly Link[], actual: Node): MatcherCall {
  const words = links.map(({ word }) => word);
  return {
    name: words.filter((word, index) => index === words.length - 1 || !CHAIN_WORD.test(word)).join('.'),
    matcher: undefined,
    actual,
    part: words.includes('rejects') ? '.<thrown>' : '',
    args: links.flatMap(({ args = [] }) => args),
    isNegated: words.includes('not'),
  };
}
