import validVersion from 'semver/functions/valid.js';
import { asRecord, asString } from '../common/collections.ts';
import type { Addresses } from './addresses.ts';
import { requestJson, TOO_MUCH } from './request.ts';
import { ABBREVIATED, fetchWeeklyDownloads, timeOf } from './standing.ts';

/** What the registry says of a package beyond its standing. Any fact may be missing. */
export type Profile =
  | { readonly state: 'absent' }
  | { readonly state: 'unknown'; readonly reason: string }
  | {
      readonly state: 'present';
      readonly createdAt: number | undefined;
      readonly weeklyDownloads: number | undefined;
      readonly latest: string | undefined;
    };

export async function fetchProfile(name: string, addresses: Addresses, signal: AbortSignal): Promise<Profile> {
  const url = addresses.documentOf(name);
  const full = await requestJson(url, 'application/json', signal);
  const answer = 'failure' in full && full.failure === TOO_MUCH ? await requestJson(url, ABBREVIATED, signal) : full;
  if ('notFound' in answer) return { state: 'absent' };
  // A document that is too large to read still shows that the package exists.
  if ('failure' in answer && answer.failure !== TOO_MUCH)
    return { state: 'unknown', reason: `the registry ${answer.failure}` };

  const body = 'body' in answer ? answer.body : {};
  const createdAt = timeOf(asRecord(body.time).created);
  const downloads = await fetchWeeklyDownloads(name, addresses, signal);
  const tagged = asString(asRecord(body['dist-tags']).latest) ?? Object.keys(asRecord(body.versions)).at(-1);
  return {
    state: 'present',
    createdAt: Number.isNaN(createdAt) ? undefined : createdAt,
    weeklyDownloads: typeof downloads === 'number' ? downloads : undefined,
    latest: validVersion(tagged) ?? undefined,
  };
}
