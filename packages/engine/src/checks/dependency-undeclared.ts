import { nearest } from '../common/nearest.ts';
import { folderOf, isManifest, isSourceFile } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import { didYouMean, type Remark } from '../findings/observation.ts';
import type { UndeclaredResolution } from '../modules/resolve/resolution.ts';
import { typesPackageOf } from '../project/manifests.ts';
import { isPopular } from '../registry/popular.ts';
import type { ModuleReference } from '../syntax/facts.ts';
import type { Check } from './check.ts';
import type { FileContext } from './file-context.ts';
import { importsAtRisk } from './imports-at-risk.ts';
import { isErased } from './source-file.ts';

const EXAMPLE = /(^|\/)(examples?|samples?|demos?)[/.]/;

export const dependencyUndeclared: Check = {
  name: 'dependency',
  reports: ['dependency_undeclared'],
  files: isSourceFile,
  atRisk: importsAtRisk,
  run: (file) =>
    file.fromReferences(({ reference, resolution }) =>
      resolution.kind === 'undeclared' && !reference.optional ? reportUndeclared(file, reference, resolution) : [],
    ),
};

function reportUndeclared(file: FileContext, reference: ModuleReference, resolution: UndeclaredResolution): Remark[] {
  const { name, manifests, hasTypes } = resolution;
  const { specifier, start, end, statementStart } = reference;
  if (hasTypes && isErased(file, reference)) return [];
  const isOwnName = file.project.manifests.above(folderOf(file.path)).some((manifest) => manifest.name === name);
  if (isOwnName && EXAMPLE.test(file.path))
    return [{ start, subject: specifier, reason: 'an example imports the package as its users do' }];

  const declared = file.project.manifests
    .above(folderOf(file.path))
    .flatMap(({ dependencies }) => [...dependencies.keys()]);
  const near = nearest(name, declared);
  // A package that is popular, or that something else installs, is no slip: `vite` is not meant for `vitest`.
  const isLocked = (): boolean =>
    manifests.some((path) => file.project.lockfiles.copiesOf(name, folderOf(path)).length > 0);
  const meant = near === undefined || [name, typesPackageOf(name)].some(isPopular) || isLocked() ? undefined : near;
  const suggestion = meant && meant + specifier.slice(name.length);
  const elsewhere = file.project.manifests.all().filter(({ dependencies }) => dependencies.has(name));
  const asides = [
    hasTypes
      ? `; ${typesPackageOf(name)} gives only its types`
      : reference.typeOnly
        ? ` or ${typesPackageOf(name)}`
        : '',
    elsewhere.length > 0
      ? `; it is in ${listOf(elsewhere.map(({ path }) => path).sort(), 2)}, not above this file`
      : '',
  ];
  return [
    {
      category: 'dependency_undeclared',
      subject: specifier,
      message: `'${name}' is not declared in ${manifests[0] ?? 'package.json'}${manifests.length > 1 ? ` or any ${manifests.every(isManifest) ? 'package.json' : 'manifest'} above it` : ''}.${didYouMean(suggestion)}`,
      evidence: {
        tool: 'package-manifest',
        observed: `${manifests.every(isManifest) ? 'no dependency field of' : 'nothing in'} ${listOf(manifests)} lists ${name}${asides.join('')}`,
      },
      suggestion,
      start,
      end,
      statementStart,
    },
  ];
}
