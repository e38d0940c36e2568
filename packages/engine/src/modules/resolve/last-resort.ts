// What is left to ask about a bare name that no alias, workspace or manifest accounts for.
import { malformedFile } from '../../common/mishap.ts';
import { childPath, folderOf, foldersUpFrom, isWithin, joinPath, nameOf } from '../../common/paths.ts';
import { wildcardMatcher } from '../../common/text.ts';
import { PLUGIN_HOSTS, RUNTIME_MODULES } from '../../project/frameworks.ts';
import { type Manifest, parsePackageSpecifier } from '../../project/manifests.ts';
import type { Project } from '../../project/project.ts';
import type { Locator } from './locator.ts';
import { type Resolution, unknown, unreadName } from './resolution.ts';

const USUAL_SOURCE_ROOTS = ['.', 'src', 'app', 'lib', 'packages'];
const FOLDER_LIKE_SCOPE =
  /^@(app|src|root|libs?|shared|common|core|components?|assets|styles|utils|helpers|hooks|pages|layouts|views|features|modules|services|stores?|config|constants|ui|tests?|fixtures|public|images|icons)\//;
const FEWEST_LIBRARIES = 2;
const HOISTS_ALL = /^\s*shamefully-?hoist\s*[=:]\s*true/im;
/** Rails, Phoenix and Django run a build of Tailwind that holds these. */
const IN_TAILWIND_PROGRAM = /^(tailwindcss(\/|$)|@tailwindcss\/(forms|typography|aspect-ratio|container-queries)$)/;
const isRuntimeModule = wildcardMatcher(RUNTIME_MODULES);

/** What provides a module that has neither a file nor a package. */
export function supplierOf(project: Project, specifier: string, importer: string): string | undefined {
  const folder = folderOf(importer);
  if (isRuntimeModule(specifier)) return 'the runtime';
  if (
    IN_TAILWIND_PROGRAM.test(specifier) &&
    nameOf(importer).startsWith('tailwind.config.') &&
    !declaresTailwind(project, folder)
  )
    return "Tailwind's standalone program";
  const host = PLUGIN_HOSTS.find(
    (one) => `/${importer}`.includes(`/${one.folder}/`) && wildcardMatcher(one.modules)(specifier),
  );
  if (host) return host.name;
  if (/^(vitest|@jest\/globals)$/.test(specifier) && testsWithBun(project, folder)) return "Bun's test runner";
  if (specifier.startsWith('.bin/')) return 'an installed package';
  const framework = project.frameworksAbove(folder).find(
    // Nuxt supplies `#*`, but its `#shared` is a folder.
    ({ suppliesModule, aliases = {} }) =>
      suppliesModule(specifier) && !Object.keys(aliases).some((key) => isWithin(key, specifier)),
  );
  if (framework) return framework.name;

  const isMapped = (name: string): boolean =>
    specifier === name || specifier.startsWith(name.endsWith('/') ? name : `${name}/`);
  const importMap = project.importMaps.above(folder).find(({ names }) => names.some(isMapped));
  if (importMap) return importMap.file;

  const name = parsePackageSpecifier(specifier)?.name;
  const bringer = name && bringerOf(project, name, folder);
  if (bringer) return bringer;
  if (name && foldersUpFrom(folder).some((above) => project.tree.isFolder(childPath(above, `node_modules/${name}`)))) {
    return 'a committed node_modules folder';
  }
  // `*.css` gives types to files that exist. Only a pattern with a name of its own, like `icons/*`, makes modules.
  const ambient = project
    .moduleDeclarations()
    .declared.find(({ specifier: pattern }) => !pattern.startsWith('*') && wildcardMatcher([pattern])(specifier));
  return ambient && `the module declaration in ${ambient.file}`;
}

/** Bun answers the imports of other runners with its own. */
function testsWithBun({ manifests }: Project, folder: string): boolean {
  return manifests.above(folder).some(({ json }) => /\bbun test\b/.test(JSON.stringify(json.scripts ?? '')));
}

function declaresTailwind({ manifests }: Project, folder: string): boolean {
  return manifests.above(folder).some(({ dependencies }) => dependencies.has('tailwindcss'));
}

/** What makes a package importable that only another package asks for. */
function bringerOf(project: Project, name: string, folder: string): string | undefined {
  const isLocked = (): boolean =>
    project.manifests.above(folder).some((manifest) => project.lockfiles.copiesOf(name, manifest.folder).length > 0);
  for (const { name: framework, shims = [], merges, declaresAlsoIn = [], owner } of project.frameworksAbove(folder)) {
    const second = declaresAlsoIn
      .map((place) => project.manifests.in(joinPath(owner.folder, place)))
      .find((manifest) => manifest?.dependencies.has(name));
    if (second) return second.path;
    const shim = shims.map((pattern) => pattern.replace('*', name)).find((one) => owner.dependencies.has(one));
    if (shim !== undefined || (merges?.test(name) && isLocked())) return shim ?? framework;
  }
  const settings = foldersUpFrom(folder).flatMap((above) =>
    ['.npmrc', 'pnpm-workspace.yaml'].map((file) => childPath(above, file)),
  );
  const hoister = settings.find((file) => HOISTS_ALL.test(project.tree.read(file) ?? ''));
  return hoister && isLocked() ? `the hoisting that ${hoister} asks for` : undefined;
}

/** A name in a bundler's config may be an external, or a module that an inline plugin makes. */
export function toolMentioning(
  { toolConfigs }: Project,
  spellings: readonly string[],
  importer: string,
): string | undefined {
  const config = toolConfigs
    .above(folderOf(importer))
    .find(({ file, mentions }) => file !== importer && spellings.some((spelling) => mentions.has(spelling)));
  return config && `${config.file} names it, and may provide it`;
}

/** Why izri cannot say that nothing provides a name. */
export function whyNameIsUnknown(
  project: Project,
  locator: Locator,
  specifier: string,
  importer: string,
): Resolution | undefined {
  const folder = folderOf(importer);
  const manifests = project.manifests.above(folder);
  const broken = manifests.find(({ problem }) => problem);
  if (broken?.problem) return unknown(`${broken.path} ${broken.problem}`, malformedFile(broken.path, broken.problem));
  const maps = project.importMaps.above(folder);
  if (manifests.length === 0 && !maps.some(({ isWhole }) => isWhole))
    return unreadName('there is no package.json at or above the file');
  const deno = maps.find(({ file }) => /(^|\/)deno\.jsonc?$/.test(file));
  if (deno && !deno.isWhole && folderOf(deno.file).length > (manifests[0]?.folder.length ?? 0))
    return unreadName(`${deno.file} makes this a Deno project`);

  const name = parsePackageSpecifier(specifier)?.name;
  const head = specifier.split('/', 1)[0] ?? '';
  const mention = toolMentioning(project, name ? [name] : [head, `${head}/`], importer);
  if (mention) return unreadName(mention);
  const isOwnName = name !== undefined && manifests.some((manifest) => manifest.name === name);
  const server = isOwnName ? project.frameworksAbove(folder).find(({ servesOwnName }) => servesOwnName) : undefined;
  if (server) return unreadName(`${server.name} maps the project's own name to its code`);

  const configs = project.toolConfigs.above(folder).filter(({ file }) => file !== importer);
  const tsconfigs = project.tsconfigs.governing(importer).filter(({ paths, mishap }) => !paths || mishap);
  const partial = [...configs, ...tsconfigs].filter(({ gap }) => gap);
  const [first] = partial;
  if (!first) return undefined;
  const roots = manifests.flatMap((manifest) => USUAL_SOURCE_ROOTS.map((root) => joinPath(manifest.folder, root)));
  const isAliasShaped =
    !name ||
    /[A-Z]/.test(name) ||
    (!isOfVendor(head, manifests) &&
      (FOLDER_LIKE_SCOPE.test(name) || roots.some((root) => namesCodeIn(root, specifier, project, locator))));
  const mishap = partial.every((config) => config.mishap) ? first.mishap : undefined;
  if (!isAliasShaped) return undefined;
  const reason = `it may be an alias: ${first.gap ?? ''}`;
  return mishap ? unknown(reason, mishap) : unreadName(reason);
}

/** A workspace may list its libraries one by one in `paths`, under a scope of its own. Another name there is none. */
export function unlistedLibrary(project: Project, specifier: string, importer: string): Resolution | undefined {
  const scope = specifier.split('/', 1)[0] ?? '';
  if (!scope.startsWith('@') || isOfVendor(scope, project.manifests.above(folderOf(importer)))) return undefined;
  for (const { paths } of project.tsconfigs.governing(importer)) {
    const listed = Object.keys(paths?.map ?? {}).filter((key) => key.startsWith(`${scope}/`));
    if (!paths || listed.length < FEWEST_LIBRARIES) continue;
    // A package of the repository that the importer has not declared is another matter.
    if (project.manifests.named(parsePackageSpecifier(specifier)?.name ?? '').length > 0) return undefined;
    const cause = `no entry of "paths" in ${paths.declaredIn} matches it`;
    return { kind: 'no-file', tried: [], isUnmapped: true, cause, alternatives: listed };
  }
  return undefined;
}

/** `@prisma` is a vendor's scope wherever one of its packages is declared, whatever folders there are. */
function isOfVendor(scope: string, manifests: readonly Manifest[]): boolean {
  return manifests.some(({ dependencies }) => [...dependencies.keys()].some((name) => name.startsWith(`${scope}/`)));
}

/** Whether `@stores/cart` could stand for the root's `stores/…`, or `@app/cart` for its `cart`. */
function namesCodeIn(root: string, specifier: string, { tree }: Project, locator: Locator): boolean {
  const [head = '', ...rest] = specifier.split('/');
  const named = joinPath(root, head.replace(/^@/, ''));
  if (tree.isFolder(named) || locator.find(named) !== undefined) return true;
  return rest.length > 0 && locator.find(joinPath(root, ...rest)) !== undefined;
}
