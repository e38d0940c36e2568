import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { lockedPackages } from './lockfile.ts';

/** The parser's build for each platform that VS Code runs on. */
const BINDINGS: Readonly<Record<string, string>> = {
  'win32-x64': 'win32-x64-msvc',
  'win32-arm64': 'win32-arm64-msvc',
  'darwin-x64': 'darwin-x64',
  'darwin-arm64': 'darwin-arm64',
  'linux-x64': 'linux-x64-gnu',
  'linux-arm64': 'linux-arm64-gnu',
  'linux-armhf': 'linux-arm-gnueabihf',
  'alpine-x64': 'linux-x64-musl',
  'alpine-arm64': 'linux-arm64-musl',
};

export const TARGETS = Object.keys(BINDINGS);

export function hostTarget(): string {
  const system = fs.existsSync('/etc/alpine-release') ? 'alpine' : process.platform;
  return `${system}-${process.arch === 'arm' ? 'armhf' : process.arch}`;
}

/** npm installs only this machine's binary. The others are downloaded, and checked against the lockfile. */
export function addParserBinaries(targets: readonly string[], destination: string): void {
  const locked = lockedPackages();
  const binaries = targets.map((target) => {
    const name = `@oxc-parser/binding-${BINDINGS[target] ?? ''}`;
    const path = `node_modules/${name}`;
    return { name, path, version: locked[path]?.version ?? '', integrity: locked[path]?.integrity };
  });
  const missing = binaries.filter(({ path }) => !fs.existsSync(path));
  for (const { path } of binaries.filter((binary) => !missing.includes(binary)))
    fs.cpSync(path, join(destination, path), { recursive: true });
  if (missing.length === 0) return;

  const tarballs = download(
    missing.map(({ name, version }) => `${name}@${version}`),
    destination,
  );
  for (const [index, { name, path, integrity }] of missing.entries()) {
    const tarball = tarballs[index] ?? '';
    const digest = createHash('sha512')
      .update(fs.readFileSync(join(destination, tarball)))
      .digest('base64');
    if (`sha512-${digest}` !== integrity) throw new Error(`${name} does not match its hash in package-lock.json.`);
    fs.mkdirSync(join(destination, path), { recursive: true });
    execSync(`tar -xzf ${tarball} --strip-components 1 -C ${path}`, { cwd: destination });
    fs.rmSync(join(destination, tarball));
  }
}

/** Gives the tarballs' names, in the order of `specs`. */
function download(specs: readonly string[], folder: string): string[] {
  try {
    const names = execSync(`npm pack --silent --prefer-offline ${specs.join(' ')}`, { cwd: folder, encoding: 'utf8' });
    return names.trim().split(/\s+/);
  } catch (cause) {
    throw new Error(`Cannot download ${specs.join(', ')}. To package for this machine alone, pass --target host.`, {
      cause,
    });
  }
}
