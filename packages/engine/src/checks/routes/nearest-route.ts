import { unique } from '../../common/collections.ts';
import { nearest } from '../../common/nearest.ts';
import { isWithin } from '../../common/paths.ts';
import { listOf } from '../../common/text.ts';
import { describeRoute, type Route, routesFor, stepsOf } from './route.ts';

/** The written start of the address, with one step replaced by a like one that leads to a route. */
export function likelyMeant(path: string, writtenLength: number, routes: readonly Route[]): string | undefined {
  const parts = path.slice(0, writtenLength).split('/');
  const words = unique(routes.flatMap(({ steps }) => steps.flatMap(({ text }) => text ?? [])));
  for (let index = parts.length - 1; index > 0; index -= 1) {
    const withWord = (word: string): string => parts.with(index, word).join('/');
    const alike = words.filter(
      (word) =>
        nearest(parts[index] ?? '', [word]) && routesFor(withWord(word) + path.slice(writtenLength), routes).length > 0,
    );
    const word = nearest(parts[index] ?? '', alike);
    if (word !== undefined) return withWord(word);
  }
  // The right page under another parent, as after a move.
  const [only, another] = unique(routes.map(describeRoute)).filter(
    (one) =>
      !one.includes('*') &&
      isWithin('/api', one) === isWithin('/api', path) &&
      one.endsWith(`/${parts.findLast(Boolean) ?? ''}`),
  );
  return another === undefined && writtenLength === path.length ? only : undefined;
}

/** What a request is taken to have meant, likeliest first, where a route takes several methods. */
const LIKE_METHODS: Readonly<Record<string, readonly string[]>> = {
  GET: ['POST', 'PUT', 'PATCH'],
  HEAD: ['GET'],
  POST: ['PUT', 'PATCH'],
  PUT: ['PATCH', 'POST'],
  PATCH: ['PUT', 'POST'],
};

export function likelyMethod(method: string, offered: readonly string[]): string | undefined {
  const [only, another] = offered.filter((one) => one !== 'HEAD' && one !== 'OPTIONS');
  return another === undefined ? only : LIKE_METHODS[method]?.find((one) => offered.includes(one));
}

export function describeNeighbours(subject: string, routes: readonly Route[], owner: string): string {
  const all = unique(routes.map(describeRoute)).sort();
  const steps = stepsOf(subject);
  for (let depth = steps.length; depth > 0; depth -= 1) {
    const parent = `/${steps.slice(0, depth).join('/')}`;
    const near = all.filter((one) => isWithin(parent, one));
    if (near.length > 0) return `under ${parent}, ${owner} has ${listOf(near, 8)}`;
  }
  return `${owner} has ${listOf(all, 8)}`;
}
