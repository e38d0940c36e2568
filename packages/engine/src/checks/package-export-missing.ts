import type { Copy } from '../analysis/third-party.ts';
import { nearest } from '../common/nearest.ts';
import { folderOf } from '../common/paths.ts';
import { listOf, plural } from '../common/text.ts';
import { didYouMean, differsOnlyInCase, type Remark } from '../findings/observation.ts';
import type { Evidence } from '../findings/report.ts';
import type { Listed } from '../packages/entry-listing.ts';
import { builtinExports, otherNodeMayHave, runningNodeHas, SUPPORTED_NODES } from '../packages/node-builtins.ts';
import type { ImportedName, ModuleReference } from '../syntax/facts.ts';
import type { FileContext } from './file-context.ts';
import { describeCopy, whyProjectMayHaveIt } from './package-doubts.ts';
import { checkBuiltinModuleMissing } from './package-subpath-missing.ts';
import { isWorthReading } from './packages-at-risk.ts';
import { importsType, namedImportsOf } from './source-file.ts';

const NODE_TYPES = '@types/node';
const ADDED_BY_BUN = ['fs/promises.exists'];

interface Lack {
  readonly owner: string;
  readonly exported: readonly string[];
  readonly tool: Evidence['tool'];
  readonly source: string;
}

export function checkPackageExportMissing(
  file: FileContext,
  reference: ModuleReference,
  copy: Copy,
  surface: Listed,
): Remark[] {
  const { names: exported } = surface;
  const lack = { exported, tool: 'package-exports', source: describeCopy(copy) };
  return namedImportsOf(reference)
    .filter(({ name }) => !exported.includes(name))
    .flatMap((imported) => {
      const doubt = whyListMayBeShort(file, reference, imported, surface);
      if (doubt) return [{ start: imported.start, subject: imported.name, reason: doubt }];
      return report(file, reference, imported, { ...lack, owner: `'${reference.specifier}' ${copy.version}` });
    });
}

export function checkBuiltin(file: FileContext, reference: ModuleReference): Remark[] {
  const { specifier } = reference;
  const imports = namedImportsOf(reference);
  const module = specifier.replace(/^node:/, '');
  if (module === specifier && imports.length === 0) return [];
  const exported = builtinExports(module);
  if (!exported) {
    const isMissing = !runningNodeHas(module) && isWorthReading(file, reference);
    return isMissing ? checkBuiltinModuleMissing(file, reference, module) : [];
  }
  const lacking = imports.filter(({ name }) => !exported.has(name) && !runningNodeHas(module, name));
  const manifests = lacking.length > 0 ? file.project.manifests.above(folderOf(file.path)) : [];
  // A bundler gives the browser the package of that name, and `constants` differs from one system to the next.
  const isPackage = manifests.some(({ dependencies }) => dependencies.has(specifier));
  if (lacking.length === 0 || isPackage || module === 'constants' || !isWorthReading(file, reference)) return [];
  // A project's own source root can hold a `util` or an `events`.
  if (module === specifier && file.resolver.isUnderSourceRoot(specifier, file.path)) return [];

  const lack = { owner: `Node's '${module}'`, exported: [...exported], tool: 'node-builtins', source: SUPPORTED_NODES };
  return lacking
    .filter(({ name }) => !file.thirdParty?.nodeTypesMention(module, name, folderOf(file.path)))
    .filter(({ name }) => !(ADDED_BY_BUN.includes(`${module}.${name}`) && mayRunOnBun(file)))
    .flatMap((imported) => {
      const major = nodeTypesOf(file).find((one) => otherNodeMayHave(one, module, imported.name));
      if (major === undefined) return report(file, reference, imported, lack);
      return { start: imported.start, subject: imported.name, reason: `the project is written for Node ${major}` };
    });
}

function mayRunOnBun({ project, path, text }: FileContext): boolean {
  const manifests = project.manifests.above(folderOf(path));
  const hasTypes = manifests.some(
    ({ dependencies }) => dependencies.has('@types/bun') || dependencies.has('bun-types'),
  );
  return hasTypes || /^#!.*\bbun\b/.test(text);
}

/** The major version of `@types/node` that the nearest manifest asks for, or else those that other packages bring. */
function nodeTypesOf({ project, path }: FileContext): number[] {
  const manifests = project.manifests.above(folderOf(path));
  const declarer = manifests.find(({ dependencies }) => dependencies.has(NODE_TYPES));
  const asked = declarer && /^[\^~=v]*(\d+)/.exec(project.workspaces.expandCatalog(NODE_TYPES, declarer))?.[1];
  if (asked) return [Number(asked)];
  return project.lockfiles.copiesOf(NODE_TYPES, manifests[0]?.folder ?? '').map(({ version }) => parseInt(version));
}

function whyListMayBeShort(
  file: FileContext,
  reference: ModuleReference,
  { start }: ImportedName,
  { types, imported, required }: Listed,
): string | undefined {
  const isTyped = !/\.([cm]?js|jsx)$/.test(file.path);
  const isType = importsType(file, reference, start);
  if (isType && !isTyped) return "Flow's types are not read";
  if (isTyped && types === 'partial') return "the package's types cannot all be listed";
  if (isType) return types === 'whole' ? undefined : 'the package has no types';
  const isStatement = ['import', 'export'].some((word) => file.text.startsWith(word, reference.statementStart));
  const code = isStatement ? imported : required;
  if (code === 'whole' || (code !== 'partial' && types === 'whole' && isTyped)) return undefined;
  return "the package's exports are built at run time";
}

function report(file: FileContext, reference: ModuleReference, imported: ImportedName, lack: Lack): Remark[] {
  const { name, start, end } = imported;
  const doubt = whyProjectMayHaveIt(file, reference, imported);
  if (doubt) {
    return [{ start, subject: name, reason: doubt }];
  }
  const named = lack.exported.filter((one) => one !== 'default' && one !== '__esModule');
  const suggestion = nearest(name, named);
  // Of thousands of icons, the first dozen say nothing. Those that start alike do.
  const alike = named.filter((one) => one.toLowerCase().startsWith(name.slice(0, 4).toLowerCase()));
  const sample = named.length <= 12 ? `: ${listOf(named)}` : alike.length > 0 ? `, such as ${listOf(alike, 8)}` : '';
  const offered = named.length === 0 ? 'no named export' : plural(named.length, 'export') + sample;
  return [
    {
      category: 'package_export_missing',
      subject: name,
      within: reference.specifier,
      message: `${lack.owner} does not export '${name}'.${didYouMean(suggestion)}`,
      evidence: { tool: lack.tool, observed: `in ${lack.source}, it has ${offered}` },
      suggestion,
      fixable: differsOnlyInCase(name, named),
      start,
      end,
      statementStart: reference.statementStart,
    },
  ];
}
