import { createPrivateKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeError, type Environment, IzriError } from '@izri/engine/team';

export interface Settings {
  readonly publicUrl: string | undefined;
  readonly redisUrl: string | undefined;
  readonly issuer: string;
  readonly audience: string;
  readonly githubUrl: string;
  readonly app: { readonly id: string; readonly key: KeyObject } | undefined;
  readonly webhookSecret: string | undefined;
  readonly maxBodyBytes: number;
  readonly requestsPerMinute: number;
}

export function dataFolderOf(flag: string | undefined, env: Environment): string {
  return resolve(flag ?? given(env.IZRI_DATA_DIR) ?? 'izri-data');
}

export function settingsOf(env: Environment): Settings {
  const address = (name: string): string | undefined => {
    const value = given(env[name]);
    if (value !== undefined && !URL.canParse(value))
      throw new IzriError(`${name} must be an address, such as https://example.com.`);
    return value?.replace(/\/+$/, '');
  };
  const limit = (name: string, usual: number): number => {
    const value = Number(given(env[name]) ?? usual);
    if (!(value > 0)) throw new IzriError(`${name} must be a number above 0, not '${env[name] ?? ''}'.`);
    return value;
  };
  return {
    publicUrl: address('IZRI_PUBLIC_URL'),
    redisUrl: address('REDIS_URL'),
    issuer: address('IZRI_OIDC_ISSUER') ?? 'https://token.actions.githubusercontent.com',
    audience: given(env.IZRI_OIDC_AUDIENCE) ?? 'izri',
    githubUrl: address('IZRI_GITHUB_API_URL') ?? 'https://api.github.com',
    app: appOf(env),
    webhookSecret: given(env.IZRI_GITHUB_WEBHOOK_SECRET),
    maxBodyBytes: Math.ceil(limit('IZRI_MAX_BODY_MB', 25) * 1024 * 1024),
    requestsPerMinute: limit('IZRI_REQUESTS_PER_MINUTE', 6000),
  };
}

/** An empty variable is an unset one. */
export function given(value: string | undefined): string | undefined {
  return value === '' ? undefined : value;
}

function appOf(env: Environment): Settings['app'] {
  const [id, key] = [given(env.IZRI_GITHUB_APP_ID), given(env.IZRI_GITHUB_PRIVATE_KEY)];
  if (id === undefined && key === undefined) return undefined;
  if (id === undefined || key === undefined)
    throw new IzriError('A GitHub App needs both IZRI_GITHUB_APP_ID and IZRI_GITHUB_PRIVATE_KEY.');
  try {
    return { id, key: createPrivateKey(key.includes('-----BEGIN') ? key.replaceAll('\\n', '\n') : readFileSync(key)) };
  } catch (cause) {
    throw new IzriError("IZRI_GITHUB_PRIVATE_KEY must be the App's key in PEM, or the path of its file.", { cause });
  }
}

export function logProblem(what: string, error: unknown): void {
  process.stderr.write(`izri: ${what}: ${JSON.stringify(describeError(error))}\n`);
}
