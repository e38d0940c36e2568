import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';
import { fromSystem, installChromium, onPath } from '../support/programs.ts';

declare module 'vitest' {
  interface ProvidedContext {
    editors: { folder: string; chromium: string; vsix: string };
    /** Where the programs of PostgreSQL and Redis are, and actionlint. */
    services: { postgres: string; redis: string; actionlint: string };
  }
}

const PACKAGES = ['code-server=4.114.0', 'nvim=0.12.2'];
const CACHE = resolve('node_modules/.cache/izri-e2e');

function fromConda(folder: string, programs: string[], packages: string[]) {
  if (programs.every((name) => fs.existsSync(join(folder, 'bin', name)))) return folder;
  const conda = onPath('micromamba', 'mamba', 'conda');
  if (!conda)
    throw new Error(`${programs.join(' and ')} come from conda-forge. Put micromamba, mamba or conda on PATH.`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  execFileSync(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, ...packages], {
    stdio: 'inherit',
  });
  return folder;
}

function findPostgres() {
  const debian = '/usr/lib/postgresql';
  const installed = fs.existsSync(debian)
    ? fs.readdirSync(debian).map((version) => join(debian, version, 'bin/initdb'))
    : [];
  return installed.find((path) => fs.existsSync(path)) ?? onPath('initdb');
}

export default function prepare({ provide }: TestProject) {
  fs.mkdirSync(CACHE, { recursive: true });
  const vsix = join(CACHE, 'izri.vsix');
  const editors = {
    folder: fromConda(process.env.IZRI_E2E_EDITORS ?? join(CACHE, 'editors'), ['code-server', 'nvim'], PACKAGES),
    chromium: installChromium(),
    vsix,
  };
  execSync(`npm run --silent package -- --out "${vsix}"`, { stdio: ['ignore', 'ignore', 'inherit'] });
  provide('editors', editors);
  provide('services', {
    postgres: dirname(fromSystem(findPostgres, 'postgresql')),
    redis: fromSystem(() => onPath('redis-server'), 'redis-server'),
    actionlint: join(fromConda(join(CACHE, 'actionlint'), ['actionlint'], ['actionlint']), 'bin/actionlint'),
  });
}
