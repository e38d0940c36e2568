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

/** npm installs only this machine's binary. Any other is downloaded, and checked against the lockfile. */
export function addParserBinary(target: string, destination: string): void {
  const name = `@oxc-parser/binding-${BINDINGS[target] ?? ''}`;
  const installed = `node_modules/${name}`;
  const folder = join(destination, installed);
  if (fs.existsSync(installed)) {
    fs.cpSync(installed, folder, { recursive: true });
    return;
  }

  const { version = '', integrity } = lockedPackages()[installed] ?? {};
  fs.mkdirSync(folder, { recursive: true });
  const tarball = download(`${name}@${version}`, folder);
  const digest = createHash('sha512')
    .update(fs.readFileSync(join(folder, tarball)))
    .digest('base64');
  if (`sha512-${digest}` !== integrity) throw new Error(`${name} does not match its hash in package-lock.json.`);
  execSync(`tar -xzf ${tarball} --strip-components 1`, { cwd: folder });
  fs.rmSync(join(folder, tarball));
}

function download(spec: string, folder: string): string {
  try {
    return execSync(`npm pack --silent --prefer-offline ${spec}`, { cwd: folder, encoding: 'utf8' }).trim();
  } catch (cause) {
    throw new Error(`Cannot download ${spec}. To package for this machine alone, pass --target host.`, { cause });
  }
}
