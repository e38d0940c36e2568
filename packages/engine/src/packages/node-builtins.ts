import { createRequire, isBuiltin } from 'node:module';
import { memoize } from '../common/collections.ts';
import table from './node-builtins.json' with { type: 'json' };

const MODULES: Readonly<Record<string, string>> = table.modules;
/** What the types of Node 10 to 18 had, and no supported version has. */
const REMOVED: Readonly<Record<string, string>> = table.removed;

/** The releases that `npm run update:builtins` last read. */
const MAJORS = table.versions.map((version) => parseInt(version));

export const SUPPORTED_NODES = `Node ${MAJORS.join(', ')} and their types`;

export const BUILTIN_NAMES: readonly string[] = Object.keys(MODULES);

/** The values and types of a built-in, in any supported version. Nothing for a module that none of them has. */
export const builtinExports = memoize((module: string): ReadonlySet<string> | undefined =>
  Object.hasOwn(MODULES, module) ? new Set(MODULES[module]?.split(' ')) : undefined,
);

/** Whether a project with that major version of `@types/node` may have a name that the table lacks. */
export function otherNodeMayHave(major: number, module: string, name: string): boolean {
  if (major > Math.max(...MAJORS)) return true;
  return (
    major < Math.min(...MAJORS) && Object.hasOwn(REMOVED, module) && (REMOVED[module] ?? '').split(' ').includes(name)
  );
}

/** The Node that runs izri may be newer than the table. */
export function runningNodeHas(module: string, name?: string): boolean {
  if (!isBuiltin(`node:${module}`)) return false;
  if (name === undefined) return true;
  // Loading a module may print a deprecation warning, so an older Node is not asked.
  if (parseInt(process.versions.node) < Math.max(...MAJORS)) return false;
  // izri-ignore reference_unparsed_import: always one of Node's own
  return name in (createRequire(import.meta.url)(`node:${module}`) as object);
}
