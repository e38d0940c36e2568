import { type Expression, literalOf, spell, type Spelling } from './expression.ts';
import type { Demand } from './matchers.ts';

export type Subject = Readonly<Record<Spelling, string>>;

/** One thing that an assertion demands of one value. */
export interface Expectation {
  readonly subject: Subject;
  readonly demand: Demand;
  /** What the subject is held against, spelled out. */
  readonly value: string;
  readonly literal?: { readonly value: unknown };
  /** The digits of `toBeCloseTo`. */
  readonly digits?: number;
  /** Set where a bound itself does not pass. */
  readonly isStrict?: boolean;
}

export function subjectOf(actual: Expression): Subject {
  return { written: spell(actual, 'written'), resolved: spell(actual, 'resolved'), outline: spell(actual, 'outline') };
}

export function respelled({ written, resolved, outline }: Subject, edit: (text: string) => string): Subject {
  return { written: edit(written), resolved: edit(resolved), outline: edit(outline) };
}

export function within(subject: Subject, part: string): Subject {
  return respelled(subject, (text) => text + part);
}

export function of(subject: Subject, demand: Demand, value: Expression | undefined): Expectation {
  return value
    ? { subject, demand, value: spell(value, 'resolved'), literal: literalOf(value) }
    : plain(subject, demand);
}

export function plain(subject: Subject, demand: Demand): Expectation {
  return { subject, demand, value: '' };
}

export function constant(subject: Subject, value: unknown): Expectation {
  return { subject, demand: 'equals', value: String(value), literal: { value } };
}
