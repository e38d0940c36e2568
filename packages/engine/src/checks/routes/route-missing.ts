import { sourcesWith } from '../../analysis/derived.ts';
import { roleOf } from '../../analysis/file-roles.ts';
import { listOf, matchesOf } from '../../common/text.ts';
import { didYouMean } from '../../findings/observation.ts';
import type { Check } from '../check.ts';
import type { FileContext } from '../file-context.ts';
import { type Answer, type Glance, glanceAt, isLiveSource, lookUpCheck } from '../look-up.ts';
import { type Address, ADDRESS_CLUE, addressesIn, USES_ADDRESS } from './addresses.ts';
import { type Application, applicationAround, applicationIn, METHODS, routerIn, takes } from './application.ts';
import { lostAddresses } from './lost-addresses.ts';
import { describeNeighbours, likelyMeant, likelyMethod } from './nearest-route.ts';
import { otherServersOf } from './other-servers.ts';
import { isFileName, judgePublicFile, publicFileOf, publicFolderOf } from './public-files.ts';
import { HOLE, LONG_HOLE, type Route, routesFor, stepsOf } from './route.ts';
import { holeFor, withoutQuery } from './written-paths.ts';

/** Judges the addresses that an application names: its pages and endpoints, and its public files. */
export const routeMissing: Check = lookUpCheck({
  name: 'route',
  reports: ['route_missing', 'path_missing'],
  files: (path) => isLiveSource(path) || /(^|\/)index\.html$/.test(path),
  atRisk: lostAddresses,
  glance,
  judge: (file) => {
    const application = applicationAround(file.analysis, file.path);
    if (!application || !isServed(file, application)) return [];
    return addressesIn(file).flatMap((address) =>
      isFileName(address.path) ? judgePublicFile(file, application, address) : judgeAddress(file, application, address),
    );
  },
});

/** Tests and stories name addresses that only their mocks have, and an email's are another host's. */
function isServed({ path, text }: FileContext, { manifest: { folder }, framework, routes }: Application): boolean {
  const inside = path.slice(folder.length && folder.length + 1);
  if (path.endsWith('.html')) return inside === 'index.html' && framework.routes.length === 0;
  // A page may lie in a folder of any name, such as `docs` or `templates`.
  if (inside.startsWith('next.config.') || routes.some(({ file }) => file === path)) return true;
  return (
    roleOf(inside, () => text) === 'source' &&
    !/^(public|static)\/|(^|\/)templates\//.test(inside) &&
    !text.includes('react-email')
  );
}

function glance(file: FileContext): Glance {
  const { analysis, path, text } = file;
  const application = applicationAround(analysis, path);
  if (!application) return 'nothing';
  const clues = matchesOf(ADDRESS_CLUE, text);
  if (clues.length === 0 || !USES_ADDRESS.test(text)) return 'nothing';
  return glanceAt(clues, ({ 1: lead = '', 2: indirect, 3: quote = '', index: start }) => {
    const end = text.indexOf(quote, start);
    const written = text.slice(start, end).replace(/\$\{[^{}]*\}/g, holeFor);
    const address = withoutQuery(written, start)?.path;
    if (address === undefined || address.includes('{')) return false;
    if (isFileName(address)) return publicFileOf(file, application, address) !== undefined;
    const isRequest = /fetch|axios|ky|Source|Beacon/i.test(lead);
    const mayBeRequest = isRequest || lead.includes('SWR') || (indirect !== undefined && address.startsWith('/api'));
    if (application.routes.length === 0 && mayBeRequest) return true;
    const routes = application.routes.length > 0 ? application.routes : routerIn(analysis, application.manifest.folder);
    if (routes === undefined) return true;
    if (typeof routes === 'string') return false;
    const isHidden = (indirect !== undefined && !indirect.startsWith('const')) || lead.includes('Beacon');
    const method = isHidden
      ? '?'
      : isRequest && (/(?:axios|ky)\.(\w+)/.exec(lead)?.[1] ?? seemingMethodOf(text.slice(end + 1, end + 600)));
    const isTaken = (route: Route): boolean => !method || takes(analysis, route, method.toUpperCase());
    return routesFor(address, routes, true).some(isTaken) || routesFor(address, routes).some(isTaken);
  });
}

/** Reads what follows a request's address. Gives `?` where only a parse can tell, and nothing where not even that can. */
function seemingMethodOf(rest: string): string | undefined {
  if (/^\s*,\s*[\w$.]+\s*\)/.test(rest)) return undefined;
  const options = /^\s*(?:,?\s*\)|,\s*\{(?:\s*method:[^,}]+|(?:[^{}]|\{[^{}]*\})*\}))/.exec(rest)?.[0];
  if (options === undefined) return '?';
  const own = options.replace(/(?<=\{[^]*)\{[^{}]*\}/g, '');
  return own.includes('method') ? (/\bmethod:\s*['"](\w+)['"]/.exec(own)?.[1] ?? '?') : 'GET';
}

function judgeAddress(file: FileContext, application: Application, address: Address): Answer[] {
  const { analysis } = file;
  const { path, use, method, start, end, statementStart } = address;
  const subject = path.replaceAll(HOLE, '*').replaceAll(LONG_HOLE, '*');
  // Code sends a visitor to `/404` so that no route matches.
  if (use === 'property' || /\/(404|not-?found)\/?$/.test(path)) return [];
  const isDeclared = application.routes.length === 0;
  // Beside a router in the browser stands a server that izri does not see.
  const routes = !isDeclared
    ? application.routes
    : use === 'link'
      ? routerIn(analysis, application.manifest.folder)
      : undefined;
  if (routes === undefined) return [];
  if (typeof routes === 'string') return [{ start, subject, reason: routes }];

  const matches = routesFor(path, routes);
  const route = matches.find(
    (one) => method === undefined || !METHODS.includes(method) || takes(analysis, one, method),
  );
  const target = route?.file ?? publicFileOf(file, application, path) ?? publicFolderOf(file, application, path);
  if (target !== undefined) return [{ start, end, subject, target, offset: route?.offset }];
  const other = isDeclared
    ? undefined
    : otherServersOf(analysis, application.manifest.folder).find(({ serves }) => serves(path));
  if (other?.isCertain) return [{ start, end, subject, target: other.file }];
  const reason = other
    ? `${other.file} may serve it`
    : matches.length > 0
      ? undefined
      : whyServedElsewhere(file, application, address, routes);
  if (reason) return [{ start, subject, reason }];

  const fault = { category: 'route_missing', subject, start, end, statementStart } as const;
  // A route that fits only if a computed step is empty is not the one that was meant.
  if (matches.some(({ steps }) => steps.length >= stepsOf(path).length || steps.at(-1)?.repeats)) {
    const offered = METHODS.filter((one) => matches.some((each) => takes(analysis, each, one)));
    const message = `The route '${subject}' does not take ${method ?? ''}.${offered.length > 0 ? ` It takes ${listOf(offered)}.` : ''}`;
    const observed = `${listOf(
      matches.map((one) => one.file),
      3,
    )} handles ${listOf(offered) || 'no method'}`;
    const suggestion = likelyMethod(method ?? '', offered);
    return [{ ...fault, within: method, message, suggestion, evidence: { tool: 'route-table', observed } }];
  }
  const suggestion = likelyMeant(path, end - start, routes);
  const observed = describeNeighbours(
    subject,
    routes,
    isDeclared ? (routes[0]?.file ?? '') : `the ${application.framework.name} application`,
  );
  return [
    {
      ...fault,
      message: `No route matches '${subject}'.${didYouMean(suggestion)}`,
      suggestion,
      evidence: { tool: 'route-table', observed },
    },
  ];
}

function whyServedElsewhere(
  { analysis, project }: FileContext,
  { manifest, framework }: Application,
  { path, use }: Address,
  routes: readonly Route[],
): string | undefined {
  const [first] = stepsOf(path);
  // The root is the one address that hosts and middleware redirect as a matter of course.
  if (first === undefined) return 'no route has the root, so something else must serve it';
  if (use === 'file' && first !== 'api') return 'the name of the file is not written out';
  const isOwnPrefix = routes.some(
    ({ steps, methods }) => methods !== undefined && steps.find(({ text }) => text !== undefined)?.text === first,
  );
  if ((use === 'request' || first === 'api') && !isOwnPrefix)
    return `the application has no endpoint under /${first}, so another server may`;
  const [mover] = sourcesWith(
    analysis,
    manifest.folder,
    /axios\.defaults\.baseURL|(?:window|globalThis)\.\$?fetch\s*=[^=]/,
  ).filter((one) => roleOf(one, () => '') === 'source');
  if (use === 'request' && mover) return `${mover} may send requests elsewhere`;
  const [renamer] =
    framework.package === 'nuxt'
      ? sourcesWith(analysis, manifest.folder, /definePageMeta\(\{[^]{0,300}?\b(alias|path)\s*:/)
      : [];
  if (renamer) return `${renamer} gives its page another address`;
  // Several applications may share one host.
  const sibling = (project.workspaces.membersAround(manifest.folder) ?? []).find(
    ({ folder }) =>
      folder !== manifest.folder &&
      !/example|template/.test(folder) &&
      routesFor(path, applicationIn(analysis, folder)?.routes ?? []).some(({ steps }) =>
        steps.some(({ text }) => text !== undefined),
      ),
  );
  return sibling && `the application in ${sibling.folder || 'the root'} has it`;
}
