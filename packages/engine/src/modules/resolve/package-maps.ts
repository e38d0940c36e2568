import { exports as resolveExports, imports as resolveImports } from 'resolve.exports';
import { asRecord, asString, asStrings, isRecord, unique } from '../../common/collections.ts';
import { malformedFile } from '../../common/mishap.ts';
import { folderOf, isRelative, isWithin, joinPath, relativePath, withoutScriptExtension } from '../../common/paths.ts';
import { wildcardMatcher } from '../../common/text.ts';
import type { Manifest } from '../../project/manifests.ts';
import type { Project } from '../../project/project.ts';
import type { Locator } from './locator.ts';
import { BUILD_FOLDER } from './missing-path.ts';
import { bestOf, type Resolution, unknown } from './resolution.ts';

const ENTRY_FIELDS = ['source', 'types', 'typings', 'module', 'main', 'browser', 'react-native', 'svelte'];
/** As in `index.esm.js`. */
const FORMAT_IN_NAME = /(\.(cjs|esm?|umd|mjs|module|modern|common|min))+$/;
const SOURCE_FOLDERS = ['src', 'source', 'src/lib'];

/** Follows the `exports`, `imports` and entry fields of first-party packages, back to source where nothing is built. */
export class PackageMaps {
  constructor(
    private readonly project: Project,
    private readonly locator: Locator,
  ) {}

  resolveEntry(manifest: Manifest, subpath: string): Resolution {
    const { json, path, folder } = manifest;
    if (manifest.problem) return unknown(`${path} ${manifest.problem}`, malformedFile(path, manifest.problem));
    if (json.exports != null) {
      const targets = mappedTargets(manifest, 'exports', subpath);
      const via = `"exports" in ${path}`;
      if (targets.length > 0)
        return this.withSource(manifest, this.resolveTargets(manifest, targets, via), sourceOf(json, subpath), via);
      const published = mappedTargets({ ...manifest, json: asRecord(json.publishConfig) }, 'exports', subpath);
      if (hasTypesFor(json, subpath) || published.length > 0)
        return unknown(`${path} has more entry points than "exports" lists`);
      const alternatives = Object.keys(asRecord(json.exports)).map((key) => joinPath(manifest.name ?? '', key));
      return { kind: 'no-file', tried: [], cause: `"exports" in ${path} has no entry for '${subpath}'`, alternatives };
    }

    const via = `the package in ${folder || 'the root'}`;
    if (asStrings(json.keywords).includes('ember-addon') && this.project.tree.isFolder(joinPath(folder, 'addon'))) {
      const inAddon = joinPath('addon', subpath).replace(/^addon\/test-support/, 'addon-test-support');
      return this.locator.resolve([joinPath(folder, inAddon)], path, via);
    }
    const fields = subpath === '.' ? ENTRY_FIELDS.flatMap((field) => asString(json[field]) ?? []) : [];
    const resolution = this.resolveTargets(
      manifest,
      fields.length > 0 ? unique(fields) : [subpath === '.' ? './index' : subpath],
      via,
    );
    if (resolution.kind !== 'no-file') return this.withSource(manifest, resolution, sourceOf(json, subpath), via);
    // Node falls back to the index file, and a package without "exports" may be published from another folder.
    const fallback = this.locator.find(joinPath(folder, subpath === '.' ? 'index' : subpath));
    if (fallback) return { kind: 'file', files: [fallback], via };
    // A build does not write among the sources, so a folder that is there holds all that it ever will.
    const isAmongSources =
      folderOf(joinPath(subpath)) !== '' && this.project.tree.isFolder(folderOf(joinPath(folder, subpath)));
    const isBuilt =
      (asRecord(json.scripts).build !== undefined && !isAmongSources) ||
      this.locator.find(joinPath(folder, 'src', subpath)) !== undefined;
    return isBuilt || subpath === '.' ? unknown(`${manifest.name ?? path} has not been built`) : resolution;
  }

  /** Where a manifest names an entry's source, the builds that are missing have no other exports. */
  private withSource(manifest: Manifest, built: Resolution, source: string | undefined, via: string): Resolution {
    const file = source === undefined ? undefined : this.locator.find(joinPath(manifest.folder, source));
    if (file === undefined) return built;
    return { kind: 'file', files: unique([file, ...(built.kind === 'file' ? built.files : [])]), via };
  }

  /** Resolves a `#name`. Returns nothing when the manifest has no entry for it. */
  resolveImport(
    manifest: Manifest,
    specifier: string,
    resolveBare: (name: string) => Resolution,
  ): Resolution | undefined {
    const targets = mappedTargets(manifest, 'imports', specifier);
    const files = targets.filter(isRelative);
    const packages = targets.filter((target) => !isRelative(target)).map(resolveBare);
    if (files.length === 0) return bestOf(packages);
    const resolution = this.resolveTargets(manifest, files, `"imports" in ${manifest.path}`);
    if (packages.length === 0) return resolution;
    return resolution.kind === 'file'
      ? { ...resolution, opaque: 'one of its conditions leads to a package' }
      : bestOf([resolution, ...packages]);
  }

  private resolveTargets(manifest: Manifest, targets: readonly string[], via: string): Resolution {
    const resolutions = targets.map((target) => this.resolveTarget(manifest, joinPath(manifest.folder, target), via));
    const best = bestOf(resolutions) ?? unknown(`${manifest.path} names no entry point`);
    const hasUnseen = resolutions.some(({ kind }) => kind === 'unknown');
    return best.kind === 'file' && hasUnseen
      ? { ...best, opaque: 'some of its entry points have not been built' }
      : best;
  }

  private resolveTarget(manifest: Manifest, path: string, via: string): Resolution {
    const stem = withoutScriptExtension(path);
    const compiledFrom = this.project.tsconfigs.in(manifest.folder).flatMap(({ outDir, declarationDir, rootDir }) => {
      const output = [declarationDir, outDir].find((folder) => folder && isWithin(folder, path));
      const roots = rootDir === undefined ? ['src', '.'].map((folder) => joinPath(manifest.folder, folder)) : [rootDir];
      return output ? roots.map((root) => joinPath(root, relativePath(output, stem))) : [];
    });
    // Committed build output can be older than its source, so both count.
    const sources = [...compiledFrom, ...conventionalSources(manifest.folder, stem)];
    const built = this.locator.find(path);
    const source = built && compiledFrom.length === 0 ? undefined : sources.map(this.locator.find).find(Boolean);
    const files = [source ?? [], built ?? []].flat();
    if (files.length > 0) return { kind: 'file', files, via };

    if (compiledFrom.length > 0 && stem !== path && isBuiltByTscAlone(manifest)) {
      return this.locator.resolve(compiledFrom, manifest.path, via);
    }
    const resolution = this.locator.resolve([path], manifest.path, via);
    return resolution.kind === 'no-file' && sources.length > 0 ? unknown(`${path} has not been built`) : resolution;
  }
}

/** Every target that some set of conditions could choose, since izri cannot know which tool will load the module. */
export function mappedTargets(
  { json, name = 'package' }: Pick<Manifest, 'json' | 'name'>,
  field: 'exports' | 'imports',
  entry: string,
): string[] {
  const conditions = conditionsIn(json[field]);
  const sets = [
    conditions,
    ...['default', ...conditions].flatMap((condition) => [
      [condition, 'import'],
      [condition, 'require'],
    ]),
  ];
  const resolve = field === 'exports' ? resolveExports : resolveImports;
  const targets = sets.flatMap((set) => {
    try {
      return asStrings(resolve({ name, [field]: json[field] }, entry, { conditions: set, unsafe: true }));
    } catch {
      // resolve.exports throws when the map has no entry under these conditions.
      return [];
    }
  });
  return unique(targets);
}

function sourceOf(json: Manifest['json'], subpath: string): string | undefined {
  const entry = asRecord(asRecord(json.exports)[subpath] ?? (subpath === '.' ? json.exports : undefined));
  // A build for one platform may come from a source of its own.
  const isOneBuild = conditionsIn(entry).every((one) => /^(source|types|import|require|module|default)$/.test(one));
  const isWhole = subpath === '.' && (json.browser ?? json['react-native']) === undefined;
  return isOneBuild ? asString(entry.source ?? (isWhole ? json.source : undefined)) : undefined;
}

function hasTypesFor({ typesVersions }: Manifest['json'], subpath: string): boolean {
  const patterns = Object.values(asRecord(typesVersions)).flatMap((map) => Object.keys(asRecord(map)));
  return wildcardMatcher(patterns.map((pattern) => joinPath(pattern)))(joinPath(subpath));
}

function conditionsIn(map: unknown): string[] {
  if (Array.isArray(map)) return unique(map.flatMap(conditionsIn));
  if (!isRecord(map)) return [];
  return unique([...Object.keys(map).filter((key) => !/^[.#]/.test(key)), ...Object.values(map).flatMap(conditionsIn)]);
}

/** Bundlers are configured in code, but nearly all packages build `src/x` into `dist/x` or `dist/esm/x`. */
function conventionalSources(packageFolder: string, builtStem: string): string[] {
  const steps = relativePath(packageFolder, builtStem).replace(FORMAT_IN_NAME, '').split('/');
  const sources: string[] = [];
  while (steps.length > 1 && BUILD_FOLDER.test(steps[0] ?? '')) {
    steps.shift();
    sources.push(...SOURCE_FOLDERS.map((folder) => joinPath(packageFolder, folder, ...steps)));
  }
  // `dist/types/index.d.ts` comes from `src/index.ts`, even where there is a `src/types` folder.
  return sources.length > SOURCE_FOLDERS.length ? [...sources.slice(-SOURCE_FOLDERS.length), ...sources] : sources;
}

function isBuiltByTscAlone({ json }: Manifest): boolean {
  return /^tsc\b[^&|;]*$/.test(asString(asRecord(json.scripts).build) ?? '');
}
