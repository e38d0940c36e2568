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
import { once } from '../../common/collections.ts';
import type { SyntaxProblem } from '../facts.ts';
import type { Script } from './scripts.ts';

export interface Parsed {
  /** Empty when the parser gave up. */
  readonly program: Program;
  readonly problem?: SyntaxProblem;
}

/** oxc overflows its native stack, which kills the process, somewhere past 5,000 levels. */
export const MAX_NESTING = 1500;

/**
 * How results get from oxc to JavaScript. Shared memory is twice as fast as JSON, but its reader takes longer to load
 * than a few files take to parse.
 */
export type Transfer = 'json' | 'shared-memory';

/** Electron forbids shared memory, and a limit on address space can refuse it. */
const canShareMemory = once((): boolean => {
  try {
    return rawTransferSupported() && parseSync('probe.js', '', { rawTransfer: true }).errors.length === 0;
  } catch {
    return false;
  }
});

const DEPTH_CHANGE = new Int8Array(256);
for (const bracket of Buffer.from('([{')) DEPTH_CHANGE[bracket] = 1;
for (const bracket of Buffer.from(')]}')) DEPTH_CHANGE[bracket] = -1;

export function nestsTooDeeply(text: string): boolean {
  if (text.length <= MAX_NESTING) return false;
  // Bytes scan several times faster than a string's characters, and in UTF-8 a bracket's byte is never part of another.
  const bytes = Buffer.from(text);
  let depth = 0;
  for (let index = 0; index < bytes.length && depth <= MAX_NESTING; index += 1) {
    depth = Math.max(0, depth + (DEPTH_CHANGE[bytes[index] ?? 0] ?? 0));
  }
  return depth > MAX_NESTING;
}

/**
 * Hands `read` a script's import and export statements, at a quarter of the cost of its syntax tree.
 * The record is valid only during the call. Returns false, without calling, when the script has errors.
 */
export function withModuleRecord(
  script: Script,
  transfer: Transfer,
  read: (record: EcmaScriptModule) => void,
): boolean {
  const options = { ...optionsFor(script), experimentalLazy: transfer === 'shared-memory' && canShareMemory() };
  const result = parseSync('script', script.code, options);
  try {
    if (result.errors.length > 0) return false;
    read(result.module);
    return true;
  } finally {
    (result as { dispose?: () => void }).dispose?.();
  }
}

export function parseScript(script: Script, transfer: Transfer): Parsed {
  const rawTransfer = transfer === 'shared-memory' && canShareMemory();
  const { program, errors } = parseSync('script', script.code, { ...optionsFor(script), rawTransfer });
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
