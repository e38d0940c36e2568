/** oxc overflows its native stack, which kills the process, somewhere past 3,000 levels. */
export const MAX_NESTING = 1500;

/** Most files open too few brackets in all to be worth following. */
const HAS_ENOUGH_BRACKETS = new RegExp(`^(?:[^([{]*[([{]){${MAX_NESTING + 1}}`);

const DEPTH_CHANGE = new Int8Array(256);
for (const bracket of Buffer.from('([{')) DEPTH_CHANGE[bracket] = 1;
for (const bracket of Buffer.from(')]}')) DEPTH_CHANGE[bracket] = -1;

export function nestsTooDeeply(text: string): boolean {
  if (text.length <= MAX_NESTING || !HAS_ENOUGH_BRACKETS.test(text)) return false;
  // Bytes scan several times faster than a string's characters, and in UTF-8 a bracket's byte is never part of another.
  const bytes = Buffer.from(text);
  let depth = 0;
  for (let index = 0; index < bytes.length && depth <= MAX_NESTING; index += 1) {
    depth = Math.max(0, depth + (DEPTH_CHANGE[bytes[index] ?? 0] ?? 0));
  }
  return depth > MAX_NESTING;
}
