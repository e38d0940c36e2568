import { exec, execFile } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { TestProject } from 'vitest/node';
import { fromConda, fromSystem, installChromium, onPath } from '../support/programs.ts';
import { startPostgres } from './start-service.ts';

declare module 'vitest' {
  interface ProvidedContext {
    editors: { folder: string; chromium: string; vsix: string; extensions: string };
    /** The address of a running PostgreSQL, and the paths of the other two programs. */
    services: { postgres: string; redis: string; actionlint: string };
  }
}

const FROM_CONDA = { 'code-server': 'code-server=4.114.0', nvim: 'nvim=0.12.2', actionlint: 'actionlint' };
const CACHE = resolve('node_modules/.cache/izri-e2e');

function findPostgres() {
  const debian = '/usr/lib/postgresql';
  const installed = fs.existsSync(debian)
    ? fs.readdirSync(debian).map((version) => join(debian, version, 'bin/initdb'))
    : [];
  return installed.find((path) => fs.existsSync(path)) ?? onPath('initdb');
}

/** Debian also packages Chromium without its windows, which needs half the processor time. */
function installBrowser() {
  const isDebian = fs.existsSync('/etc/os-release') && /^ID=debian$/m.test(fs.readFileSync('/etc/os-release', 'utf8'));
  if (!isDebian || process.env.IZRI_E2E_CHROMIUM) return installChromium();
  return fromSystem(() => onPath('chromium-headless-shell'), 'chromium-headless-shell fonts-dejavu-core');
}

/** Gives the folder of extensions. Packaging builds dist/ if that is stale. */
async function installExtension(editors: string, vsix: string) {
  // Most of what npm would ask the registry, an earlier run has cached.
  const packaging = { env: { ...process.env, npm_config_prefer_offline: 'true' } };
  await Promise.all([
    fromConda(editors, FROM_CONDA),
    promisify(exec)(`npm run --silent package -- --out "${vsix}"`, packaging),
  ]);
  const [bin, home] = [join(editors, 'bin'), join(CACHE, 'home')];
  const extensions = join(home, 'extensions');
  fs.rmSync(home, { recursive: true, force: true });
  await promisify(execFile)(join(bin, 'code-server'), ['--extensions-dir', extensions, '--install-extension', vsix], {
    env: { HOME: home, PATH: `${bin}${delimiter}${process.env.PATH}`, EXTENSIONS_GALLERY: '{}' },
  });
  return extensions;
}

export default async function prepare({ provide }: TestProject) {
  fs.mkdirSync(CACHE, { recursive: true });
  const [folder, vsix] = [process.env.IZRI_E2E_EDITORS ?? join(CACHE, 'editors'), join(CACHE, 'izri.vsix')];
  // This mostly waits for downloads, so it starts before apt does.
  const installing = installExtension(folder, vsix);
  const chromium = installBrowser();
  const redis = fromSystem(() => onPath('redis-server'), 'redis-server');
  const programs = dirname(fromSystem(findPostgres, 'postgresql'));
  provide('editors', { folder, chromium, vsix, extensions: await installing });
  const postgres = await startPostgres(programs);
  provide('services', { postgres: postgres.url, redis, actionlint: join(folder, 'bin/actionlint') });
  return postgres.stop;
}
