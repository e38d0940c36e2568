import { join } from 'node:path';
import { asRecord, asString, once } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { childPath, foldersUpFrom } from '../common/paths.ts';
import type { Project } from '../project/project.ts';
import type { Addresses } from './addresses.ts';
import { type Route, ROUTE_FILES, routesIn, routesInEnvironment } from './routes.ts';
import { readIfPresent, userRoutes } from './user-routes.ts';

/** Decides which package names must stay on this machine. Where package managers disagree, private wins. */
export class Routing {
  private readonly userRoutes = once(() => userRoutes(this.root, this.env));

  constructor(
    private readonly root: string,
    private readonly env: Environment,
    private readonly addresses: Addresses,
  ) {}

  /** Why a package that is added in a folder may not be looked up. */
  whyPrivate(name: string, project: Project, folder: string): string | undefined {
    const scope = scopeOf(name);
    const routes = this.routesFor(project, folder);
    const scoped = routes.filter((route) => scope !== undefined && route.scope === scope);
    const defaults = routes.filter(
      (route) => route.scope === undefined && !scoped.some(({ tool }) => tool === route.tool),
    );
    const route = [...scoped, ...defaults, ...publishingHints(project, scope)].find(
      (candidate) => !this.addresses.isPublic(candidate.url, candidate.scope !== undefined),
    );
    if (!route) return undefined;
    if (route.url === undefined) return `${route.source} may route it to a private registry`;
    return `routed to a private registry by ${route.source}`;
  }

  private routesFor({ tree }: Project, folder: string): Route[] {
    const inProject = foldersUpFrom(folder).flatMap((above) =>
      ROUTE_FILES.flatMap((name) => {
        const path = childPath(above, name);
        if (tree.isFile(path)) return routesIn(name, tree.read(path), path);
        // A git-ignored file, the usual home of a private registry's token, routes names just the same.
        const text = readIfPresent(join(this.root, path));
        return text === undefined ? [] : routesIn(name, text, path);
      }),
    );
    // The project's setting overrides the user's, and the user's the machine's, tool by tool.
    const inEffect = this.userRoutes().filter((route, index, all) =>
      [...inProject, ...all.slice(0, index)].every(({ tool, scope }) => tool !== route.tool || scope !== route.scope),
    );
    return [...routesInEnvironment(this.env), ...inProject, ...inEffect];
  }
}

/** A scope that the repository publishes to a private registry is most likely installed from there too. */
function publishingHints({ manifests }: Project, scope: string | undefined): Route[] {
  if (scope === undefined) return [];
  return manifests.all().flatMap(({ name = '', json, path }): Route[] => {
    const url = scopeOf(name) === scope ? asString(asRecord(json.publishConfig).registry) : undefined;
    return url ? [{ scope, url, source: `publishConfig in ${path}`, tool: 'npm' }] : [];
  });
}

function scopeOf(name: string): string | undefined {
  return name.startsWith('@') ? name.split('/', 1)[0] : undefined;
}
