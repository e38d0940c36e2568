// The old form of a file does not load beside the rest of a change that moved what it imports to another module.
import type { ImportDeclaration, ImportDeclarationSpecifier } from 'oxc-parser';
import type { ChangedFiles } from '../analysis/changed-files.ts';
import { isSourceFile } from '../common/paths.ts';
import { parseFile } from '../syntax/read-facts.ts';
import { runtimeShapeOfFile } from '../syntax/runtime-shape.ts';

/** The module from which a specifier is to be imported. */
type SourceOf = (specifier: ImportDeclarationSpecifier, statement: ImportDeclaration) => string;

/** The file's text at the base, with each moved name taken from its new place. Nothing where none has moved. */
export function withMovedImports(file: string, changed: ChangedFiles): string | undefined {
  const before = isSourceFile(file) ? changed.textBefore(file) : undefined;
  if (before === undefined) return undefined;
  const now = new Map(
    importsIn(file, changed.textOf(file)).flatMap(({ specifiers, source }) =>
      specifiers.map((one) => [nameOf(one), source.value] as const),
    ),
  );
  const sourceOf: SourceOf = (specifier, { source }) => {
    const name = nameOf(specifier);
    if (name === undefined) return source.value;
    const next = now.get(name) ?? source.value;
    return next !== source.value && hasLeft(name, source.value, file, changed) ? next : source.value;
  };
  const affected = importsIn(file, before).filter((statement) =>
    statement.specifiers.some((one) => sourceOf(one, statement) !== statement.source.value),
  );
  if (affected.length === 0) return undefined;
  return replaced(before, affected, (statement) => oneForEachName(statement, before, sourceOf).join(' '));
}

/** Whether the file's only change is to import some names from where they have moved to. */
export function onlyFollowsMove(file: string, changed: ChangedFiles): boolean {
  const old = withMovedImports(file, changed);
  const shape = old === undefined ? undefined : shapeOf(file, old);
  return shape !== undefined && shape === shapeOf(file, changed.textOf(file));
}

/** An import that never worked is a fault which the change mends. */
function hasLeft(name: string, specifier: string, file: string, { analysis, base, change }: ChangedFiles): boolean {
  const [had, has] = [[base(), change.touched.get(file) ?? file] as const, [analysis, file] as const].map(
    ([{ resolver, exports }, importer]) => {
      const resolution = resolver.resolve(specifier, importer);
      return resolution.kind === 'file' ? resolution.files.some((one) => exports.has(one, name)) : undefined;
    },
  );
  return had === true && has === false;
}

/** The same for texts that differ only in how their imports are grouped and ordered. */
function shapeOf(file: string, text: string): string | undefined {
  const statements = importsIn(file, text).filter(({ specifiers }) => specifiers.length > 0);
  const imports = statements.flatMap((statement) => oneForEachName(statement, text, () => statement.source.value));
  const sorted = imports.sort().join(' ');
  return runtimeShapeOfFile(
    file,
    replaced(text, statements, (statement) => (statement === statements[0] ? sorted : '')),
  );
}

function oneForEachName(statement: ImportDeclaration, text: string, sourceOf: SourceOf): string[] {
  const attributes = text.slice(statement.source.end, statement.end).replace(/;$/, '');
  return statement.specifiers.map((specifier) => {
    const written = text.slice(specifier.start, specifier.end);
    const clause = specifier.type === 'ImportSpecifier' ? `{ ${written} }` : written;
    return `import ${clause} from ${JSON.stringify(sourceOf(specifier, statement))}${attributes};`;
  });
}

function replaced(
  text: string,
  statements: readonly ImportDeclaration[],
  textOf: (statement: ImportDeclaration) => string,
): string {
  return statements.reduceRight((rest, one) => rest.slice(0, one.start) + textOf(one) + rest.slice(one.end), text);
}

function importsIn(file: string, text: string): ImportDeclaration[] {
  return parseFile(file, text)
    .flatMap(({ program }) => program.body.filter((node) => node.type === 'ImportDeclaration'))
    .filter(({ importKind }) => importKind !== 'type');
}

function nameOf(specifier: ImportDeclarationSpecifier): string | undefined {
  return specifier.type === 'ImportSpecifier' && specifier.imported.type === 'Identifier'
    ? specifier.imported.name
    : undefined;
}
