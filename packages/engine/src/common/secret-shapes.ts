// What a secret looks like, in a variable, a file's name or free text.
import { nameOf } from './paths.ts';
import { matchesOf, type Span } from './text.ts';

/** These also count at the end of a longer word, as in PGPASSWORD. */
const SECRET_ENDING =
  /(?:token|secrets?|passw(?:or)?ds?|passphrase|credentials?|(?:api|access|secret|private|master|account)keys?)$/;
const SECRET_WORDS = new Set('pass pw pwd pat auth authorization bearer jwt creds dsn salt cookie webhook'.split(' '));
/** A name that ends in one of these describes a secret and holds none, as TOKEN_TTL and AUTH_HOST do. */
const SETTING_WORDS = new Set(
  'url uri host port domain endpoint issuer audience provider type mode name prefix length ttl expiry timeout enabled'.split(
    ' ',
  ),
);
/** Git reads the names of settings from GIT_CONFIG_KEY_0 and so on. */
const HARMLESS_KEY = /(?:public|publishable|config) key/;

const TOKEN_PREFIX = String.raw`(?<![A-Za-z\d])(?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|whsec_|xox[abprs]-|AIza|ya29\.|pypi-AgE|eyJ)`;
/** Each pattern's first group is the secret. One that ends at `…` was cut short before it came here. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----((?:[^-]|-(?!----))+)/dg,
  // An @ in the query, as in https://example.com:8080?mail=ann@example.com, follows no password.
  /:\/\/(?![\w.-]{1,200}(?::\d{1,5})?[?#])([^\s/@:'"]{0,200}:[^\s/'"]{1,500}(?=@)|[\w.~%-]{16,500}(?=@)|[^\s/@:'"]{0,200}:(?!\d+…)[^\s/@'"…]{1,500}(?=…))/dg,
  /(?:\b(?:Bearer|Basic) (?![a-z-]+(?![\w+/=]))|\s(?:--user|--token|--password)[ =]['"]?|\s-u ['"]?(?=[\w.@-]{1,100}:))([\w.~+/=:-]{8,})/dg,
  /hooks\.slack\.com\/services\/([\w/]{20,})/dg,
  new RegExp(String.raw`(${TOKEN_PREFIX}(?:[\w.-]{16,}|[\w.-]+(?=…)))`, 'dg'),
  // Ordinary names start in these ways too, as sk-spinner-circle and npm_config_cache do.
  /(?<![\w-])((?:npm|hf)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}|sk-(?=[a-z-]{0,40}[A-Z\d])[\w-]{16,}|(?:npm_|A[KS]IA|sk-)[A-Za-z\d-]+(?=…))/dg,
];

const ASSIGNMENT =
  /(?<![\w-])([A-Za-z_][\w-]{1,80})\\?["']?([ \t]{0,20}=(?![=>])[ \t]{0,20}|:[ \t]{1,20}|:(?=\\?["']))/g;
const VALUE = /\\?(["'`])([^\n]{0,2000}?)(?:\\?\1|$)|[^\s"'`]{1,2000}/my;
/** A reference to a secret, a type or a version, which source code assigns to such names all the time. */
const NOT_A_VALUE =
  /^(?:[$<{[(*]|[~^>]?\d[\d._]{0,6}[,;]?$|[~^]?\d+\.\d+\.|(?:true|false|null|undefined|await|new|string|HIDDEN)\b|[A-Za-z_][\w?]*(?:\.[A-Za-z_]|[([]))|\$\{/;
const MIN_LENGTH = 6;

const ENV_FILE = /^(\.env(rc)?([._-].+)?|.+\.env|\.dev\.vars(\..+)?|\.flaskenv|\.npmrc|\.yarnrc\.yml)$/;
const ENV_TEMPLATE = /[._-](example|sample|template|dist)$/;
const CREDENTIALS_FILE =
  /^(\.(netrc|pgpass|pypirc|htpasswd)|id_(rsa|dsa|ecdsa|ed25519))$|\.(pem|key|tfvars)$|(^|[._-])(secrets?|creds|credentials?)([._-][\w-]+)?(\.(json|ya?ml|toml|ini|txt|sh))?$/;
const SCRIPT_OR_PROSE = /\.([cm]?[jt]sx?|py|go|rb|rs|java|mdx?)$/;

/** Whether the words of a variable's name say that it holds a secret. */
export function namesSecret(name: string): boolean {
  const words = wordsOf(name);
  // PWD alone is the shell's working folder. The address of a webhook is all that it takes to call it.
  if (name === 'PWD' || (SETTING_WORDS.has(words.at(-1) ?? '') && !words.includes('webhook'))) return false;
  if (HARMLESS_KEY.test(words.join(' '))) return false;
  return words.some((word) => word === 'key' || SECRET_WORDS.has(word) || SECRET_ENDING.test(word));
}

/** Whether a file of this name sets variables to their real values, as `.env` does and `.env.example` does not. */
export function isEnvFile(name: string): boolean {
  return ENV_FILE.test(name) && !ENV_TEMPLATE.test(name);
}

/** Whether any part of a file's text may be a secret. */
export function holdsSecrets(path: string): boolean {
  const name = nameOf(path.replaceAll('\\', '/'));
  return isEnvFile(name) || (CREDENTIALS_FILE.test(name) && !SCRIPT_OR_PROSE.test(name));
}

/** Passwords in addresses, private keys, and the tokens of well-known services. */
export function shapedSecretsIn(text: string): Span[] {
  return SHAPES.flatMap((shape) =>
    matchesOf(shape, text).map(({ indices }) => ({ start: indices?.[1]?.[0] ?? 0, end: indices?.[1]?.[1] ?? 0 })),
  );
}

/** The values in `DB_PASS=…`, `"password": "…"` and `?token=…`. */
export function assignedSecretsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: lead, 1: name = '', 2: sign = '', index } of matchesOf(ASSIGNMENT, text)) {
    // In source code, `key` and `auth` are everyday names. So is PASS in a runner's output.
    const isVariable = /^[A-Z\d_]+$/.test(name) && (sign.includes('=') || name.includes('_'));
    if (index < (spans.at(-1)?.end ?? 0)) continue;
    if (!(isVariable ? namesSecret(name) : /^_auth$|.pass$/i.test(name) || SECRET_ENDING.test(wordsOf(name).join(''))))
      continue;
    VALUE.lastIndex = index + lead.length;
    const [written = '', quote, quoted] = VALUE.exec(text) ?? [];
    const value = quoted ?? (isVariable ? written : (written.split(/[&;,]/, 1)[0] ?? ''));
    const isLiteral = isVariable
      ? quote !== undefined || !/[,;]$/.test(value) || sign === '='
      : value.length >= MIN_LENGTH && (quote === undefined ? sign === '=' || /\d/.test(value) : !value.includes(' '));
    const start = index + lead.length + (quote === undefined ? 0 : written.indexOf(quote) + 1);
    if (value !== '' && isLiteral && !NOT_A_VALUE.test(value)) spans.push({ start, end: start + value.length });
  }
  return spans;
}

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}
