// Usage: npm run package -- [--target PLATFORM|host] [--out FILE]
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import root from '../../package.json' with { type: 'json' };
import manifest from '../../packages/vscode/package.json' with { type: 'json' };
import { bundle, bundleScripts } from '../build/bundle.ts';
import { thirdPartyNotices } from '../build/notices.ts';
import { POPULAR_NAMES } from '../build/rewrites.ts';
import { addParserBinaries, hostTarget, TARGETS } from './parser-binaries.ts';
import { copyRuntimeDependencies } from './runtime-dependencies.ts';

const { values } = parseArgs({ options: { target: { type: 'string' }, out: { type: 'string' } } });
const target = values.target === 'host' ? hostTarget() : values.target;
if (target !== undefined && !TARGETS.includes(target)) {
  console.error(`There is no target '${target}'. Pass host, or one of ${TARGETS.join(', ')}.`);
  process.exit(2);
}
process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const packagePath = values.out
  ? resolve(process.env.INIT_CWD ?? '.', values.out)
  : resolve(`izri-${target ? `${target}-` : ''}${root.version}.vsix`);

const stage = fs.mkdtempSync(join(tmpdir(), 'izri-vsix-'));
try {
  execSync('npm run --silent build -- --no-types --if-stale', { stdio: 'inherit' });
  await stageExtension();
  await stageServer();
  pack();
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}

async function stageExtension(): Promise<void> {
  const bundled = await bundle({
    entry: { extension: 'packages/vscode/src/extension.ts' },
    format: 'cjs',
    external: ['vscode'],
    outDir: join(stage, 'dist'),
  });
  fs.writeFileSync(join(stage, 'dist/THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(bundled));
  const forBuilding = { scripts: undefined, dependencies: undefined, devDependencies: undefined };
  const files = ['dist', 'server', 'config.schema.json', 'LICENSE', 'README.md'];
  const shipped = { ...manifest, ...forBuilding, version: root.version, files };
  fs.writeFileSync(join(stage, 'package.json'), JSON.stringify(shipped, null, 2));
  fs.copyFileSync('packages/vscode/README.md', join(stage, 'README.md'));
  for (const file of ['LICENSE', 'config.schema.json']) fs.copyFileSync(file, join(stage, file));
}

/** The server is laid out as in the izri package, so that it finds its pages and libraries in the same way. */
async function stageServer(): Promise<void> {
  const server = join(stage, 'server');
  await bundleScripts({
    entry: { 'language-server': 'packages/language-server/src/main.ts' },
    outDir: join(server, 'dist'),
  });
  for (const path of [`dist/${POPULAR_NAMES}`, 'dist/THIRD-PARTY-NOTICES.txt', 'docs/categories'])
    fs.cpSync(path, join(server, path), { recursive: true });
  copyRuntimeDependencies(server);
  addParserBinaries(target ? [target] : TARGETS, server);
}

function pack(): void {
  const tools = resolve('scripts/package-extension/vsce');
  const vsce = join(tools, 'node_modules/@vscode/vsce/vsce');
  // What is left out serves only signing and publishing.
  if (!fs.existsSync(vsce)) execSync('npm ci --omit=optional --ignore-scripts', { cwd: tools, stdio: 'inherit' });
  const flags = ['--no-dependencies', '--allow-missing-repository', ...(target ? ['--target', target] : [])];
  execFileSync(process.execPath, [vsce, 'package', ...flags, '--out', packagePath], { cwd: stage, stdio: 'inherit' });
}
