// The files of this folder are loaded into the project's test processes, so they import only Node.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';

/** The test that is running. Set-up code has a file and no titles. */
export interface Owner {
  readonly file?: string;
  readonly titles?: readonly string[];
  readonly project?: string;
  /** Only Playwright tells. */
  readonly hasFailed?: boolean;
}

/** One line of a process's log. Later lines with the same id add to it. */
export interface Entry extends Owner {
  readonly id: string;
  readonly at?: number;
  readonly method?: string;
  readonly path?: string;
  readonly sent?: string;
  readonly secrets?: readonly string[];
  readonly status?: number;
  readonly body?: string;
  readonly error?: string;
  readonly inBrowser?: 'page' | 'script';
  readonly mayHaveElement?: boolean;
}

export interface CaptureSettings {
  readonly folder: string;
  readonly target: string;
  /** The variable in which the tests expect it. */
  readonly variable: string;
}

export const CAPTURE_VARIABLE = 'IZRI_GATE_CAPTURE';
export const KEPT_LENGTH = 600;

const SECRET_NAME = /auth|cookie|token|secret|key|passw|session|sig/i;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;
let count = 0;

export type Note = (more: Omit<Entry, 'id'>) => void;

/** Starts an entry for a request to the target, and gives a way to add to it. Any other request is none of izri's business. */
export function beginEntry(
  { folder, target }: CaptureSettings,
  address: string,
  method: string,
  headers: Iterable<readonly [string, unknown]>,
  more: () => Omit<Entry, 'id'>,
): Note | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || hostOf(url) !== hostOf(new URL(target))) return undefined;
  const id = `${process.pid}-${threadId}-${(count += 1)}`;
  const note: Note = (fields) => {
    try {
      appendFileSync(join(folder, `${process.pid}-${threadId}.jsonl`), `${JSON.stringify({ id, ...fields })}\n`);
    } catch {
      // Watching must never change how a test ends.
    }
  };
  const secrets = [...headers, ...url.searchParams]
    .filter(([name]) => SECRET_NAME.test(name))
    .flatMap(([, value]) => String(value).split(/[\s;,]+|=(?=[^=])/));
  const query = [...url.searchParams.keys()].map((name) => `${name}=…`).join('&');
  note({
    at: performance.timeOrigin + performance.now(),
    method,
    path: url.pathname + (query && `?${query}`),
    sent: url.search,
    secrets,
    ...more(),
  });
  return note;
}

function hostOf({ hostname, port, protocol }: URL): string {
  return `${LOOPBACK.test(hostname) ? 'localhost' : hostname}:${port || (protocol === 'https:' ? '443' : '80')}`;
}
