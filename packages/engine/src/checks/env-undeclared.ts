import { nearest } from '../common/nearest.ts';
import { folderOf } from '../common/paths.ts';
import { listOf } from '../common/text.ts';
import type { EnvRead } from '../modules/facts.ts';
import { isImportMetaBuiltin, isPlatformVariable } from '../project/env/platform-variables.ts';
import { didYouMean } from './observation.ts';
import type { SourceFile } from './source-file.ts';

export function checkEnvUndeclared(file: SourceFile, read: EnvRead): void {
  const { name, start, end } = read;
  const { env } = file.project;
  if (needsNoDeclaration(file, read) || env.find(name, file.path)) return;

  const templates = env.templatesAbove(file.path);
  const suggestion = nearest(
    name,
    templates.flatMap((template) => env.namesIn(template)),
  );
  const searched = templates.length > 0 ? `${listOf(templates, 4)} or any other env template` : 'any env template';
  file.observations.push({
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
  });
}

function needsNoDeclaration({ project, path }: SourceFile, { name, through }: EnvRead): boolean {
  return (
    isPlatformVariable(name) ||
    (through === 'import.meta.env' && isImportMetaBuiltin(name)) ||
    project.isKnownVariable(name) ||
    project.frameworksAbove(folderOf(path)).some((framework) => framework.setsVariable(name))
  );
}
