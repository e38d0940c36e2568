// Reads the models of one Prisma file.
import type * as Prisma from '@loancrate/prisma-schema-parser';
// The package's main entry loads seventy polyfills, which its parser does not need.
import { parsePrismaSchema } from '@loancrate/prisma-schema-parser/dist/parse.js';
import { perText } from '../../analysis/derived.ts';

export interface Declared {
  readonly name: string;
  readonly offset: number;
}

export interface DeclaredModel extends Declared {
  /** With its compound keys, which have no type. */
  readonly fields: readonly (Declared & { readonly type: string })[];
}

/**
 * Strings and line comments, which stay, and then what Prisma takes and the parser does not. Block comments and unusual
 * spaces become blanks. Letters beyond ASCII, the start of `trueValue` and an index's `where: {…}` become plain words.
 */
const UNKNOWN_SYNTAX = new RegExp(
  [
    String.raw`"(?:\\.|[^"\\\n])*"|\/\/.*`,
    String.raw`(\/\*[^]*?(?:\*\/|$)|[^\S\t\n\r ])`,
    String.raw`(\b(?:true|false)(?=\w)|[^\0-\x7f\s]+|\{(?<=:\s*\{)(?:[^{}\n]|\{[^{}\n]*\})*\})`,
  ].join('|'),
  'g',
);

/** Nothing where the text does not parse. */
export const modelsIn = perText((text): DeclaredModel[] | undefined => {
  // Stand-ins keep every offset, so names are read back from the text.
  const written = ({ location }: { location?: Prisma.SourceRange }): string =>
    text.slice(location?.start.offset, location?.end.offset);
  return declarationsIn(text)?.flatMap((declaration) => {
    if (declaration.kind !== 'model' && declaration.kind !== 'view') return [];
    const fields = declaration.members.flatMap((member) => {
      if (member.kind === 'commentBlock') return [];
      const isField = member.kind === 'field';
      const name = isField ? written(member.name) : compoundKeyOf(member, written);
      const type = isField ? typeNameOf(member.type) : undefined;
      return name === undefined
        ? []
        : { name, type: type ? written(type) : '', offset: member.location?.start.offset ?? 0 };
    });
    return { name: written(declaration.name), offset: declaration.location?.start.offset ?? 0, fields };
  });
});

function declarationsIn(text: string): Prisma.SchemaDeclaration[] | undefined {
  const plain = text.replace(UNKNOWN_SYNTAX, (whole, blank?: string, word?: string) =>
    word ? 'x'.repeat(word.length) : (blank?.replace(/[^\r\n]/g, ' ') ?? whole),
  );
  try {
    return parsePrismaSchema(plain).declarations;
  } catch {
    return undefined;
  }
}

function typeNameOf(type: Prisma.PrismaType): Prisma.NameNode | undefined {
  if (type.kind === 'typeId') return type.name;
  return type.kind === 'unsupported' ? undefined : typeNameOf(type.type);
}

/** `@@unique([a, b])` is `a_b`, unless it has a name. */
function compoundKeyOf(
  { path, args = [] }: Prisma.BlockAttribute,
  written: (node: Prisma.PathExpression) => string,
): string | undefined {
  if (!/^(id|unique)$/.test(path.value.join('.'))) return undefined;
  const named = args.find((one) => one.kind === 'namedArgument' && one.name.value === 'name');
  const values = (named ? [named] : args).map((one) => (one.kind === 'namedArgument' ? one.expression : one));
  if (named) return values[0]?.kind === 'literal' ? String(values[0].value) : undefined;
  return values
    .find((value) => value.kind === 'array')
    ?.items.map((item) =>
      item.kind === 'functionCall' ? written(item.path) : item.kind === 'path' ? written(item) : '',
    )
    .join('_')
    .replaceAll('.', '_');
}
