// What may answer an address that no route file has: rewrites, middleware, a host's settings or another server.
import type { Analysis } from '../../analysis/analysis.ts';
import { derived, perTree, sourcesWith } from '../../analysis/derived.ts';
import { asRecord, asString } from '../../common/collections.ts';
import { parseJsonObject } from '../../common/json.ts';
import { childPath, folderOf, isSourceFile, isWithin } from '../../common/paths.ts';
import { escapeRegExp } from '../../common/text.ts';
import { type Application, applicationIn } from './application.ts';
import { filesUnder } from './file-routes.ts';
import { SERVED_BY_PACKAGES } from './frameworks.ts';
import { fixedStartOf } from './route.ts';
import { everything, matching, type OtherServer, under } from './server.ts';
import { serversOfSettings } from './settings-scripts.ts';

const HOST_SETTINGS =
  /(^|\/)((vercel|firebase)\.json|netlify\.toml|_redirects|Caddyfile[^/]*|[^/]*\.conf(\.\w+)?)$|(compose|traefik|ingress).*\.(ya?ml|toml)$/;
/** How nginx, Caddy, Apache, Netlify, Traefik and Kubernetes lead up to the start of the addresses that they pass on. */
const HOST_LEADS = [
  String.raw`\blocation\s+(?:[=~^*]+\s*)?\^?`,
  String.raw`\b(?:handle|handle_path|reverse_proxy|redir|path:?|ProxyPass)\s+['"]?`,
  String.raw`\bfrom\s*=\s*"|^\s*`,
  String.raw`\bPath(?:Prefix)?\(\\?[\x60"]`,
];
const HOST_PREFIX = new RegExp(String.raw`(?:${HOST_LEADS.join('|')})(\/[\w.-][\w./-]*)`, 'gm');
const SERVER_PACKAGES = ['express', 'fastify', 'koa', 'http-proxy', 'http-proxy-middleware'];
/** These make the site's pages. A framework beside one is there only for the examples in its guides. */
const SITE_GENERATORS = ['@docusaurus/core', 'vitepress', 'vuepress', 'gatsby'];
/** A server that answers what it likes, and hands the rest to the framework. */
const OWN_SERVER =
  /\bgetRequestHandler\(|\/handler\.js['"]|\/server\/entry\.mjs|\bmiddlewareMode\b|\bexpress\.static\(|\bloadNuxt\(/;

/** Reads many files, so it is asked only of an address that no route has. */
export const otherServersOf = derived((analysis, home): OtherServer[] => {
  const application = applicationIn(analysis, home);
  return application
    ? [inSettings, ofHosts, ofPackages, unlistedRoutes].flatMap((find) => find(analysis, application))
    : [];
});

function inSettings(analysis: Analysis, { framework, manifest: { folder } }: Application): OtherServer[] {
  const { tree } = analysis.project;
  const inFolder = framework.settings.source.replace('^', () => `^${escapeRegExp(childPath(folder, ''))}`);
  return tree.filesWithPath(new RegExp(inFolder)).flatMap((file) => {
    const isOpen = framework.opens?.test(tree.readAsPremise(file) ?? '') || file.includes('layers/');
    return isOpen ? everything(file) : serversOfSettings(analysis, file);
  });
}

const hostSettingsIn = perTree((tree) => tree.filesWithPath(HOST_SETTINGS));

function ofHosts({ project: { tree } }: Analysis, { manifest: { folder } }: Application): OtherServer[] {
  const settings = hostSettingsIn(tree).filter(
    (path) => isWithin(folder, path) || isWithin(folderOf(path), folder) || !/\.json$|netlify\.toml$/.test(path),
  );
  // Hosts run the functions in these folders beside the application.
  const functions = ['api', 'functions/api']
    .map((name) => childPath(folder, name))
    .filter((path) => tree.isFolder(path));
  return [
    ...settings.flatMap((path) => serversOfHost(path, tree.readAsPremise(path) ?? '')),
    ...functions.map((path) => under(path, '/api')),
  ];
}

function serversOfHost(file: string, text: string): OtherServer[] {
  if (!file.endsWith('.json')) return Array.from(text.matchAll(HOST_PREFIX), ([, prefix = '']) => under(file, prefix));
  if (file.endsWith('firebase.json'))
    return Array.from(text.matchAll(/"source":\s*"(\/[\w.-][\w./-]*)/g), ([, prefix = '']) => under(file, prefix));
  const { rewrites, redirects, routes } = parseJsonObject(text).value;
  return [rewrites, redirects, routes]
    .flat()
    .map(asRecord)
    .flatMap(({ source, src, destination, dest }) => {
      const [from, to] = [asString(source ?? src), asString(destination ?? dest)];
      // A single-page application has the host answer every address with its one page.
      return from === undefined || to === undefined || /^\/(index(\.html)?)?$/.test(to) ? [] : matching(file, from);
    });
}

function ofPackages(analysis: Analysis, { manifest }: Application): OtherServer[] {
  const names = analysis.project.manifests
    .above(manifest.folder)
    .flatMap(({ dependencies }) => [...dependencies.keys()]);
  const prefixes = SERVED_BY_PACKAGES.flatMap(([pattern, served]) =>
    names.some((name) => pattern.test(name)) ? served : [],
  );
  // A generator inside the application's folder makes a part of its site.
  const hasGenerator = analysis.project.manifests
    .all()
    .filter(({ folder }) => folder === manifest.folder || (manifest.folder !== '' && isWithin(manifest.folder, folder)))
    .some(({ dependencies }) => SITE_GENERATORS.some((name) => dependencies.has(name)));
  const mayHaveServer = SERVER_PACKAGES.some((name) => names.includes(name));
  return [
    ...prefixes.map((prefix) => under(manifest.path, prefix)),
    ...(mayHaveServer ? sourcesWith(analysis, manifest.folder, OWN_SERVER) : []).map(everything),
    ...(asString(manifest.json.proxy) || hasGenerator ? [everything(manifest.path)] : []),
  ];
}

/** The routes that lie in a submodule, behind a link, or where git ignores them. */
function unlistedRoutes(
  { project: { tree, isGitIgnored } }: Analysis,
  { framework, manifest }: Application,
): OtherServer[] {
  const roots = framework.routes.flatMap(({ folders }) => folders.map((one) => childPath(manifest.folder, one)));
  return roots.flatMap((root) => {
    const entries = tree.kindOf(root) ? [root] : filesUnder(tree, root);
    const hidden = entries.filter(
      (path) => tree.kindOf(path) !== 'file' && !isSourceFile(path) && !path.endsWith('.md'),
    );
    const isGenerated = (address: string): boolean =>
      ['/', '.tsx'].some((ending) => isGitIgnored(root + fixedStartOf(address).replace(/\/$/, '') + ending));
    return [
      ...hidden.map(everything),
      ...(entries.length > 0 ? [{ file: `a generated file in ${root}`, serves: isGenerated }] : []),
    ];
  });
}
