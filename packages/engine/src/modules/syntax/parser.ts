import { createRequire } from 'node:module';
import type * as Babel from '@babel/parser';
import {
  type EcmaScriptModule,
  type OxcError,
  type ParserOptions,
  parseSync,
  type Program,
  rawTransferSupported,
} from 'oxc-parser';
import type { SyntaxProblem } from '../facts.ts';
import type { Script } from './scripts.ts';

export interface Parsed {
  /** Empty when the parser gave up. */
  readonly program: Program;
  readonly problem?: SyntaxProblem;
}

/** oxc overflows its native stack, which kills the process, somewhere past 5,000 levels. */
export const MAX_NESTING = 1500;

/** oxc's lazy reader takes longer to load than a few files take to parse, and is twice as fast after that. */
const CHARACTERS_BEFORE_LAZY_READER = 400_000;
let charactersRead = 0;

export function nestsTooDeeply(text: string): boolean {
  if (text.length <= MAX_NESTING) return false;
  let depth = 0;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index);
    if (code === 40 || code === 91 || code === 123) {
      if ((depth += 1) > MAX_NESTING) return true;
    } else if (depth > 0 && (code === 41 || code === 93 || code === 125)) depth -= 1;
  }
  return false;
}

/**
 * Hands `read` a script's import and export statements, at a quarter of the cost of its syntax tree.
 * The record is valid only during the call. Returns false, without calling, when the script has errors.
 */
export function withModuleRecord(script: Script, read: (record: EcmaScriptModule) => void): boolean {
  const experimentalLazy =
    (charactersRead += script.code.length) > CHARACTERS_BEFORE_LAZY_READER && rawTransferSupported();
  const options = { ...optionsFor(script), experimentalLazy };
  const result = parseSync('script', script.code, options);
  try {
    if (result.errors.length > 0) return false;
    read(result.module);
    return true;
  } finally {
    (result as { dispose?: () => void }).dispose?.();
  }
}

export function parseScript(script: Script): Parsed {
  const { program, errors } = parseSync('script', script.code, optionsFor(script));
  const recovered = program.body.length > 0;
  const error = errors.find((candidate) => !recovered || !isTolerated(candidate, script));
  if (!error) return { program };
  const lenient = script.language === 'jsx' ? parseWithBabel(script.code) : undefined;
  if (lenient) return { program: lenient };
  const { start, end } = error.labels[0] ?? { start: 0, end: 0 };
  return { program, problem: { message: error.message, start, end } };
}

/** The import statements that come before a syntax error, which oxc records even when it returns no tree. */
export function recordDespiteErrors(script: Script): EcmaScriptModule {
  return parseSync('script', script.code, optionsFor(script)).module;
}

function optionsFor({ language }: Script): ParserOptions {
  return { lang: language, sourceType: 'unambiguous', preserveParens: false };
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
