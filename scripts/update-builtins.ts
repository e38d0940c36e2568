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
  options: { node: { type: 'string', multiple: true }, types: { type: 'string', multiple: true } },
});
if (!values.node || !values.types) {
  console.error('Usage: npm run update:builtins -- --node PROGRAM… --types FOLDER_OF_@types/node…   (oldest first)');
  process.exit(2);
}

const modules = new Map<string, Set<string>>();
const add = (module: string, names: readonly string[]): void =>
  void modules.set(module, new Set([...(modules.get(module) ?? []), ...names.filter((name) => /^[\w$]+$/.test(name))]));

const versions = values.node.map((node) => {
  // Some names are there only behind a flag.
  const help = execFileSync(node, ['--help'], { encoding: 'utf8' });
  const flags = help.match(/--experimental-(vm-modules|sqlite|quic|ffi|vfs|stream-iter|test-module-mocks)\b/g) ?? [];
  const output = execFileSync(node, [...flags, '--no-warnings', '-e', LIST_EXPORTS], { encoding: 'utf8' });
  const listed = JSON.parse(output) as { version: string; modules: Record<string, string[]> };
  for (const [module, names] of Object.entries(listed.modules)) add(module, names);
  return listed.version;
});

for (const folder of values.types) {
  const checker = ts.createProgram([join(folder, 'index.d.ts')], { types: [] }).getTypeChecker();
  for (const module of checker.getAmbientModules().filter(({ name }) => name.startsWith('"node:'))) {
    const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
    const properties = whole ? checker.getPropertiesOfType(checker.getTypeOfSymbol(whole)) : [];
    add(
      module.name.slice('"node:'.length, -1),
      [...checker.getExportsOfModule(module), ...properties].map(({ name }) => name),
    );
  }
}

const sorted = [...modules.keys()].sort().map((name) => [name, [...(modules.get(name) ?? [])].sort().join(' ')]);
fs.writeFileSync(TABLE, `${JSON.stringify({ versions, modules: Object.fromEntries(sorted) as object }, null, 2)}\n`);
