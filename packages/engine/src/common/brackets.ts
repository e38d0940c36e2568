/** For JSON, YAML and shell code, whose parsers recurse. Real files stay under twenty. */
const MAX_SETTINGS_NESTING = 500;

const OPENING = /[([{]/g;
const DEPTH_CHANGE = new Int8Array(256);
for (const bracket of Buffer.from('([{')) DEPTH_CHANGE[bracket] = 1;
for (const bracket of Buffer.from(')]}')) DEPTH_CHANGE[bracket] = -1;

/** Whether more than `most` brackets are open at some point. Those in strings and comments count too. */
export function opensMoreThan(most: number, text: string): boolean {
  // Most files have fewer brackets than that in all, and a pattern counts them without waiting for V8's optimiser.
  OPENING.lastIndex = 0;
  for (let count = 0; count <= most; count += 1) if (!OPENING.test(text)) return false;
  // Bytes scan several times faster than a string's characters, and in UTF-8 a bracket's byte is never part of another.
  const bytes = Buffer.from(text);
  let depth = 0;
  for (let index = 0; index < bytes.length && depth <= most; index += 1)
    depth = Math.max(0, depth + (DEPTH_CHANGE[bytes[index] ?? 0] ?? 0));
  return depth > most;
}

/** Completes a sentence that starts with the file's name. */
export function whyTooDeep(text: string): string | undefined {
  return opensMoreThan(MAX_SETTINGS_NESTING, text) ? `nests more than ${MAX_SETTINGS_NESTING} deep` : undefined;
}
