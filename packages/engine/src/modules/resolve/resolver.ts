import { builtinModules } from 'node:module';
import { asRecord, memoize, remember } from '../../common/collections.ts';
import { childPath, folderOf, isRelative, isWithin, joinPath, relativePath } from '../../common/paths.ts';
import { CONFIG_PATH } from '../../config/schema.ts';
import { type Alias, type AliasTarget, prefixAlias } from '../../project/aliases/alias.ts';
import { frameworkAliases } from '../../project/aliases/framework-aliases.ts';
import { type Manifest, parsePackageSpecifier, typesPackageOf } from '../../project/manifests.ts';
import type { Project } from '../../project/project.ts';
import type { Tsconfig } from '../../project/tsconfig.ts';
import { matchPaths } from '../../project/tsconfig-paths.ts';
import { supplierOf, toolMentioning, unlistedLibrary, whyNameIsUnknown } from './last-resort.ts';
import { Locator } from './locator.ts';
import { PackageMaps } from './package-maps.ts';
import { bestOf, isAbsent, type Resolution, unknown, unreadName } from './resolution.ts';

const BUILTINS = new Set(builtinModules);
const PUBLIC_FOLDERS = ['.', 'public', 'static'];

/** Says where a specifier leads, from the repository's files alone. */
export class Resolver {
  readonly locator: Locator;
  private readonly packageMaps: PackageMaps;
  private readonly configuredAliases: Alias[];
  private readonly entries = new Map<string, Resolution>();

  constructor(private readonly project: Project) {
    this.locator = new Locator(project);
    this.packageMaps = new PackageMaps(project, this.locator);
    this.configuredAliases = Object.entries(project.config.references.aliases).map(([name, folder]) =>
      prefixAlias(name, [`./${folder.replaceAll('\\', '/')}`], { file: CONFIG_PATH, folders: [''] }),
    );
  }

  resolve(specifier: string, importer: string): Resolution {
    return this.onBehalfOf(importer, () => this.resolveWritten(specifier, importer));
  }

  /** Tells the cache which file the answers belong to. */
  private onBehalfOf(importer: string, resolve: () => Resolution): Resolution {
    const { log } = this.project.tree;
    if (!log) return resolve();
    const outer = log.importer;
    log.importer = importer;
    try {
      return resolve();
    } finally {
      log.importer = outer;
    }
  }

  private resolveWritten(specifier: string, importer: string): Resolution {
    if (this.project.isKnownModule(specifier)) return { kind: 'supplied', by: CONFIG_PATH };
    if (!/[!?]|\w#/.test(specifier)) return this.resolvePlain(specifier, importer);

    // A loader prefix, query or fragment is not part of the file's name, and changes what the module exports.
    const plain = specifier.replace(/\?.*|(?<=\w)#.*/, '').replace(/^.*!/, '');
    const isMadeByLoader = plain === '' || /^[^!]*\?.*!/.test(specifier);
    const inner = isMadeByLoader ? undefined : this.resolvePlain(plain, importer);
    const transformed = inner?.kind === 'file' ? { ...inner, opaque: 'a loader or query transforms it' } : undefined;
    // A file's name may hold `!` or `#`, but hardly a query, and to rule a file out takes long.
    if (transformed && specifier.includes('?')) return transformed;

    const asWritten = this.resolvePlain(specifier, importer);
    if (asWritten.kind === 'file') return asWritten;
    if (!inner) return unknown('a loader with options makes the module');
    return transformed ?? (isAbsent(asWritten) ? inner : asWritten);
  }

  /** Where a specifier that names a first-party package leads for those who install it. */
  resolveEntry(target: Manifest, specifier: string): Resolution {
    const subpath = parsePackageSpecifier(specifier)?.subpath ?? '.';
    return remember(this.entries, `${target.path}\0${subpath}`, () =>
      this.onBehalfOf('', () => this.packageMaps.resolveEntry(target, subpath)),
    );
  }

  /** Whether some config maps a name that also resolves as a package or a built-in. */
  isAliased(specifier: string, importer: string): boolean {
    const aliases = [...this.configuredAliases, ...this.toolAliases(importer)];
    const { browser } = this.project.manifests.above(folderOf(importer))[0]?.json ?? {};
    return (
      this.applyAliases(aliases, specifier, importer).length > 0 ||
      this.applyPaths(specifier, importer).some(({ kind }) => kind !== 'no-file') ||
      Object.hasOwn(asRecord(browser), specifier)
    );
  }

  isUnderSourceRoot(specifier: string, importer: string): boolean {
    return this.findUnderRoots(specifier, importer)?.kind === 'file';
  }

  private resolvePlain(specifier: string, importer: string): Resolution {
    if (isRelative(specifier)) return this.resolveRelative(specifier, importer);
    const scheme = /^([a-z][a-z\d+.-]*):/i.exec(specifier)?.[1];
    if (scheme) return { kind: 'supplied', by: scheme === 'node' ? 'Node.js' : `whatever handles ${scheme}: modules` };
    return this.resolveBare(specifier, importer);
  }

  private resolveRelative(specifier: string, importer: string): Resolution {
    const namesFolder = /(^|\/)\.{0,2}$/.test(specifier);
    const joined = joinPath(folderOf(importer), specifier.replaceAll('\\', '/'));
    const path = namesFolder && joined !== '' ? `${joined}/` : joined;
    const file = this.locator.find(path);
    if (file !== undefined) return { kind: 'file', files: [file] };
    if (specifier.includes('*')) return unknown('a bundler expands the pattern');

    const ofFrameworks = this.project
      .frameworksAbove(folderOf(importer))
      .map(({ owner, rootDirs }) => ({ rootDirs: rootDirs?.map((root) => joinPath(owner.folder, root)) }));
    const merged = [...this.project.tsconfigs.governing(importer), ...ofFrameworks].flatMap(({ rootDirs = [] }) => {
      const [own] = rootDirs
        .filter((root) => root !== joined && isWithin(root, joined))
        .sort((a, b) => b.length - a.length);
      return own === undefined
        ? []
        : rootDirs.filter((root) => root !== own).map((root) => joinPath(root, relativePath(own, joined)));
    });
    // A second root is usually where generated types go. Its being ignored must not excuse every missing file.
    const elsewhere = merged.map(this.locator.find).find((found) => found !== undefined);
    if (elsewhere !== undefined) return { kind: 'file', files: [elsewhere], via: '"rootDirs"' };
    const resolution = this.locator.resolve([path], importer);
    // A package's folder stands for its entry point, which may not have been built.
    const owner = resolution.kind === 'no-file' ? this.project.manifests.in(joined) : undefined;
    return owner?.json.main === undefined
      ? resolution
      : this.packageMaps.resolveEntry({ ...owner, json: { ...owner.json, exports: undefined } }, '.');
  }

  /** Asks the cheapest sources first. The configs of other tools are read only for a name that nothing else explains. */
  private resolveBare(specifier: string, importer: string): Resolution {
    const plain = this.plainPackagesIn(folderOf(importer))(specifier);
    if (plain) return plain;
    const mapped = bestOf([
      ...this.applyAliases(this.configuredAliases, specifier, importer),
      ...this.applyPaths(specifier, importer),
    ]);
    if (mapped?.kind === 'file') return mapped;
    const packaged = specifier.startsWith('#')
      ? this.resolveSubpathImport(specifier, importer)
      : this.resolvePackage(specifier, importer);
    // That a package has not been built does not excuse a file that `paths` looks for in its source.
    const isHeldToSource =
      packaged?.kind === 'unknown' &&
      !packaged.mishap &&
      mapped?.kind === 'no-file' &&
      mapped.tried.some((path) => this.project.tree.isFolder(folderOf(path)));
    if (packaged && !isAbsent(packaged) && !isHeldToSource) return packaged;

    const fromRoot = specifier.startsWith('/') ? undefined : this.findUnderRoots(specifier, importer);
    if (fromRoot?.kind === 'file' || fromRoot?.kind === 'supplied') return fromRoot;
    const aliased = bestOf(
      [
        mapped ?? [],
        isHeldToSource ? [] : (packaged ?? []),
        fromRoot ?? [],
        this.applyAliases(this.toolAliases(importer), specifier, importer),
      ].flat(),
    );
    if (aliased?.kind === 'file' || aliased?.kind === 'package') return aliased;
    const supplier = supplierOf(this.project, specifier, importer);
    if (supplier) return { kind: 'supplied', by: supplier };
    const mention = toolMentioning(this.project, [specifier], importer);
    if (mention) return unknown(mention);
    return aliased ?? this.resolveUnexplained(specifier, importer);
  }

  /** Most names are packages that no alias could mean. Those are the same for all files under one set of configs. */
  private readonly plainPackagesIn = memoize((folder: string): ((specifier: string) => Resolution | undefined) => {
    const { tsconfigs, tree } = this.project;
    // This only finds a shorter way to the same answer, so the cache need not know.
    const hasSettings = tree.listUnrecorded(folder).some((name) => /\.(json|yaml)$/.test(name));
    if (folder !== '' && !hasSettings) return this.plainPackagesIn(folderOf(folder));
    return memoize((specifier: string) => {
      const mayBeAlias =
        this.configuredAliases.length > 0 ||
        tsconfigs.around(folder).some((tsconfig) => matchPaths(tsconfig, specifier));
      const resolution = mayBeAlias ? undefined : this.resolvePackage(specifier, childPath(folder, 'package.json'));
      return resolution && !isAbsent(resolution) ? resolution : undefined;
    });
  });

  private resolveUnexplained(specifier: string, importer: string): Resolution {
    const manifests = this.project.manifests.above(folderOf(importer));
    if (specifier.startsWith('/')) {
      const roots = [...manifests.map(({ folder }) => folder), ''];
      const paths = roots.flatMap((root) => PUBLIC_FOLDERS.map((folder) => joinPath(root, folder, specifier)));
      const file = paths.map(this.locator.find).find((found) => found !== undefined);
      return file === undefined
        ? unreadName('a server decides what an absolute path names')
        : { kind: 'file', files: [file], via: "the project's root" };
    }
    const elsewhere = this.findByOtherSettings(specifier, importer);
    if (elsewhere?.kind === 'file') return elsewhere;
    const doubt = whyNameIsUnknown(this.project, this.locator, specifier, importer);
    if (doubt) return doubt;

    const name = parsePackageSpecifier(specifier)?.name;
    const own = name !== undefined && manifests[0]?.name === name ? elsewhere : undefined;
    const unlisted = own ?? unlistedLibrary(this.project, specifier, importer);
    if (unlisted) return unlisted;
    if (name !== undefined) {
      const maps = this.project.importMaps.above(folderOf(importer)).filter(({ isWhole }) => isWhole);
      const searched = [...manifests.map(({ path }) => path), ...maps.map(({ file }) => file)];
      const hasTypes = manifests.some(({ dependencies }) => dependencies.has(typesPackageOf(name)));
      return { kind: 'undeclared', name, manifests: searched, hasTypes };
    }
    if (!specifier.startsWith('#'))
      return {
        kind: 'no-file',
        tried: [],
        isUnmapped: true,
        cause: 'it is not a package name, and no config defines it as an alias',
      };
    const owner = manifests[0];
    const cause = `"imports" in ${owner?.path ?? 'package.json'} has no entry for it`;
    return {
      kind: 'no-file',
      tried: [],
      isUnmapped: true,
      cause,
      alternatives: Object.keys(asRecord(owner?.json.imports)),
    };
  }

  /**
   * A command may name any tsconfig of the package, whichever includes the file. One part of a library imports another
   * by the library's name, which any config of the repository may map.
   */
  private findByOtherSettings(specifier: string, importer: string): Resolution | undefined {
    const { manifests, tsconfigs, toolConfigs } = this.project;
    const folder = folderOf(importer);
    const beside = toolConfigs.above(folder).some(({ prefersRelative }) => prefersRelative)
      ? this.locator.find(joinPath(folder, specifier))
      : undefined;
    if (beside !== undefined) return { kind: 'file', files: [beside], via: '"preferRelative"' };
    const [owner] = manifests.above(folder);
    const home = owner?.name === parsePackageSpecifier(specifier)?.name ? '' : (owner?.folder ?? '');
    const configs = tsconfigs.around(folder).filter(({ path }) => isWithin(home, path));
    return bestOf(this.applyPaths(specifier, importer, configs));
  }

  /** Resolves a built-in, a first-party package or a declared one. Returns nothing for any other name. */
  private resolvePackage(specifier: string, importer: string): Resolution | undefined {
    if (BUILTINS.has(specifier)) return { kind: 'supplied', by: 'Node.js' };
    const parsed = parsePackageSpecifier(specifier);
    if (!parsed) return undefined;
    const { name } = parsed;
    const folder = folderOf(importer);
    const manifests = this.project.manifests.above(folder);
    const declarer = manifests.find(({ dependencies }) => dependencies.has(name));
    // Node lets a package import itself only through "exports".
    const own = declarer
      ? undefined
      : manifests.find((manifest) => manifest.name === name && manifest.json.exports != null);
    const target = own ?? this.project.workspaces.linkedPackage(name, folder, declarer);
    if (target) return this.resolveEntry(target, specifier);
    return declarer ? { kind: 'package', name, manifest: declarer.path } : this.resolveForDeno(name, specifier, folder);
  }

  private resolveForDeno(name: string, specifier: string, folder: string): Resolution | undefined {
    const named = this.project.importMaps
      .above(folder)
      .flatMap(({ packages }) => packages?.() ?? [])
      .filter((one) => one.name === name);
    return bestOf(named.map((member) => this.resolveEntry(member, specifier)));
  }

  private resolveSubpathImport(specifier: string, importer: string): Resolution | undefined {
    const owner = this.project.manifests.above(folderOf(importer)).find(({ json }) => json.imports);
    const resolveTarget = (name: string): Resolution => this.resolveModuleTarget(name, importer);
    return owner && this.packageMaps.resolveImport(owner, specifier, resolveTarget);
  }

  /** The package that an alias or `imports` entry swaps in. Whether that one is declared is the config's affair. */
  private resolveModuleTarget(name: string, importer: string): Resolution {
    return this.resolvePackage(name, importer) ?? unknown(`it is mapped to '${name}', which no package.json declares`);
  }

  private applyPaths(
    specifier: string,
    importer: string,
    configs: readonly Tsconfig[] = this.project.tsconfigs.governing(importer),
  ): Resolution[] {
    return configs.flatMap((tsconfig) => {
      const match = matchPaths(tsconfig, specifier);
      if (!match || match.pattern === '*') return [];
      return this.locator.resolve(
        match.targets,
        importer,
        `"${match.pattern}" in ${tsconfig.paths?.declaredIn ?? tsconfig.path}`,
      );
    });
  }

  /** Looks under `baseUrl`, a catch-all `paths` entry and the source roots of other tools. */
  private findUnderRoots(specifier: string, importer: string): Resolution | undefined {
    const fromTsconfigs = this.project.tsconfigs.governing(importer).flatMap((tsconfig) => {
      const match = matchPaths(tsconfig, specifier);
      const paths = [
        match?.pattern === '*' ? match.targets : [],
        tsconfig.baseUrl === undefined ? [] : joinPath(tsconfig.baseUrl, specifier),
      ];
      return paths.flat().map((path) => ({ path, via: `the source root in ${tsconfig.path}`, applies: true }));
    });
    const fromTools = this.toolAliases(importer)
      .filter(({ isRoot }) => isRoot)
      .flatMap((alias) =>
        this.targetsOf(alias, specifier).flatMap((target) =>
          'path' in target
            ? { ...target, via: alias.label, applies: this.project.toolConfigs.mayBuild(alias, importer) }
            : [],
        ),
      );

    const rest = specifier.length - (specifier.split('/', 1)[0] ?? '').length;
    return bestOf(
      [...fromTsconfigs, ...fromTools].flatMap(({ path, via, applies }) => {
        const resolution = this.locator.resolve([path], importer, via);
        // Every package name is tried under a root, so a miss counts only inside a folder that is really there.
        const startsInOwnFolder = rest > 0 && this.project.tree.isFolder(path.slice(0, -rest));
        if (resolution.kind === 'supplied') return specifier.startsWith('node_modules/') ? resolution : [];
        return resolution.kind === 'file' || (resolution.kind === 'unknown' ? applies : startsInOwnFolder)
          ? resolution
          : [];
      }),
    );
  }

  private toolAliases(importer: string): Alias[] {
    return this.toolAliasesIn(folderOf(importer));
  }

  private readonly toolAliasesIn = memoize((folder: string): Alias[] => {
    const { toolConfigs, importMaps } = this.project;
    return [
      ...[...toolConfigs.above(folder), ...importMaps.above(folder)].flatMap(({ aliases }) => aliases),
      ...this.project
        .frameworksAbove(folder)
        .flatMap((framework) => frameworkAliases(this.project, framework, framework.owner, folder)),
    ];
  });

  /**
   * A config's relative path is read from its own folder and from the package's. If one reading leads to a folder
   * that is there, the other, which leaves the repository, is the wrong one and must excuse nothing.
   */
  private targetsOf(alias: Alias, specifier: string): AliasTarget[] {
    const targets = alias.targets(specifier) ?? [];
    const inside = targets.filter((target) => !('path' in target && target.path.startsWith('../')));
    if (inside.length === targets.length) return targets;
    const homeOf = (path: string): string => (alias.isRoot ? path.slice(0, -specifier.length - 1) : folderOf(path));
    const isThere = inside.some((target) => 'path' in target && this.project.tree.isFolder(homeOf(target.path)));
    return isThere && alias.replacements.length === 1 ? inside : targets;
  }

  private applyAliases(aliases: readonly Alias[], specifier: string, importer: string): Resolution[] {
    return aliases.flatMap((alias) =>
      (alias.isRoot ? [] : this.targetsOf(alias, specifier)).flatMap((target): Resolution | [] => {
        if ('path' in target) return this.locator.resolve([target.path], importer, alias.label);
        if (target.unlessFolders?.some((folder) => this.project.tree.isFolder(folder))) return [];
        return 'module' in target ? this.resolveModuleTarget(target.module, importer) : unreadName(target.unknown);
      }),
    );
  }
}
