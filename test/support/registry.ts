import { onTestFinished } from 'vitest';
import { type StandInPackage, startRegistry } from './registry-server.ts';

export type { StandInPackage };

/** A stand-in registry that stops when the test ends. */
export async function standInRegistry(packages: Record<string, StandInPackage> = {}) {
  const registry = await startRegistry(packages);
  onTestFinished(registry.stop);
  return registry;
}
