import type { Sides } from '../../analysis/changed-file.ts';
import { sourcesWith } from '../../analysis/derived.ts';
import { isSourceFile, nameOf } from '../../common/paths.ts';
import { escapeRegExp } from '../../common/text.ts';
import { isRefusal, type Remark } from '../../findings/observation.ts';
import { builtinExports } from '../../packages/node-builtins.ts';
import type { ImportedName } from '../../syntax/facts.ts';
import type { Check, Clues } from '../check.ts';
import { checkNames } from '../export-missing.ts';
import type { FileContext, ResolvedReference } from '../file-context.ts';
import { importsAtRisk } from '../imports-at-risk.ts';
import { type Answer, glanceAt, lookUpCheck } from '../look-up.ts';
import { lookInside } from '../package-contents.ts';
import { lineAbove } from '../source-file.ts';
import { judgeClass, seemingClassesIn } from './classes.ts';
import { membersOf, type ModuleObject, moduleObjectsIn, seemingMembersOf } from './module-objects.ts';
import { isCssModule } from './stylesheet.ts';

export const memberMissing: Check = lookUpCheck({
  name: 'member',
  reports: ['member_missing'],
  asks: { member_missing: ['entry'] },
  files: isSourceFile,
  atRisk: membersAtRisk,
  glance: (file) =>
    judgeMocks(file).length > 0 ? 'doubtful' : glanceAt(moduleObjectsIn(file), (object) => seemsSound(file, object)),
  judge: (file) => [...moduleObjectsIn(file).flatMap((object) => judgeMembers(file, object)), ...judgeMocks(file)],
});

function membersAtRisk(sides: Sides): Clues {
  const stylesheets = [...sides.change.touched].filter(([path, oldPath]) => path === oldPath && isCssModule(path));
  return { words: [...importsAtRisk(sides).words, ...stylesheets.map(([path]) => nameOf(path))] };
}

function stylesheetOf({ resolution }: ResolvedReference): string | undefined {
  return resolution.kind === 'file' ? resolution.files.find(isCssModule) : undefined;
}

function seemsSound(file: FileContext, object: ModuleObject): boolean {
  const seeming = seemingMembersOf(file, object);
  if (!seeming) return false;
  const stylesheet = stylesheetOf(object);
  const { resolution, reference } = object;
  // `path` is also a common name for a string, and a parse tells them apart sooner than a search for who may add the member.
  const builtin =
    resolution.kind === 'supplied' ? builtinExports(reference.specifier.replace(/^node:/, '')) : undefined;
  if (builtin && !reference.specifier.endsWith('process')) return seeming.every(({ name }) => builtin.has(name));
  if (stylesheet === undefined) return lacking(file, object, seeming).length === 0;
  const classes = seemingClassesIn(file.read(stylesheet) ?? '');
  return seeming.every(({ name }) => classes.has(name));
}

function judgeMembers(file: FileContext, object: ModuleObject): Answer[] {
  const members = membersOf(file, object);
  const stylesheet = stylesheetOf(object);
  const optional = new Set(members.filter(({ isOptional }) => isOptional).map(({ name }) => name));
  if (stylesheet !== undefined)
    return members
      .filter(({ name }) => !optional.has(name) && name !== 'default' && !(name in Object.prototype))
      .map((member) => judgeClass(file, stylesheet, member));

  const needed = members.filter(({ name, start }) => !optional.has(name) && !isAllowedFor(file, object, name, start));
  const faults = lacking(file, object, needed).filter(({ subject }) => !isSetElsewhere(file, object, subject));
  const targets = object.resolution.kind === 'file' ? object.resolution.files : [];
  const found = members.flatMap(({ name, start, end }) => {
    const target = targets.find((one) => file.exports.has(one, name));
    return target === undefined ? [] : { start, end, subject: name, target };
  });
  return [...found, ...faults];
}

/** The members that are known to be absent. They are held against the module just as names in braces are. */
function lacking(
  file: FileContext,
  { reference, resolution }: ResolvedReference,
  members: readonly ImportedName[],
): Remark[] {
  const names = members.filter(
    ({ name }) => name !== 'default' && name !== 'then' && name !== 'prototype' && !(name in Function.prototype),
  );
  // Hosts and bundlers add to `process` as they please.
  if (names.length === 0 || /^(node:)?process$/.test(reference.specifier)) return [];
  const asImported = { ...reference, names };
  const remarks =
    resolution.kind === 'file'
      ? checkNames(file, asImported, resolution)
      : lookInside(file, { reference: asImported, resolution });
  return remarks.flatMap((remark): Remark | [] => {
    // Most required modules export a function or an instance, so only a doubt that could be mended is worth a line.
    if (isRefusal(remark)) return remark.mishap ? remark : [];
    const isOfName = remark.category.endsWith('export_missing');
    return isOfName ? { ...remark, category: 'member_missing', fixable: false, statementStart: undefined } : [];
  });
}

/** The file tests for the name, mocks the module, or tells the compiler that it knows better. */
function isAllowedFor(
  { text }: FileContext,
  { reference, variable }: ModuleObject,
  name: string,
  start: number,
): boolean {
  const [member, module, owner] = [name, reference.specifier, variable].map(escapeRegExp);
  const pattern = `['"]${member}['"]\\s+in\\s|(?<!spyOn)\\(${owner}\\s*,\\s*(['"]${member}['"]|\\{)|[mM]ock\\w*\\((import\\()?['"]${module}['"]`;
  return lineAbove(text, start).includes('@ts-') || new RegExp(pattern).test(text);
}

/** Any file can add to the object that `require` gives. A namespace of the project's own is sealed. */
function isSetElsewhere({ analysis }: FileContext, { form, resolution }: ModuleObject, name: string): boolean {
  if (form === 'namespace' && resolution.kind === 'file') return false;
  return sourcesWith(analysis, '', new RegExp(`\\.${escapeRegExp(name)}\\s*(\\?\\?|\\|\\|)?=[^=]`)).length > 0;
}

/** A name in a mock's factory that the module lacks lets a test pass on code that cannot run. */
function judgeMocks(file: FileContext): Remark[] {
  return file.fromReferences((resolved) => {
    const { mocked, statementStart } = resolved.reference;
    if (!mocked || resolved.resolution.kind !== 'file') return [];
    // Under Jest, an object without `__esModule` is the default export too, so its keys may be that value's.
    const mayBeDefault =
      !file.text.startsWith('vi', statementStart) &&
      !mocked.some(({ name }) => name === '__esModule') &&
      resolved.resolution.files.some((target) => file.exports.has(target, 'default'));
    if (mayBeDefault) return [];
    // Tests add names of their own, to steer the mock.
    return lacking(
      file,
      resolved,
      mocked.filter(({ name }) => !/^_|mock|ForTest/i.test(name)),
    );
  });
}
