import { unescape } from 'node:querystring';
import { type MarkdownToken, parseMarkdown } from '../../common/markdown.ts';
import { folderOf, foldersUpFrom, isRelative, joinPath, leavesRoot } from '../../common/paths.ts';
import { LineMap, type Span } from '../../common/text.ts';
import { isAgentFile } from '../../shell/guides.ts';
import type { FileContext } from '../file-context.ts';
import { isCurrentGuide } from '../guides.ts';
import { glanceAt, spanAt } from '../look-up.ts';
import { findPath } from './judge-path.ts';
import type { NamedPath, PathReader } from './path-reader.ts';

/** The target of an inline link, of a link's definition, or of an HTML attribute, up to its fragment. */
const LINK_TARGETS = [/\]\(\s*<?/, /\]:(?<=^ {0,3}\[[^\]^\n]+\]:)[ \t]+<?/, /=["'](?<=\s(?:src|href)=.)/].map(
  ({ source }) =>
    new RegExp(String.raw`${source}(?![a-z]+:)(\/?[\w.%@][\w.%@/+-]*)(?=[#?)>"']|[ \t]+["']|[ \t]*$)`, 'gm'),
);
/** A site's generator maps a link without one of these to some page, by rules of its own. */
const FILE_ENDING =
  /\.(mdx?|png|jpe?g|gif|svg|webp|mp4|pdf|[cm]?[jt]sx?|vue|svelte|json|ya?ml|toml|sh|sql|py|go|rs|prisma|css|example)$|(^|\/)(LICEN[CS]E(\.txt)?|Dockerfile)$/;
const CODE_SPAN = /(?<!`)`((?:\.\/)?[\w.@-]+(?:\/[\w.@()[\]+-]+)+\/?)(?::\d[\d-]*)?`/g;
/** How CLAUDE.md and GEMINI.md take in another file. */
const INCLUSION = /(?<=^|\s)@((?:\.\.?\/)*[\w.-]+(?:\/[\w.-]+)*\.md)(?![\w/-])/gm;
const PLACEHOLDER =
  /path\/to\b|\.\.\.|(^|[/_.-])(your|my|some|foo|bar|xx+|yyyy|example|name|feature|new)([/_.-]|(?=[A-Z]))|[a-z]Name\b|\b(Your|My|Foo|Example|X{2,}|N{3,}|Y{4})|[A-Z]_(NAME|TYPE|ID)|[A-Z]_[A-Z]+(\/|\.(?!md))/;
/** Words that lead up to a file that is yet to be made, or that is only an instance of its kind. */
const INTRODUCES =
  /\b(creat\w+|generat\w+|outputs?|sav(e|es|ed)|writ(e|es|ten)|new|e\.g|i\.e|such as|like|examples?|put|place|instead of|rather than|not|if)\b[^,;]{0,60}$|\b(e\.g|such as|examples?|naming|(pascal|camel|kebab-|snake_)case)\b|\badd\W*$/i;
/** A sentence that forbids a file, doubts it, or tells of the past or the future. */
const NOT_A_CLAIM =
  /\b(removed?|deleted?|renamed?|moved?|replace[ds]|deprecated|propos\w+|generated|never|no|avoid|old|legacy|former(ly)?|was|(if|unless) [^,]*(exists?|present|missing)|optional|will|would|todo|planned|not (create|use|add|exist)|n't (create|use|add|exist))\b|\(new\b|❌/i;
/** What follows a path at the head of an item describes the file, so there only these words cast doubt on it. */
const DISOWNS =
  /\b(removed|deleted|renamed|moved|deprecated|generated|legacy|todo|planned|if (it )?(exists|present))\b|\((new|optional|to )|❌/i;
const RENAMING = /[./]\w*`\s*(→|->)\s*`[^`]*\w\.\w+`/;

/** The links of a guide, and in an agent's instructions also the paths inside sentences. */
export const guidePaths: PathReader = {
  files: isCurrentGuide,
  glance: (file) =>
    glanceAt([...linksIn(file), ...spansIn(file)], (named) => findPath(file.project.tree, named) !== undefined),
  read: (file) => {
    const lines = new LineMap(file.text);
    const blockAt = new Map<number, MarkdownToken>();
    for (const token of parseMarkdown(file.text, 'blocks'))
      if (token.map && /^(inline|fence|code_block)$/.test(token.type))
        for (let line = token.map[0]; line < token.map[1]; line += 1) blockAt.set(line + 1, token);
    const visible = file.text.replace(/<!--[^]*?(-->|$)|\{\/\*[^]*?(\*\/\}|$)/g, (comment) =>
      comment.replace(/./g, ' '),
    );
    const placed = (named: NamedPath, isInCode: boolean): NamedPath[] => {
      const { line, column } = lines.positionOf(named.start);
      const { type = 'inline', map } = blockAt.get(line) ?? {};
      const before = lines.line(line).slice(0, column - 1);
      const isInSpan = (before.match(/`+/g)?.length ?? 0) % 2 === 1;
      if (type !== 'inline' || visible[named.start] === ' ' || isInSpan !== isInCode) return [];
      return [{ ...named, statementStart: lines.offsetOf((map?.[0] ?? line - 1) + 1) }];
    };
    const spans = spansIn(file).filter((span) => isClaim(lines, span));
    return [...linksIn(file).flatMap((link) => placed(link, false)), ...spans.flatMap((span) => placed(span, true))];
  },
};

function linksIn({ path: guide, text, project }: FileContext): NamedPath[] {
  const folder = folderOf(guide);
  const patterns = /(^|\/)(CLAUDE|GEMINI)\.md$/.test(guide) ? [...LINK_TARGETS, INCLUSION] : LINK_TARGETS;
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.flatMap(({ 0: whole, 1: written = '', index }): NamedPath | [] => {
    const path = unescape(written);
    // On a code host, `../../issues` leads to the repository's other pages.
    if (leavesRoot(joinPath(folder, path)) || /^(\.\.\/)+(blob|tree|raw|wiki|actions|releases)\//.test(path)) return [];
    const isFolder = /(^|\/)readme\.md$/i.test(guide) && path.endsWith('/') && project.manifests.in(folder);
    // A start such as `@site/` is a generator's alias.
    if (
      (!FILE_ENDING.test(path) && !isFolder) ||
      PLACEHOLDER.test(path) ||
      /^(@|www\.|[\w-]+\.(com|org|io|dev)\/)|\.html\.md$/.test(path)
    )
      return [];
    const span = spanAt(index + whole.length - written.length, written);
    // A code host starts such a link at the repository's root, and a site at its own.
    if (path.startsWith('/'))
      return folder === '' && project.tree.isFolder(path.split('/')[1] ?? '')
        ? { path: path.slice(1), from: [''], isOnlyRead: true, ...span }
        : [];
    // Generators of sites, and agents, also look from the folders above.
    const from = isRelative(path) && !isAgentFile(guide) ? [folder] : foldersUpFrom(folder);
    return { path, from, isOnlyRead: true, ...span };
  });
}

function spansIn({ path: guide, text, project: { tree } }: FileContext): NamedPath[] {
  if (!isAgentFile(guide)) return [];
  const above = foldersUpFrom(folderOf(guide));
  return Array.from(text.matchAll(CODE_SPAN)).flatMap(({ 1: path = '', index }): NamedPath | [] => {
    // A first step that is a folder tells a path from a package's name, a branch or a media type.
    const first = joinPath(path).split('/', 1)[0] ?? '';
    const from = above.filter((folder) => first !== '..' && tree.isFolder(joinPath(folder, first)));
    // Only among routes are brackets a part of a name.
    if (path.includes('[') && !/(^|\/)(app|pages|routes|api)\//.test(path)) return [];
    if (from.length === 0 || !(FILE_ENDING.test(path) || path.endsWith('/')) || PLACEHOLDER.test(path)) return [];
    return { path, from, orAnywhere: true, isOnlyRead: true, ...spanAt(index + 1, path) };
  });
}

function isClaim(lines: LineMap, { start }: Span): boolean {
  const { line, column } = lines.positionOf(start);
  const [before = '', after = ''] = [lines.line(line).slice(0, column - 2), lines.line(line).slice(column - 2)].map(
    (part, index) =>
      part
        .replace(/`[^`]*`/g, '')
        .split(/(?<!e\.g|i\.e)[.!?]\s+/)
        .at(index - 1),
  );
  // A list's items are what the line above them says.
  let first = line;
  while (first > Math.max(line - 30, 1) && /^\s*([-*]|\d+\.)\s|^\s*$/.test(lines.line(first))) first -= 1;
  const lead = first < line && !/\w/.test(before.replace(/^\s*\d+/, '')) ? lines.line(first) : '';
  const isDescribed = !/[a-z]/i.test(before) && /^\W*[-–—:|→]/.test(after);
  if (RENAMING.test(lines.line(line)) || (isDescribed ? DISOWNS : NOT_A_CLAIM).test(after)) return false;
  return !INTRODUCES.test(`${lead} ${before}`) && !NOT_A_CLAIM.test(`${lead} ${before}`);
}
