import type { Environment } from './environment.ts';

const HIDDEN = 'HIDDEN';
const SECRET_NAME = /token|secret|passw|credential|key$|auth|dsn$/i;
/** Each keeps its first group, and loses the rest. */
const SECRETS = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]*/g,
  /(:\/\/)[^\s/@:]{0,200}:[^\s/@]{1,200}(?=@)/g,
  /(\b(?:Bearer|Basic) |\s(?:-u|--user|--token|--password)[ =]['"]?)[\w.~+/=:-]{8,}/g,
  /((?:token|secret|passw(?:or)?d|(?:api|access|private)[_-]?key)['"]?(?:=['"]?|: ?['"]|: (?=\S*\d)| = ['"]))[^\s'"&]{6,}/gi,
  /(\b[A-Z][A-Z\d_]{2,60}=)(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|'"`]+)/g,
  /()\b(?:gh[pousr]_|github_pat_|npm_|sk-|[sr]k_(?:live|test)_|xox[abp]-|AKIA|AIza|glpat-|eyJ)[\w.-]{16,}/g,
];

/** Hides the values of variables, the secrets that are known, and what is shaped like a credential. */
export function redactor(env: Environment, known: readonly string[] = []): (text: string) => string {
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= 8 ? value : [],
  );
  return (text) =>
    SECRETS.reduce(
      (rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`),
      [...known, ...values].reduce((rest, value) => rest.replaceAll(value, HIDDEN), text),
    );
}
