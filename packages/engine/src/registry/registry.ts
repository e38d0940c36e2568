import { setMaxListeners } from 'node:events';
import { npmHighImpact } from 'npm-high-impact';
import { once, unique } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import type { Project } from '../project/project.ts';
import { Addresses } from './addresses.ts';
import { cacheFolder, StandingCache } from './cache.ts';
import { fetchProfile, type Profile } from './profile.ts';
import { Routing } from './routing.ts';
import { fetchStanding, type Standing } from './standing.ts';

export const DEADLINE_MS = 4000;
const CONCURRENT_REQUESTS = 8;
const SILENT_ROUNDS_BEFORE_REST = 2;
const REST_MS = 120_000;
const PROFILE_DEADLINE_MS = 10_000;
const PROFILE_LIFETIME_MS = 600_000;
const NOT_ASKED = { state: 'unknown', reason: 'the registry is not asked offline' } as const;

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
  private readonly profiles = new Map<string, { at: number; profile: Promise<Profile> }>();
  private silentRounds = 0;
  private restsUntil = 0;

  constructor(readonly options: RegistryOptions) {
    this.addresses = new Addresses(options.env);
    this.cache = new StandingCache(cacheFolder(options.env), this.addresses.cacheKey);
  }

  routingFor(project: Project): Routing {
    return new Routing(project, this.options.root, this.options.env, this.addresses);
  }

  /** The answers that need no request. Offline, every name has one. */
  known(names: readonly string[]): Map<string, Standing> {
    const { offline } = this.options;
    const standings = new Map<string, Standing>();
    for (const name of names) {
      const known: Standing | undefined = popularNames().has(name)
        ? { state: 'established' }
        : this.cache.read(name, offline ? 'offline' : 'online');
      if (known ?? offline) standings.set(name, known ?? NOT_ASKED);
    }
    return standings;
  }

  /** Looks names up together, under one deadline. Every name gets an answer, if only `unknown`. */
  async lookUp(names: readonly string[]): Promise<Map<string, Standing>> {
    const standings = this.known(names);
    const wanted = unique(names).filter((name) => !standings.has(name));
    if (wanted.length === 0) return standings;

    const isResting = Date.now() < this.restsUntil;
    const signal = isResting ? AbortSignal.abort() : AbortSignal.timeout(DEADLINE_MS);
    setMaxListeners(0, signal);
    const queue = wanted.values();
    const drain = async (): Promise<void> => {
      for (const name of queue) {
        const standing = await fetchStanding(name, this.addresses, signal);
        standings.set(name, standing);
        this.cache.write(name, standing);
      }
    };
    await Promise.all(Array.from({ length: CONCURRENT_REQUESTS }, drain));
    if (!isResting) this.noteRound(signal.aborted && wanted.every((name) => standings.get(name)?.state === 'unknown'));
    return standings;
  }

  /** What a reader wants to know of a package. The caller has checked that its name may be sent. */
  profileOf(name: string): Promise<Profile> {
    if (this.options.offline) return Promise.resolve(NOT_ASKED);
    const kept = this.profiles.get(name);
    if (kept && Date.now() - kept.at < PROFILE_LIFETIME_MS) return kept.profile;
    const profile = fetchProfile(name, this.addresses, AbortSignal.timeout(PROFILE_DEADLINE_MS)).then((answer) => {
      if (answer.state === 'unknown') this.profiles.delete(name);
      return answer;
    });
    this.profiles.set(name, { at: Date.now(), profile });
    return profile;
  }

  /** A linter asks once for each manifest, and a silent registry must not cost it a deadline each time. */
  private noteRound(wasSilent: boolean): void {
    this.silentRounds = wasSilent ? this.silentRounds + 1 : 0;
    if (this.silentRounds >= SILENT_ROUNDS_BEFORE_REST) this.restsUntil = Date.now() + REST_MS;
  }
}

/** The most used packages exist and are not new, so they need no request. */
const popularNames = once((): ReadonlySet<string> => new Set(npmHighImpact));
