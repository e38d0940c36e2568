// The limits on a source file's syntax. They bound memory and time; native-parse.ts keeps the parser within its stack.
import { opensMoreThan } from '../common/brackets.ts';
import type { Unreadable } from '../tree/contents.ts';
import { LARGE_STACK_MB, MAIN_STACK_MB } from './native-parse.ts';
import { parseAhead } from './parser.ts';
import { blocksIn, type Script, scriptsOf } from './scripts.ts';
import { fitsStack } from './stack-need.ts';

const MAX_NESTING = 1500;
/** A syntax tree takes some hundred bytes for each. */
const MAX_MARKS = 500_000;
/** Each of a component's scripts is padded to its place in the file. */
const MAX_BLOCKS = 50;
const LONG_STATEMENT = 4000;
const LONG_FILE = 50_000;
const BETWEEN_STATEMENTS = /[;}]\r?\n\s*(?!else)[\w$]/;

/** A string or a comment, which holds no marks, or else a mark. */
const TEXT_OR_MARK = /"[^"\n]*"|'[^'\n]*'|\/\/.*|\/\*[^]*?(?:\*\/|$)|[-.+*/%!~?:=<&|^@()[\]{},;`]/g;
const [OPEN, CLOSE, QUOTE, BACKSLASH] = Buffer.from('{}"\\');

/** Why a source file must not be read. */
export function refusalToParse(path: string, text: string): Unreadable | undefined {
  if (text.length <= MAX_NESTING) return undefined;
  if (blocksIn(path, text) > MAX_BLOCKS) return { reason: `has more than ${MAX_BLOCKS} script and template blocks` };
  if (hasTooManyMarks(text)) return { reason: `has more than ${MAX_MARKS} operators and brackets` };
  if (!mayBeTooDeep(text)) return undefined;
  try {
    return scriptsOf(path, text).scripts.some(isTooDeep)
      ? { reason: `nests more than ${MAX_NESTING} deep` }
      : undefined;
  } catch (error) {
    return { reason: `is too large to parse on this machine (${(error as Error).message})` };
  }
}

function hasTooManyMarks(text: string): boolean {
  if (text.length <= MAX_MARKS) return false;
  const found = text.matchAll(TEXT_OR_MARK);
  for (let marks = 0; marks <= MAX_MARKS; marks += 1) if (found.next().done) return false;
  return true;
}

/** Spares ordinary code a second parse. Comments and strings can fool the guess, so a long file is bounded all the same. */
function mayBeTooDeep(text: string): boolean {
  if (looksDeep(text)) return !fitsStack(text, MAIN_STACK_MB);
  return text.length > LONG_FILE && !fitsStack(text, LARGE_STACK_MB);
}

function looksDeep(text: string): boolean {
  for (let at = 0; at + LONG_STATEMENT <= text.length; at += LONG_STATEMENT)
    if (!BETWEEN_STATEMENTS.test(text.slice(at, at + LONG_STATEMENT))) return true;
  return opensMoreThan(MAX_NESTING, text);
}

/** Every check that parses a file asks, and a monorepo's packages often hold the same generated file. */
let latest: (Pick<Script, 'code' | 'language'> & { readonly isDeep: boolean }) | undefined;

function isTooDeep(script: Script): boolean {
  const { code, language } = script;
  if (latest?.code !== code || latest.language !== language) {
    const { program, errors } = parseAhead(script);
    // Where the parser gave up, there is no tree to measure.
    const isDeep = (errors.length > 0 && opensMoreThan(MAX_NESTING, code)) || objectsNestMoreThan(MAX_NESTING, program);
    latest = { code, language, isDeep };
  }
  return latest.isDeep;
}

function objectsNestMoreThan(most: number, json: string): boolean {
  const bytes = Buffer.from(json);
  for (let at = 0, depth = 0, isInString = false; at < bytes.length; at += 1) {
    const code = bytes[at];
    if (code === QUOTE) isInString = !isInString;
    else if (isInString) at += code === BACKSLASH ? 1 : 0;
    else if (code === CLOSE) depth -= 1;
    else if (code === OPEN && (depth += 1) > most) return true;
  }
  return false;
}
