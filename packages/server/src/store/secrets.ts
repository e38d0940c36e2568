import { createHash, randomBytes } from 'node:crypto';

export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString('base64url')}`;
}

/** A secret is 256 random bits, so a slow hash would add nothing. */
export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
