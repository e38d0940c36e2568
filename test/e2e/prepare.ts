import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    editors: { folder: string; chromium: string; vsix: string };
  }
}

const PACKAGES = ['code-server=4.114.0', 'nvim=0.12.2'];
const CACHE = resolve('node_modules/.cache/izri-e2e');

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => fs.existsSync(path));
}

function installEditors() {
  const folder = process.env.IZRI_E2E_EDITORS ?? join(CACHE, 'editors');
  if (['code-server', 'nvim'].every((name) => fs.existsSync(join(folder, 'bin', name)))) return folder;
  const conda = onPath('micromamba', 'mamba', 'conda');
  if (!conda) throw new Error('The editors are installed from conda-forge. Put micromamba, mamba or conda on PATH.');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  execFileSync(conda, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, ...PACKAGES], {
    stdio: 'inherit',
  });
  return folder;
}

function installChromium() {
  const find = () => process.env.IZRI_E2E_CHROMIUM ?? onPath('google-chrome', 'chromium', 'chromium-browser');
  if (!find() && onPath('apt-get')) {
    const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}apt-get -qq`;
    execSync(`${apt} update && ${apt} install --yes --no-install-recommends chromium fonts-dejavu-core`, {
      stdio: ['inherit', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
  const chromium = find();
  if (!chromium) throw new Error('Install Chromium, or name its program in IZRI_E2E_CHROMIUM.');
  return chromium;
}

export default function prepare({ provide }: TestProject) {
  fs.mkdirSync(CACHE, { recursive: true });
  const vsix = join(CACHE, 'izri.vsix');
  const editors = { folder: installEditors(), chromium: installChromium(), vsix };
  execSync(`npm run --silent package -- --out "${vsix}"`, { stdio: ['ignore', 'ignore', 'inherit'] });
  provide('editors', editors);
}
