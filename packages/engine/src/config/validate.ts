import { isRecord } from '../common/collections.ts';
import { nearest } from '../common/nearest.ts';
import type { Schema } from './schema.ts';

export type KeyPath = readonly (string | number)[];

export interface Violation {
  readonly at: KeyPath;
  readonly message: string;
}

const EXPECTED = {
  object: { name: 'a map of keys and values', test: isRecord },
  array: { name: 'a list', test: Array.isArray },
  string: { name: 'text', test: (value: unknown) => typeof value === 'string' && value !== '' },
  number: { name: 'a number', test: Number.isFinite },
  integer: { name: 'a whole number', test: Number.isInteger },
  boolean: { name: 'true or false', test: (value: unknown) => typeof value === 'boolean' },
};

/** The first thing wrong with a value. A general validator would cost every run its load time, and suggest nothing. */
export function firstViolation(value: unknown, schema: Schema, at: KeyPath = []): Violation | undefined {
  const name = at.length > 0 ? at.join('.') : 'the config';
  const wrong = (expected: string): Violation => ({
    at,
    message: `${name} must be ${expected}, not ${JSON.stringify(value)}.`,
  });
  // A section whose entries are all commented out reads as null.
  if (value === null && !schema.required && (schema.type === 'object' || schema.type === 'array')) return undefined;
  if (schema.enum && !schema.enum.some((choice) => choice === value)) return wrong(`one of ${schema.enum.join(', ')}`);
  if (schema.type && !EXPECTED[schema.type].test(value)) return wrong(EXPECTED[schema.type].name);
  if (typeof value === 'number' && value < (schema.minimum ?? -Infinity))
    return wrong(`at least ${schema.minimum ?? ''}`);
  if (typeof value === 'number' && value > (schema.maximum ?? Infinity))
    return wrong(`at most ${schema.maximum ?? ''}`);
  if (schema.format === 'regex' && !isPattern(String(value))) return wrong('a regular expression');

  const entries: [string | number, unknown][] = Array.isArray(value)
    ? [...value.entries()]
    : isRecord(value)
      ? Object.entries(value)
      : [];
  const properties = schema.properties ?? {};
  for (const [key, entry] of entries) {
    const inner = schema.items ?? (Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties);
    const violation = inner
      ? firstViolation(entry, inner, [...at, key])
      : unknownKey(String(key), Object.keys(properties), at);
    if (violation) return violation;
  }
  const lacking = schema.required?.find((key) => entries.every(([other]) => other !== key));
  return lacking === undefined ? undefined : { at, message: `${name} needs the key '${lacking}'.` };
}

function isPattern(source: string): boolean {
  try {
    return RegExp(source).source !== '';
  } catch {
    return false;
  }
}

function unknownKey(key: string, known: string[], at: KeyPath): Violation {
  const meant = nearest(key, known);
  const advice = meant ? `Did you mean '${meant}'?` : `The keys are ${known.join(', ')}.`;
  return {
    at: [...at, key],
    message: `unknown key '${key}'${at.length > 0 ? ` under ${at.join('.')}` : ''}. ${advice}`,
  };
}
