import { asRecord, asString } from '../common/collections.ts';
import type { Addresses } from './addresses.ts';
import { requestJson } from './request.ts';

export const DAY = 86_400_000;
export const NEW_FOR_DAYS = 30;
export const FEW_WEEKLY_DOWNLOADS = 1000;

/** What the registry knows of a name. */
export type Standing =
  | { readonly state: 'absent' }
  | { readonly state: 'established' }
  /** `weeklyDownloads` is null for a package that is newer than the statistics. */
  | { readonly state: 'new-and-little-used'; readonly createdAt: number; readonly weeklyDownloads: number | null }
  | { readonly state: 'unknown'; readonly reason: string };

export const ABBREVIATED = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8';
const ESTABLISHED: Standing = { state: 'established' };

/** Asks as little as it can: the full document, which alone has the creation date, can run to tens of megabytes. */
export async function fetchStanding(name: string, addresses: Addresses, signal: AbortSignal): Promise<Standing> {
  const documentUrl = addresses.documentOf(name);
  const isOld = (time: number): boolean => Date.now() - time >= NEW_FOR_DAYS * DAY;
  const unknown = (reason: string): Standing => ({ state: 'unknown', reason });

  const abbreviated = await requestJson(documentUrl, ABBREVIATED, signal);
  if ('notFound' in abbreviated) return { state: 'absent' };
  if ('failure' in abbreviated) return unknown(`the registry ${abbreviated.failure}`);
  if (Object.keys(asRecord(abbreviated.body.versions)).length === 0)
    return unknown('the registry lists no version of it');
  if (isOld(timeOf(abbreviated.body.modified))) return ESTABLISHED;

  const downloads = await fetchWeeklyDownloads(name, addresses, signal);
  if (typeof downloads === 'number' && downloads >= FEW_WEEKLY_DOWNLOADS) return ESTABLISHED;

  const full = abbreviated.body.time ? abbreviated : await requestJson(documentUrl, 'application/json', signal);
  if (!('body' in full))
    return unknown(`its age is not known: the registry ${'failure' in full ? full.failure : 'lost it'}`);
  const createdAt = timeOf(asRecord(full.body.time).created);
  if (Number.isNaN(createdAt)) return unknown('the registry gives no creation date');
  if (isOld(createdAt)) return ESTABLISHED;
  if (typeof downloads === 'string') return unknown(`it is new, and ${downloads}`);
  return { state: 'new-and-little-used', createdAt, weeklyDownloads: downloads };
}

/** A count, null when there are no statistics yet, or why neither is known. */
export async function fetchWeeklyDownloads(
  name: string,
  addresses: Addresses,
  signal: AbortSignal,
): Promise<number | null | string> {
  const service = addresses.downloads();
  if (!service) return 'IZRI_DOWNLOADS_URL is not set';
  const answer = await requestJson(new URL(`downloads/point/last-week/${name}`, service), 'application/json', signal);
  if ('notFound' in answer) return null;
  if ('failure' in answer) return `the downloads API ${answer.failure}`;
  return typeof answer.body.downloads === 'number' ? answer.body.downloads : 'the downloads API gave no count';
}

export function timeOf(value: unknown): number {
  return Date.parse(asString(value) ?? '');
}
