import { asRecord, asString, memoize, once, unique } from '../common/collections.ts';
import {
  childPath,
  folderOf,
  isDeclarationFile,
  isRelative,
  isSourceFile,
  joinPath,
  withoutScriptExtension,
} from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import { mappedTargets } from '../modules/resolve/package-maps.ts';
import { parsePackageSpecifier } from '../project/manifests.ts';
import { entryFiles, filesAt } from './entry-files.ts';
import { type Coverage, type EntryListing, worstOf } from './entry-listing.ts';
import type { PackageFiles } from './package-files.ts';
import { declaredModulesIn, declaredNamesIn, readPublishedFile, skim } from './published-file.ts';

const MAX_SUBPATHS_KEPT = 2000;
const MAX_TOP_DECLARATIONS = 100;

/** One file of an entry point with all that it passes on from inside the package. */
interface Reach {
  readonly names: Set<string>;
  readonly passesOn: string[];
  readonly coverage: Coverage;
}

/** One entry point of a third-party package. Its files are parsed only as far as a question needs. */
export class PackageEntry {
  private readonly targets: string[];
  private readonly skimmed = new Set<string>();
  private readonly toSkim: Set<string>;
  private readonly unskimmed: Iterator<string, undefined>;

  constructor(
    private readonly files: PackageFiles,
    private readonly subpath: string,
  ) {
    this.targets = entryFiles(files, subpath);
    // Declarations name both types and values.
    const typed = this.targets.filter(isTyped);
    this.toSkim = new Set(typed.length > 0 ? typed.slice(0, 1) : this.targets);
    this.unskimmed = this.toSkim.values();
  }

  /** The quick answer for healthy code, from a skim of as few files as will do. Only `listing` can say no. */
  offers(names: readonly string[]): boolean {
    const { files, skimmed, unskimmed } = this;
    const isFound = (): boolean => names.every((name) => skimmed.has(name));
    while (!isFound()) {
      const path = unskimmed.next().value;
      if (path === undefined) return false;
      const { names: seen, stars } = skim(files.read(path) ?? '');
      for (const name of seen) skimmed.add(name);
      for (const next of stars.flatMap((specifier) => this.follow(specifier, path) ?? [])) this.toSkim.add(next);
    }
    return this.targets.length > 0;
  }

  readonly listing = once((): EntryListing => {
    if (this.targets.length === 0) return this.explainAbsence();
    const coverageOf = (targets: string[]): Coverage => worstOf(targets.map((one) => this.reachOf(one).coverage));
    const code = this.targets.filter((target) => !isDeclarationFile(target));
    const modules = code.filter((target) => this.fileAt(target).isEsModule);
    const typedForImport = this.targets.filter((target) => isTyped(target) && !target.endsWith('.cts'));
    const { dependencies, peerDependencies, optionalDependencies } = this.files.manifest;
    const ranges = { ...asRecord(peerDependencies), ...asRecord(optionalDependencies), ...asRecord(dependencies) };
    const reaches = this.targets.map(this.reachOf);
    return {
      state: 'listed',
      names: unique([...reaches.flatMap(({ names }) => [...names]), ...this.optionalTypes()]).sort(),
      passesOn: unique(reaches.flatMap(({ passesOn }) => passesOn)).map((specifier) => [
        specifier,
        asString(ranges[parsePackageSpecifier(specifier)?.name ?? '']) ?? '*',
      ]),
      types: coverageOf(typedForImport.length > 0 ? typedForImport : this.targets.filter(isTyped)),
      imported: coverageOf(modules.length > 0 ? modules : code),
      required: coverageOf(code),
    };
  });

  private readonly fileAt = memoize((path: string) => readPublishedFile(path, this.files.read(path)));

  private readonly reachOf = memoize((target: string): Reach => {
    const [names, passesOn, coverages] = [new Set<string>(), [] as string[], [] as Coverage[]];
    const reached = new Set([target]);
    for (const path of reached) {
      const file = this.fileAt(path);
      for (const name of file.names) names.add(name);
      coverages.push(file.coverage);
      for (const specifier of file.stars) {
        const inside = this.follow(specifier, path);
        if (inside === undefined) passesOn.push(specifier);
        else if (inside.length === 0) coverages.push('partial');
        else for (const next of inside) reached.add(next);
      }
    }
    return { names, passesOn, coverage: worstOf(coverages) };
  });

  /** The files that a specifier leads to on its importer's side, types or code. Nothing for another package. */
  private follow(specifier: string, importer: string): string[] | undefined {
    const { files } = this;
    const parsed = parsePackageSpecifier(specifier);
    let found: string[] = [];
    if (isRelative(specifier)) found = filesAt(files, joinPath(folderOf(importer), specifier));
    else if (specifier.startsWith('#')) {
      const targets = mappedTargets({ json: files.manifest, name: undefined }, 'imports', specifier);
      if (targets.every(isRelative)) found = targets.flatMap((target) => filesAt(files, joinPath(target)));
    } else if (parsed && parsed.name === files.manifest.name) found = entryFiles(files, parsed.subpath);
    else if (parsed) return undefined;
    return found.filter((file) => (isDeclarationFile(importer) ? isTyped(file) : !isDeclarationFile(file)));
  }

  /** Declarations that a project turns on, such as React's `canary.d.ts`, add to the package's own modules. */
  private optionalTypes(): string[] {
    const isOwn = (name: string): boolean =>
      isRelative(name) || parsePackageSpecifier(name)?.name === this.files.manifest.name;
    return topDeclarationsOf(this.files)
      .filter((text) => declaredModulesIn(text).some(isOwn))
      .flatMap(declaredNamesIn);
  }

  private explainAbsence(): EntryListing {
    const { files, subpath } = this;
    const { exports, scripts, gypfile, browser } = files.manifest;
    const path = joinPath(subpath);
    const unlistable = (reason: string): EntryListing => ({ state: 'unlistable', reason });
    const ambient = topDeclarationsOf(files).flatMap(declaredModulesIn);
    if (ambient.some((name) => subpath !== '.' && (name.endsWith(`/${path}`) || /\/.*\*/.test(name))))
      return unlistable('its types declare modules that have no file');

    const targets = exports == null ? [] : mappedTargets({ json: files.manifest, name: undefined }, 'exports', subpath);
    if (exports != null && targets.length === 0) {
      const keys = Object.keys(asRecord(exports)).filter((key) => key.startsWith('.') && asRecord(exports)[key]);
      const subpaths = keys.length > 0 ? keys.slice(0, MAX_SUBPATHS_KEPT) : ['.'];
      const isHidden = filesAt(files, path).length > 0;
      return { state: 'no-entry', observed: `its "exports" has ${listOf(subpaths)}`, subpaths, isHidden };
    }
    if (subpath === '.') return unlistable('it names no entry point that is there');
    const { preinstall, install, postinstall } = asRecord(scripts);
    // An `install` script builds or fetches a native addon. The other two may write anything.
    if ((preinstall ?? postinstall) || ((install ?? gypfile) && /\.node$|build|binding|vendor|bin\b/.test(path)))
      return unlistable('its install script may write the file');
    if (Object.keys(asRecord(browser)).some((key) => withoutScriptExtension(joinPath(key)) === path))
      return unlistable('its "browser" field replaces the path');

    const tried = targets.length > 0 ? targets.map((target) => joinPath(target)) : [path];
    const nearby = files
      .list(folderOf(tried[0] ?? ''))
      .filter((name) => !name.endsWith('.map') && !isDeclarationFile(name))
      .map((name) => `./${childPath(folderOf(path), isSourceFile(path) ? name : withoutScriptExtension(name))}`);
    const subpaths = unique(nearby).sort().slice(0, MAX_SUBPATHS_KEPT);
    return { state: 'no-entry', observed: `it has no module at ${listOf(tried, 3)}`, subpaths, isHidden: false };
  }
}

/** The texts of the declarations that a project is likely to load: the main ones, and those in the top folder. */
export function topDeclarationsOf(files: PackageFiles): string[] {
  const inTopFolder = files.list('').filter(isDeclarationFile);
  // A package with a file for each of its functions has no optional ones among them.
  const paths = unique([...(inTopFolder.length > MAX_TOP_DECLARATIONS ? [] : inTopFolder), ...entryFiles(files, '.')]);
  return paths.filter(isDeclarationFile).map((path) => files.read(path) ?? '');
}

function isTyped(file: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(file);
}
