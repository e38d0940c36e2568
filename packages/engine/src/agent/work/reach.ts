// Whether an edit can change what a run would find.
import { mayBeTest, roleOf } from '../../analysis/file-roles.ts';
import { withoutComment } from '../../checks/descriptions/code-lines.ts';
import { hasOneOf, isOneOf, plainWords } from '../../claims/word-list.ts';
import { nameOf } from '../../common/paths.ts';
import { splitLines } from '../../common/text.ts';
import type { CheckRun } from './check-runs.ts';
import { checksOf, PLACE_FLAGS } from './programs.ts';
import type { StepEdit } from './step.ts';

/**
 * Whether the project's tests import a file, directly or through others. `selectors` are the words by which a run
 * chose its tests. Nothing where the imports cannot tell.
 */
export type TestsLoad = (path: string, selectors: readonly string[]) => boolean | undefined;

export const TEST_FILE = /(^|[/._-])(tests?|specs?|e2e)([/._-]|$)/i;

const SCRIPTS = 'js jsx cjs mjs ts tsx cts mts vue svelte astro';
/** Each language's extensions, and the programs that check nothing else. */
const LANGUAGES = [
  { extensions: SCRIPTS, programs: 'vitest jest mocha tsc eslint biome npm pnpm yarn bun' },
  { extensions: 'go', programs: 'go gotestsum golangci-lint' },
  { extensions: 'rs', programs: 'cargo' },
  { extensions: 'py', programs: 'pytest unittest mypy ruff' },
  { extensions: 'rb java kt cs php swift c h cc cpp ex exs dart', programs: '' },
];
const STYLES = 'css scss less html';
const DATA = 'json jsonc yaml yml toml sql prisma graphql snap sh';
const READ_BY_TESTS = `package tsconfig vite vitest jest babel swcrc mocharc playwright cypress karma ava setup app cargo
  pyproject schema data`;
const CODE_FOLDERS = 'src lib server config fixtures mocks snapshots testdata prisma migrations db locales i18n';
const TYPE_WORDS = 'any unknown interface string number boolean as const let readonly';
const NOT_SOURCE = 'node_modules dist build out coverage tmp Temp .next .github .claude .codex .gemini .cursor .vscode';

/** Whether an edit changes more than prose, comments and layout, in a file that a check may read. */
export function changesCode({ path, written, replaced, step }: StepEdit): boolean {
  const extension = extensionOf(path);
  const isRead = languageOf(path) !== undefined || isOneOf(extension, STYLES) || isDataOfCode(path);
  const isAside = (place: string): boolean => place.split('/').some((folder) => isOneOf(folder, NOT_SOURCE));
  if (!isRead || isAside(path)) return false;
  // Data that a command writes or deletes is nearly always some run's output.
  if (step.kind === 'shell' && !step.isPatch) return languageOf(path) !== undefined;
  if (replaced === undefined) return true;
  const code = (text: string): string =>
    splitLines(text)
      .map((line) => withoutComment(path, line))
      .join('')
      .replace(/\s+|[,;](?=\s*[)\]}]|$)/g, '');
  // Of a manifest, a run reads the dependencies and its own script.
  const isOtherField =
    nameOf(path) === 'package.json' && !/": "[\^~]\d/.test(written + replaced) && !written.includes('"test"');
  return code(written) !== code(replaced) && !isOtherField && !differsInTypes(written, replaced);
}

/** Data elsewhere, such as a plan or a tool's state, is not known to be read by any check. */
function isDataOfCode(path: string): boolean {
  return (
    isOneOf(extensionOf(path), DATA) &&
    (!path.includes('/') || hasOneOf(path, `${READ_BY_TESTS} ${CODE_FOLDERS}`) || TEST_FILE.test(path))
  );
}

/** As when `any` becomes `unknown` for the linter, which no run notices. */
function differsInTypes(one: string, other: string): boolean {
  const tokensOf = (text: string): string[] => text.match(/\w+|[^\s:|[\]{}]/g) ?? [];
  const [a, b] = [tokensOf(one), tokensOf(other)];
  const rest = (tokens: string[]): string => tokens.filter((token) => !isOneOf(token, TYPE_WORDS)).join(' ');
  return a.join(' ') !== b.join(' ') && rest(a) === rest(b);
}

export function canAffect(run: CheckRun, { path }: StepEdit, testsLoad?: TestsLoad): boolean {
  const { kind, step, isPartial, output } = run;
  const programs = step.programs();
  const language = languageOf(path);
  const checked = LANGUAGES.filter((one) => programs.some(({ name }) => isOneOf(name, one.programs)));
  if (language && checked.length > 0 && !checked.includes(language)) return false;
  if (!language && (kind === 'types' || kind === 'lint')) return false;
  if (!language && kind === 'build' && nameOf(path).startsWith('.') && isBesideTests(path)) return false;
  if (kind === 'build' || kind === 'types') return !TEST_FILE.test(path);
  if (kind !== 'tests') return true;

  const drivesBrowser = hasOneOf(`${step.input} ${output.slice(0, 500)}`, 'playwright cypress e2e');
  if (isOneOf(extensionOf(path), STYLES)) return drivesBrowser;
  if (isBesideTests(path) && !step.input.includes(nameOf(path))) return false;
  const selectors = selectorsOf(run);
  const isSelected = selectors.some((selector) => path.includes(selector));
  if (isPartial && selectors.length > 0 && !isSelected && TEST_FILE.test(nameOf(path))) return false;
  const loads = drivesBrowser || language?.extensions !== SCRIPTS ? undefined : testsLoad?.(path, selectors);
  return loads ?? isLikelyLoaded(path, selectors, isSelected);
}

/** Where the imports cannot tell, a file's name and place must. */
function isLikelyLoaded(path: string, selectors: readonly string[], isSelected: boolean): boolean {
  const files = selectors.filter((selector) => mayBeTest(selector) && extensionOf(selector) !== '');
  const stemOf = (file: string): string | undefined => plainWords(nameOf(file)).find((word) => word !== 'test');
  if (files.length > 0) return files.some((file) => stemOf(file) === stemOf(path));
  if (isSelected) return true;
  // No test imports a script or an example, and no other package an application.
  return roleOf(path, () => '') !== 'tooling' && (selectors.length === 0 || !path.split('/').includes('apps'));
}

/** Types, stories, and the settings and scripts of other tools. */
function isBesideTests(path: string): boolean {
  const name = nameOf(path);
  if (hasOneOf(name, READ_BY_TESTS) || TEST_FILE.test(path)) return false;
  const isSetting = roleOf(path, () => '') === 'config' || (!languageOf(path) && !path.includes('/'));
  return isSetting || name.includes('.stories.') || name.endsWith('.sh');
}

/** The files, folders and packages that a command names. */
function selectorsOf({ step }: CheckRun): string[] {
  return step
    .programs()
    .filter((program) => program.name === 'cd' || checksOf(program).includes('tests'))
    .flatMap(({ name, args }) =>
      args.flatMap((word, at) => {
        const [flag, value] = word.split('=');
        if (isOneOf(flag, PLACE_FLAGS)) return (value ?? args[at + 1])?.split('/').at(-1) ?? [];
        const isPath = name === 'cd' ? !word.startsWith('/') : word.includes('/') || TEST_FILE.test(word.slice(4));
        return isPath && !word.startsWith('-') ? word.replace(/^\.\/|\/?(\.\.\.|\*.*)$/g, '') : [];
      }),
    )
    .filter((selector) => plainWords(selector).length > 0 && !selector.includes(':'));
}

function languageOf(path: string): (typeof LANGUAGES)[number] | undefined {
  return LANGUAGES.find(({ extensions }) => isOneOf(extensionOf(path), extensions));
}

function extensionOf(path: string): string {
  return nameOf(path).split('.').slice(1).at(-1) ?? '';
}
