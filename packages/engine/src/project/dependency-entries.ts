import { findNodeAtLocation } from 'jsonc-parser';
import { asRecord, groupBy, once } from '../common/collections.ts';
import { jsonTreeOf } from '../common/json.ts';
import type { Span } from '../common/text.ts';
import { DEPENDENCY_FIELDS, type Manifest } from './manifests.ts';
import type { Project } from './project.ts';
import { registrySpecOf } from './registry-spec.ts';

export interface DependencyEntry {
  readonly key: string;
  readonly spec: string;
  /** The package that would be installed from a registry. Nothing for a path, a git URL or a workspace. */
  readonly registryName: string | undefined;
  /** How many of the dependency fields list it. */
  readonly listings: number;
}

export function dependencyEntries({ workspaces }: Project, manifest: Manifest): DependencyEntry[] {
  const keys = DEPENDENCY_FIELDS.flatMap((field) => Object.keys(asRecord(manifest.json[field])));
  return Array.from(
    groupBy(keys, (key) => key),
    ([key, { length: listings }]) => {
      const spec = workspaces.expandCatalog(key, manifest);
      return { key, spec, registryName: registrySpecOf(key, spec)?.name, listings };
    },
  );
}

/** Finds entries in a manifest's text: the key or, for an `npm:` alias, the package that it names. */
export function entryLocator(text: string): (entry: DependencyEntry) => Span {
  const root = once(() => jsonTreeOf(text));
  const hasEscapes = once(() => /\\[u/]/.test(text));
  return ({ key, registryName = key, listings }) => {
    // A name that is a key only in those fields needs no parse, unless an escape could hide its real place.
    const [at, ...others] = keysIn(text, key);
    if (registryName === key && at !== undefined && others.length === listings - 1 && !hasEscapes())
      return { start: at + 1, end: at + 1 + key.length };
    const tree = root();
    const [keyNode, value] =
      DEPENDENCY_FIELDS.flatMap((field) => (tree && findNodeAtLocation(tree, [field, key])?.parent) ?? []).toSorted(
        (a, b) => a.offset - b.offset,
      )[0]?.children ?? [];
    if (!keyNode || !value) return { start: 0, end: 0 };
    const start = value.offset + '"npm:'.length;
    if (registryName !== key && text.startsWith(registryName, start))
      return { start, end: start + registryName.length };
    return { start: keyNode.offset + 1, end: keyNode.offset + keyNode.length - 1 };
  };
}

/** The offsets at which a name may be a key. It is often a script's whole command too. */
function* keysIn(text: string, name: string): Generator<number> {
  const quoted = `"${name}"`;
  for (let at = text.indexOf(quoted); at >= 0; at = text.indexOf(quoted, at + 1))
    if (
      !/[,}\]]/.test(
        text
          .slice(at + quoted.length, at + quoted.length + 40)
          .trimStart()
          .charAt(0),
      )
    )
      yield at;
}
