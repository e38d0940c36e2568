import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isolatedEnv } from './scratch.ts';

export const BIN = fileURLToPath(new URL('../../packages/cli/bin/izri.js', import.meta.url));

/** Runs the built command. It does not block, so that a stand-in registry in this process can answer. */
export function izri(cwd: string, args: string[], env = isolatedEnv(), input = '') {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [BIN, ...args], { cwd, env, maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
