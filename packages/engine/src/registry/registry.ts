import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { once, unique } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import type { Project } from '../project/project.ts';
import { Addresses } from './addresses.ts';
import { cacheFolder, StandingCache } from './cache.ts';
import { Routing } from './routing.ts';
import { fetchStanding, type Standing } from './standing.ts';

const DEADLINE_MS = 4000;
const CONCURRENT_REQUESTS = 8;

export interface RegistryOptions {
  readonly root: string;
  readonly env: Environment;
  readonly offline: boolean;
}

export function isOffline(requested: boolean | undefined, env: Environment): boolean {
  return requested === true || !/^(0|false|)$/i.test(env.IZRI_OFFLINE ?? '');
}

/** Answers whether package names exist. */
export class Registry {
  private readonly addresses: Addresses;
  private readonly cache: StandingCache;

  constructor(private readonly options: RegistryOptions) {
    this.addresses = new Addresses(options.env);

    this.cache = new StandingCache(cacheFolder(options.env), this.addresses.cacheKey);
  }

  routingFor(project: Project): Routing {
    return new Routing(project, this.options.root, this.options.env, this.addresses);
  }

  /** Looks names up together, under one deadline. Every name gets an answer, if only `unknown`. */
  async lookUp(names: readonly string[]): Promise<Map<string, Standing>> {
    const standings = new Map<string, Standing>();
    if (names.length === 0) return standings;
    const { offline } = this.options;
    const popular = popularNames();
    for (const name of names) {
      const known = popular.has(name)
        ? ({ state: 'established' } as const)
        : this.cache.read(name, offline ? 'offline' : 'online');
      if (known ?? offline)
        standings.set(name, known ?? { state: 'unknown', reason: 'the registry is not asked offline' });
    }

    const queue = unique(names).filter((name) => !standings.has(name));
    const signal = AbortSignal.timeout(DEADLINE_MS);
    setMaxListeners(0, signal);
    const drain = async (): Promise<void> => {
      for (let name = queue.shift(); name !== undefined; name = queue.shift()) {
        const standing = await fetchStanding(name, this.addresses, signal);
        standings.set(name, standing);
        this.cache.write(name, standing);
      }
    };
    await Promise.all(Array.from({ length: CONCURRENT_REQUESTS }, drain));
    return standings;
  }
}

/** The most used packages exist and are not new, so they need no request. */
const popularNames = once((): ReadonlySet<string> => {
  const require = createRequire(import.meta.url);
  // The package's entry point also loads two other lists, which takes three times as long.
  const list = join(dirname(require.resolve('npm-high-impact')), 'lib', 'top.js');
  return new Set((require(list) as { top: string[] }).top);
});
