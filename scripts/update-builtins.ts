// Writes the table of what Node's built-ins export, from real Node programs and from their type declarations.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import ts from 'typescript';

const TABLE = 'packages/engine/src/packages/node-builtins.json';

/** Runs in each Node. Older ones leave the modules that need the `node:` prefix out of their list. */
const LIST_EXPORTS = `
  const modules = {};
  for (const listed of [...require('node:module').builtinModules, 'test', 'test/reporters', 'sea', 'sqlite']) {
    const name = listed.replace('node:', '');
    try {
      const names = (modules[name] = []);
      for (let value = require('node:' + name); value; value = Object.getPrototypeOf(value))
        if (value !== Object.prototype && value !== Function.prototype) names.push(...Object.getOwnPropertyNames(value));
    } catch {
      delete modules[name];
    }
  }
  require('node:fs').writeSync(1, JSON.stringify({ version: process.versions.node, modules }));`;

const { values } = parseArgs({
  options: {
    node: { type: 'string', multiple: true },
    types: { type: 'string', multiple: true },
    'old-types': { type: 'string', multiple: true },
  },
});
if (!values.node !== !values.types || !(values.node ?? values['old-types'])) {
  console.error(`Usage: npm run update:builtins -- [--node PROGRAM… --types FOLDER…] [--old-types FOLDER…]
Each FOLDER is a copy of @types/node. Give the oldest first. The part of the table that is left out stays as it is.`);
  process.exit(2);
}

type Names = Map<string, Set<string>>;
const table = JSON.parse(fs.readFileSync(TABLE, 'utf8')) as {
  versions: string[];
  modules: Record<string, string>;
  removed?: Record<string, string>;
};
const modules: Names = new Map();
const add = (module: string, names: readonly string[], to = modules): void =>
  void to.set(module, new Set([...(to.get(module) ?? []), ...names.filter((name) => /^[\w$]+$/.test(name))]));

const versions = values.node?.map((node) => {
  // Some names are there only behind a flag.
  const help = execFileSync(node, ['--help'], { encoding: 'utf8' });
  const flags = help.match(/--experimental-(vm-modules|sqlite|quic|ffi|vfs|stream-iter|test-module-mocks)\b/g) ?? [];
  const output = execFileSync(node, [...flags, '--no-warnings', '-e', LIST_EXPORTS], { encoding: 'utf8' });
  const listed = JSON.parse(output) as { version: string; modules: Record<string, string[]> };
  for (const [module, names] of Object.entries(listed.modules)) add(module, names);
  return listed.version;
});

if (versions) {
  for (const folder of values.types ?? []) addTypes(folder, modules);
  Object.assign(table, { versions, modules: asRows(modules) });
}
if (values['old-types']) {
  const old: Names = new Map();
  for (const folder of values['old-types']) addTypes(folder, old);
  for (const [module, names] of old) {
    for (const name of table.modules[module]?.split(' ') ?? names) names.delete(name);
    if (names.size === 0) old.delete(module);
  }
  table.removed = asRows(old);
}
fs.writeFileSync(TABLE, `${JSON.stringify(table, null, 2)}\n`);

function addTypes(folder: string, to: Names): void {
  const checker = ts.createProgram([join(folder, 'index.d.ts')], { types: [] }).getTypeChecker();
  // Old versions have no `node:` prefix.
  for (const module of checker.getAmbientModules().filter(({ name }) => to !== modules || name.startsWith('"node:'))) {
    const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
    const properties = whole ? checker.getPropertiesOfType(checker.getTypeOfSymbol(whole)) : [];
    const names = [...checker.getExportsOfModule(module), ...properties].map(({ name }) => name);
    add(module.name.replace(/^"(node:)?|"$/g, ''), names, to);
  }
}

function asRows(names: Names): Record<string, string> {
  return Object.fromEntries(
    [...names.keys()].sort().map((name) => [name, [...(names.get(name) ?? [])].sort().join(' ')]),
  );
}
