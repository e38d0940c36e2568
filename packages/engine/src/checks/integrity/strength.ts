// Decides whether one demand on a value accepts more than another.
import { type Expectation, respelled, type Subject, within } from './expectation.ts';
import type { Demand } from './matchers.ts';

const STRENGTH: Readonly<Record<Demand, number>> = {
  equals: 4,
  shape: 4,
  near: 4,
  custom: 3,
  partial: 3,
  contains: 3,
  above: 3,
  below: 3,
  oneOf: 3,
  type: 2,
  truthy: 2,
  falsy: 2,
  present: 1,
  differs: 1,
};
/** Whatever is at least this strong says what a value is, and not only that there is one. */
export const TELLING = 3;
/** Two digits are what `toBeCloseTo` takes by default, to allow for rounding. */
const ROUNDING_DIGITS = 2;

export function strengthOf({ demand }: Expectation): number {
  return STRENGTH[demand];
}

/** One side of `a || b`, which demands nothing by itself. */
export function isEitherOr({ demand, value }: Expectation): boolean {
  return demand === 'oneOf' && /^\[,+\]$/.test(value);
}

/** Arguments count, unless `byOutline` is set. */
export function isSameSubject(a: Subject, b: Subject, byOutline = false): boolean {
  return a.written === b.written || a.resolved === b.resolved || (byOutline && a.outline === b.outline);
}

/** Whether `part` is a property of `whole`, at any depth. */
export function isPartOf(part: Subject, whole: Subject): boolean {
  return part.written.startsWith(`${whole.written}.`) || part.resolved.startsWith(`${whole.resolved}.`);
}

export function isSame(a: Expectation, b: Expectation): boolean {
  return demandOf(a) === demandOf(b) && isSameSubject(a.subject, b.subject);
}

/** All that an expectation says of its subject, as one text. */
export function demandOf({ demand, value, digits, isStrict = false }: Expectation): string {
  return [demand, value, digits, isStrict].join('\0');
}

/** Whether `kept` makes `lost` needless, as `toBe(1)` does `toBeDefined()`. */
export function implies(kept: Expectation, lost: Expectation): boolean {
  if (isPartOf(lost.subject, kept.subject)) return kept.demand === 'equals';
  if (isPartOf(kept.subject, lost.subject)) return /^(present|truthy|type|partial)$/.test(lost.demand);
  if (!isSameSubject(kept.subject, lost.subject)) return false;
  return strengthOf(kept) > strengthOf(lost) || (!accepts(kept, lost) && isOtherSpelling(kept, lost));
}

/** Whether `fresh` passes whatever `old` did, and more. */
export function accepts(fresh: Expectation, old: Expectation, byOutline = false): boolean {
  if (isPartOf(old.subject, fresh.subject)) {
    const isOfItem = /\.(\d+\b|length\b|<text>)/.test(old.subject.written.slice(fresh.subject.written.length));
    // A class of the project's own may say more than any one property.
    if (fresh.demand === 'type') return /^(Object|Array|Error|"\w+"|)$/.test(fresh.value);
    return /^(present|truthy|partial)$/.test(fresh.demand) || (fresh.demand === 'contains' && isOfItem);
  }
  // That a text or a list is not empty is less than anything that is said of its contents.
  const whole = respelled(old.subject, (text) => text.replace(/\.(<text>|value)$/, ''));
  if ([old.subject, whole].some((one) => isSameSubject(fresh.subject, within(one, '.length'))))
    return fresh.demand === 'above' && strengthOf(old) >= TELLING && Number(fresh.literal?.value) <= 1;
  if (!isSameSubject(fresh.subject, old.subject, byOutline) || fresh.demand === 'custom') return false;
  // One side of `a || b` is stricter than both.
  if (isOtherSpelling(fresh, old) || (isEitherOr(old) && fresh.demand === 'truthy')) return false;
  if (fresh.demand === 'near')
    return strengthOf(old) === STRENGTH.near && (fresh.digits ?? 0) < (old.digits ?? ROUNDING_DIGITS);
  if (fresh.demand === old.demand) return hasWiderValue(fresh, old);
  if (strengthOf(fresh) >= (old.demand === 'custom' && old.value.endsWith('()') ? 1 : strengthOf(old))) return false;
  if (old.demand === 'equals' && old.literal) return passes(old.literal.value, fresh);
  if (fresh.demand === 'contains' && pinsWholeText(fresh.value)) return false;
  // Something that was to be absent is now to be there, or the other way round.
  const isAbsence = ({ demand, value }: Expectation): boolean => demand === 'falsy' || value.startsWith('not ');
  return !isAbsence(old) && !isAbsence(fresh);
}

/** `toBeTruthy()` is as strict as `toBe(true)` where the value can only be true or false, which is the rule. */
function isOtherSpelling(fresh: Expectation, old: Expectation): boolean {
  if (fresh.demand === 'near') return old.demand === 'equals' && (fresh.digits ?? 0) >= ROUNDING_DIGITS;
  return typeof old.literal?.value === 'boolean' && fresh.demand === (old.literal.value ? 'truthy' : 'falsy');
}

function hasWiderValue(fresh: Expectation, old: Expectation): boolean {
  const [now, before] = [fresh.literal?.value, old.literal?.value];
  if (fresh.demand === 'oneOf') {
    const [choices = [], oldChoices = []] = [fresh, old].map(({ value }) => value.slice(1, -1).split(','));
    return choices.length > oldChoices.length && oldChoices.every((one) => choices.includes(one));
  }
  if (fresh.demand === 'contains' && fresh.value.startsWith('/')) return isWiderPattern(fresh.value, old.value);
  if (typeof now === 'string' && typeof before === 'string')
    // A single word may be an item of a list, where a shorter one is just another.
    return (
      fresh.demand === 'contains' && before.includes(' ') && now.length * 2 <= before.length && before.includes(now)
    );
  if (typeof now !== 'number' || typeof before !== 'number') return false;
  const gain = fresh.demand === 'above' ? before - now : fresh.demand === 'below' ? now - before : NaN;
  // Of whole numbers, `>= 1` is `> 0`. But `>= 0` holds for every count.
  if (fresh.isStrict && !old.isStrict) return gain > 0 && gain !== 1;
  return gain > 0 || (gain === 0 && now === 0 && fresh.demand === 'above' && old.isStrict === true && !fresh.isStrict);
}

/** A pattern that holds no text of its own, or that keeps the old choices and adds one. */
function isWiderPattern(fresh: string, old: string): boolean {
  const choicesOf = (pattern: string): string[] => pattern.replace(/^["/]|["/][a-z]*$/g, '').split('|');
  const [now, before] = [choicesOf(fresh), choicesOf(old)];
  if (/^\/\^?(\.|\\[wS])[*+]?\$?\/[a-z]*$/.test(fresh)) return /[a-z\d]{2}/i.test(old);
  return now.length > before.length && before.every((one) => now.includes(one));
}

function pinsWholeText(pattern: string): boolean {
  return /^\/\^.*\$\/[a-z]*$/.test(pattern) && /(?<!\\)[a-z]{3}/i.test(pattern) && !/\||(?<!\\)\.[*+]/.test(pattern);
}

/** Whether the value that was pinned would still pass. A repository's regular expression is not run. */
function passes(pinned: unknown, { demand, literal, value }: Expectation): boolean {
  const other = literal?.value;
  if (demand === 'truthy' || demand === 'falsy') return Boolean(pinned) === (demand === 'truthy');
  // Another kind of value than the one that was pinned is a new result.
  const kind = /^"?(string|number|boolean|object|array|function)"?$/i.exec(value)?.[1]?.toLowerCase();
  if (demand === 'type' && kind !== undefined) return typeof pinned === kind && pinned !== null;
  if (demand === 'present' || demand === 'type') return pinned !== undefined && pinned !== null;
  if (demand === 'differs') return pinned !== other && (literal !== undefined || (pinned ?? null) !== null);
  if (demand === 'above' || demand === 'below')
    return typeof other !== 'number' || (demand === 'above' ? Number(pinned) >= other : Number(pinned) <= other);
  if (demand === 'contains' && typeof pinned === 'string') {
    if (typeof other === 'string') return pinned.includes(other);
    // What a computed pattern takes is unknown, and one for the whole text only leaves room for what varies.
    if (!value.startsWith('/') || pinsWholeText(value)) return false;
    const words = value.includes('|') ? [] : (value.match(/(?<!\\)[a-z]{4,}/gi) ?? []);
    return words.length === 0 || words.some((word) => pinned.includes(word) || word.includes(pinned.slice(0, 8)));
  }
  return demand === 'oneOf';
}
