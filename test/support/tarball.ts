import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';

/** A package's tarball, as the stand-in registry serves it. */
export async function tarballOf(files: Record<string, string>) {
  const entries = Object.entries(files).map(([path, body]) => ({
    header: { name: `package/${path}`, size: Buffer.byteLength(body), type: 'file' as const },
    body,
  }));
  return { bytes: gzipSync(await packTar(entries)), manifest: JSON.parse(files['package.json'] ?? '{}') as object };
}
