import { isSourceFile } from '../common/paths.ts';
import { LineMap, splitLines } from '../common/text.ts';
import { CATEGORIES, isCategory } from '../findings/categories.ts';
import type { Observation, Outcome } from '../findings/observation.ts';
import type { IgnoreComment } from '../findings/report.ts';
import { nodeAt } from '../syntax/ast.ts';
import { parseFile } from '../syntax/read-facts.ts';

const IGNORE_COMMENT = /(?:^|[\s{;,])(?:\/\/|\/\*+|<!--|#)\s*izri-ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)(.*)/;
const COMMENT_LINE = /^\s*(\/\/|#|\{?\/\*.*\*\/\}?\s*$|<!--)/;
const DIRECTIVE = /izri-ignore|eslint-disable|biome-ignore|oxlint-disable|prettier-ignore|@ts-|shellcheck|hadolint/;

export function mayHaveIgnoreComments(text: string): boolean {
  // A search is several times faster from a rare letter.
  return text.includes('zri-ignore');
}

/** The line of the `izri-ignore` comment that covers an observation, above it or above its statement. */
export function coveringComment(
  lines: LineMap,
  observation: Pick<Observation, 'start' | 'statementStart' | 'category'>,
): number | undefined {
  const { start, statementStart = start, category } = observation;
  return [start, statementStart]
    .flatMap((offset) => commentsAbove(lines, lines.positionOf(offset).line))
    .find((line) => readComment(lines.line(line))?.categories.includes(category));
}

/** Every ignore comment of a file, and whether it hides anything. `wasJudged` tells which lines were looked at. */
export function ignoreCommentsIn(
  file: string,
  text: string,
  { observations, refusals }: Outcome,
  wasJudged: (line: number) => boolean,
): Omit<IgnoreComment, 'added'>[] {
  const lines = new LineMap(text);
  const used = new Set(observations.map((observation) => coveringComment(lines, observation)));
  const isComment = commentTest(file, text, lines);
  return splitLines(text).flatMap((row, index) => {
    const line = index + 1;
    const comment = readComment(row);
    if (!comment || !isComment(line)) return [];
    const known = comment.categories.filter(isCategory);
    const isAboutPackages = known.some((category) => /^(package|script)_/.test(category));
    // What was not decided, or is judged by another command, may yet need the comment.
    const isUndecided =
      !wasJudged(line + 1) ||
      known.some((category) => CATEGORIES[category].signal === 'tests') ||
      refusals.some(({ start, file: other }) =>
        start === undefined
          ? other === undefined || isAboutPackages
          : isAboutPackages || commentsAbove(lines, lines.positionOf(start).line).includes(line),
      );
    return { file, line, ...comment, used: used.has(line) || (isUndecided ? null : false) };
  });
}

function readComment(row: string): Pick<IgnoreComment, 'categories' | 'reason'> | undefined {
  const [, names, rest = ''] = IGNORE_COMMENT.exec(row) ?? [];
  const reason = rest.replace(/^[\s:–—-]+|\s*(\*\/\}?|-->).*$/g, '').trim();
  return names === undefined ? undefined : { categories: names.replaceAll('-', '_').split(/\s*,\s*/), reason };
}

/** The lines whose comments reach a line. Several may be stacked, also among other tools' directives. */
function commentsAbove(lines: LineMap, line: number): number[] {
  // Formatters put an empty line between a comment and a code block in Markdown.
  const first = lines.line(line - 1) === '' && lines.line(line - 2).startsWith('<!--') ? line - 2 : line - 1;
  const found: number[] = [];
  for (let above = first; above >= 1; above -= 1) {
    const text = lines.line(above);
    const isOwnLine = COMMENT_LINE.test(text);
    if (isOwnLine || above === first) found.push(above);
    if (!isOwnLine || !DIRECTIVE.test(text)) break;
  }
  return found;
}

/** A test's string, or a guide's example, may only show a comment. */
function commentTest(file: string, text: string, lines: LineMap): (line: number) => boolean {
  if (/\.(mdx?|mdc|markdown)$/i.test(file)) {
    const fencesAbove = (line: number): number =>
      text.slice(0, lines.offsetOf(line)).match(/^\s*(```|~~~)/gm)?.length ?? 0;
    return (line) => lines.line(line).startsWith('<!--') && fencesAbove(line) % 2 === 0;
  }
  const scripts = isSourceFile(file) ? parseFile(file, text) : [];
  return (line) => {
    const offset = lines.offsetOf(line) + lines.line(line).indexOf('izri-ignore');
    return scripts.every(({ program }) => !/^(TemplateElement|Literal|JSXText)$/.test(nodeAt(program, offset).type));
  };
}
