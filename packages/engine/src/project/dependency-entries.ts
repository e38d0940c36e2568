import { createRequire } from 'node:module';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type PackageArg from 'npm-package-arg';

import { once } from '../common/collections.ts';
import type { Span } from '../common/text.ts';
import { DEPENDENCY_FIELDS, type Manifest, parsePackageSpecifier } from './manifests.ts';
import type { Project } from './project.ts';

/** One dependency in a package.json. The span is its key, or for an `npm:` alias the package that it names. */
export interface DependencyEntry extends Span {
  readonly key: string;
  readonly spec: string;
  /** The package that would be installed from a registry. Nothing for a path, a git URL or a workspace. */
  readonly registryName: string | undefined;
}

const packageArg = once(() => createRequire(import.meta.url)('npm-package-arg') as typeof PackageArg);

/** The usual spec, which is told from the rest without loading npm's parser. */
const isRangeOrTag = (spec: string): boolean => /^(?!\.)[\w .^~<>=*|+-]*$/.test(spec) && !/\.(tgz|tar|gz)$/.test(spec);

export function dependencyEntries(project: Project, manifest: Manifest): DependencyEntry[] {
  const text = project.tree.read(manifest.path) ?? '';
  const root = parseTree(text, [], { allowTrailingComma: true });
  const properties = DEPENDENCY_FIELDS.flatMap((field) => (root && findNodeAtLocation(root, [field])?.children) ?? []);
  const entries = new Map<string, DependencyEntry>();
  for (const { type, children: [keyNode, valueNode] = [] } of properties) {
    const key: unknown = keyNode?.value;
    if (type !== 'property' || !keyNode || !valueNode || typeof key !== 'string' || entries.has(key)) continue;
    const spec = project.workspaces.expandCatalog(key, manifest);
    const registryName = registryNameOf(key, spec);
    const alias =
      registryName !== undefined && registryName !== key
        ? text.slice(valueNode.offset, valueNode.offset + valueNode.length).indexOf(`npm:${registryName}`)
        : -1;
    const start = alias < 0 ? keyNode.offset + 1 : valueNode.offset + alias + 'npm:'.length;
    const end = alias < 0 ? keyNode.offset + keyNode.length - 1 : start + (registryName?.length ?? 0);
    entries.set(key, { key, spec, registryName, start, end });
  }
  return [...entries.values()];
}

function registryNameOf(key: string, spec: string): string | undefined {
  // Yarn writes `npm:^1.0.0` for a plain range, and wraps a patched package's own spec.
  const patched = /^patch:(?:@[^/]+\/)?[^@]+@([^#]*)/.exec(spec)?.[1];
  if (patched !== undefined) return registryNameOf(key, patched.replace(/%3A/gi, ':').replace(/%5E/gi, '^'));
  if (isRangeOrTag(spec.replace(/^npm:(?=[\d^~<>=*])/, ''))) return key;
  if (/^(workspace|link|portal|catalog):/.test(spec) || !parsePackageSpecifier(key)) return undefined;
  try {
    const parsed = packageArg().resolve(key, spec);
    if (parsed.type === 'alias') return (parsed as PackageArg.AliasResult).subSpec.name ?? undefined;
    return parsed.registry ? key : undefined;
  } catch {
    // npm refuses the protocols of other package managers, none of which leads to its registry.
    return undefined;
  }
}
