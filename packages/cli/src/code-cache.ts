// V8's compiled code for a bundle is kept on disk, which spares a small check a fifth of its time.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** Compiles a bundle to a function of `require`, `__filename`, `__dirname`, `module` and `exports`, and caches it. */
export function compileBundle(bundle: string): Script {
  const source = fs.readFileSync(bundle);
  // The build has made the bundle plain ASCII, which needs no decoding.
  const code = `(function (require, __filename, __dirname, module, exports) {${source.toString('latin1')}\n})`;
  const compile = (cachedData?: Buffer): Script => new Script(code, { filename: bundle, cachedData });
  // V8 would run a damaged cache, or one of another text of the same length.
  const checksumOf = (data: Buffer): number => crc32(data, crc32(source));
  // The tag stands for V8's version and flags, and the processor's features.
  const file = join(cacheFolderOf(dirname(bundle)), `${basename(bundle)}.${cachedDataVersionTag()}`);

  const cached = read(file, checksumOf);
  if (cached) return compile(cached);
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    // This fails in a read-only install, before any time is spent on a cache.
    fs.appendFileSync(file, '');
    const script = eagerly(compile);
    write(file, script.createCachedData(), checksumOf);
    return script;
  } catch {
    return compile();
  }
}

/**
 * The cache is code, so it lies where only those can write who could replace the bundle too, and not in
 * node_modules/.cache, which CI often restores. An installed package stays as its package manager wrote it.
 */
function cacheFolderOf(dist: string): string {
  const own = dirname(dist);
  const parent = dirname(own);
  return basename(parent) === 'node_modules' ? join(parent, `.${basename(own)}-code-cache`) : join(dist, 'code-cache');
}

/** A file that is missing, damaged, or still being written by another run gives nothing. */
function read(file: string, checksumOf: (data: Buffer) => number): Buffer | undefined {
  try {
    const bytes = fs.readFileSync(file);
    const data = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readUInt32LE() === checksumOf(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function write(file: string, data: Buffer, checksumOf: (data: Buffer) => number): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(checksumOf(data));
  fs.writeFileSync(file, Buffer.concat([checksum, data]));
}

/** V8 compiles a function on its first call, so a plain cache would hold almost nothing. */
function eagerly(compile: () => Script): Script {
  setFlagsFromString('--no-lazy');
  try {
    return compile();
  } finally {
    setFlagsFromString('--lazy');
  }
}
