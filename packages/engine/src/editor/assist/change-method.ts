import type { CallExpression } from 'oxc-parser';
import type { TextEdit } from '../../common/edits.ts';
import type { Span } from '../../common/text.ts';
import { dottedName, keyOf, nodesAround, unwrap } from '../../syntax/ast.ts';
import { parseFile } from '../../syntax/read-facts.ts';

/** Makes the request whose address is at a span use another method. */
export function changeMethod(file: string, text: string, { start }: Span, method: string): TextEdit | undefined {
  const call = parseFile(file, text)
    .flatMap(({ program }) => nodesAround(program, start))
    .findLast((node): node is CallExpression => node.type === 'CallExpression');
  const [address, second] = call?.arguments ?? [];
  const name = dottedName(call?.callee) ?? '';
  if (!call || !address || !/fetch|axios|ky/i.test(name)) return undefined;
  const options = address.type === 'ObjectExpression' ? address : second;

  const [, verb] = /^(?:axios|ky)\.(\w+)$/.exec(name) ?? [];
  if (verb !== undefined) {
    // The second argument of axios is a body for some methods, and settings for the others.
    const [had, has] = [verb, method].map((one) => /^p/i.test(one));
    const { end } = call.callee;
    return options && had !== has ? undefined : { start: end - verb.length, end, text: method.toLowerCase() };
  }
  const quote = text[address.start] === '"' ? '"' : "'";
  const entry = `method: ${quote}${method}${quote}`;
  if (!options) return { start: address.end, end: address.end, text: `, { ${entry} }` };
  const object = unwrap(options);
  if (object.type !== 'ObjectExpression') return undefined;
  const written = object.properties.find((one) => keyOf(one) === 'method');
  if (written?.type !== 'Property') return { start: object.start + 1, end: object.start + 1, text: ` ${entry},` };
  const value = unwrap(written.value);
  return { start: value.start + 1, end: value.end - 1, text: method };
}
