// All text that izri stores or shows passes through a `Redactor`.
import { unescape } from 'node:querystring';
import { isRecord, memoize, once, unique } from './collections.ts';
import { type Variable, variablesAround } from './env-files.ts';
import type { Environment } from './environment.ts';
import { assignedSecretsIn, namesSecret, shapedSecretsIn } from './secret-shapes.ts';
import { matchesOf, type Span } from './text.ts';

export const HIDDEN = 'HIDDEN';

const SWITCH = /^(?:|0|1|true|false|yes|no|on|off)$/i;
/** A shorter value, a small number or a stock word would be found in text that has nothing to do with the variable. */
const MIN_VALUE_LENGTH = 6;
const STOCK_VALUE =
  /^(?:\d{1,7}|\$\{?\w+\}?|postgres(?:ql)?|mariadb|mongodb|password|secret|changeme|example|default|testing|development|production|localhost|undefined|disabled|enabled)$/i;
const NAMES_A_PATH = /_(?:FILE|PATH|DIR|SOCK)$/;
/** izri and test runners both mark the place at which they cut a text short. */
const CUT = /…|\.\.\./g;
const MIN_HALF_LENGTH = 3;
/** Fields that izri computes or looks things up by. Hiding a part of one would break that. */
const IDENTIFIERS = new Set(
  `base bucket by category commit decision digest failedTests file files fingerprint hash head hook hookEventName kind
   outcome passedTests passedTitles permission permissionDecision reportFiles result severity signal status test_run_id verdict workflow`.split(
    /\s+/,
  ),
);
const HOLDS_ONLY_IDENTIFIERS = new Set(['source', 'coverage']);

/** Whether a variable holds a secret, by the words of its name or by the shape of its value. */
export function looksSecret(name: string, value: string): boolean {
  return !SWITCH.test(value) && (namesSecret(name) || secretsByLook(value).length > 0);
}

/** Hides the values of secret-looking variables, and whatever looks like a secret by itself. */
export class Redactor {
  private readonly values: () => readonly string[];

  /** `secrets` is called when the first text comes, since most reports have none. */
  constructor(private readonly secrets: () => readonly string[] = () => []) {
    this.values = once(() => unique(secrets().flatMap(spellingsOf)));
  }

  /** Knows the environment, and the env files of the repository around a folder. `others` are more folders with such files. */
  static around(folder: string, env: Environment, others?: () => readonly string[]): Redactor {
    const ofEnvironment = Object.entries(env).map(([name, value = '']): Variable => [name, value]);
    return new Redactor(once(() => [...ofEnvironment, ...variablesAround(folder, others?.())].flatMap(secretsOf)));
  }

  /** One that knows these secrets too. */
  with(more: readonly string[]): Redactor {
    return new Redactor(() => [...this.secrets(), ...more]);
  }

  readonly text = (text: string): string => this.replace(text, () => HIDDEN);

  /** For source code: every line and column stays where it is. */
  readonly code = (text: string): string => this.replace(text, (secret) => secret.replace(/[^\r\n]/g, '*'));

  /** A copy of a report or a record, with each of its texts redacted. */
  data<T>(value: T): T {
    // A report repeats its reasons and subjects many times.
    return this.copy(value, memoize(this.text));
  }

  private copy<T>(value: T, redact: (text: string) => string): T {
    if (typeof value === 'string') return redact(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.copy(item, redact)) as T;
    if (!isRecord(value)) return value;
    const fields = Object.entries(value);
    for (const field of fields) if (!isKept(field[0], field[1], value)) field[1] = this.copy(field[1], redact);
    return Object.fromEntries(fields) as T;
  }

  private replace(text: string, hide: (secret: string) => string): string {
    if (text === '') return text;
    const cuts = matchesOf(CUT, text).map(({ index }) => index);
    const spans = [...secretsByLook(text), ...this.values().flatMap((value) => placesOf(value, text, cuts))];
    let result = '';
    let done = 0;
    for (const { start, end } of joined(spans)) {
      result += text.slice(done, start) + hide(text.slice(start, end));
      done = end;
    }
    return result + text.slice(done);
  }
}

function isKept(key: string, field: unknown, record: Record<string, unknown>): boolean {
  const isText = (item: unknown): boolean => typeof item === 'string';
  if (HOLDS_ONLY_IDENTIFIERS.has(key)) return true;
  if (IDENTIFIERS.has(key)) return Array.isArray(field) ? field.every(isText) : isText(field);
  // `--fix` replaces the one with the other.
  return record.fixable === true && (key === 'subject' || key === 'suggestion');
}

function secretsByLook(text: string): Span[] {
  return [...shapedSecretsIn(text), ...assignedSecretsIn(text)];
}

/** Of an address only the password is secret, and a program may print that alone. */
function secretsOf([name, value]: Variable): string[] {
  const parts = secretsByLook(value).map(({ start, end }) => value.slice(start, end).replace(/^[^\s:]*:/, ''));
  const whole = namesSecret(name) && !NAMES_A_PATH.test(name) ? [value] : [];
  return [...whole, ...parts].filter((secret) => !STOCK_VALUE.test(secret));
}

/** A secret as it is, line by line, and as JSON, an address or a one-line excerpt would write it. */
function spellingsOf(secret: string): string[] {
  const wellFormed = Buffer.from(secret).toString();
  return [
    ...secret.split('\n').map((line) => line.trim()),
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(wellFormed),
    unescape(wellFormed),
    secret.replace(/\s+/g, ' '),
  ].filter((spelling) => spelling.length >= MIN_VALUE_LENGTH && !spelling.startsWith('-----'));
}

/** Where a value stands in a text, whole or cut short. */
function placesOf(value: string, text: string, cuts: readonly number[]): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
    spans.push({ start, end: start + value.length });
  const opening = value.slice(0, MIN_HALF_LENGTH);
  for (const end of text.includes(opening) ? cuts : []) {
    const before = text.slice(Math.max(end - value.length, 0), end);
    let at = before.indexOf(opening);
    while (at >= 0 && !value.startsWith(before.slice(at))) at = before.indexOf(opening, at + 1);
    if (at >= 0) spans.push({ start: end - before.length + at, end });
  }
  return spans;
}

/** In order, with those that overlap made one. */
function joined(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) result[result.length - 1] = { start: last.start, end: Math.max(last.end, end) };
    else result.push({ start, end });
  }
  return result;
}
