/** One copy of a package, as a lockfile pins it. */
export interface Locked {
  /** Its name on the registry, which for an alias is not the name that is imported. */
  readonly name: string;
  readonly version: string;
  readonly integrity: string | undefined;
  /** The address or protocol that it comes from, where the lockfile names one. It is never contacted. */
  readonly origin: string | undefined;
  /** The commands that it installs, where the lockfile tells. */
  readonly binaries: readonly string[] | undefined;
}

/** The package.json that asks for a package. */
interface Dependent {
  /** From the lockfile's folder. */
  readonly folder: string;
  readonly name: string | undefined;
  /** The spec as it is written, and with a catalog's entry filled in. */
  readonly specs: readonly string[];
}

/** Lockfiles run to megabytes, so each reader parses only the entries that it is asked for. */
export interface LockfileReader {
  direct(key: string, dependent: Dependent): Locked | undefined;
  /** The spec that it was written for, from a lockfile that records those. */
  specOf?(key: string, dependent: Dependent): string | undefined;
  /** The specs that it has entries for, from a lockfile that is keyed by those. */
  specsFor?(key: string): string[];
  /** Every copy of a package, whoever asks for it. */
  copies(name: string): Locked[];
  /** Why its entries cannot be believed. It completes a sentence that starts with the file's name. */
  readonly problem: string | undefined;
}

const CONFLICT = 'has an unresolved merge conflict';

export function conflictIn(text: string): string | undefined {
  return text.startsWith('<<<<<<< ') || text.includes('\n<<<<<<< ') ? CONFLICT : undefined;
}

export function integrityOfSha1(hex: string | undefined): string | undefined {
  return hex && /^[\da-f]{40}$/.test(hex) ? `sha1-${Buffer.from(hex, 'hex').toString('base64')}` : undefined;
}

/** The lines that are indented further than the one at an offset, up to the next that is not. */
export function blockUnder(text: string, lineStart: number): string {
  const indent = /^ */.exec(text.slice(lineStart, lineStart + 40))?.[0].length ?? 0;
  const start = text.indexOf('\n', lineStart) + 1 || text.length;
  const next = new RegExp(`^ {0,${indent}}\\S`, 'gm');
  next.lastIndex = start;
  return text.slice(start, next.exec(text)?.index);
}
