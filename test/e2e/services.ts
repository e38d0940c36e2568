import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { inject, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { kill } from '../support/server.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

async function start(program: string, args: string[], ready: string, options: object) {
  const child = spawn(program, args, options);
  onTestFinished(() => kill(child, 'SIGINT'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await vi.waitFor(() => {
    if (!output.includes(ready)) throw new Error(`${program} has not started: ${output}`);
  }, 60_000);
}

/** A new PostgreSQL on loopback, for one test. It refuses to run as root. */
export async function startPostgres() {
  const { postgres } = inject('services');
  const [cwd, port] = [scratchFolder(), await freePort()];
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (user) fs.chownSync(cwd, user.uid, user.gid);
  const options = { cwd, env: { PATH: process.env.PATH }, ...user };
  execFileSync(
    join(postgres, 'initdb'),
    ['-D', 'data', '-U', 'izri', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    options,
  );
  await start(
    join(postgres, 'postgres'),
    ['-D', 'data', '-h', '127.0.0.1', '-p', port, '-k', ''],
    'ready to accept',
    options,
  );
  return `postgres://izri@127.0.0.1:${port}/postgres`;
}

export async function startRedis() {
  const port = await freePort();
  await start(inject('services').redis, ['--bind', '127.0.0.1', '--port', port, '--save', ''], 'Ready to accept', {
    cwd: scratchFolder(),
  });
  return `redis://127.0.0.1:${port}`;
}
