import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from './environment.ts';

export function cacheFolder(env: Environment): string {
  if (env.IZRI_CACHE_DIR) return env.IZRI_CACHE_DIR;
  const home = env.HOME ?? homedir();
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'izri', 'Cache');
  return join(env.XDG_CACHE_HOME ?? join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache'), 'izri');
}
