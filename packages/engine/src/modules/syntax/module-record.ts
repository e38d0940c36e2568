// The quick way to a script's imports and exports. statements.ts reads the same facts from a syntax tree.
import type { EcmaScriptModule, StaticExport, StaticImport } from 'oxc-parser';
import { type ImportedName, insideQuotes, type ModuleFacts } from '../facts.ts';

export function readModuleRecord(record: EcmaScriptModule, facts: ModuleFacts): void {
  const imported = new Set<number>();
  for (const statement of record.staticImports) imported.add(readImport(statement, facts));
  for (const statement of record.staticExports) readExport(statement, imported, facts);
}

function readImport({ start, moduleRequest, entries }: StaticImport, facts: ModuleFacts): number {
  const names: ImportedName[] = [];
  const valueBindings: string[] = [];
  for (const { importName, localName, isType } of entries) {
    const kind: string = importName.kind;
    if (kind === 'Default') names.push({ name: 'default', start: localName.start, end: localName.end });
    if (kind === 'Name')
      names.push({ name: importName.name ?? '', start: importName.start ?? 0, end: importName.end ?? 0 });
    if (!isType) valueBindings.push(localName.value);
  }
  facts.references.push({
    specifier: moduleRequest.value,
    ...insideQuotes(moduleRequest),
    statementStart: start,
    names,
    valueBindings,
    typeOnly: entries.length > 0 && valueBindings.length === 0,
  });
  return moduleRequest.start;
}

function readExport({ start, entries }: StaticExport, imported: Set<number>, facts: ModuleFacts): void {
  const names: ImportedName[] = [];
  let source;
  let typeOnly = true;
  for (const { moduleRequest, importName, exportName, isType } of entries) {
    const [importKind, exportKind]: string[] = [importName.kind, exportName.kind];
    if (exportKind !== 'None') facts.exports.names.add(exportName.name ?? 'default');
    // oxc records `import { a } from 'x'; export { a }` as a re-export too, at the import's place.
    if (!moduleRequest || imported.has(moduleRequest.start)) continue;
    source = moduleRequest;
    typeOnly &&= isType;
    if (importKind === 'AllButDefault') facts.exports.stars.push(moduleRequest.value);
    if (importKind === 'Name')
      names.push({ name: importName.name ?? '', start: importName.start ?? 0, end: importName.end ?? 0 });
  }
  if (!source) return;
  facts.references.push({
    specifier: source.value,
    ...insideQuotes(source),
    statementStart: start,
    names,
    valueBindings: [],
    typeOnly,
  });
}
