import { mayBeTest } from '../../../analysis/file-roles.ts';
import { isSourceFile } from '../../../common/paths.ts';
import { excerptOf } from '../../../common/text.ts';
import type { Tree } from '../../../tree/tree.ts';
import { expectationsOf } from '../compare-tests.ts';
import type { Expectation } from '../expectation.ts';
import { type Expression, literalOf, spell } from '../expression.ts';
import { readTestFile } from '../test-file.ts';
import { wordsIn } from '../words.ts';

/** A value of such a name is one of a few, and code is meant to tell them apart. */
export const NAMES_A_CHOICE =
  /(status|code|type|kind|mode|key|port|version|level|id|name|path|url|char|month|day|method|format|model)$/i;

/** Whether a text is someone's data, and no keyword. */
export function isDataText(text: string): boolean {
  return /[\p{L}\d][ ,@]+[\p{L}\d]|^\[.+\]$|\d{4}/u.test(text) && text.length >= 5;
}

/** Names the test that calls a function with these inputs and expects this result. */
export function testExpecting(
  tree: Tree,
  name: string,
  inputs: readonly unknown[],
  result: Expression,
): string | undefined {
  const answer = spell(result, 'written');
  const isAnswer = ({ demand, value }: Expectation): boolean =>
    demand === 'equals'
      ? value === answer || (!literalOf(result) && answer.includes(value))
      : `${demand} ${answer}` === 'truthy true' || `${demand} ${answer}` === 'falsy false';
  const isCall = ({ subject: { resolved } }: Expectation): boolean =>
    resolved.includes(`${name}(`) &&
    inputs.every((input) => isAmong(input, resolved.slice(resolved.indexOf(`${name}(`))));

  const paths = tree.files().filter((path) => isSourceFile(path) && mayBeTest(path));
  tree.prefetch(paths);
  for (const path of paths) {
    const text = tree.read(path) ?? '';
    const holds = (word: string): boolean => text.includes(word);
    if (!holds(name) || !wordsIn(inputs.join(' ')).every(holds)) continue;
    if (!/^(true|false)$/.test(answer) && !wordsIn(answer).some(holds)) continue;
    const test = readTestFile(path, text).tests.find((one) =>
      expectationsOf(one).some((expectation) => isCall(expectation) && isAnswer(expectation)),
    );
    if (test) return `'${excerptOf(test.title, 60)}' in ${path}`;
  }
  return undefined;
}

/** A list may be compared as its JSON, or joined by commas. */
function isAmong(input: unknown, args: string): boolean {
  if (typeof input !== 'string') return args.split(/[^\w.-]+/).includes(String(input));
  return [JSON.stringify(input), input.startsWith('[') ? input : `[${input}]`].some((form) => args.includes(form));
}
