import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from './measure.ts';

const PEERS = fileURLToPath(new URL('peers', import.meta.url));
export const IZRI = fileURLToPath(new URL('../packages/cli/bin/izri.js', import.meta.url));
const node = process.execPath;
const script = (path: string): string => join(PEERS, 'node_modules', path);

export function installPeers(): void {
  if (!fs.existsSync(script('knip'))) execSync('npm ci', { cwd: PEERS, stdio: ['ignore', 'ignore', 'inherit'] });
}

export const EMPTY_NODE: Command = { name: 'node -e 0', argv: [node, '-e', '0'], finished: () => true };

export function izri(...flags: string[]): Command {
  return {
    name: 'izri',
    argv: [node, IZRI, 'check', '--offline', '--no-cache', '--format', 'json', ...flags],
    finished: (stdout) => stdout.includes('"schemaVersion"') && !stdout.includes('analyzer_stage_error"'),
  };
}

export function eslintWith(rules: 'none' | 'izri' | 'import-x'): Command {
  const config = join(PEERS, 'eslint-rules.config.js');
  return {
    name: `ESLint with ${rules === 'none' ? 'no rules' : rules}`,
    argv: [node, script('eslint/bin/eslint.js'), '--config', config, '--format', 'json', '.'],
    env: { BENCH_RULES: rules },
    finished: (stdout) => stdout.startsWith('[') && !stdout.includes('izri cannot check'),
  };
}

/** Each peer is limited to its checks of unresolved imports, missing exports and undeclared dependencies. */
export const PEER_COMMANDS: readonly Command[] = [
  eslintWith('import-x'),
  {
    name: 'knip',
    argv: [node, script('knip/bin/knip.js'), '--include', 'unresolved,unlisted', '--reporter', 'json', '--no-progress'],
    finished: (stdout) => stdout.includes('"issues"'),
  },
  {
    name: 'Biome',
    argv: [
      node,
      script('@biomejs/biome/bin/biome'),
      'lint',
      '--only=correctness/noUnresolvedImports',
      '--only=correctness/noUndeclaredDependencies',
      '--reporter=json',
      '.',
    ],
    finished: (stdout) => stdout.includes('"summary"'),
  },
  {
    name: 'fallow',
    argv: [
      node,
      script('fallow/bin/fallow'),
      'dead-code',
      '--unresolved-imports',
      '--unlisted-deps',
      '--no-cache',
      '--format',
      'json',
    ],
    finished: (stdout) => stdout.includes('"unresolved_imports"'),
  },
];
