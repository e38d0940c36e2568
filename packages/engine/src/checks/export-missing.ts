import { perText } from '../analysis/derived.ts';
import { nearest } from '../common/nearest.ts';
import { folderOf, isDeclarationFile, isRelative, isSourceFile } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import { didYouMean, differsOnlyInCase, type Remark } from '../findings/observation.ts';
import type { ExportList } from '../modules/export-index.ts';
import type { FileResolution } from '../modules/resolve/resolution.ts';
import { declaredModulesIn, declaredNamesIn } from '../packages/published-file.ts';
import type { ImportedName, ModuleReference } from '../syntax/facts.ts';
import type { Check } from './check.ts';
import type { FileContext } from './file-context.ts';
import { importsAtRisk } from './imports-at-risk.ts';
import { importsType, isExpectedToFail } from './source-file.ts';

const STAND_IN = /(^|\/)_*(mock|stub)s?_*[/.]/;

export const exportMissing: Check = {
  name: 'export',
  reports: ['export_missing'],
  files: isSourceFile,
  atRisk: importsAtRisk,
  run: (file) =>
    file.fromReferences(({ reference, resolution }) =>
      resolution.kind === 'file' ? checkNames(file, reference, resolution) : [],
    ),
};

export function checkNames(file: FileContext, reference: ModuleReference, resolution: FileResolution): Remark[] {
  const lacking = (names: readonly ImportedName[], targets: readonly string[]): ImportedName[] =>
    names.filter(({ name }) => !targets.some((target) => file.exports.has(target, name)));
  const suspects = lacking(reference.names, resolution.files);
  if (suspects.length === 0) return [];

  const targets = resolution.files.flatMap((target) => [
    target,
    ...file.resolver.locator.companionsOf(target, file.path),
  ]);
  return lacking(suspects, targets).flatMap((imported) => {
    // Whatever a loader makes of a file, it has a default export.
    if (resolution.opaque && imported.name === 'default') return [];
    const list = resolution.opaque ? undefined : openListAmong(file, imported, targets);
    const reason = resolution.opaque ?? list?.open ?? whyUnknown(file, reference, imported, targets);
    return reason
      ? [{ start: imported.start, subject: imported.name, reason, mishap: list?.mishap }]
      : report(file, reference, imported, targets);
  });
}

/** The first export list that may lack names, of those that decide. */
function openListAmong(file: FileContext, { name }: ImportedName, targets: readonly string[]): ExportList | undefined {
  // TypeScript goes by a module's declaration file, whatever the script beside it adds at run time.
  const goesByTypes = /\.([cm]?ts|tsx)$/.test(file.path) && targets.some(isDeclarationFile);
  const decides = (target: string): boolean =>
    !goesByTypes || isDeclarationFile(target) || (file.read(target) ?? name).includes(name);
  return targets
    .filter(decides)
    .map((target) => file.exports.listOf(target))
    .find(({ open }) => open);
}

/** A generated declaration file can be large, and declare many modules. */
const namesDeclaredIn = perText((text) => new Set(declaredNamesIn(text)));

function whyUnknown(
  file: FileContext,
  reference: ModuleReference,
  { name, start }: ImportedName,
  targets: readonly string[],
): string | undefined {
  if (isExpectedToFail(file, start)) return 'a comment expects it not to exist';
  if (
    !/mock|stub/i.test(reference.specifier) &&
    !isRelative(reference.specifier) &&
    targets.some((one) => STAND_IN.test(one))
  )
    return 'an alias leads to a stand-in, which has only what the tests need';
  const isBuiltFromScripts = !isRelative(reference.specifier) && targets.every((one) => /\.[cm]?js$/.test(one));
  if (isBuiltFromScripts && importsType(file, reference, start)) return "a build writes the package's types";
  if (/^__(esModule|RewireAPI__|Rewire__|[gs]et__)$/.test(name)) return 'a compiler adds the name';
  if (/^['"]\s*(with|assert)\s*\{/.test(file.text.slice(reference.end, reference.end + 40)))
    return 'an import attribute changes how it is loaded';
  // TypeScript compiles a .cts file to CommonJS, and worker loaders wrap a script in a constructor.
  if (name === 'default' && targets.some((target) => /\.cts$|\.worker\.\w+$/.test(target)))
    return 'the build may add a default export';

  const rewriter = file.project
    .frameworksAbove(folderOf(file.path))
    .find(({ rewrites }) => targets.some((target) => rewrites?.test(target)));
  if (rewriter) return `${rewriter.name} rewrites the module`;
  const { declared, augmented } = file.project.moduleDeclarations();
  const own = declaredModulesIn(file.text).map((specifier) => ({ file: file.path, specifier }));
  const augmentation = [...own, ...augmented, ...declared].find((declaration) => {
    const text = file.read(declaration.file) ?? '';
    if (!text.includes(name) || !namesDeclaredIn(text).has(name)) return false;
    const target = file.resolver.resolve(declaration.specifier, declaration.file);
    return target.kind === 'file' && target.files.some((one) => targets.includes(one));
  });
  return augmentation && `${augmentation.file} adds to the module`;
}

function report(
  file: FileContext,
  reference: ModuleReference,
  { name, start, end }: ImportedName,
  targets: readonly string[],
): Remark[] {
  const target = targets.find((one) => !isDeclarationFile(one)) ?? targets[0] ?? '';
  const exported = [...new Set(targets.flatMap((one) => [...file.exports.listOf(one).names]))].sort();
  const named = exported.filter((one) => one !== 'default');
  const written = file.text.slice(start, end);
  const suggestion = name === 'default' ? undefined : nearest(name, named);

  let message = `${target} does not export '${name}'.${didYouMean(suggestion)}`;
  if (name === 'default') {
    message = `${target} has no default export.${named.includes(written) ? ` Did you mean { ${written} }?` : ''}`;
  } else if (!suggestion && named.length === 0 && exported.length > 0) message += ' It has only a default export.';
  return [
    {
      category: 'export_missing',
      subject: name,
      within: reference.specifier,
      message,
      evidence: { tool: 'typescript-resolver', observed: `${target} exports ${listOf(exported) || 'nothing'}` },
      suggestion,
      fixable: name !== 'default' && differsOnlyInCase(name, named),
      start,
      end,
      statementStart: reference.statementStart,
    },
  ];
}
