import fs from 'node:fs';
import { join } from 'node:path';
import {
  groupBy,
  type LiveRun,
  parseObject,
  pathFromRoot,
  plainName,
  type RunResult,
  unique,
} from '@izri/engine/evidence';
import type { Entry } from './capture/log.ts';

const MIN_SECRET_LENGTH = 6;
const SECRET_FIELD = /(?:passw\w*|secret|token|key)\w*"?\s*[:=]\s*"?([^"&\s,}]+)/gi;

/** Gives each test the requests that its process logged for it. */
export function withExchanges(
  { cases, errors }: RunResult,
  folder: string,
  root: string,
  isWatched: (file: string) => boolean,
): LiveRun {
  const entries = readEntries(folder).map((entry) => ({
    ...entry,
    file: entry.file && pathFromRoot(root, entry.file),
  }));
  const keyOf = (file: string | undefined, name: string): string => `${file ?? ''}\0${name}`;
  const byTest = groupBy(entries, ({ file, titles, project }) =>
    keyOf(file, titles ? `${project ?? ''} ${plainName(titles.join(' '))}` : ''),
  );
  const secrets = entries.flatMap(({ secrets: own = [], sent = '' }) => [
    ...own,
    ...Array.from(sent.matchAll(SECRET_FIELD), ([, value = '']) => value),
  ]);
  return {
    cases: cases.map((test) => {
      const project = /^\[([^\]]*)\] > /.exec(test.name)?.[1] ?? '';
      const own =
        byTest.get(keyOf(test.file, `${project} ${plainName(test.name)}`)) ?? byTest.get(keyOf(test.file, '')) ?? [];
      const exchanges = own.map(({ method = '', path = '', status, body, sent, error, inBrowser, mayHaveElement }) => ({
        method,
        path,
        status,
        body,
        sent,
        error,
        inBrowser,
        mayHaveElement,
      }));
      return test.file !== undefined && isWatched(test.file) ? { ...test, exchanges } : test;
    }),
    errors,
    secrets: unique(secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH && !/^bearer$/i.test(secret))),
  };
}

function readEntries(folder: string): Entry[] {
  const byId = new Map<unknown, Entry>();
  for (const name of fs.readdirSync(folder)) {
    for (const line of fs.readFileSync(join(folder, name), 'utf8').split('\n')) {
      const more = parseObject(line) as Entry | undefined;
      const known = byId.get(more?.id);
      if (more) byId.set(more.id, { ...known, ...more, sent: `${known?.sent ?? ''} ${more.sent ?? ''}`.trim() });
    }
  }
  return [...byId.values()].sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
}
