// Reads what a failure's message says. Runners quote the source around it, and that is never matched.
import { stripVTControlCharacters } from 'node:util';

export interface Failure {
  /** The message, without stack and quoted source. */
  readonly text: string;
  /** The two sides of a comparison of statuses. The expected one is absent where the test only wanted success. */
  readonly expected?: number;
  readonly received?: number;
  /** A selector that was waited for, and matched nothing. */
  readonly selector?: string;
  readonly isTransient: boolean;
  /** Whether it is the test's own code that broke. */
  readonly isOwnFault: boolean;
}

const STATUS = String.raw`(?<![\d.])([1-5]\d\d)(?![\d.]\d|\d|px|ms)`;
const pair = (pattern: string, isExpectedFirst: boolean): readonly [RegExp, boolean] => [
  new RegExp(pattern.replaceAll('#', STATUS), 'im'),
  isExpectedFirst,
];

const COMPARISONS = [
  // jest, Playwright, RSpec, testify, xUnit
  pair(String.raw`\bexpected(?: value)?\s*: *#\s+(?:received|actual|got|but was)\s*: *#`, true),
  // supertest, JUnit, REST Assured, and messages written by hand
  pair(
    String.raw`\bexpected:? ?(?:(?:HTTP |response |status |code |to be |to have )*)[<[]?#[>\]]?(?: "[^"]*"| [a-z ]{2,20}?)?,? (?:but )?(?:got|was|received|found|it was):? ?(?:status )?[<[]?#`,
    true,
  ),
  // chai and vitest
  pair(String.raw`\bexpected # to (?:be|(?:deeply |strictly )?equal|be one of \[) ?#`, false),
  pair(String.raw`to have status code # but got #`, true),
  // Go, PHPUnit
  pair(String.raw`#[,;] ?(?:want|wanted|expected):? #`, false),
  pair(String.raw`asserting that # (?:matches expected|is identical to) #`, false),
  // node:assert, pytest and unittest put what they got first.
  pair(String.raw`# (?:!==?|===?|in [([{]) ?#`, false),
];

/** Clients that throw on a refusal, and assertions of success, name only what they got. */
const RECEIVED = new RegExp(
  String.raw`(?:failed with status code|HTTP Error|Response code|←|does not indicate success:) ${STATUS}|${STATUS} (?:Client|Server) Error|<Response \[${STATUS}[^\]]*\]>\.(?:ok|is_success)`,
);
const TRANSIENT =
  /\bE(CONN(REFUSED|RESET|ABORTED)|TIMEDOUT|AI_AGAIN|NOTFOUND|PIPE)\b|connection (refused|reset)|socket hang up|fetch failed|net::ERR_(?!HTTP_RESPONSE)|timed out|time-?out (of|error|exception)|(Read|Connect)Timeout|Timeout(Error|Exception)|exceeded timeout|deadline exceeded|timeout \d+ms exceeded/i;
const QUOTED_SOURCE = /^\s*(>?\s*\d*\s*\||at |❯ |File ")/;

export function readFailure(message: string): Failure {
  const lines = stripVTControlCharacters(message).split(/\r?\n/);
  // pytest prints the whole test, and marks its own words with E.
  const isPytest = lines.some((line) => /^E {3}/.test(line));
  const text = lines
    .filter((line) => (isPytest ? line.startsWith('E ') : !QUOTED_SOURCE.test(line)))
    .map((line) => (isPytest ? line.slice(1).trim() : line))
    .join('\n')
    .trim();
  const failingLine = lines.find((line) => line.startsWith('>') || /^\s+> *\d+ \|/.test(line));
  return {
    text,
    ...statusesIn(text, failingLine),
    selector: selectorIn(text),
    isTransient: TRANSIENT.test(text),
    isOwnFault: /^(Reference|Name|Import|ModuleNotFound)Error\b|is not a function/.test(text),
  };
}

function statusesIn(text: string, failingLine: string | undefined): Pick<Failure, 'expected' | 'received'> {
  // pytest says where a number is from, which may be either side, or no status at all.
  const origin = /where (\d+) = (.*)/.exec(text);
  const isOfOther =
    (origin?.[2] ?? failingLine) !== undefined &&
    !/status|code|\.expect\(|toBeOK|\bok\b/i.test(origin?.[2] ?? failingLine ?? '');
  for (const [pattern, isExpectedFirst] of isOfOther ? [] : COMPARISONS) {
    const [, first, second] = pattern.exec(text)?.map(Number) ?? [];
    const isSwapped = origin ? Number(origin[1]) === second : isExpectedFirst;
    if (first !== undefined && first !== second)
      return isSwapped ? { expected: first, received: second } : { expected: second, received: first };
  }
  const received = RECEIVED.exec(text)?.slice(1).find(Boolean);
  return received === undefined ? {} : { received: Number(received) };
}

function selectorIn(text: string): string | undefined {
  const waited = /waiting for ((?:locator|getBy\w+|selector)[( ].*)/.exec(text)?.[1];
  const isFound = /resolved to (?!0 elements)|strict mode violation/.test(text);
  const other =
    /Unable to locate element: (.*)|Expected to find element: (.*?), but never|No element found for selector: (.*)/
      .exec(text)
      ?.slice(1)
      .find(Boolean);
  return isFound ? undefined : (waited?.replace(/ to be \w+$/, '') ?? other);
}
