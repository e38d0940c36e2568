import { folderOf, isSourceFile } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import { CONFIG_PATH } from '../config/schema.ts';
import { didYouMean, type Remark } from '../findings/observation.ts';
import { isImportMetaBuiltin, isPlatformVariable } from '../project/env/platform-variables.ts';
import type { Project } from '../project/project.ts';
import type { EnvRead } from '../syntax/facts.ts';
import type { Check } from './check.ts';
import type { FileContext } from './file-context.ts';

export const envUndeclared: Check = {
  name: 'variable',
  reports: ['env_undeclared'],
  files: isSourceFile,
  run: (file) => {
    const reads = [...file.facts.envReads, ...staticImportsIn(file)];
    if (reads.length === 0) return [];
    const named = (need: EnvRead['need']): Set<string> =>
      new Set(reads.filter((read) => read.need === need).map(({ name }) => name));
    const [optional, required] = [named('optional'), named('required')];
    const isOptional = (name: string): boolean => optional.has(name) && !required.has(name);
    return reads.flatMap((read, index) =>
      checkRead(file, read, isOptional(read.name), [reads[index - 1], reads[index + 1]]),
    );
  },
};

/** SvelteKit's static modules export the environment's variables. */
function staticImportsIn({ facts }: FileContext): EnvRead[] {
  return facts.references
    .filter(({ specifier }) => specifier.startsWith('$env/static/'))
    .flatMap(({ names }) => names.map((imported): EnvRead => ({ ...imported, through: '$env' })));
}

function checkRead(
  file: FileContext,
  read: EnvRead,
  isOptional: boolean,
  neighbours: readonly (EnvRead | undefined)[],
): Remark[] {
  const { name, start, end } = read;
  const { env } = file.project;
  if (whyNeedsNoDeclaration(file.project, file.path, read) || env.inTemplates(name)) return [];
  // A default hides a misspelling for ever, so a near miss is reported with one too.
  const nearMiss = env.nearMissOf(name);
  const meant = neighbours.some((other) => other?.name === nearMiss && other && areAlternatives(file, read, other))
    ? undefined
    : nearMiss;
  if ((isOptional && meant === undefined) || env.find(name, file.path, { documented: meant === undefined })) return [];

  const templates = env.templatesAbove(file.path);
  const suggestion = meant ?? env.nearestAbove(file.path, name);
  const searched = templates.length > 0 ? `${listOf(templates, 4)} or any other env template` : 'any env template';
  return [
    {
      category: 'env_undeclared',
      subject: name,
      message: `Nothing in the repository declares the environment variable '${name}'.${didYouMean(suggestion)}`,
      evidence: {
        tool: 'env-declarations',
        observed: `${name} is not in ${searched}, CI or deployment config, env schema or ProcessEnv type`,
      },
      suggestion,
      start,
      end,
    },
  ];
}

/** `A_PASS || A_PASSWORD` accepts two spellings on purpose. */
function areAlternatives({ text }: FileContext, one: EnvRead, other: EnvRead): boolean {
  const between = text.slice(Math.min(one.end, other.end), Math.max(one.start, other.start));
  return /^['"\]]*\s*(\|\||\?\?)\s*[\w.['"]+$/.test(between);
}

export function whyNeedsNoDeclaration(project: Project, path: string, { name, through }: EnvRead): string | undefined {
  if (isPlatformVariable(name)) return 'the platform sets it';
  if (through === 'import.meta.env' && isImportMetaBuiltin(name)) return 'the bundler sets it';
  if (project.isKnownVariable(name)) return `${CONFIG_PATH} vouches for it`;
  const setter = project.frameworksAbove(folderOf(path)).find((framework) => framework.setsVariable(name));
  return setter && `${setter.name} sets it`;
}
