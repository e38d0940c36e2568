// The places where code names an address of its own application.
import type { Node } from 'oxc-parser';
import { isRelative } from '../../common/paths.ts';
import { escapeRegExp } from '../../common/text.ts';
import { type Ancestors, dottedName, keyOf, stringOf, unwrap, visitAround } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { addressAttributesIn, hasMarkup, markupOf } from '../../syntax/markup.ts';
import type { FileContext } from '../file-context.ts';
import { LONG_HOLE } from './route.ts';
import { optionOf, pathsOf, withoutQuery, type WrittenPath } from './written-paths.ts';

export interface Address extends WrittenPath {
  /**
   * A `link` is followed by the router, a `document` or a `file` is loaded by the browser, and a `request` is made by
   * code. A `property` is handed to a component, which may do anything with it.
   */
  readonly use: 'link' | 'document' | 'file' | 'request' | 'property';
  readonly method?: string;
  readonly statementStart: number;
}

const LINK_TAG = /^(U?Link|NavLink|NextLink|Navigate|Redirect|Nuxt-?Link(Locale)?|Router-?Link)$/i;
const FILE_TAG = /^(img|Image|NextImage|Nuxt-?Img|AvatarImage|link|script|source|video|audio)$/i;
const NAVIGATES =
  /^(\$?router\.(push|replace|prefetch)|redirect|permanentRedirect|navigate|navigateTo|goto|Astro\.redirect)$/;
/** These take a whole URL, which code makes of a path and the request's own address. */
const REDIRECTS_TO_URL = /^(Next)?Response\.redirect$/;
const LOADS = /^((window\.)?location\.(assign|replace)|window\.open)$/;
const REQUESTS =
  /^((window\.|globalThis\.|event\.)?fetch|\$fetch|use(Lazy)?Fetch|useSWR(Immutable)?|(axios|ky)(\.(get|post|put|patch|delete))?|EventSource|navigator\.sendBeacon)$/;

const CALLS = String.raw`[fF]etch|SWR\w*|axios(?:\.\w+)?|ky(?:\.\w+)?|[rR]edirect|\bnav(?:igate(?:To)?)?|goto|(?:router|location)\.\w+|(?<![.\w])(?:push|replace)|window\.open|EventSource|sendBeacon`;
/** What leads up to a string that stands some way from its use, whose method only a parse can tell. */
const INDIRECT = String.raw`\?|\s:|=>|\b(?:pathname|path|url):|\bconst [\w$]+ ?=(?=\s*.\/api\/)`;

/** Every string that `addressesIn` can give, with the text that leads up to it. Looking back from a slash is quickest. */
export const ADDRESS_CLUE = new RegExp(
  String.raw`\/(?<=(\b(?:href|to|src|poster|action)\s*=\s*[{"]?|\bdestination:|(?:${CALLS})(?:<[^()]{1,200}>)?\((?:\s*30\d,|\s*new URL\()?|(${INDIRECT}))\s*(['"\x60])\/)(?!\/)`,
  'g',
);
/** A text without this hands no string to a link or a request, as a generated table of routes does not. */
export const USES_ADDRESS = new RegExp(String.raw`\b(?:href|to|src|poster|action)\s*=|\bdestination:|(?:${CALLS})[<(]`);
const CONSTANT = /(?<=\bconst )[\w$]+(?= ?=\s*['"`]\/api\/)/g;
const MARKUP_NAVIGATES =
  /(?<![\w$.])(goto|navigateTo|\$?router)(?:\.push|\.replace)?\(\s*(['"`])(\/[^'"`\n]*)\2\s*[,)]/dg;

export function addressesIn(file: FileContext): Address[] {
  const found = new Map<number, Address>();
  for (const { program, code } of file.path.endsWith('.html') ? [] : file.syntax()) {
    const constants = (code.match(CONSTANT) ?? []).map((name) => String.raw`|\(\s*${escapeRegExp(name)}\b`);
    const clue = constants.length > 0 ? new RegExp(ADDRESS_CLUE.source + constants.join(''), 'g') : ADDRESS_CLUE;
    visitAround(program, code, clue, (node, ancestors) => {
      for (const { value, use, method } of sitesAt(node, ancestors, code)) {
        for (const written of pathsOf(value, code, ancestors)) {
          // The method of a request belongs to the call, and a constant may serve several.
          const isInCall = written.start > node.start && written.start < node.end && value?.type !== 'Identifier';
          found.set(written.start, {
            ...written,
            use,
            method: isInCall ? method : undefined,
            statementStart: node.start,
          });
        }
      }
    });
  }
  return [...found.values(), ...(hasMarkup(file.path) ? addressesInMarkup(file.text) : [])];
}

interface Site extends Pick<Address, 'use' | 'method'> {
  readonly value: Node | null | undefined;
}

function sitesAt(node: Node, ancestors: Ancestors, code: string): Site[] {
  if (node.type === 'JSXOpeningElement') {
    // Motion's `<motion.img>` is an `<img>` that moves.
    const tag = /^(?:motion\.)?([\w$-]+)$/.exec(code.slice(node.name.start, node.name.end))?.[1];
    if (tag === undefined) return [];
    const use = isWrapped(tag, ancestors) ? 'property' : useOfTag(tag);
    return node.attributes.flatMap((one) =>
      one.type === 'JSXAttribute' && /^(href|to|src|poster|action)$/.test(code.slice(one.name.start, one.name.end))
        ? { value: one.value?.type === 'JSXExpressionContainer' ? one.value.expression : one.value, use }
        : [],
    );
  }
  if (node.type === 'AssignmentExpression' && /^(window\.)?location\.href$/.test(dottedName(node.left) ?? ''))
    return [{ value: node.right, use: 'document' }];
  if (node.type === 'Property')
    return keyOf(node) === 'destination' && isRedirect(ancestors.at(-1))
      ? [{ value: node.value, use: 'document' }]
      : [];
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];

  const name =
    dottedName(node.callee) ??
    /^this\.(\$router\.\w+)$/.exec(code.slice(node.callee.start, node.callee.end))?.[1] ??
    '';
  const [first, second] = node.arguments;
  if (isWrapped(name.split('.', 1)[0] ?? '', ancestors)) return [];
  if (REDIRECTS_TO_URL.test(name)) return first?.type === 'NewExpression' ? [{ value: first, use: 'document' }] : [];
  if (LOADS.test(name)) return [{ value: first, use: 'document' }];
  if (REQUESTS.test(name)) {
    const goesElsewhere = node.arguments.some((one) => optionOf(one, /^(baseURL|prefixUrl)$/));
    return goesElsewhere ? [] : [{ value: first, use: 'request', method: methodOf(name, node.arguments) }];
  }
  const isOfRouter = /^(push|replace|nav)$/.test(name) && declarationOf(name, ancestors) !== undefined;
  if (!NAVIGATES.test(name) && !isOfRouter) return [];
  return [{ value: first?.type === 'Literal' && typeof first.value === 'number' ? second : first, use: 'link' }];
}

function addressesInMarkup(text: string): Address[] {
  const inAttributes = addressAttributesIn(text).map(({ tag, ...attribute }) => ({ ...attribute, use: useOfTag(tag) }));
  const inHandlers = Array.from(markupOf(text).matchAll(MARKUP_NAVIGATES)).flatMap(
    ({ 1: name = '', 3: value = '', index, indices }) => {
      const isOwn = new RegExp(
        String.raw`function ${escapeRegExp(name)}\b|\b${escapeRegExp(name)}\b.*(from ['"](?!\$app|#)|=(?! useRouter))`,
      );
      const scripts = text.match(/<script[^]*?<\/script/g)?.join() ?? '';
      return isOwn.test(scripts) ? [] : { value, start: indices?.[3]?.[0] ?? 0, tagStart: index, use: 'link' as const };
    },
  );
  return [...inAttributes, ...inHandlers].flatMap(({ value, start, tagStart, use }) => {
    const written = withoutQuery(value.replace(/\$?\{[^]*/, LONG_HOLE), start);
    return written ? { ...written, use, statementStart: tagStart } : [];
  });
}

/** A redirect as Next.js takes it, in its config and from `getServerSideProps`. */
function isRedirect(rule: Node | undefined): boolean {
  const keys = rule?.type === 'ObjectExpression' ? rule.properties.map(keyOf) : [];
  return keys.includes('permanent') && !keys.includes('basePath');
}

function useOfTag(tag: string): Address['use'] {
  if (tag === 'a') return 'document';
  if (tag === 'form') return 'request';
  if (tag !== 'link' && LINK_TAG.test(tag)) return 'link';
  return FILE_TAG.test(tag) ? 'file' : 'property';
}

/** A `fetch`, a `Link` or a `router` of the project's own may put something before the address. */
function isWrapped(name: string, ancestors: Ancestors): boolean {
  const declaration = declarationOf(name, ancestors);
  if (!declaration) return false;
  if (declaration.type === 'ImportDeclaration') {
    const { value: source } = declaration.source;
    // next-intl has each project make its own, which add only the language.
    return (
      (isRelative(source) || /^[@~#$]\/|^(\$lib|src|lib|components)\//.test(source)) &&
      !/i18n|navigation|routing|ui\/avatar/i.test(source)
    );
  }
  // A parameter named `fetch` is what SvelteKit hands to `load`.
  if (declaration.type !== 'VariableDeclarator') return name !== 'fetch' && name !== 'event';
  const made = declaration.init && unwrap(declaration.init);
  const hook = made?.type === 'CallExpression' ? (dottedName(made.callee) ?? '') : '';
  return !/^use(Router|Navigate)$/.test(hook) || isWrapped(hook, ancestors);
}

function methodOf(name: string, [first, second]: readonly Node[]): string | undefined {
  if (/^(axios|ky)\./.test(name)) return name.replace(/^\w+\./, '').toUpperCase();
  if (name === 'navigator.sendBeacon') return 'POST';
  const options = first?.type === 'ObjectExpression' ? first : second;
  // SWR's own fetcher decides.
  if (name.startsWith('useSWR')) return undefined;
  if (!options) return 'GET';
  const object = unwrap(options);
  if (object.type !== 'ObjectExpression' || object.properties.some((one) => keyOf(one) === undefined)) return undefined;
  const method = object.properties.find((one) => keyOf(one) === 'method');
  return method?.type === 'Property' ? stringOf(method.value)?.toUpperCase() : 'GET';
}
