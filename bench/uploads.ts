import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { IZRI } from './commands.ts';
import { coldEnvironment, median, percentile } from './measure.ts';
import type { ScratchCopy } from './scratch-copy.ts';

const UPLOADS = 2000;
const CLIENTS = 50;

/** Uploads with coverage of a hundred files, once undisturbed and once with the server killed three times. */
export async function timeUploads(copy: ScratchCopy): Promise<void> {
  console.log(
    `| ${UPLOADS} uploads from ${CLIENTS} clients | A second | Median ms | 95th percentile | Acknowledged and lost |\n| --- | --- | --- | --- | --- |`,
  );
  for (const killsAt of [[], [500, 1000, 1500]]) {
    const data = fs.mkdtempSync(join(tmpdir(), 'izri-bench-server-'));
    try {
      const figures = await uploadAll(copy, data, killsAt);
      console.log(
        `| ${killsAt.length > 0 ? `Killed and restarted ${killsAt.length} times` : 'Undisturbed'} | ${figures.map((one) => one.toFixed(0)).join(' | ')} |`,
      );
    } finally {
      fs.rmSync(data, { recursive: true, force: true, maxRetries: 10 });
    }
  }
}

async function uploadAll(
  { folder, sources }: ScratchCopy,
  data: string,
  killsAt: readonly number[],
): Promise<number[]> {
  const env = { ...coldEnvironment(data), IZRI_OFFLINE: '1' };
  const added = execFileSync(
    process.execPath,
    [IZRI, 'project', 'add', 'bench', '--repo', folder, '--data', data, '--format', 'json'],
    { env },
  );
  const headers = {
    authorization: `Bearer ${(JSON.parse(added.toString()) as { token: string }).token}`,
    'content-type': 'application/json',
  };
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: folder, encoding: 'utf8' }).trim();
  const start = async (port: string): Promise<[ChildProcess, URL]> => {
    const child = spawn(process.execPath, [IZRI, 'serve', '--port', port, '--data', data], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    return [child, new URL(/http:\S+/.exec(String(await once(child.stdout, 'data')))?.[0] ?? '')];
  };
  const first = await start('0');
  const url = first[1];
  let [server] = first;

  const coverage = {
    totals: { files: 0, filesInRepository: 0, lines: 0, hit: 0 },
    files: Object.fromEntries(sources.slice(0, 100).map((file) => [file, '3031'.repeat(25)])),
  };
  const counts = { passed: 10, failed: 0, errored: 0, skipped: 0 };
  const [acknowledged, latencies]: [string[], number[]] = [[], []];
  const queue = Array.from({ length: UPLOADS }, (_, index) => index).values();
  const client = async (): Promise<void> => {
    for (const index of queue) {
      if (killsAt.includes(index)) {
        server.kill('SIGKILL');
        await once(server, 'exit');
        [server] = await start(url.port);
      }
      const record = {
        version: 1,
        kind: 'tests',
        recordedAt: index,
        source: { commit, edits: {} },
        digest: String(index),
        shard: { index: 1, total: 1 },
        status: 'PASSED',
        counts,
        failures: [],
        problems: [],
        reportFiles: [],
        coverage,
      };
      const began = performance.now();
      acknowledged.push(await sendUntilAcknowledged(new URL('v1/evidence', url), headers, JSON.stringify({ record })));
      latencies.push(performance.now() - began);
    }
  };
  try {
    const began = performance.now();
    await Promise.all(Array.from({ length: CLIENTS }, client));
    const seconds = (performance.now() - began) / 1000;
    const { uploads } = (await (await fetch(new URL(`v1/changes/${commit}/evidence`, url), { headers })).json()) as {
      uploads: { id: string }[];
    };
    if (uploads.length > UPLOADS) throw new Error('A repeated upload was stored twice');
    const stored = new Set(uploads.map(({ id }) => id));
    return [
      UPLOADS / seconds,
      median(latencies),
      percentile(latencies, 0.95),
      acknowledged.filter((id) => !stored.has(id)).length,
    ];
  } finally {
    server.kill('SIGKILL');
  }
}

async function sendUntilAcknowledged(url: URL, headers: Record<string, string>, body: string): Promise<string> {
  for (;;) {
    const answer = await fetch(url, { method: 'POST', headers, body })
      .then((response) => response.json() as Promise<{ id?: string; message?: string }>)
      .catch(() => undefined);
    if (answer?.id !== undefined) return answer.id;
    if (answer) throw new Error(answer.message);
    await setTimeout(100);
  }
}
