import { memoizeLast } from '../common/collections.ts';
import { matchesOf } from '../common/text.ts';

const COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))`;
const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60`;
const EXPORT = String.raw`^export (?:(default)\b|(?:(?:async|abstract) )?(?:const|let|function|class|type|interface|enum) (?!enum )([\w$]+)(?=[\s(<:=]))`;
const TEXT_OR_EXPORT = new RegExp(`${COMMENT}|${STRING}|${EXPORT}`, 'gm');

/** Some of a module's exports, found without a parse. A name that is not among them may be exported all the same. */
export const plainExportsIn = memoizeLast((text: string): ReadonlySet<string> => {
  const found = matchesOf(TEXT_OR_EXPORT, text).map(([, keyword, name]) => keyword ?? name);
  return new Set(found.filter((name) => name !== undefined));
});
