import formBody from '@fastify/formbody';
import { EVIDENCE_SOURCES } from '@izri/engine/team';
import { z } from 'zod';
import { originOf } from '../store/changes.ts';
import { SESSION_SECONDS } from '../store/projects.ts';
import { SESSION_COOKIE } from './access.ts';
import { commitParams, PAGE_SIZE, pageQuery, verdictOn } from './changes.ts';
import { type App, type Context, HttpError } from './context.ts';
import { changePage, listPage } from './views.ts';

const HTML = 'text/html; charset=utf-8';
const config = { access: 'browser' } as const;

export async function addPages(app: App, context: Context): Promise<void> {
  const { store, settings } = context;
  await app.register(formBody, { bodyLimit: 10_000 });

  const signIn = z.object({ token: z.string().default(''), next: z.string().default('/') });
  app.post(
    '/sign-in',
    { config: { access: 'own' }, schema: { hide: true, body: signIn } },
    async ({ body: { token, next } }, reply) => {
      const project = await store.projects.byToken(token.trim());
      if (!project) throw new HttpError(401, 'The token is not valid.');
      const secure = settings.publicUrl?.startsWith('https:') ?? false;
      reply.setCookie(SESSION_COOKIE, await store.projects.signIn(project), {
        path: '/',
        httpOnly: true,
        sameSite: 'lax',
        secure,
        maxAge: SESSION_SECONDS,
      });
      return reply.redirect(/^\/changes\/[\da-f]+$/.test(next) ? next : '/', 303);
    },
  );

  app.post('/sign-out', { config, schema: { hide: true } }, async ({ cookies }, reply) => {
    await store.projects.signOut(cookies[SESSION_COOKIE] ?? '');
    return reply.clearCookie(SESSION_COOKIE, { path: '/' }).redirect('/', 303);
  });

  app.get(
    '/',
    { config, schema: { hide: true, querystring: pageQuery } },
    async ({ project, query: { page } }, reply) => {
      const rows = await store.changes.list(project.id, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE);
      return reply.type(HTML).send(listPage(project, rows.slice(0, PAGE_SIZE), page, rows.length > PAGE_SIZE));
    },
  );

  app.post(
    '/evidence-source',
    { config, schema: { hide: true, body: z.object({ evidence: z.enum(EVIDENCE_SOURCES) }) } },
    async ({ project, body }, reply) => {
      await store.projects.setEvidence(project, body.evidence);
      return reply.redirect('/', 303);
    },
  );

  app.get(
    '/changes/:commit',
    { config, schema: { hide: true, params: commitParams } },
    async ({ project, params: { commit } }, reply) => {
      const change = await store.changes.get({ project_id: project.id, head: commit });
      if (!change) throw new HttpError(404, `${project.name} has no such change. It may be another project's.`);
      return reply
        .type(HTML)
        .send(changePage(project, commit, originOf(change), await verdictOn(project, commit, context)));
    },
  );
}
