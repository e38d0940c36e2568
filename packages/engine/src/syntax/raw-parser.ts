// oxc's raw transfer is several times faster than JSON once its code is warm. That code is large, so only the parsing
// thread of a long run loads it. Where oxc cannot work this way it throws, and the checking thread parses instead.
import { type ParserOptions, parseSync } from 'oxc-parser';
import { once } from '../common/collections.ts';
import { type ModuleRecord, readModuleRecord } from './module-record.ts';
import { fitsOwnStack, optionsFor } from './native-parse.ts';
import { type ParsedScript, parseScript, syntaxTree } from './parser.ts';
import type { Script } from './scripts.ts';

/** What `experimentalLazy` gives, for which oxc has no types. Each field is converted only when it is read. */
interface LazyResult {
  readonly module: ModuleRecord;
  readonly errors: readonly unknown[];
  dispose(): void;
}

/** As `parseScript`. Few scripts are asked for both the record and the tree, so each has a parse of its own. */
export function parseScriptRaw(script: Script): ParsedScript {
  if (!fitsOwnStack(script)) return parseScript(script);
  return {
    record: () => {
      const options = { ...optionsFor(script), experimentalLazy: true } as ParserOptions;
      const result = parseSync('script', script.code, options) as unknown as LazyResult;
      const record = { facts: readModuleRecord(result.module), hasErrors: result.errors.length > 0 };
      result.dispose();
      return record;
    },
    tree: once(() => {
      const { program, errors } = parseSync('script', script.code, { ...optionsFor(script), rawTransfer: true });
      return syntaxTree(script, program, errors);
    }),
    ...script,
  };
}
