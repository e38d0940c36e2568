// oxc recurses on the native stack, and an overflow ends the process. Each level that it descends reads a mark or a keyword,
// so their sum bounds the stack. Those in strings and comments count too, since only the parser can tell which is which.
import { memoizeLast } from '../common/collections.ts';

/** Bytes of stack for one level, a little above the most that was measured with oxc's Linux build. */
const [HEAVY, LIGHT] = [2400, 200];
const KEYWORDS =
  /(?<![a-z])(?:if|for|while|with|do|new|async|yield|class|namespace|module|global|typeof|void|delete|keyof|unique|readonly|infer|asserts|abstract)(?![a-zA-Z])|\$\{/g;
const LIGHT_KEYWORDS = /(?<![a-z])(?:await|in|instanceof|as|satisfies|is|extends)(?![a-zA-Z])/g;

const [HEAVY_MARKS, LIGHT_MARKS] = ['([{<=?:@!\\', '.+-*/%^&|~>`'];
const COSTS = new Uint16Array(256);
for (const byte of Buffer.from(HEAVY_MARKS)) COSTS[byte] = HEAVY;
for (const byte of Buffer.from(LIGHT_MARKS)) COSTS[byte] = LIGHT;
const [NOT_HEAVY, NOT_LIGHT] = [allBut(HEAVY_MARKS), allBut(LIGHT_MARKS)];

const [OPENS, CLOSES, MAY_START_TEXT] = [1, 2, 3];
const ROLES = new Uint8Array(256);
for (const [role, marks] of ['', '([{', ')]}', '\'"`/>'].entries())
  for (const byte of Buffer.from(marks)) ROLES[byte] = role;
const [EQUALS, MORE] = Buffer.from('=>');

/** At most so many bytes of stack are used to parse the code. */
export const stackNeededFor = memoizeLast(
  // Bytes scan several times faster than a string's characters.
  (code: string): number => neededForWords(code) + neededForMarks(Buffer.from(code)),
);

/** A quarter is left for the callers, and for builds whose frames are larger. */
export function fitsStack(code: string, megabytes: number): boolean {
  const room = megabytes * 2 ** 20 * 0.75;
  return code.length * HEAVY * 1.5 <= room || roughNeedOf(code) <= room || stackNeededFor(code) <= room;
}

/** The plain sum, which is enough for most files. Patterns count far faster than a loop that has not been optimised yet. */
const roughNeedOf = memoizeLast((code: string): number => {
  const [heavy, light] = [code.replace(NOT_HEAVY, '').length, code.replace(NOT_LIGHT, '').length];
  return neededForWords(code) + heavy * HEAVY + light * LIGHT;
});

const neededForWords = memoizeLast(
  (code: string): number =>
    (code.match(KEYWORDS)?.length ?? 0) * HEAVY + (code.match(LIGHT_KEYWORDS)?.length ?? 0) * 2 * LIGHT,
);

function allBut(marks: string): RegExp {
  return new RegExp(`[^${marks.replace(/./g, '\\$&')}]+`, 'g');
}

/**
 * A pair of brackets gives back what it took, but only if no string, comment, pattern or JSX text can start between
 * the two. Then the closing one is code if anything inside is. Of such pairs side by side, the tallest counts.
 */
function neededForMarks(bytes: Buffer): number {
  const open: { byte: number; sum: number; tallest: number }[] = [];
  let [sum, tallest] = [0, 0];
  const forgetOpen = (): void => {
    for (let one = open.pop(); one; one = open.pop()) tallest = Math.max(tallest, one.tallest);
  };
  for (let at = 0; at < bytes.length; at += 1) {
    const byte = bytes[at] ?? 0;
    const role = ROLES[byte];
    if (role === OPENS) {
      open.push({ byte, sum, tallest });
      tallest = 0;
    } else if (role === CLOSES) {
      const inner = open.at(-1);
      // A closing bracket's byte is one or two above its opening one's.
      if (inner && byte > inner.byte && byte <= inner.byte + 2) {
        open.pop();
        tallest = Math.max(inner.tallest, sum - inner.sum + tallest);
        sum = inner.sum + LIGHT;
      } else forgetOpen();
    } else if (role === MAY_START_TEXT && !(byte === MORE && bytes[at - 1] === EQUALS)) forgetOpen();
    sum += COSTS[byte] ?? 0;
  }
  forgetOpen();
  return sum + tallest;
}
