import { whyTooDeep } from '../common/brackets.ts';
import { jsonTreeOf } from '../common/json.ts';
import { folderOf, isManifest, nameOf } from '../common/paths.ts';
import { withUnixBreaks } from '../common/text.ts';
import { parseYamlDocuments } from '../common/yaml.ts';
import { GITLAB_PIPELINE, isAction, isWorkflow } from '../project/ci-files.ts';
import type { Project } from '../project/project.ts';
import { dockerfileSnippets } from './dockerfile.ts';
import { guideSnippets, isAgentFile } from './guides.ts';
import type { Snippet } from './snippet.ts';
import { gitlabSnippets, workflowSnippets } from './workflows.ts';

type SnippetReader = (path: string, text: string, project: Project) => Snippet[];

/** Text without which a file has no command that izri judges. */
const COMMAND_CLUE = /\b(?:p?np[mx]|pnx?|yarn|bunx?|run-[sp]|npm-run-all2?|concurrently|turbo)\s|\bnode\s+--run\b/;

const DOCKERFILE = /^(Docker|Container)file([.-][\w.-]+)?$|\.[Dd]ockerfile$/;
const SHELL_SCRIPT = /\.(sh|bash|zsh)$|(^|\/)\.(husky|githooks)\/[a-z-]+$/;
/** These tell of the past, in which other scripts and versions existed. */
const HISTORY = /^(change-?log|changes|history|release[-_]?notes|releases)\b/i;

export function holdsCommands(path: string): boolean {
  return readerOf(path) !== undefined;
}

/** Why a file's commands are not read. */
export function refusalToRead(path: string, text: string): string | undefined {
  if (!COMMAND_CLUE.test(text)) return undefined;
  return whyTooDeep(text) ?? (/\.ya?ml$/.test(path) && !parseYamlDocuments(text) ? 'is not valid YAML' : undefined);
}

export function snippetsOf(path: string, text: string, project: Project): Snippet[] {
  return COMMAND_CLUE.test(text) ? (readerOf(path)?.(path, text, project) ?? []) : [];
}

function readerOf(path: string): SnippetReader | undefined {
  if (/\.([cm]?[jt]sx?|png|svg|css)$/.test(path)) return undefined;
  const name = nameOf(path);
  if (isManifest(path)) return scriptSnippets;
  if (/\.(mdx?|markdown)$/i.test(name) || isAgentFile(path)) return HISTORY.test(name) ? undefined : guideSnippets;
  if (isWorkflow(path) || isAction(path)) return workflowSnippets;
  if (path === GITLAB_PIPELINE) return gitlabSnippets;
  if (SHELL_SCRIPT.test(path)) return shellSnippets;
  return isDockerfile(path) ? dockerfileSnippets : undefined;
}

export function isDockerfile(path: string): boolean {
  return DOCKERFILE.test(nameOf(path)) && !path.endsWith('ignore');
}

export function scriptSnippets(path: string, text: string): Snippet[] {
  const fields = jsonTreeOf(text)?.children ?? [];
  const scripts = fields.findLast(({ children }) => children?.[0]?.value === 'scripts')?.children?.[1];
  return (scripts?.children ?? []).flatMap(({ children: [key, value] = [] }): Snippet | [] => {
    // A key such as `//` holds a comment.
    if (typeof value?.value !== 'string' || !/^\.?[\w@]/.test(String(key?.value))) return [];
    const place = { folder: folderOf(path) };
    return { code: value.value, start: value.offset + 1, end: value.offset + value.length - 1, place };
  });
}

/** git starts a hook at the root. Any other script may be started anywhere. */
function shellSnippets(path: string, text: string): Snippet[] {
  const place = /^\.(husky|githooks)\//.test(path) ? { folder: '' } : 'somewhere';
  return [{ code: withUnixBreaks(text), start: 0, end: text.length, place }];
}
