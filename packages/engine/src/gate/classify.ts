// Tells a test that found a bug from one that tests what does not exist.
import { excerptOf } from '../common/text.ts';
import type { GateRequest, GateVerdict } from '../findings/test-reports.ts';
import type { Failure } from './failure.ts';

/** A request as it was seen, before what must not be kept is taken out. */
export interface Exchange extends GateRequest {
  readonly sent?: string;
  /** Why no answer came. */
  readonly error?: string;
  /** Set for what a browser asked for: a page, or a request of its scripts. */
  readonly inBrowser?: 'page' | 'script';
  /** Set on a page where a second look did not show that the element which the test gave up on is absent. */
  readonly mayHaveElement?: boolean;
}

export interface Classified {
  readonly verdict: GateVerdict;
  readonly observed: string;
  /** The request that decided it. */
  readonly exchange?: Exchange;
  /** Set where the rules cannot tell, and a model may be asked. */
  readonly isAmbiguous?: boolean;
}

export interface FailedRun {
  readonly failure: Failure;
  /** Absent for a run that was made elsewhere. */
  readonly exchanges: readonly Exchange[] | undefined;
  readonly source: string;
  /** Every request of the whole run, which shows what the target has. */
  readonly everyExchange: readonly Exchange[];
}

const PASSING_TROUBLE = [408, 425, 429, 502, 503, 504];
const NOT_ALLOWED = [401, 403, 407];
/** These tell of the data at that moment, and not of the contract. */
const CONFLICTS = [402, 409, 412, 423, 424];
const UNKNOWN_ACTION =
  /\b(unknown|unsupported|unrecogni[sz]ed|invalid|no such) (action|operation|method|command|procedure)\b/i;

export function classifyFailure(run: FailedRun): Classified {
  const { failure, exchanges } = run;
  if (exchanges === undefined) return fromMessage(failure);
  const open = exchanges.findLast(({ status, inBrowser }) => status === undefined && inBrowser !== 'script');
  const compared = comparedExchange(run, exchanges);
  if (open && !compared && (failure.isTransient || (open === exchanges.at(-1) && open.error !== undefined)))
    return { verdict: 'inconclusive', observed: describe(open), exchange: open };

  const refused = exchanges.filter((one) => (one.status ?? 0) >= 400 && !isIntended(one, run, compared));
  // What follows a fault of the server, or a refused sign-in, is only its consequence.
  const trouble = refused.find(
    ({ status = 0 }) => status >= 500 || [...PASSING_TROUBLE, ...NOT_ALLOWED].includes(status),
  );
  if (trouble) return byStatus(trouble, trouble === compared ? failure.expected : undefined, run);
  if (compared) return byStatus(compared, failure.expected, run);
  if (failure.isOwnFault) return ambiguous(`the test's own code broke: ${said(failure)}`);

  const page = exchanges.findLast(({ inBrowser }) => inBrowser === 'page');
  if (page) return inBrowser(page, refused, run);
  const last = exchanges.findLast((one) => !isCleanUp(one, exchanges));
  const decisive = refused.find((one) => one === last || UNKNOWN_ACTION.test(one.body ?? ''));
  if (decisive) return byStatus(decisive, undefined, run);
  if (failure.isTransient) return { verdict: 'inconclusive', observed: said(failure) };
  const [earlier] = refused;
  if (earlier) return ambiguous(`${describe(earlier)}, and later the test failed with: ${said(failure)}`);
  return last
    ? { verdict: 'failed_live', observed: `${describe(last)}, and then: ${said(failure)}`, exchange: last }
    : ambiguous(`it failed before any request to the target: ${said(failure)}`);
}

export function describe({ method, path, status, body, error }: Exchange): string {
  const request = method === '' ? 'the request' : `${method} ${path}`;
  if (status === undefined) return `${request} got no answer${error === undefined ? ' in time' : ` (${error})`}`;
  return `${request} answered ${status}${body ? ` ${excerptOf(body.replace(/<[^>]*>/g, ' '), 120)}` : ''}`;
}

function fromMessage(failure: Failure): Classified {
  const { expected, received, selector, isTransient, isOwnFault, text } = failure;
  const observed = said(failure);
  if (received !== undefined) return { ...byStatus({ method: '', path: '', status: received }, expected), observed };
  // A message does not say whether the page had loaded.
  if (selector !== undefined) return ambiguous(`${selector} matched nothing, on a page that may not have loaded`);
  if (isTransient) return { verdict: 'inconclusive', observed };
  const [words = ''] = text.split(/^\s*(?:expected(?: \w+)?:|- )/im);
  if (UNKNOWN_ACTION.test(words) && !/\bto (contain|include|match|throw)|\bin\b|not raise/i.test(words))
    return { verdict: 'hallucinated', observed };
  const isOfValue =
    /\bexpected\b|\bwant\b| (!=+|==+) /i.test(text) && !/\b(true|false|truthy|falsy|undefined|null|None)\b/i.test(text);
  return isOfValue && !isOwnFault ? { verdict: 'failed_live', observed } : ambiguous(observed);
}

function byStatus(exchange: Exchange, expected: number | undefined, run?: FailedRun): Classified {
  const { status = 0 } = exchange;
  const observed = describe(exchange) + (expected === undefined ? '' : `, where ${expected} was expected`);
  const as = (verdict: GateVerdict): Classified => ({ verdict, observed, exchange });
  if (PASSING_TROUBLE.includes(status)) return as('inconclusive');
  if (NOT_ALLOWED.includes(status))
    return { ...as('inconclusive'), observed: `${observed}, which may be the fault of the set-up` };
  if (status < 400 || status >= 500) return as('failed_live');
  if ((expected ?? 0) >= 400) return status === 404 || status === 405 ? ambiguous(observed) : as('failed_live');
  if (CONFLICTS.includes(status)) return ambiguous(observed);

  const shapeOf = ({ method, path }: Exchange): string =>
    `${method} ${routeOf(path).replace(/\/(\d+|[\da-f-]{16,})(?=\/|$)/gi, '/:id')}`;
  const isServed =
    status === 404 &&
    run?.everyExchange.some((other) => (other.status ?? 400) < 300 && shapeOf(other) === shapeOf(exchange));
  if (!isServed || UNKNOWN_ACTION.test(exchange.body ?? '')) return as('hallucinated');
  // The route exists, so it is a record that is missing. If the test made that record, the target has lost it.
  const isMade = run?.exchanges?.some(
    ({ method, path, status: made = 400 }) =>
      /POST|PUT/.test(method) && made < 300 && exchange.path.startsWith(routeOf(path)),
  );
  return isMade ? as('failed_live') : ambiguous(`${observed}, although the target has that route`);
}

function inBrowser(page: Exchange, refused: readonly Exchange[], run: FailedRun): Classified {
  const { selector, isTransient } = run.failure;
  const own = refused.findLast(({ inBrowser: kind }) => kind !== 'script');
  if (own) return byStatus(own, undefined, run);
  if (selector === undefined)
    return {
      verdict: isTransient ? 'inconclusive' : 'failed_live',
      observed: `${describe(page)}, and then: ${said(run.failure)}`,
    };
  if (page.mayHaveElement)
    return { verdict: 'inconclusive', observed: `${describe(page)}, and the test gave up on ${selector} too soon` };
  // The page's own requests are the application's, and may be why an element never came.
  const broken = refused[0] ?? run.exchanges?.find(({ status }) => status === undefined);
  if (broken) return ambiguous(`${selector} matched nothing, but the page's own ${describe(broken)}`);
  return { verdict: 'hallucinated', observed: `${describe(page)}, and ${selector} matched nothing on it` };
}

/** The request whose status the failed assertion compared. A total can be 404 too, so the target must have answered so. */
function comparedExchange(
  { failure: { received }, source }: FailedRun,
  exchanges: readonly Exchange[],
): Exchange | undefined {
  const found = exchanges.findLast(({ status }) => status !== undefined && status === received);
  const isLast = found === exchanges.findLast((one) => one.inBrowser !== 'script' && !isCleanUp(one, exchanges));
  return found && (isLast || !expectsStatus(source, found.status)) ? found : undefined;
}

function isIntended(
  exchange: Exchange,
  { source, exchanges = [] }: FailedRun,
  compared: Exchange | undefined,
): boolean {
  if (exchange === compared) return false;
  const expectsRefusal =
    /\.ok(\(\))?\)?[.,] ?(toBe\(|toEqual\(|to\.be\.|toBeFalsy)?(false|\(\))|\(!\s*[\w.]+\.ok\b|not\.toBeOK/.test(
      source,
    ) && (exchange.status ?? 0) < 500;
  // One refusal that the test asks for does not excuse a second.
  const alike = exchanges.filter(({ status }) => status === exchange.status);
  const asked = source.split(String(exchange.status)).length - 1;
  return (
    isCleanUp(exchange, exchanges) ||
    expectsRefusal ||
    (expectsStatus(source, exchange.status) && alike.indexOf(exchange) < asked)
  );
}

function expectsStatus(source: string, status: number | undefined): boolean {
  return new RegExp(
    String.raw`((?<!/)status\w*(\(\))?[^\w/]{1,6}([\w.]+\(\[?)?(\d+, )*|\.expect\()${String(status)}\b`,
    'i',
  ).test(source);
}

/** Tests delete what may not be there before they begin, and what they never made after they have failed. */
function isCleanUp(exchange: Exchange, exchanges: readonly Exchange[]): boolean {
  const { method, status, path } = exchange;
  return (
    method === 'DELETE' &&
    status === 404 &&
    (exchange !== exchanges.at(-1) || (exchanges.length > 1 && /\/(undefined|null)\b/.test(path)))
  );
}

function routeOf(path: string): string {
  return path.split('?', 1)[0] ?? '';
}

function said({ text }: Failure): string {
  return excerptOf(text, 200);
}

function ambiguous(observed: string): Classified {
  return { verdict: 'inconclusive', observed, isAmbiguous: true };
}
