import { asString, memoize, remember, unique } from '../common/collections.ts';
import { folderOf, isDeclarationFile, isRelative, isSourceFile, isWithin, joinPath } from '../common/paths.ts';
import { parsePackageSpecifier } from '../project/manifests.ts';
import type { Analysis } from './analysis.ts';
import { mayBeTest } from './file-roles.ts';

const BUILT_FOLDER = /(^|\/)(dist|build|lib|out|esm|cjs)(\/|$)/;
/** The calls by which a test loads a module anew, or with some of its imports replaced. */
const LOADER_CALL =
  /\b(?:(?:proxyquire|esmock|rewire)(?:\.\w+(?:\(\))?)*|(?:t|tap)\.mock(?:Require|Import)?|(?:require|import)(?:Inject|Fresh|Actual))(?:<[^\n]{0,200}?>)?\(\s*['"`](\.[^'"`$\n]*)['"`]/g;

interface Imports {
  readonly files: readonly string[];
  /** The packages whose built output the file loads. It may hold any of their sources. */
  readonly builtPackages: readonly string[];
  /** The names of the packages that it loads. */
  readonly packages: readonly string[];
}

/** What stands for a package among the targets of a search. */
export function packageNode(name: string): string {
  return `\0${name}`;
}

/** Which files load which, at run time. */
export class ImportGraph {
  constructor(private readonly analysis: Analysis) {}

  /** For each target, those of `starts` that load it, directly or through others. */
  importersOf(targets: readonly string[], starts: readonly string[]): Map<string, string[]> {
    return new Map(Array.from(this.distancesTo(targets, starts), ([target, steps]) => [target, [...steps.keys()]]));
  }

  /** The same, each with the number of imports on its shortest way to the target. */
  distancesTo(targets: readonly string[], starts: readonly string[]): Map<string, Map<string, number>> {
    if (targets.length === 0) return new Map();
    const { tree, facts } = this.analysis.project;
    const importers = new Map<string, string[]>();
    const link = (target: string, file: string): void => void remember(importers, target, () => []).push(file);
    const seen = new Set(starts);
    // One layer at a time, so that its files are parsed side by side.
    for (let layer = starts.filter(isSourceFile); layer.length > 0;) {
      const current = layer;
      facts.whileParsing(tree, current, () => {
        current.forEach(this.importsOf);
      });
      for (const file of layer) {
        const { files, builtPackages, packages } = this.importsOf(file);
        for (const imported of [...files, ...packages.map(packageNode)]) link(imported, file);
        for (const folder of builtPackages)
          for (const target of targets) if (isWithin(folder, target)) link(target, file);
      }
      layer = unique(layer.flatMap((file) => this.importsOf(file).files)).filter(
        (file) => isSourceFile(file) && !seen.has(file),
      );
      for (const file of layer) seen.add(file);
    }

    return new Map(
      targets.map((target) => {
        const steps = new Map([[target, 0]]);
        for (const [file, count] of steps)
          for (const importer of importers.get(file) ?? []) remember(steps, importer, () => count + 1);
        return [target, new Map(starts.filter((start) => steps.has(start)).map((one) => [one, steps.get(one) ?? 0]))];
      }),
    );
  }

  readonly importsOf = memoize((file: string): Imports => {
    const { project, resolver } = this.analysis;
    const facts = project.facts.get(project.tree, file, 'everything');
    const files: string[] = [];
    const builtPackages: string[] = [];
    const packages: string[] = [];
    const imported = 'reason' in facts ? [] : facts.references.filter(({ typeOnly }) => !typeOnly);
    const loaded = mayBeTest(file) && isSourceFile(file) ? (project.tree.read(file)?.matchAll(LOADER_CALL) ?? []) : [];
    for (const specifier of [...imported.map((one) => one.specifier), ...Array.from(loaded, ([, path = '']) => path)]) {
      const resolution = resolver.resolve(specifier, file);
      if (resolution.kind !== 'file') packages.push(...[parsePackageSpecifier(specifier)?.name ?? []].flat());
      const found = resolution.kind === 'file' ? resolution.files : [];
      files.push(...found.flatMap((one) => (isDeclarationFile(one) ? this.scriptsBehind(one, specifier, file) : one)));

      const unseen =
        resolution.kind === 'unknown' && isRelative(specifier) ? joinPath(folderOf(file), specifier) : undefined;
      const built =
        unseen !== undefined && BUILT_FOLDER.test(unseen) ? unseen : found.find((one) => /(^|\/)dist\//.test(one));
      if (built !== undefined) builtPackages.push(project.manifests.above(folderOf(built))[0]?.folder ?? '');
      // A workspace whose entry point cannot be traced to its source.
      if (resolution.kind === 'unknown' && !isRelative(specifier))
        builtPackages.push(
          ...project.manifests.named(parsePackageSpecifier(specifier)?.name ?? '').map(({ folder }) => folder),
        );
    }
    return { files: unique(files), builtPackages: unique(builtPackages), packages: unique(packages) };
  });

  /** For a package's folder TypeScript follows `types`, which may lie anywhere, and Node follows `main`. */
  private scriptsBehind(declarations: string, specifier: string, importer: string): string[] {
    const { project, resolver } = this.analysis;
    const owner = isRelative(specifier) ? project.manifests.in(joinPath(folderOf(importer), specifier)) : undefined;
    const main = owner && resolver.locator.find(joinPath(owner.folder, asString(owner.json.main) ?? 'index'));
    const entry = main ?? declarations;
    return isDeclarationFile(entry) ? resolver.locator.companionsOf(entry, importer) : [entry];
  }
}
