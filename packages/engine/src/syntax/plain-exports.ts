import { memoizeLast } from '../common/collections.ts';

/** A comment or a template, which is passed over, or an export at the start of a line. */
const EXPORT =
  /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|`[^`]*`|^export (?:(default)\b|(?:(?:async|abstract) )?(?:const|let|function|class|type|interface|enum) (?!enum )([\w$]+)(?=[\s(<:=]))/gm;

/** Some of a module's exports, found without a parse. A name that is not among them may be exported all the same. */
export const plainExportsIn = memoizeLast(
  (text: string): ReadonlySet<string> =>
    new Set(
      Array.from(text.matchAll(EXPORT), ([, keyword, name]) => keyword ?? name).filter((name) => name !== undefined),
    ),
);
