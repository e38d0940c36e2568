import { type MarkdownToken, parseMarkdown } from '../common/markdown.ts';
import { LineMap } from '../common/text.ts';
import type { Project } from '../project/project.ts';
import type { Snippet } from './snippet.ts';

const AGENT_FILE =
  /(^|\/)((AGENTS?|CLAUDE|GEMINI|copilot-instructions|[^/]+\.instructions)(\.local)?\.md|\.(cursor|windsurf|cline)rules|\.(cursor|windsurf|claude)\/rules\/.+\.mdc?|\.clinerules\/.+\.md)$/;
/** A plan runs the scripts that it proposes, a prompt those of any project, and a post or an old version's page those of its day. */
const PLAN =
  /(^|[/_ .-])(plan(ning)?|roadmap|proposal|rfc|adr|prd|spec|todo|blog|prompt)s?[\d/_ .-]|(^|\/)(v|version-)\d+\.[\d.x]+\//i;
const SHELL_LANGUAGE =
  /^(|(ba|z|fi)?sh|shell(script)?|(sh|shell)-?session|console|terminal|cmd|bat|powershell|pwsh|ps1)$/i;
const READERS_PROJECT =
  /\b(your( own| new)?|(generated|scaffolded|newly created)) (app|application|project|package\.json)\b/i;
const WARNING = /^[^#\n]*#.*(❌|\b(wrong|bad|don't|do not|never|before|old)\b)/im;
const FORBIDDING =
  /\b(forbidden|banned|prohibited|disallowed|not allowed|(do not|don't|never|not to) (run|use)|to avoid|anti-?patterns?)\b/i;
const LONGEST_SENTENCE = 1000;
const PROMPT = /^\s*[$%❯] +/;
const MANAGER = /\b(?:p?np[mx]|pnx?|yarn|bunx?)\b|--run/g;
const COMMAND_LINE = /\b(?:p?np[mx]|pnx?|yarn|bunx?|cd|git clone|node --run)\b/;
/** A sentence that forbids a command, tells of the past, or only gives an instance of its kind. */
const NOT_AN_INSTRUCTION =
  /\b(not|never|no|avoid|instead|rather|without|removed|deprecated|old|former(ly)?|was|if|unless|e\.g|such as|like|example|will|todo)\b|n't|❌/i;

/** Files that coding agents take as instructions. */
export function isAgentFile(path: string): boolean {
  return AGENT_FILE.test(path);
}

/** The shell blocks of a Markdown file, and in an agent's instructions also the commands inside sentences. */
export function guideSnippets(path: string, text: string, project: Project): Snippet[] {
  const { tokens, lines } = blocksUpToLastCommand(text);
  const forAgents = isAgentFile(path);
  const snippets: Snippet[] = [];
  let place: Snippet['place'] = PLAN.test(path) && !forAgents ? 'outside' : 'somewhere';
  /** The level of the heading under which commands are listed to be avoided. */
  let forbiddenUnder: string | undefined;
  for (const [index, token] of tokens.entries()) {
    const [first = 0, last = 0] = token.map ?? [];
    const isBlock = token.type === 'code_block' || token.type === 'fence';
    if (token.type === 'heading_open' && (forbiddenUnder === undefined || token.tag <= forbiddenUnder))
      forbiddenUnder = FORBIDDING.test(tokens[index + 1]?.content ?? '') ? token.tag : undefined;
    if (forbiddenUnder !== undefined) continue;
    if (isBlock && SHELL_LANGUAGE.test(/[\w-]*/.exec(token.info.trim())?.[0] ?? '')) {
      snippets.push(...blockSnippets(token, lines, place));
    } else if (token.type === 'inline' && forAgents) {
      const start = lines.offsetOf(first + 1);
      snippets.push(...spanSnippets(text.slice(start, lines.offsetOf(last + 1)), start));
    } else if (token.type === 'inline' && READERS_PROJECT.test(token.content) && publishesPackages(project)) {
      place = 'outside';
    }
  }
  return snippets;
}

/** Most guides install something at their top and go on for pages, so the parse ends at the next heading. */
function blocksUpToLastCommand(text: string): { tokens: MarkdownToken[]; lines: LineMap } {
  let last = 0;
  for (const { index } of text.matchAll(MANAGER)) last = index;
  const heading = text.indexOf('\n\n#', last);
  const top = heading < 0 ? text : text.slice(0, heading + '\n\n#'.length);
  const tokens = parseMarkdown(top, 'blocks');
  // Otherwise that was a comment in a code block.
  if (top === text || tokens.at(-1)?.type === 'heading_close') return { tokens, lines: new LineMap(top) };
  return { tokens: parseMarkdown(text, 'blocks'), lines: new LineMap(text) };
}

/** In an application or a template, "your app" is the repository itself. */
function publishesPackages({ manifests }: Project): boolean {
  return manifests
    .all()
    .some(({ json }) => json.private !== true && (json.main ?? json.exports ?? json.bin) !== undefined);
}

/** Each line is read by itself, because a guide mixes commands with output and placeholders that no shell accepts. */
function blockSnippets({ type, content, map }: MarkdownToken, lines: LineMap, place: Snippet['place']): Snippet[] {
  const opening = (map?.[0] ?? 0) + 1;
  const rows = content.split('\n');
  const hasPrompts = rows.some((row) => PROMPT.test(row));
  const snippets: Snippet[] = [];
  for (let index = 0; index < rows.length; index += 1) {
    const firstLine = opening + index + (type === 'fence' ? 1 : 0);
    let code = rows[index] ?? '';
    while (code.endsWith('\\') && index + 1 < rows.length) code += `\n${rows[(index += 1)] ?? ''}`;
    const isWarnedAgainst = WARNING.test(`${rows[index - 1] ?? ''} ${code}`);
    if ((hasPrompts && !PROMPT.test(code)) || !COMMAND_LINE.test(code) || isWarnedAgainst) continue;
    snippets.push({
      code: code.replace(PROMPT, ''),
      start: lines.offsetOf(firstLine),
      end: lines.offsetOf(firstLine + code.split('\n').length),
      place,
      follows: snippets.length === 0 ? 'block' : 'line',
      statementStart: lines.offsetOf(opening),
    });
  }
  return snippets;
}

function spanSnippets(paragraph: string, offset: number): Snippet[] {
  return [...paragraph.matchAll(/(?<!`)`([^`\n]+)`/g)].flatMap(({ 0: span, 1: code = '', index }): Snippet | [] => {
    const before =
      paragraph
        .slice(Math.max(index - LONGEST_SENTENCE, 0), index)
        .split(/[.!?]\s+(?=[A-Z*])|\n\s*\|/)
        .at(-1) ?? '';
    const after =
      paragraph
        .slice(index + span.length)
        .slice(0, LONGEST_SENTENCE)
        .split(/[.!?]\s|\n| [-–—] |^:/, 1)[0] ?? '';
    const sentence = `${before} ${after}`.replace(/`[^`]*`/g, '');
    if (!COMMAND_LINE.test(code) || NOT_AN_INSTRUCTION.test(sentence)) return [];
    const start = offset + index + 1;
    return { code, start, end: start + code.length, place: 'somewhere', statementStart: offset };
  });
}
