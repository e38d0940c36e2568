// A search of the text for the names in queries and in the schema. It spares a healthy file its parse, and most runs the schema's.
import { derived } from '../../analysis/derived.ts';
import { clientNameOf, schemaFilesIn } from './prisma-schema.ts';
import { meaningOfKey, NAMES_FIELDS, type Shape } from './query-fields.ts';

/** The type of each field, by the client's name for its model. */
export type SeemingModels = ReadonlyMap<string, ReadonlyMap<string, string>>;

export const seemingModelsOf = derived(({ project: { tree } }): SeemingModels => {
  const models = new Map<string, Map<string, string>>();
  const text = schemaFilesIn(tree)
    .map((file) => tree.readAsPremise(file) ?? '')
    .join('\n')
    .replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, '');
  let fields: Map<string, string> | undefined;
  for (const [, word = '', next = '', opens, named, parts] of text.matchAll(DECLARATION)) {
    if (opens) fields = /^(model|view)$/.test(word) ? new Map() : undefined;
    if (!opens) fields?.set(named ?? parts?.replace(/\s/g, '').replaceAll(',', '_') ?? word, clientNameOf(next));
    else if (fields && !models.has(clientNameOf(next))) models.set(clientNameOf(next), fields);
  }
  return models;
});

/** The head of a block, a field, or a compound key. */
const DECLARATION = /^[ \t]*(?:(\w+)[ \t]+(\w+)([ \t]*\{)?|@@(?:id|unique)\((?:.*\bname:\s*"(\w+)"|\[([\w, ]+)\]))/gm;

/** A comment, a key, a string, or a mark that gives an expression its structure. */
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|(?:([\w$]+)|['"]([\w$]+)['"])(?=\s*(?:[:,}]|\/[/*]))|[\w$]+|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`|\.\.\.|[{}[\](),/]/g;
const LONGEST_QUERY = 20_000;

/** Where in a query an expression stands. Nothing where its keys are no fields. */
type Place = { readonly model: string; readonly shape: Shape } | undefined;

/** Whether every key of the arguments that start at an offset is Prisma's own, or a field. */
export function seemsToNameFields(text: string, start: number, model: string, models: SeemingModels): boolean {
  const open: { place: Place; isObject: boolean }[] = [{ place: { model, shape: 'arguments' }, isObject: false }];
  let place = open[0]?.place;
  let isAtKey = false;
  for (TOKEN.lastIndex = start; TOKEN.lastIndex < start + LONGEST_QUERY;) {
    const [token, bare, quoted] = TOKEN.exec(text) ?? [];
    // A slash may start a pattern, whose brackets need not be in pairs.
    if (
      token === undefined ||
      (token === '/' && /[(,:=]\s*\/$/.test(text.slice(TOKEN.lastIndex - 10, TOKEN.lastIndex)))
    )
      return false;
    if (token.startsWith('/')) continue;
    const key = isAtKey ? (bare ?? quoted) : undefined;
    if (key !== undefined && place) {
      if (NAMES_FIELDS.test(key)) return false;
      const { isField, shape } = meaningOfKey(place.shape, key);
      const related = isField ? models.get(place.model)?.get(key) : place.model;
      if (related === undefined) return false;
      place = shape && models.has(related) ? { model: related, shape } : undefined;
    } else if ('{[('.includes(token)) open.push({ place, isObject: token === '{' });
    else if ('}])'.includes(token)) place = open.pop()?.place;
    else if (token === ',') place = open.at(-1)?.place;
    if (open.length === 0) return true;
    isAtKey = token === '{' || (token === ',' && open.at(-1)?.isObject === true);
  }
  return false;
}
