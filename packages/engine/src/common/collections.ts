/** Returns the stored value, computing it on the first request. An `undefined` result is stored too. */
export function remember<K, V>(store: Map<K, V>, key: K, compute: () => V): V {
  const stored = store.get(key);
  if (stored !== undefined || store.has(key)) return stored as V;
  const value = compute();
  store.set(key, value);
  return value;
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const store = new Map<K, V>();
  return (key) => remember(store, key, () => compute(key));
}

export function once<V>(compute: () => V): () => V {
  let result: { value: V } | undefined;
  return () => (result ??= { value: compute() }).value;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads an optional object field of a user's file, whatever the user put there. */
export function asRecord(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Reads a field that may hold one string or a list of them. */
export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** Orders by code unit, so that the result is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
