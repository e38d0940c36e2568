import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const MODULES = fileURLToPath(new URL('tools/node_modules', import.meta.url));

export default function install() {
  if (!fs.existsSync(MODULES)) execSync('npm ci --no-audit --no-fund', { cwd: join(MODULES, '..'), stdio: 'inherit' });
}

/** Gives a scratch project the installed runners. */
export function lendModules(project: string) {
  fs.symlinkSync(MODULES, join(project, 'node_modules'), 'junction');
}
