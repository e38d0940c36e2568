import { createRequire } from 'node:module';
import { memoize, once } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';

const YARN_REGISTRY = 'registry.yarnpkg.com';

/** Hosts that are known to serve copies of npm's packages to everyone. Many lockfiles name one. */
const OPEN_MIRRORS = [
  'registry.npmjs.com',
  'registry.npmmirror.com',
  'registry.npm.taobao.org',
  'registry.nlark.com',
  'r.cnpmjs.org',
  'mirrors.tencent.com/npm',
  'mirrors.cloud.tencent.com/npm',
  'mirrors.huaweicloud.com/repository/npm',
  'repo.huaweicloud.com/repository/npm',
];

const publicRegistry = once(() => {
  const defaults = createRequire(import.meta.url)('npm-registry-fetch/lib/default-opts.js') as { registry: string };
  return new URL(defaults.registry);
});

/** The only addresses that izri contacts. They come from the user's environment, never from a repository. */
export class Addresses {
  private readonly standIn: URL | undefined;
  private readonly mirror: URL | undefined;
  private readonly downloadsStandIn: URL | undefined;

  constructor(env: Environment) {
    this.standIn = addressIn(env, 'IZRI_REGISTRY_URL');
    this.mirror = addressIn(env, 'IZRI_REGISTRY_MIRROR');
    this.downloadsStandIn = addressIn(env, 'IZRI_DOWNLOADS_URL');
  }

  /** Tells one registry's cached answers from another's. */
  get cacheKey(): string {
    const url = this.standIn ?? this.mirror;
    return url ? placeOf(url) : 'public';
  }

  documentOf(name: string, version?: string): URL {
    return this.onRegistry(name.replace('/', '%2f') + (version === undefined ? '' : `/${version}`));
  }

  /** Built by npm's convention, so that neither a lockfile nor a package's own metadata chooses the address. */
  tarballOf(name: string, version: string): URL {
    return this.onRegistry(`${name}/-/${name.slice(name.indexOf('/') + 1)}-${encodeURIComponent(version)}.tgz`);
  }

  /** The public statistics say nothing about a stand-in registry's packages. */
  downloads(): URL | undefined {
    if (this.downloadsStandIn ?? this.standIn) return this.downloadsStandIn;
    return new URL(publicRegistry().href.replace('//registry.', '//api.'));
  }

  /** Whether a configured registry is the public one, or the mirror that the user has vouched for. */
  isPublic(address: string | undefined, scoped: boolean): boolean {
    const place = address === undefined ? undefined : this.placeOfAddress(address);
    if (place === undefined) return false;
    // One server can be both a mirror and a private registry, so a scope sent there is still private.
    if (!scoped && this.mirror && place === placeOf(this.mirror)) return true;
    return place === YARN_REGISTRY || place === placeOf(publicRegistry());
  }

  /** Whether a lockfile's download address lies on the public registry, or on what stands in for it. */
  serves(address: string): boolean {
    // A lockfile has thousands of these, and parsing each would be slow.
    if (address.startsWith(publicRegistry().href) || address.startsWith(`https://${YARN_REGISTRY}/`)) return true;
    const place = URL.canParse(address) ? placeOf(new URL(address)) : '';
    const registries = [this.standIn, this.mirror, publicRegistry()].flatMap((url) => (url ? placeOf(url) : []));
    return [...registries, YARN_REGISTRY, ...OPEN_MIRRORS].some((registry) => place.startsWith(`${registry}/`));
  }

  /** A repository names few registries, and they are asked about for each of its dependencies. */
  private readonly placeOfAddress = memoize((address: string) =>
    URL.canParse(address) ? placeOf(new URL(address)) : undefined,
  );

  private onRegistry(path: string): URL {
    return new URL(`./${path}`, this.standIn ?? this.mirror ?? publicRegistry());
  }
}

function placeOf({ host, pathname }: URL): string {
  return host + pathname.replace(/\/+$/, '');
}

function addressIn(env: Environment, name: string): URL | undefined {
  const value = env[name];
  if (!value) return undefined;
  // The value is left out of the message, because it may hold a password.
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value))
    throw new IzriError(`${name} must be an http or https URL.`);
  return new URL(value.endsWith('/') ? value : `${value}/`);
}
