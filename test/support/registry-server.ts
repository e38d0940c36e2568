import { createHash } from 'node:crypto';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

export interface StandInPackage {
  /** Days since it was created, and since it was last published. */
  age?: number;
  quietFor?: number;
  weekly?: number;
  latest?: string;
  /** Default: only the latest. */
  versions?: string[];
  tags?: Record<string, string>;
  /** By version. */
  tarballs?: Record<string, { bytes: Uint8Array; manifest: object }>;
  /** Never finishes its answer. */
  silent?: boolean;
  status?: number;
  downloadsStatus?: number;
  /** Takes over the answer for the package's document. */
  respond?: (response: http.ServerResponse) => void;
}

export const integrityOf = (bytes: Uint8Array) => `sha512-${createHash('sha512').update(bytes).digest('base64')}`;

/** A registry and downloads API on loopback. Like npm's, it leaves `time` out of the abbreviated document. */
export async function startRegistry(packages: Record<string, StandInPackage> = {}) {
  const requests: { path: string; headers: http.IncomingHttpHeaders }[] = [];
  const server = http.createServer((request, response) => {
    const path = decodeURIComponent(request.url ?? '');
    requests.push({ path, headers: request.headers });
    const send = (status: number, body: object = {}) => response.writeHead(status).end(JSON.stringify(body));
    const daysAgo = (days = 0) => new Date(Date.now() - days * 86_400_000).toISOString();

    const [, downloads, name = '', rest = ''] =
      /^\/(downloads\/point\/last-week\/)?((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(path) ?? [];
    const known = packages[name];
    if (!known) return send(404);
    if (known.silent) return response.flushHeaders();
    if (known.status) return send(known.status);
    if (downloads)
      return send(known.downloadsStatus ?? (known.weekly === undefined ? 404 : 200), { downloads: known.weekly });
    if (known.respond) return known.respond(response);

    const { versions = [known.latest ?? '1.0.0'], latest = versions.at(-1), tarballs = {} } = known;
    const tags: Record<string, string | undefined> = { latest, ...known.tags };
    const manifestOf = (version: string) => {
      const tarball = tarballs[version];
      return { ...tarball?.manifest, name, version, dist: { integrity: tarball && integrityOf(tarball.bytes) } };
    };
    const packed = Object.keys(tarballs).find((version) => rest === `-/${name.split('/').at(-1)}-${version}.tgz`);
    if (packed) return response.end(tarballs[packed]?.bytes);
    if (rest) return versions.includes(tags[rest] ?? rest) ? send(200, manifestOf(tags[rest] ?? rest)) : send(404);
    const modified = daysAgo(known.quietFor ?? known.age);
    const times = request.headers.accept?.includes('install-v1')
      ? { modified }
      : { time: { created: daysAgo(known.age), modified } };
    const manifests = Object.fromEntries(versions.map((version) => [version, manifestOf(version)]));
    return send(200, { name, 'dist-tags': tags, versions: manifests, ...times });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop: () => void server.close().closeAllConnections(),
    asked: () => requests.map(({ path }) => path),
  };
}
