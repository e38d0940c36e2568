import fs from 'node:fs';
import { join } from 'node:path';
import { type Environment, IzriError } from '@izri/engine';
import {
  asRecord,
  describeError,
  digestOf,
  type EvidenceRecord,
  githubEvent,
  locate,
  parentsOf,
  parseObject,
  type Repository,
  stateFolderOf,
  statsOf,
  writeWhole,
} from '@izri/engine/ci';
import type { Delivery } from '@izri/engine/team';
import { Client, Refusal } from './client.ts';
import { requestIdToken } from './id-token.ts';

/** The commit that a checkout stands for. On a pull request, GitHub checks out its merge with the base. */
export function changeHeadOf(repository: Repository, commit: string, env: Environment): string {
  const { sha } = asRecord(asRecord(githubEvent(env).pull_request).head);
  const isMerge = sha === undefined ? env.GITHUB_REF?.endsWith('/merge') && env.GITHUB_SHA === commit : sha !== commit;
  const [, merged] = isMerge ? parentsOf(repository, commit) : [];
  return merged !== undefined && (sha ?? merged) === merged ? merged : commit;
}

/** Sends records to the server, if there is one, after any that are still waiting. Each waits in the git folder until it is acknowledged. */
export async function sendEvidence(records: readonly EvidenceRecord[], cwd: string, env: Environment): Promise<void> {
  const client = Client.from(env);
  const repository = client && locate(cwd).repository;
  if (!client || !repository) return;
  // What waits for one server is not for another.
  const outbox = join(stateFolderOf(repository), 'outbox', digestOf(env.IZRI_API_URL ?? '').slice(0, 16));
  const own = records.map((record, index) => {
    const text = JSON.stringify({
      record,
      head: changeHeadOf(repository, record.source.commit, env),
    } satisfies Delivery);
    const file = join(outbox, `${Date.now()}-${index}-${digestOf(text).slice(0, 16)}.json`);
    writeWhole(file, text);
    return file;
  });

  const names = statsOf(outbox) ? fs.readdirSync(outbox).filter((name) => name.endsWith('.json')) : [];
  const idToken = own.length > 0 ? await requestIdToken(env) : undefined;
  for (const file of names.sort().map((name) => join(outbox, name))) {
    const delivery = statsOf(file) && parseObject(fs.readFileSync(file, 'utf8'));
    try {
      // This job's token says nothing of who made an earlier record.
      if (delivery)
        await client.ask(
          'POST',
          'evidence',
          delivery,
          idToken !== undefined && own.includes(file) ? { 'x-izri-oidc': idToken } : {},
        );
    } catch (cause) {
      const isHopeless = cause instanceof Refusal && [400, 413].includes(cause.status);
      if (isHopeless) fs.rmSync(file, { force: true });
      const fate = isHopeless
        ? 'It is still recorded in the git folder.'
        : 'It is kept in the git folder, and goes with the next upload, verify or report.';
      throw new IzriError(`${describeError(cause)} The evidence was not delivered. ${fate}`, { cause });
    }
    fs.rmSync(file, { force: true });
  }
}
