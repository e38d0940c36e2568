// Which files stand behind a subpath of a third-party package. Any tool may load it, so every condition and field counts.
import { asRecord, asString, asStrings, unique } from '../common/collections.ts';
import { parseJsonObject } from '../common/json.ts';
import { childPath, folderOf, isSourceFile, joinPath, nameOf, withoutScriptExtension } from '../common/paths.ts';
import { mappedTargets } from '../modules/resolve/package-maps.ts';
import type { PackageFiles } from './package-files.ts';

const ENTRY_FIELDS = ['types', 'typings', 'module', 'jsnext:main', 'main', 'browser', 'react-native', 'svelte'];
const TYPE_ENDINGS = ['.d.ts', '.d.mts', '.d.cts'];
const CODE_ENDINGS = ['.js', '.mjs', '.cjs', '.jsx', '.ts', '.tsx', '.json', '.node'];
const PLATFORM_ENDINGS = ['.native.js', '.ios.js', '.android.js', '.web.js'];

export function entryFiles(files: PackageFiles, subpath: string): string[] {
  const { manifest } = files;
  const mapped = (): string[] =>
    mappedTargets({ json: manifest, name: asString(manifest.name) }, 'exports', subpath).flatMap((target) =>
      filesAt(files, joinPath(target)),
    );
  const found = manifest.exports == null ? filesAt(files, joinPath(subpath)) : mapped();
  // Older tools ignore `exports`, and the types may be named only outside it.
  const fromFields = subpath === '.' && found.length > 0 ? entriesIn(files, '', manifest) : [];
  const all = [...found, ...fromFields];
  return unique([...all, ...versionedTypes(files, subpath), ...all.flatMap((file) => browserTwins(files, file))]);
}

/** The scripts and declarations that a path inside the package may stand for. */
export function filesAt(files: PackageFiles, path: string): string[] {
  const asFile = path === '' ? [] : withEndings(files, path);
  if (asFile.length > 0) return asFile;
  const manifest = path === '' ? files.manifest : parseJsonObject(files.read(`${path}/package.json`) ?? '').value;
  const inFolder = entriesIn(files, path, manifest);
  const hasMain = inFolder.length > 0 && manifest.main !== undefined;
  const found = [...inFolder, ...(hasMain ? [] : withEndings(files, childPath(path, 'index')))];
  if (found.length > 0 || path === '') return found;
  // A bundler may add any extension.
  const lookAlikes = (folder: string, stem: string): string[] =>
    files
      .list(folder)
      .filter((name) => name.startsWith(`${stem}.`) && !name.endsWith('.map'))
      .map((name) => childPath(folder, name));
  return [...lookAlikes(folderOf(path), nameOf(path)), ...lookAlikes(path, 'index')];
}

function entriesIn(files: PackageFiles, folder: string, manifest: Record<string, unknown>): string[] {
  return ENTRY_FIELDS.flatMap((field) => asString(manifest[field]) ?? [])
    .map((target) => joinPath(folder, target))
    .flatMap((path) => {
      const asFile = withEndings(files, path);
      return asFile.length > 0 ? asFile : withEndings(files, childPath(path, 'index'));
    });
}

function withEndings(files: PackageFiles, path: string): string[] {
  const stem = withoutScriptExtension(path);
  const exists = (file: string): boolean => files.isFile(file);
  const code = exists(path)
    ? [path]
    : [...CODE_ENDINGS, ...PLATFORM_ENDINGS].map((ending) => path + ending).filter(exists);
  const source = code.length === 0 && isSourceFile(path) ? [`${stem}.ts`, `${stem}.tsx`] : [];
  const own = `${stem}.d.${/\.([cm])[jt]s$/.exec(path)?.[1] ?? ''}ts`;
  const types = stem !== path && exists(own) ? [own] : TYPE_ENDINGS.map((ending) => stem + ending);
  return unique([...code, ...[...source, ...types].filter(exists)]);
}

/** `typesVersions` maps subpaths to declarations, for TypeScript alone. */
function versionedTypes(files: PackageFiles, subpath: string): string[] {
  const { typesVersions, types, typings } = files.manifest;
  const path = joinPath(subpath === '.' ? (asString(types ?? typings) ?? 'index') : subpath);
  return Object.entries(asRecord(typesVersions))
    .filter(([compilers]) => !compilers.startsWith('<'))
    .flatMap(([, map]) => Object.entries(asRecord(map)))
    .flatMap(([pattern, targets]) => {
      const [before = '', after] = pattern.split('*');
      const fits = after === undefined ? path === joinPath(before) : path.startsWith(before) && path.endsWith(after);
      const filling = path.slice(before.length, path.length - (after?.length ?? 0));
      // A catch-all that sends every subpath to one file does not make them exist.
      const followed = asStrings(targets).filter((one) => after === undefined || subpath === '.' || one.includes('*'));
      return fits ? followed.flatMap((target) => filesAt(files, joinPath(target.replace('*', () => filling)))) : [];
    });
}

function browserTwins(files: PackageFiles, file: string): string[] {
  return Object.entries(asRecord(files.manifest.browser))
    .filter(([from]) => withoutScriptExtension(joinPath(from)) === withoutScriptExtension(file))
    .flatMap(([, to]) => asStrings(to).flatMap((target) => withEndings(files, joinPath(target))));
}
