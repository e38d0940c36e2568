import { derived, perTree } from '../../analysis/derived.ts';
import { remember } from '../../common/collections.ts';
import { modelsIn } from './parse-schema.ts';

export interface Place {
  readonly file: string;
  readonly offset: number;
}

export interface Field extends Place {
  /** The name of its type, which for a relation is a model's. */
  readonly type: string;
}

export interface Model extends Place {
  readonly name: string;
  /** With the names of its compound keys, which a filter may use as fields. */
  readonly fields: Map<string, Field>;
}

export interface Schema {
  /** By the client's name for each: `orderLine` for `OrderLine`. */
  readonly models: ReadonlyMap<string, Model>;
  readonly files: readonly string[];
  /** A file that does not parse, and so may have more. */
  readonly broken?: string;
}

export const schemaFilesIn = perTree((tree) => tree.filesWithPath(/\.prisma$/));

export function clientNameOf(model: string): string {
  return model.charAt(0).toLowerCase() + model.slice(1);
}

/** All of a repository's schemas as one, since nothing that izri can read says which of them a client was made from. */
export const schemaOf = derived(({ project: { tree } }): Schema => {
  const files = schemaFilesIn(tree);
  const models = new Map<string, Model>();
  let broken: string | undefined;
  tree.prefetch(files);
  for (const file of files) {
    const text = tree.readAsPremise(file);
    const declared = text === undefined ? undefined : modelsIn(text);
    if (!declared) broken = file;
    for (const { name, offset, fields } of declared ?? []) {
      const model = remember(models, clientNameOf(name), () => ({
        name,
        file,
        offset,
        fields: new Map<string, Field>(),
      }));
      for (const field of fields)
        remember(model.fields, field.name, () => ({ type: field.type, file, offset: field.offset }));
    }
  }
  return { models, files, broken };
});
