import type { Node } from 'oxc-parser';
import type { Sides } from '../../analysis/changed-file.ts';
import { sourcesWith } from '../../analysis/derived.ts';
import { malformedFile } from '../../common/mishap.ts';
import { nearest } from '../../common/nearest.ts';
import { folderOf } from '../../common/paths.ts';
import { escapeRegExp, listOf, matchesOf } from '../../common/text.ts';
import { didYouMean } from '../../findings/observation.ts';
import { dottedName, keyOf, unwrap, visitAround } from '../../syntax/ast.ts';
import type { ImportedName } from '../../syntax/facts.ts';
import type { Check, Clues } from '../check.ts';
import type { FileContext } from '../file-context.ts';
import { type Answer, type Glance, glanceAt, isLiveSource, lookUpCheck } from '../look-up.ts';
import { lineAbove } from '../source-file.ts';
import { clientNameOf, type Place, type Schema, schemaFilesIn, schemaOf } from './prisma-schema.ts';
import { fieldsUsedIn } from './query-fields.ts';
import { seemingModelsOf, seemsToNameFields } from './seeming-names.ts';

const OWN_METHODS = 'find(?:Unique|First)(?:OrThrow)?|findMany|(?:create|update)Many(?:AndReturn)?';
const METHODS = `${OWN_METHODS}|deleteMany|create|update|upsert|delete|count|aggregate|groupBy`;
const METHOD = new RegExp(`^(?:${METHODS})$`);
const OWN_METHOD = new RegExp(`^(?:${OWN_METHODS})$`);
const QUERY_CLUE = new RegExp(String.raw`\.(?:${METHODS})\(`, 'g');
const CLIENT = /prisma\w*(\.client)?$/i;
/** Other libraries' clients have these names too. */
const MAYBE_CLIENT = /(^|\.)(db|tx|trx|database|client|transaction)$/;
const OTHER_CLIENTS = /^(drizzle-orm|sequelize|typeorm|dexie|@mswjs\/data)$/;
const QUERY = new RegExp(String.raw`\.(?:${METHODS})\((?<=([\w$]+)(?: as \w+\))?[\s!?]*\.([\w$]+)[\s!?]*\.\w+\()`, 'g');

export const databaseNameMissing: Check = lookUpCheck({
  name: 'database',
  reports: ['database_name_missing'],
  files: isLiveSource,
  atRisk: lostNames,
  glance,
  judge: (file) => {
    const schema = schemaOf(file.analysis, '');
    const answers: Answer[] = [];
    for (const { program, code } of file.syntax()) {
      visitAround(program, code, QUERY_CLUE, (call) => {
        const callee = call.type === 'CallExpression' ? unwrap(call.callee) : undefined;
        if (call.type !== 'CallExpression' || callee?.type !== 'MemberExpression' || callee.optional) return;
        const [method = '', delegate] = [keyOf(callee), unwrap(callee.object)];
        if (delegate.type !== 'MemberExpression' || delegate.computed || !METHOD.test(method)) return;
        const { object, property } = delegate;
        // The client also answers to a model's own name, though its types do not.
        const written = keyOf(delegate) ?? '';
        const name = schema.models.has(clientNameOf(written)) ? clientNameOf(written) : written;
        const model = schema.models.get(name);
        const client = dottedName(object) ?? keyOf(unwrap(object)) ?? '';
        const isClient =
          CLIENT.test(client) ||
          (MAYBE_CLIENT.test(client) &&
            usesPrisma(file) &&
            (OWN_METHOD.test(method) ||
              ((model !== undefined || hasQueryKeys(call.arguments[0])) && !client.endsWith('client'))));
        if (!isClient || name.startsWith('$')) return;
        const use = { name, start: property.start, end: property.end };
        answers.push(
          judgeName(file, schema, use, { owner: 'The Prisma schema', kind: 'model', known: schema.models }, call.start),
        );
        for (const field of model ? fieldsUsedIn(call.arguments[0], model, schema) : []) {
          const among = { owner: `The model ${field.model.name}`, kind: 'field', known: field.model.fields };
          answers.push(judgeName(file, schema, field, among, call.start));
        }
      });
    }
    return answers;
  },
});

function glance({ analysis, project, text }: FileContext): Glance {
  if (schemaFilesIn(project.tree).length === 0) return 'nothing';
  const queries = matchesOf(QUERY, text).filter(([, client = '']) => CLIENT.test(client) || MAYBE_CLIENT.test(client));
  return glanceAt(queries, ({ 0: method, 2: model = '', index }) => {
    const models = seemingModelsOf(analysis, '');
    return models.has(model) && seemsToNameFields(text, index + method.length, model, models);
  });
}

function usesPrisma({ project, path }: FileContext): boolean {
  const names = project.manifests.above(folderOf(path)).flatMap(({ dependencies }) => [...dependencies.keys()]);
  return names.some((name) => /prisma|\/(db|database)$/.test(name)) && !names.some((name) => OTHER_CLIENTS.test(name));
}

function hasQueryKeys(argument: Node | undefined): boolean {
  return (
    argument?.type === 'ObjectExpression' && argument.properties.some((one) => /^(where|data)$/.test(keyOf(one) ?? ''))
  );
}

interface Among {
  readonly owner: string;
  readonly kind: string;
  readonly known: ReadonlyMap<string, Place>;
}

function judgeName(
  file: FileContext,
  schema: Schema,
  { name, start, end }: ImportedName,
  { owner, kind, known }: Among,
  statementStart: number,
): Answer {
  const place = known.get(name);
  if (place) return { start, end, subject: name, target: place.file, offset: place.offset };
  const { broken } = schema;
  if (broken !== undefined)
    return {
      start,
      subject: name,
      reason: `izri cannot parse ${broken}`,
      mishap: malformedFile(broken, 'cannot be parsed'),
    };
  const reason = whyClientMayHaveIt(file, name, start);
  if (reason) return { start, subject: name, reason };
  const suggestion = nearest(name, known.keys());
  const files = [...new Set(Array.from(known.values(), (one) => one.file))];
  return {
    category: 'database_name_missing',
    subject: name,
    within: owner,
    message: `${owner} has no ${kind} '${name}'.${didYouMean(suggestion)}`,
    evidence: {
      tool: 'prisma-schema',
      observed: `in ${listOf(files, 2) || listOf(schema.files, 2)}, its ${kind}s are ${listOf([...known.keys()].sort(), 20) || 'none'}`,
    },
    suggestion,
    start,
    end,
    statementStart,
  };
}

function whyClientMayHaveIt(file: FileContext, name: string, start: number): string | undefined {
  if (lineAbove(file.text, start).includes('@ts-expect-error')) return 'a comment expects it not to exist';
  const definesIt = new RegExp(String.raw`\b${escapeRegExp(name)}\s*(:\s*\{\s*(needs|compute)\b|\(\)\s*\{)`);
  const extension = sourcesWith(file.analysis, '', /\$extends\(|defineExtension\(|extends PrismaClient/).find((path) =>
    definesIt.test(file.read(path) ?? ''),
  );
  return extension && `${extension} may add it to the client`;
}

/** The models and fields that a change takes out of the schema. */
function lostNames({ change, analysis, base }: Sides): Clues {
  const edited = [...change.touched.keys(), ...change.removed.keys()].some((path) => path.endsWith('.prisma'));
  if (!edited) return { words: [] };
  const { models } = schemaOf(analysis, '');
  const words = [...schemaOf(base(), '').models].flatMap(([name, { fields }]) => {
    const kept = models.get(name)?.fields;
    return kept ? [...fields.keys()].filter((field) => !kept.has(field)) : `.${name}`;
  });
  return { words };
}
