import { createRequire } from 'node:module';
import type * as Babel from '@babel/parser';
import type { OxcError, Program } from 'oxc-parser';
import type { NativeResult } from 'oxc-parser/src-js/bindings';
import { jsonParseAst } from 'oxc-parser/src-js/wrap';
import { once } from '../common/collections.ts';
import type { ModuleFacts, SyntaxProblem } from './facts.ts';
import { readModuleRecord } from './module-record.ts';
import { parseNatively } from './native-parse.ts';
import type { Script } from './scripts.ts';

interface SyntaxTree {
  /** Empty when the parser gave up. */
  readonly program: Program;
  readonly problem?: SyntaxProblem;
}

export interface ParsedScript extends Script {
  /** What the import and export statements say, at a tenth of the tree's cost. After an error, those before it. */
  readonly record: () => { readonly facts: ModuleFacts; readonly hasErrors: boolean };
  readonly tree: () => SyntaxTree;
}

/** The unread syntax trees of so many characters take about 12 MB. */
const PLENTY_OF_SOURCE = 1_000_000;
let parsedSoFar = 0;

let ahead: { readonly script: Script; readonly result: NativeResult } | undefined;

/** The parser's own result, which the next `parseScript` takes over if it is for the same script. */
export function parseAhead(script: Script): NativeResult {
  const { program, module, errors } = parseNatively(script);
  ahead = { script, result: { program, module, errors } };
  return ahead.result;
}

/** The code must have passed `refusalToParse`. */
export function parseScript(script: Script): ParsedScript {
  // Each field of the result is converted as it is read, and can be read only once.
  const result = ahead && isSame(ahead.script, script) ? ahead.result : parseNatively(script);
  ahead = undefined;
  const { errors } = result;
  // A tree that is never read keeps its native memory for long. Copying it out takes time, but frees that at once.
  const json = (parsedSoFar += script.code.length) > PLENTY_OF_SOURCE ? result.program : undefined;
  const tree = once(() => syntaxTree(script, jsonParseAst(json ?? result.program), errors));
  const module = once(() => result.module);
  return { record: () => ({ facts: readModuleRecord(module()), hasErrors: errors.length > 0 }), tree, ...script };
}

/** Enough for a file, its old self and a few that they lead to. A syntax tree is too large to keep for every file. */
const SCRIPTS_KEPT = 12;
const latest: ParsedScript[] = [];

/** As `parseScript`, but the checks that read one text in turn share one parse. None may alter the tree. */
export function parseShared(script: Script): ParsedScript {
  const kept = latest.find((one) => isSame(one, script));
  if (kept) return kept;
  const parsed = parseScript(script);
  latest.unshift(parsed);
  latest.length = Math.min(latest.length, SCRIPTS_KEPT);
  return parsed;
}

export function syntaxTree(script: Script, program: Program, errors: readonly OxcError[]): SyntaxTree {
  const recovered = program.body.length > 0;
  const error = errors.find((candidate) => !recovered || !isTolerated(candidate, script));
  if (!error) return { program };
  const lenient = script.language === 'jsx' ? parseWithBabel(script.code) : undefined;
  if (lenient) return { program: lenient };
  const { start, end } = error.labels[0] ?? { start: 0, end: 0 };
  return { program, problem: { message: error.message, start, end } };
}

function isSame(a: Script, b: Script): boolean {
  return a.code === b.code && a.language === b.language && a.shares === b.shares;
}

/** CommonJS and Astro allow a top-level return, and TypeScript's own rules are its compiler's business. */
function isTolerated({ message, code }: OxcError, { language }: Script): boolean {
  return message.startsWith("A 'return' statement") || (language !== 'jsx' && code?.scope === 'TS');
}

/** Reads Flow, and the proposals that Babel projects use. Few files need it, so it is loaded on demand. */
function parseWithBabel(code: string): Program | undefined {
  const babel = createRequire(import.meta.url)('@babel/parser') as typeof Babel;
  try {
    const file = babel.parse(code, {
      sourceType: 'unambiguous',
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowImportExportEverywhere: !/^[ \t]+export\b/m.test(code),
      allowUndeclaredExports: true,
      attachComment: false,
      createImportExpressions: true,
      plugins: [
        'estree',
        'jsx',
        'flow',
        'decorators-legacy',
        'exportDefaultFrom',
        'doExpressions',
        'functionBind',
        'throwExpressions',
        'deprecatedImportAssert',
      ],
    });
    // With the estree plugin, Babel's tree has the shape of oxc's in everything that izri reads.
    return file.program as unknown as Program;
  } catch {
    return undefined;
  }
}
