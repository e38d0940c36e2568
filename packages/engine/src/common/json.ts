import { type Node, parse, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { isRecord, memoizeLast } from './collections.ts';
import { LineMap } from './text.ts';

export interface ParsedJson {
  /** As much of the object as could be read. */
  readonly value: Record<string, unknown>;
  readonly problem?: string;
}

/** Reads a JSON object, allowing comments and trailing commas. */
export function parseJsonObject(text: string): ParsedJson {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    // Most files are strict JSON, which the built-in parser reads far faster.
    value = JSON.parse(text);
  } catch {
    try {
      value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
    } catch {
      return { value: {}, problem: 'is nested too deeply to read' };
    }
  }
  if (!isRecord(value)) return { value: {}, problem: 'does not hold a JSON object' };
  const [error] = errors;
  if (!error) return { value };
  const cause = printParseErrorCode(error.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  return { value, problem: `is not valid JSON (${cause} at line ${new LineMap(text).positionOf(error.offset).line})` };
}

/** The values with their places in the text. */
export const jsonTreeOf = memoizeLast((text: string): Node | undefined =>
  parseTree(text, [], { allowTrailingComma: true }),
);
