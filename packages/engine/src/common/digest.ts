import { hash } from 'node:crypto';

export function digestOf(contents: string | Uint8Array): string {
  return hash('sha256', contents);
}
