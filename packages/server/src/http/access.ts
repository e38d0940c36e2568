// Who is asking, and how often they may. This runs before a body is read.
import { asRecord } from '@izri/engine/team';
import type { FastifyRequest } from 'fastify';
import type { Project } from '../store/projects.ts';
import type { Run } from '../store/runs.ts';
import { type App, type Context, HttpError } from './context.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Default: a project's token. `own` is for a route that checks a signature or a token in its body. */
    access?: 'browser' | 'worker' | 'own' | 'open';
  }
  interface FastifyRequest {
    /** Every query of a route is bound to this project, which is what keeps projects apart. */
    project: Project;
    run: Run;
  }
}

export const SESSION_COOKIE = 'izri_session';
const STRANGERS_PER_MINUTE = 600;

export function guardRoutes(app: App, { store, settings }: Context): void {
  const callers = new WeakMap<FastifyRequest, string>();
  const allowance = (request: FastifyRequest): number =>
    callers.has(request) ? settings.requestsPerMinute : Math.min(STRANGERS_PER_MINUTE, settings.requestsPerMinute);
  const limiter = app.createRateLimit({
    max: allowance,
    timeWindow: 60_000,
    keyGenerator: (request) => callers.get(request) ?? `${request.ip} ${request.routeOptions.url ?? ''}`,
  });

  app.addHook('onRequest', async (request, reply) => {
    const { access } = request.routeOptions.config;
    if (access === 'open') return;
    const token = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const session = access === 'browser' ? request.cookies[SESSION_COOKIE] : undefined;
    const id = String(asRecord(request.params).id);
    const run =
      access === 'worker' && token && /^[\da-f-]+$/.test(id) ? await store.runs.byToken(id, token) : undefined;
    const project =
      access === 'worker'
        ? undefined
        : token
          ? await store.projects.byToken(token)
          : session
            ? await store.projects.bySession(session)
            : undefined;
    const caller = run?.id ?? project?.id;
    if (run) request.run = run;
    if (project) request.project = project;
    if (caller !== undefined) callers.set(request, caller);

    const limit = await limiter(request);
    if (!limit.isAllowed && limit.isExceeded) {
      reply.header('retry-after', limit.ttlInSeconds);
      throw new HttpError(
        429,
        `More than ${limit.max} requests came in a minute. Try again in ${limit.ttlInSeconds} s.`,
      );
    }
    if (caller === undefined && access !== 'own') {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(401, token ? 'The token is not valid.' : "This needs a project's token.");
    }
    if (request.method !== 'GET' && token === undefined && isFromAnotherSite(request))
      throw new HttpError(403, 'This form was sent from another site.');
  });
}

/** A browser sends its cookie also to another port of the same host, so the origin itself is compared. */
function isFromAnotherSite({ headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin';
  return headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
}
