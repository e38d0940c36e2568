import fs from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../common/cache-folder.ts';
import { digestOf } from '../../common/digest.ts';
import type { Environment } from '../../common/environment.ts';
import { dropFilesOlderThan, writeWhole } from '../../common/files.ts';

const LIFETIME_MS = 14 * 24 * 60 * 60 * 1000;

/** One checkout's cache on disk. A file that is damaged, was written under another key or cannot be written is just empty. */
export class CacheFile<T> {
  private readonly folder: string;
  private readonly file: string;

  constructor(
    env: Environment,
    root: string,
    private readonly key: string,
  ) {
    this.folder = join(cacheFolder(env), 'results-v1');
    this.file = join(this.folder, digestOf(root).slice(0, 32));
  }

  read(): T | undefined {
    try {
      const text = fs.readFileSync(this.file, 'utf8');
      const body = text.slice(text.indexOf('\n') + 1);
      return text.startsWith(this.sealOf(body)) ? (JSON.parse(body) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  write(contents: T): void {
    const body = JSON.stringify(contents);
    try {
      // Findings quote the code, which may be private.
      writeWhole(this.file, `${this.sealOf(body)}\n${body}`, 0o600);
      dropFilesOlderThan(LIFETIME_MS, this.folder);
    } catch {
      // The next run is only slower.
    }
  }

  private sealOf(body: string): string {
    return digestOf(this.key + body);
  }
}
