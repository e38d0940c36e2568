// Thresholds that a change lowers, and switches that it turns the lenient way.
import type { ChangedFile } from '../../../analysis/changed-file.ts';
import { isRelative, folderOf, joinPath, nameOf } from '../../../common/paths.ts';
import { listOf } from '../../../common/text.ts';
import { isTsconfigName } from '../../../project/tsconfig.ts';
import type { Tree } from '../../../tree/tree.ts';
import { addedElsewhere, type Loosening, TOP_OF_FILE } from './loosening.ts';
import { type Setting, settingsIn } from './settings.ts';

const MINIMUM = /(^|[.-])(lines|branches|functions|statements)$|^coverage\.status\..*\.target$|^thresholds\.break$/;
const MAXIMUM = /\.max-warnings$|^coverage\.status\..*\.threshold$/;
const LENIENT =
  /(^|\.)(ignoreBuildErrors|ignoreDuringBuilds|dangerouslyIgnoreUnhandledErrors|ignoreSnapshots|noCheck)$|^coverage\.status\..*\.informational$/;
const CHECKS_COVERAGE = /(^|\.)check-?coverage$/i;
const PARTS_OF_STRICT =
  'noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply strictPropertyInitialization useUnknownInCatchVariables'.split(
    ' ',
  );
const STRICT_OPTIONS = [
  'strict',
  ...PARTS_OF_STRICT,
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noImplicitReturns',
  'checkJs',
];
const MAX_EXTENDS = 10;

export function loosenedLimits(file: ChangedFile, before: readonly Setting[], after: readonly Setting[]): Loosening[] {
  const isNewlyOff = (path: string): boolean => !before.some((one) => one.path === path && one.value === false);
  const switched = after.filter(({ path, value }) => {
    if (typeof value !== 'boolean') return false;
    const old = before.filter((one) => one.path.split('.').at(-1) === path.split('.').at(-1));
    // A status of Codecov that is new held nothing back.
    const isNewStatus =
      path.endsWith('.informational') && !before.some((one) => one.path.startsWith(path.replace(/[^.]+$/, '')));
    if (value) return LENIENT.test(path) && !isNewStatus && old.every((one) => one.value === false);
    if (path === 'linter.enabled')
      return isNewlyOff(path) && addedElsewhere(file, (other) => /lint/.test(nameOf(other))) === '';
    if (path === 'compilerOptions.strict') return nameOf(file.path).startsWith('deno.') && isNewlyOff(path);
    return CHECKS_COVERAGE.test(path)
      ? old.some((one) => one.value === true)
      : path.endsWith('.diagnostics') && file.after.includes('ts-jest') && old.every((one) => one.value === true);
  });
  return [
    ...loweredThresholds(file, before.flatMap(asMinimums), after.flatMap(asMinimums)),
    ...(isTsconfigName(nameOf(file.path)) ? lostStrictness(file, after) : []),
    ...switched.map(({ path, start, end }) => ({
      subject: path,
      message: `${path} now lets errors through.`,
      observed: 'the base does not set it so',
      start,
      end,
    })),
  ];
}

/** `100: true` and `--100` stand for four minimums. */
function asMinimums(setting: Setting): Setting[] {
  if (!/(^|\.)100$/.test(setting.path) || setting.value !== true) return [setting];
  const kinds = ['lines', 'branches', 'functions', 'statements'];
  return kinds.map((kind) => ({ ...setting, path: setting.path.replace(/100$/, kind), value: 100 }));
}

function loweredThresholds(file: ChangedFile, before: readonly Setting[], after: readonly Setting[]): Loosening[] {
  const numberOf = (value: unknown): number => (typeof value === 'string' ? parseFloat(value) : Number(value ?? NaN));
  const keyOf = ({ path }: Setting): string => path.split(/[.-]/).at(-1) ?? '';
  const lowered = before.flatMap((old) => {
    const direction = MINIMUM.test(old.path) ? 1 : MAXIMUM.test(old.path) ? -1 : 0;
    // Looking every setting up would take minutes for a large workflow.
    if (direction === 0 && !CHECKS_COVERAGE.test(old.path)) return [];
    const namesakes = before.filter(({ path }) => path === old.path);
    const now = after.filter(({ path }) => path === old.path)[namesakes.indexOf(old)];
    if (now)
      return (numberOf(old.value) - numberOf(now.value)) * direction > 0 ? { old, now, to: String(now.value) } : [];
    const isInForce =
      (direction > 0 && numberOf(old.value) > 0) ||
      (CHECKS_COVERAGE.test(old.path) && old.value === true && !/^scripts\./.test(old.path));
    const isGone = isInForce && !after.some((one) => keyOf(one) === keyOf(old) || keyOf(one) === 'checkCoverage');
    const hasMoved = (): boolean =>
      /threshold|\b(lines|100)\b/i.test(file.added.filter((line) => !/^\s*(\/\/|#)/.test(line)).join()) ||
      /threshold|coverage|\b(lines|100)\b/i.test(
        addedElsewhere(file, (path) => !path.endsWith('.md') && /config|rc|json|ya?ml/.test(path)),
      );
    return isGone && !hasMoved() ? { old, now: TOP_OF_FILE, to: 'nothing' } : [];
  });
  const [first] = lowered;
  if (!first) return [];
  const observed = listOf(
    lowered.map(({ old, to }) => `${old.path} goes from ${String(old.value)} to ${to}`),
    4,
  );
  const message = first.old.path.endsWith('max-warnings')
    ? 'The linter may now give more warnings.'
    : 'The minimum of coverage is lower than it was.';
  return [{ subject: first.old.path, message, observed, start: first.now.start, end: first.now.end }];
}

function lostStrictness(file: ChangedFile, after: readonly Setting[]): Loosening[] {
  const { change, analysis } = file.sides;
  const before = optionsOf(change.baseTree(), file.oldPath ?? file.path);
  const now = optionsOf(analysis.project.tree, file.path);
  const stateOf = ({ values, isWhole }: typeof now, name: string): unknown =>
    values.get(name) ??
    (PARTS_OF_STRICT.includes(name) && isWhole ? values.get('strict') : undefined) ??
    (isWhole ? false : undefined);
  const isEditedHere = (name: string): boolean =>
    [...file.added, ...file.removed].some((line) => line.includes(`"${name}"`));
  const wasOn = (name: string): boolean =>
    (stateOf(before, name) ?? (PARTS_OF_STRICT.includes(name) && before.values.get('strict'))) === true;
  // A config that now only refers to others has handed its options on.
  const isSplit = after.some(({ path }) => path.startsWith('references.')) && !file.before.includes('"references"');
  const lost = STRICT_OPTIONS.filter((name) => wasOn(name) && stateOf(now, name) === false && isEditedHere(name));
  const [first] = lost;
  if (first === undefined || isSplit) return [];
  const { start, end } = after.find(({ path }) => path === `compilerOptions.${first}`) ?? TOP_OF_FILE;
  const observed = `${listOf(lost)} ${lost.length === 1 ? 'was' : 'were'} on at the base`;
  return [{ subject: first, message: `Type checking is less strict: ${listOf(lost)} off.`, observed, start, end }];
}

/** `isWhole` is unset where it extends a config that is not in the repository. */
function optionsOf(tree: Tree, path: string, depth = 0): { values: Map<string, unknown>; isWhole: boolean } {
  const text = tree.read(path) ?? tree.read(`${path}.json`);
  const settings = text === undefined || depth > MAX_EXTENDS ? undefined : settingsIn('tsconfig.json', text);
  const parents = (settings ?? [])
    .filter((one) => one.path === 'extends')
    .map(({ value }) =>
      optionsOf(tree, isRelative(String(value)) ? joinPath(folderOf(path), String(value)) : '', depth + 1),
    );
  const own = (settings ?? []).map((one) => [one.path.replace('compilerOptions.', ''), one.value] as const);
  return {
    values: new Map([...parents.flatMap(({ values }) => [...values]), ...own]),
    isWhole: settings !== undefined && parents.every(({ isWhole }) => isWhole),
  };
}
