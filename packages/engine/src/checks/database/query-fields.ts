// Which keys of a Prisma query are the names of fields, and of which model.
import type { Node } from 'oxc-parser';
import { keyOf, stringOf, unwrap } from '../../syntax/ast.ts';
import { type ImportedName, insideQuotes } from '../../syntax/facts.ts';
import { clientNameOf, type Model, type Schema } from './prisma-schema.ts';

export interface FieldUse extends ImportedName {
  readonly model: Model;
}

export type Shape = 'arguments' | 'filter' | 'relationFilter' | 'selection' | 'order' | 'data' | 'nestedWrite';

interface Rules {
  /** The keys that are Prisma's own, each with the shape of its value. */
  readonly keys: Readonly<Record<string, Shape>>;
  /** Set where any other key is a field. It is the shape of the value, if that field is a relation. */
  readonly relation?: Shape;
}

/** The arguments whose values, and not their keys, are fields. */
export const NAMES_FIELDS = /^(by|distinct)$/;

const LOGIC = { AND: 'filter', OR: 'filter', NOT: 'filter' } as const;
const SHAPES: Readonly<Record<Shape, Rules>> = {
  arguments: {
    keys: {
      where: 'filter',
      cursor: 'filter',
      select: 'selection',
      include: 'selection',
      omit: 'selection',
      _sum: 'selection',
      _avg: 'selection',
      _min: 'selection',
      _max: 'selection',
      orderBy: 'order',
      data: 'data',
      create: 'data',
      update: 'data',
    },
  },
  filter: { keys: LOGIC, relation: 'relationFilter' },
  relationFilter: {
    keys: { ...LOGIC, is: 'filter', isNot: 'filter', some: 'filter', every: 'filter', none: 'filter' },
    relation: 'relationFilter',
  },
  selection: { keys: { _count: 'arguments' }, relation: 'arguments' },
  order: { keys: {}, relation: 'order' },
  data: { keys: {}, relation: 'nestedWrite' },
  nestedWrite: {
    keys: {
      create: 'data',
      connect: 'filter',
      createMany: 'arguments',
      connectOrCreate: 'arguments',
      upsert: 'arguments',
    },
  },
};

/** Whether a key is a field's name, and the shape of its value. For a field, that holds only if it is a relation. */
export function meaningOfKey(within: Shape, key: string): { isField: boolean; shape?: Shape } {
  const { keys, relation } = SHAPES[within];
  if (Object.hasOwn(keys, key)) return { isField: false, shape: keys[key] };
  // `_count` and its like are Prisma's too.
  return relation && !key.startsWith('_') ? { isField: true, shape: relation } : { isField: false };
}

export function fieldsUsedIn(
  wrapped: Node | null | undefined,
  model: Model,
  schema: Schema,
  shape: Shape = 'arguments',
): FieldUse[] {
  const node = wrapped && unwrap(wrapped);
  const within = (...parts: (Node | null)[]): FieldUse[] =>
    parts.flatMap((part) => fieldsUsedIn(part, model, schema, shape));
  if (node?.type === 'ArrayExpression') return within(...node.elements);
  if (node?.type === 'SpreadElement') return within(node.argument);
  if (node?.type === 'ConditionalExpression') return within(node.consequent, node.alternate);
  if (node?.type === 'LogicalExpression') return within(node.right);
  if (node?.type !== 'ObjectExpression') return [];
  return node.properties.flatMap((property) => {
    if (property.type !== 'Property') return within(property);
    const name = keyOf(property);
    if (name === undefined) return [];
    if (shape === 'arguments' && NAMES_FIELDS.test(name)) return fieldsListedIn(property.value, model);
    const { isField, shape: inner } = meaningOfKey(shape, name);
    if (!isField) return inner ? fieldsUsedIn(property.value, model, schema, inner) : [];
    const related = schema.models.get(clientNameOf(model.fields.get(name)?.type ?? ''));
    const { start, end } = property.key.type === 'Identifier' ? property.key : insideQuotes(property.key);
    return [{ name, model, start, end }, ...(related ? fieldsUsedIn(property.value, related, schema, inner) : [])];
  });
}

function fieldsListedIn(wrapped: Node, model: Model): FieldUse[] {
  const list = unwrap(wrapped);
  return (list.type === 'ArrayExpression' ? list.elements : [list]).flatMap((item) => {
    const name = stringOf(item);
    return item && name !== undefined ? { name, model, ...insideQuotes(unwrap(item)) } : [];
  });
}
