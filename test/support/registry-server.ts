import http from 'node:http';
import type { AddressInfo } from 'node:net';

export interface StandInPackage {
  /** Days since it was created, and since it was last published. */
  age?: number;
  quietFor?: number;
  weekly?: number;
  latest?: string;
  /** Never finishes its answer. */
  silent?: boolean;
  status?: number;
  downloadsStatus?: number;
  /** Takes over the answer for the package's document. */
  respond?: (response: http.ServerResponse) => void;
}

/** A registry and downloads API on loopback. Like npm's, it leaves `time` out of the abbreviated document. */
export async function startRegistry(packages: Record<string, StandInPackage> = {}) {
  const requests: { path: string; headers: http.IncomingHttpHeaders }[] = [];
  const server = http.createServer((request, response) => {
    const path = decodeURIComponent(request.url ?? '');
    requests.push({ path, headers: request.headers });
    const send = (status: number, body: object = {}) => response.writeHead(status).end(JSON.stringify(body));
    const daysAgo = (days = 0) => new Date(Date.now() - days * 86_400_000).toISOString();

    const [, downloads, name = ''] = /^\/(downloads\/point\/last-week\/)?(.*)$/.exec(path) ?? [];
    const known = packages[name];
    if (!known) send(404);
    else if (known.silent) response.flushHeaders();
    else if (known.status) send(known.status);
    else if (downloads)
      send(known.downloadsStatus ?? (known.weekly === undefined ? 404 : 200), { downloads: known.weekly });
    else if (known.respond) known.respond(response);
    else {
      const { latest = '1.0.0' } = known;
      const modified = daysAgo(known.quietFor ?? known.age);
      const times = request.headers.accept?.includes('install-v1')
        ? { modified }
        : { time: { created: daysAgo(known.age), modified } };
      send(200, { name, 'dist-tags': { latest }, versions: { [latest]: {} }, ...times });
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop: () => void server.close().closeAllConnections(),
    asked: () => requests.map(({ path }) => path),
  };
}
