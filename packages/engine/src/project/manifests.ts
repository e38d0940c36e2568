import { whyTooDeep } from '../common/brackets.ts';
import { asRecord, asString, asStrings, groupBy, memoize, once, unique } from '../common/collections.ts';
import { parseJsonObject } from '../common/json.ts';
import { childPath, folderOf, isManifest, nameOf } from '../common/paths.ts';
import type { Tree } from '../tree/tree.ts';

export const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'peerDependencies',
  'optionalDependencies',
] as const;

/** The value is left out where an escape or a comment needs a parser. */
const NAME_FIELD = /"name"(?:\s*:\s*"([^"\\]*)")?/g;

export interface Manifest {
  readonly path: string;
  readonly folder: string;
  readonly name: string | undefined;
  readonly json: Record<string, unknown>;
  /** Each declared package with its version or other spec. */
  readonly dependencies: ReadonlyMap<string, string>;
  /** Why the file could not be read whole. What it declares is then unknown. */
  readonly problem: string | undefined;
}

/** The package.json files of a tree, read on demand. */
export class Manifests {
  constructor(private readonly tree: Tree) {}

  readonly in = memoize((folder: string): Manifest | undefined => {
    const path = childPath(folder, 'package.json');
    return this.tree.isFile(path) ? readManifest(this.tree, path) : undefined;
  });

  /** The manifests in a folder and above it, nearest first. */
  readonly above = memoize((folder: string): readonly Manifest[] => {
    const outer = folder === '' ? [] : this.above(folderOf(folder));
    const own = this.in(folder);
    return own ? [own, ...outer] : outer;
  });

  private readonly paths = once((): string[] => {
    const paths = this.tree.filesWithPath(/package\.json$/).filter(isManifest);
    this.tree.prefetch(paths);
    return paths;
  });

  readonly all = once((): Manifest[] => this.paths().flatMap((path) => this.in(folderOf(path)) ?? []));

  /** The names that each text seems to hold, so that a look-up need not parse a monorepo's hundreds of manifests. */
  private readonly bySeemingName = once(() => {
    const entries = this.paths().flatMap((path) => {
      const folder = folderOf(path);
      const written = Array.from(this.tree.read(path)?.matchAll(NAME_FIELD) ?? [], ([, name]) => name);
      return unique(written.map((name) => name ?? this.in(folder)?.name)).map((name) => ({ name, folder }));
    });
    return groupBy(entries, ({ name }) => name);
  });

  /** The commands that the repository's own packages install. */
  readonly binaries = once(() => new Set(this.all().flatMap(({ json }) => binariesIn(json))));

  readonly named = memoize((name: string): readonly Manifest[] =>
    (this.bySeemingName().get(name) ?? [])
      .flatMap(({ folder }) => this.in(folder) ?? [])
      .filter((manifest) => manifest.name === name),
  );
}

export function readManifest(tree: Tree, path: string): Manifest {
  const text = tree.readOrExplain(path);
  const refusal = typeof text === 'string' ? whyTooDeep(text) : text.reason;
  const { value: json, problem } =
    typeof text === 'string' && !refusal ? parseJsonObject(text) : { value: {}, problem: refusal };
  const dependencies = new Map<string, string>();
  // A peer's range says less about what gets installed than the same name does in another field.
  for (const field of ['peerDependenciesMeta', ...DEPENDENCY_FIELDS]) {
    for (const [name, spec] of Object.entries(asRecord(json[field]))) {
      if (field !== 'peerDependencies' || !dependencies.get(name)) dependencies.set(name, asString(spec) ?? '');
    }
  }
  return { path, folder: folderOf(path), name: asString(json.name), json, dependencies, problem };
}

export interface PackageSpecifier {
  readonly name: string;
  /** `.` or `./rest`, as in an exports map. */
  readonly subpath: string;
}

/** Splits a bare specifier. Returns nothing when npm could hold no package of that name. */
export function parsePackageSpecifier(specifier: string): PackageSpecifier | undefined {
  const [, name, rest] = /^((?:@[a-z\d][\w.-]*\/[\w.-]+)|[a-z\d][\w.-]*)(\/.*)?$/i.exec(specifier) ?? [];
  return name === undefined ? undefined : { name, subpath: rest && rest !== '/' ? `.${rest}` : '.' };
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@([^/]+)\//, '$1__')}`;
}

/** The commands that a package installs. */
export function binariesIn({ name, bin }: Record<string, unknown>): string[] {
  const names = typeof bin === 'string' ? asStrings(name) : Object.keys(asRecord(bin));
  return names.map(nameOf);
}

/** Splits `name@rest`. The rest is empty where there is none. */
export function splitAtVersion(written: string): [name: string, rest: string] {
  const at = written.indexOf('@', 1);
  return at < 0 ? [written, ''] : [written.slice(0, at), written.slice(at + 1)];
}

export function isPackageName(name: string): boolean {
  return parsePackageSpecifier(name)?.name === name;
}
