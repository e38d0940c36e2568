// The pictures, fonts and documents that an application serves as they are.
import { unescape } from 'node:querystring';
import { childPath, folderOf, joinPath } from '../../common/paths.ts';
import type { FileContext } from '../file-context.ts';
import type { Answer } from '../look-up.ts';
import { judgePath } from '../paths/judge-path.ts';
import type { Address } from './addresses.ts';
import type { Application } from './application.ts';
import { otherServersOf } from './other-servers.ts';
import { fixedStartOf, HOLE, routesFor } from './route.ts';

/** Builds and plugins make files of other kinds, such as sitemaps, feeds, manifests and scripts. */
const MEDIA = /^\/\P{Cc}+\.(png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|wav|ogg|pdf|woff2?|ttf|otf|tsx?|jsx)$/iu;

const ICON = /(icon|pwa|mstile|splash|android-chrome)[^/]*$|\/icons\//i;
/** Plugins that make every size of an icon from one picture. */
const MAKES_ICONS = /favicon|webmanifest|pwa-asset|vite-pwa\/assets|nuxtjs\/pwa/;

export function isFileName(address: string): boolean {
  return address.startsWith('/api/') ? MEDIA.test(address) : /\.[a-z][a-z\d]{1,10}$/i.test(address);
}

export function publicFileOf(
  { project: { tree } }: FileContext,
  { manifest, framework }: Application,
  address: string,
): string | undefined {
  return framework.publicFolders
    .map((folder) => joinPath(manifest.folder, folder, unescape(address)))
    .flatMap((path) => [path, `${path}.html`, `${path}/index.html`])
    .find((path) => tree.isFile(path));
}

/** The folder from which an address such as `/manuals/${name}` takes a file. It may be filled only on the server. */
export function publicFolderOf(
  { project }: FileContext,
  { manifest, framework }: Application,
  address: string,
): string | undefined {
  const fixed = fixedStartOf(address);
  const inside = fixed.slice(1, Math.max(fixed.lastIndexOf('/'), 1));
  if (fixed === address || inside === '') return undefined;
  return framework.publicFolders
    .filter((folder) => /(public|static)$/.test(folder))
    .map((folder) => joinPath(manifest.folder, folder, inside))
    .find((path) => project.tree.isFolder(path) || project.isGitIgnored(`${path}/`));
}

export function judgePublicFile(
  file: FileContext,
  application: Application,
  { path, use, start, end, statementStart }: Address,
): Answer[] {
  const { manifest, framework, routes } = application;
  const { tree } = file.project;
  // A page's parameter would match any file's name, but what it gives is no picture.
  const endpoint =
    routesFor(path, routes).find(({ methods }) => methods !== undefined) ??
    routesFor(path.replace(/\.\w+$/, ''), routes).find(({ file: page }) => /(icon|image)\.\w+$/.test(page));
  const target = publicFileOf(file, application, path) ?? endpoint?.file;
  if (target !== undefined) return [{ start, end, subject: path, target }];
  if (!MEDIA.test(path) || framework.publicFolders.length === 0) return [];
  // A component may take its files from elsewhere, unless the public folder has the folder that it names.
  if (use === 'property' && !publicFolderOf(file, application, `${folderOf(path)}/${HOLE}`)) return [];

  const settings = tree
    .list(manifest.folder)
    .filter((name) => framework.settings.test(name))
    .map((name) => childPath(manifest.folder, name));
  const mover = settings.find((one) => framework.movesPublic?.test(file.read(one) ?? ''));
  const server = mover ?? otherServersOf(file.analysis, manifest.folder).find(({ serves }) => serves(path))?.file;
  if (server !== undefined) return [{ start, subject: path, reason: `${server} may serve it` }];
  const maker = ICON.test(path) && [...manifest.dependencies.keys()].find((name) => MAKES_ICONS.test(name));
  if (maker) return [{ start, subject: path, reason: `${maker} may make it` }];
  // Vite serves the sources too.
  const folders = path.startsWith('/src/') ? framework.publicFolders.toReversed() : framework.publicFolders;
  const from = folders.map((folder) => joinPath(manifest.folder, folder));
  return [judgePath(file, { path: unescape(path).slice(1), from, start, end, statementStart })];
}
