import { findNodeAtLocation } from 'jsonc-parser';
import { derived } from '../analysis/derived.ts';
import { asRecord, asString, asStrings, once } from '../common/collections.ts';
import { jsonTreeOf } from '../common/json.ts';
import { childPath, folderOf, isManifest, nameOf, relativePath } from '../common/paths.ts';
import { escapeRegExp } from '../common/text.ts';
import type { Remark } from '../findings/observation.ts';
import { fitsSpec } from '../project/lockfiles/lockfiles.ts';
import type { LockfileReader } from '../project/lockfiles/lockfile.ts';
import { DEPENDENCY_FIELDS, type Manifest } from '../project/manifests.ts';
import { registrySpecOf } from '../project/registry-spec.ts';
import type { Check } from './check.ts';
import type { FileContext } from './file-context.ts';

interface Manager {
  readonly name: string;
  readonly frozenInstall: string;
  /** What the install holds against the manifest: the locked version, or the spec as it was written. */
  readonly compares: 'version' | 'spec';
}

const NPM: Manager = { name: 'npm', frozenInstall: 'npm ci', compares: 'version' };
const MANAGERS: Readonly<Record<string, Manager>> = {
  'package-lock.json': NPM,
  'npm-shrinkwrap.json': NPM,
  'pnpm-lock.yaml': { name: 'pnpm', frozenInstall: 'pnpm install --frozen-lockfile', compares: 'spec' },
  'yarn.lock': { name: 'yarn', frozenInstall: 'yarn install --frozen-lockfile', compares: 'spec' },
  'bun.lock': { name: 'bun', frozenInstall: 'bun ci', compares: 'version' },
};

interface Lockfile {
  readonly path: string;
  readonly reader: () => LockfileReader;
}

export const lockfileOutOfSync: Check = {
  name: 'lockfile',
  reports: ['lockfile_out_of_sync'],
  files: isManifest,
  looksOnlyAtChange: true,
  run: (file) => {
    const manifest = file.project.manifests.in(folderOf(file.path));
    if (!manifest || manifest.problem) return undefined;
    const old = file.before()?.project.manifests.in(folderOf(file.change?.oldPath ?? ''));
    const asked = ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap((field) =>
      Object.entries(asRecord(manifest.json[field]))
        .filter(([key, spec]) => asRecord(old?.json[field])[key] !== spec)
        .map(([key]) => ({ field, key })),
    );
    const lockfiles = asked.length > 0 ? lockfilesInUse(file, manifest) : [];
    if (typeof lockfiles === 'string') return [{ subject: 'its lockfile', reason: lockfiles }];
    const [first] = lockfiles;
    if (!first) return undefined;
    const root = once(() => jsonTreeOf(file.text));

    return asked.flatMap(({ field, key }): Remark | [] => {
      // Of several lockfiles, any may be the one that is used.
      const lacks = lockfiles.map((lockfile) => lackIn(file, lockfile, manifest, key));
      const [lack] = lacks;
      if (lack === undefined || lacks.includes(undefined) || mayBeRewritten(file, first, key)) return [];
      const tree = root();
      const { offset = 0, length = 2 } = (tree && findNodeAtLocation(tree, [field, key]))?.parent?.children?.[0] ?? {};
      const { name, frozenInstall } = MANAGERS[nameOf(first.path)] ?? NPM;
      return {
        category: 'lockfile_out_of_sync',
        subject: key,
        message: `${first.path} ${lack}, so a frozen install fails. Run '${name} install' and commit the lockfile.`,
        evidence: {
          tool: 'lockfile',
          observed: `${manifest.path} asks for ${key}@${manifest.dependencies.get(key) ?? ''}, and ${first.path} ${lack}; '${frozenInstall}' compares the two`,
        },
        start: offset + 1,
        end: offset + length - 1,
      };
    });
  },
};

/** Or why the one in use is not known. */
function lockfilesInUse({ project }: FileContext, { folder }: Manifest): Lockfile[] | string {
  const all = project.lockfiles.governing(folder);
  const home = folderOf(all[0]?.path ?? '');
  const named = asString(project.manifests.in(home)?.json.packageManager)?.split('@', 1)[0];
  const used = all.filter(({ path }) => named === undefined || MANAGERS[nameOf(path)]?.name === named);
  if (used.length === 0) return [];
  if (named === undefined && project.tree.isFile(childPath(home, 'bun.lockb')))
    return 'the binary bun.lockb may be the lockfile in use';
  if (home === folder && project.workspaces.rootFoldersOf(folder).some((root) => root !== home))
    return "it has a lockfile of its own, which its workspace's may replace";
  // Yarn 1 holds only the root's dependencies against a frozen lockfile.
  const isOfYarn1 = ({ path }: Lockfile): boolean =>
    path.endsWith('yarn.lock') && !project.tree.read(path)?.includes('\n__metadata:');
  if (home !== folder && used.some(isOfYarn1)) return [];
  // The checks that need a version from a broken lockfile report that.
  return used.some(({ reader }) => reader().problem) ? [] : used;
}

/** Completes a sentence that starts with the lockfile's name. Nothing where it serves the dependency. */
function lackIn(
  { project }: FileContext,
  { path, reader }: Lockfile,
  manifest: Manifest,
  key: string,
): string | undefined {
  const expanded = project.workspaces.expandCatalog(key, manifest);
  const specs = asStrings([...DEPENDENCY_FIELDS.map((field) => asRecord(manifest.json[field])[key]), expanded]);
  const dependent = { folder: relativePath(folderOf(path), manifest.folder), name: manifest.name, specs };
  const lockfile = reader();
  if (lockfile.specOf) {
    const recorded = lockfile.specOf(key, dependent);
    if (recorded === undefined) return `does not have '${key}'`;
    const isRecorded = specs.some((spec) => spec === recorded || spec === `npm:${recorded}`);
    return isRecorded ? undefined : `has '${key}' as ${recorded}, not ${specs[0] ?? ''}`;
  }
  const wanted = registrySpecOf(key, expanded);
  // Each manager files a path or a repository in its own way, but under its name.
  if (!wanted && /^(file|link|git[\w+]*|https?):/.test(expanded)) {
    const entry = new RegExp(`(?<![\\w-])${escapeRegExp(key)}["@]`);
    return entry.test(project.tree.read(path) ?? '') ? undefined : `does not have '${key}'`;
  }
  if (!wanted || project.manifests.named(key).length > 0) return undefined;
  const locked = lockfile.direct(key, dependent);
  if (locked) {
    const isMet =
      MANAGERS[nameOf(path)]?.compares === 'spec' ||
      specs.some((spec) => fitsSpec(locked.version, registrySpecOf(key, spec)?.range ?? '*'));
    return isMet || !/^\d/.test(locked.version)
      ? undefined
      : `has '${key}' at ${locked.version}, outside ${wanted.range}`;
  }
  const isKnown = MANAGERS[nameOf(path)]?.compares === 'spec' && lockfile.copies(key).length > 0;
  return isKnown ? `has no entry for '${key}@${wanted.range}'` : `does not have '${key}'`;
}

/** Overrides and hooks make a lockfile differ from the manifest on purpose. */
function mayBeRewritten({ project, analysis }: FileContext, { path }: Lockfile, key: string): boolean {
  const folder = folderOf(path);
  return (
    overriddenIn(analysis, folder).has(key) ||
    project.tree.list(folder, /^\.pnpmfile/).length > 0 ||
    /^\s*(package-lock|lockfile|shared-workspace-lockfile)\s*=\s*false/m.test(
      project.tree.read(childPath(folder, '.npmrc')) ?? '',
    )
  );
}

const overriddenIn = derived(({ project }, folder) => {
  const { overrides, resolutions, pnpm } = project.manifests.in(folder)?.json ?? {};
  const settings = project.tree.read(childPath(folder, 'pnpm-workspace.yaml')) ?? '';
  const inYaml = /^overrides:[^]*?(?=^\w|$(?![^]))/m.exec(settings)?.[0] ?? '';
  const named = `${JSON.stringify([overrides, resolutions, asRecord(pnpm).overrides])} ${inYaml}`;
  return new Set(named.split(/[\s"':>]+|\*\*\//).map((word) => word.replace(/(?<=.)@.*/, '')));
});
