import { findNodeAtLocation } from 'jsonc-parser';
import { isMap, isNode, isScalar } from 'yaml';
import { asRecord, isRecord, once } from '../common/collections.ts';
import { jsonTreeOf } from '../common/json.ts';
import { isManifest, nameOf } from '../common/paths.ts';
import type { Span } from '../common/text.ts';
import { parseYaml } from '../common/yaml.ts';
import { DEPENDENCY_FIELDS, splitAtVersion } from './manifests.ts';
import { type RegistrySpec, registrySpecOf } from './registry-spec.ts';

type FieldPath = readonly string[];

/** One place where a file asks the registry for a version. */
export interface VersionEntry extends RegistrySpec {
  readonly role: 'dependency' | 'catalog' | 'override';
  /** The name that the version is installed under. */
  readonly key: string;
  readonly at: FieldPath;
}

const CATALOG_HOLDERS: FieldPath[] = [[], ['workspaces']];
const OVERRIDES: FieldPath[] = [['overrides'], ['resolutions'], ['pnpm', 'overrides']];

/** package.json, and the settings in which pnpm and Yarn keep catalogs and overrides. */
export function holdsVersions(path: string): boolean {
  return isManifest(path) || ['pnpm-workspace.yaml', '.yarnrc.yml'].includes(nameOf(path));
}

export function versionEntries(settings: Record<string, unknown>): VersionEntry[] {
  const tableAt = (at: FieldPath): Record<string, unknown> => at.reduce((table, key) => asRecord(table[key]), settings);
  const entry = (role: VersionEntry['role'], at: FieldPath, key: string, spec: unknown): VersionEntry[] => {
    const wanted = typeof spec === 'string' && spec !== '-' ? registrySpecOf(key, spec.trim()) : undefined;
    return wanted ? [{ name: wanted.name, range: wanted.range, role, key, at }] : [];
  };
  const listed = (role: VersionEntry['role'], at: FieldPath): VersionEntry[] =>
    Object.entries(tableAt(at)).flatMap(([key, spec]) => entry(role, [...at, key], key, spec));
  // npm nests overrides, and names the outer package itself with a dot.
  const overrides = (at: FieldPath): VersionEntry[] =>
    Object.entries(tableAt(at)).flatMap(([selector, spec]) =>
      isRecord(spec)
        ? overrides([...at, selector])
        : entry('override', [...at, selector], overriddenName(selector === '.' ? (at.at(-1) ?? '') : selector), spec),
    );
  const catalogs = CATALOG_HOLDERS.flatMap((at) => [
    [...at, 'catalog'],
    ...Object.keys(tableAt([...at, 'catalogs'])).map((name) => [...at, 'catalogs', name]),
  ]);
  return [
    ...DEPENDENCY_FIELDS.flatMap((field) => listed('dependency', [field])),
    ...catalogs.flatMap((at) => listed('catalog', at)),
    ...OVERRIDES.flatMap(overrides),
  ];
}

/** The last package of pnpm's `a@1>b@<2`, or of Yarn's `a/@scope/b`. */
function overriddenName(selector: string): string {
  const steps = (selector.split(/(?<![ |@])>(?![=\d])/).at(-1) ?? '').split('/');
  return splitAtVersion(steps.slice(steps.at(-2)?.startsWith('@') ? -2 : -1).join('/'))[0];
}

export interface EntryPlace {
  readonly key: Span;
  readonly value: Span;
}

/** Finds a key and its value in JSON or YAML, without their quotes. */
export function keyLocator(path: string, text: string): (at: FieldPath) => EntryPlace {
  const unquoted = ([start = 0, end = 0]: readonly number[] = []): Span =>
    /['"]/.test(text.charAt(start)) ? { start: start + 1, end: end - 1 } : { start, end };
  const json = once(() => jsonTreeOf(text));
  const yaml = once(() => parseYaml(text));
  const rangesOf = (at: FieldPath): (readonly number[] | undefined)[] => {
    if (path.endsWith('.json')) {
      const root = json();
      const pair = (root && findNodeAtLocation(root, [...at]))?.parent?.children ?? [];
      return pair.map(({ offset, length }) => [offset, offset + length]);
    }
    const table = yaml()?.getIn(at.slice(0, -1), true);
    const pair = isMap(table) ? table.items.find(({ key }) => isScalar(key) && key.value === at.at(-1)) : undefined;
    return [pair?.key, pair?.value].map((node) => (isNode(node) ? (node.range ?? undefined) : undefined));
  };
  return (at) => {
    const [key, value] = rangesOf(at);
    return { key: unquoted(key), value: unquoted(value) };
  };
}
