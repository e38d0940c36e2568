import { DEADLINE_MS, once, type RegistryOptions, type Standing } from '@izri/engine/internal';
import { createSyncFn } from 'synckit';
import type { LookUp } from './registry-worker.ts';

/** The worker keeps the registry's deadline itself. This one is for a worker that never starts or answers. */
const BRIDGE_DEADLINE_MS = DEADLINE_MS + 3000;
const MAX_FAILURES = 2;

const bridge = once(() =>
  createSyncFn<LookUp>(new URL('eslint-registry-worker.js', import.meta.url), { timeout: BRIDGE_DEADLINE_MS }),
);
let failures = 0;

/** Asks the registry from a rule, which cannot wait for a promise. A name with no answer is unknown. */
export function lookUpNow(names: readonly string[], options: RegistryOptions): Map<string, Standing> {
  if (names.length === 0 || failures >= MAX_FAILURES) return new Map();
  try {
    const standings = bridge()(names, { ...options, env: { ...options.env } });
    failures = 0;
    return standings;
  } catch {
    failures += 1;
    return new Map();
  }
}
