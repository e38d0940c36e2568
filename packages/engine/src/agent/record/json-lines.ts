import fs from 'node:fs';
import { dirname } from 'node:path';
import { isRecord } from '../../common/collections.ts';
import { decode } from '../../common/decode.ts';
import { withoutBom } from '../../common/text.ts';

export interface JsonLines {
  readonly entries: readonly Record<string, unknown>[];
  /** False when the start of the file was left unread. */
  readonly isWhole: boolean;
  /** The last line that is no JSON object, and how many entries precede it. One that is still being written does not count. */
  readonly damage?: { readonly line: number; readonly after: number };
}

/** Well below the longest string that V8 allows. */
const MAX_BYTES = 256 * 1024 * 1024;
const LINE_FEED = 10;

/** The last lines of a file, up to a size. `skim` may stand in for the parse of a line. Throws when the file cannot be read. */
export function readJsonLines(
  file: string,
  most = MAX_BYTES,
  skim?: (line: Buffer) => Record<string, unknown> | undefined,
): JsonLines {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  const isWhole = stats.size <= most;
  const bytes = isWhole ? asUtf8(fs.readFileSync(file)) : readEnd(file, stats.size, most);
  const entries: Record<string, unknown>[] = [];
  let damage: JsonLines['damage'];
  for (let start = 0, end = 0, number = 1; end >= 0; start = end + 1, number += 1) {
    end = bytes.indexOf(LINE_FEED, start);
    if (start === 0 && !isWhole) continue;
    const line = bytes.subarray(start, end < 0 ? undefined : end);
    const entry = skim?.(line) ?? parseObject(line.toString());
    if (entry) entries.push(entry);
    else if (end >= 0 && line.toString().trim() !== '') damage = { line: number, after: entries.length };
  }
  return { entries, isWhole, damage };
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** One write for each line, so that hooks which run at once do not mix theirs. Only the user may read the file. */
export function appendJsonLine(file: string, entry: object): void {
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  fs.appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

/** Only a file that starts with a byte-order mark is decoded as a whole. */
function asUtf8(bytes: Buffer): Buffer {
  return (bytes[0] ?? 0) < 0x80 ? bytes : Buffer.from(withoutBom(decode(bytes)));
}

function readEnd(file: string, size: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  const descriptor = fs.openSync(file, 'r');
  try {
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, size - length));
  } finally {
    fs.closeSync(descriptor);
  }
}
