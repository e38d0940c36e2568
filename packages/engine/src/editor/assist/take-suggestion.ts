import type { Node } from 'oxc-parser';
import type { TextEdit } from '../../common/edits.ts';
import { isSourceFile } from '../../common/paths.ts';
import { escapeRegExp, LineMap, type Span } from '../../common/text.ts';
import type { Category } from '../../findings/categories.ts';
import type { Finding } from '../../findings/report.ts';
import { type Ancestors, isKeyOf, visitAround } from '../../syntax/ast.ts';
import { parseFile } from '../../syntax/read-facts.ts';
import { changeMethod } from './change-method.ts';
import { type Repair, spanOf } from './repair.ts';

/** How a name stands at one place. Only a `variable` can be renamed without changing what else the code means. */
type Use = 'variable' | 'imported' | 'destructured' | 'destructured-and-exported' | 'shared' | 'key';

/** The categories whose subject is a key or a part of a string, and so no variable. */
const NAMED_IN_PLACE: readonly Category[] = ['member_missing', 'database_name_missing', 'message_missing'];
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** Puts a finding's "did you mean" into the text of its file. */
export function takeSuggestion(finding: Finding, text: string): Repair | undefined {
  const { file, suggestion, category } = finding;
  if (file === undefined || suggestion === undefined) return undefined;
  const span = spanOf(finding, new LineMap(text));
  const title = `Change to '${suggestion}'`;
  if (category === 'route_missing' && !suggestion.includes('/') && finding.subject.startsWith('/')) {
    const edit = changeMethod(file, text, span, suggestion);
    return edit && { title: `Change the method to ${suggestion}`, file, edits: [edit] };
  }
  // Outside scripts, a name may also stand bare, or as a part of a longer word.
  if (!isSourceFile(file))
    return text.slice(span.start, span.end) === finding.subject && /^[\w@/.:%-]+$/.test(suggestion)
      ? { title, file, edits: [{ ...span, text: suggestion }] }
      : undefined;
  const quote = /['"`]/.exec(text.charAt(span.start - 1))?.[0];
  if (quote) return { title, file, edits: [{ ...span, text: escapeInString(suggestion, quote) }] };
  if (NAMED_IN_PLACE.includes(category))
    return {
      title,
      file,
      edits: replaceInTags(text, span, suggestion) ?? [replaceInPlace(file, text, span, suggestion)],
    };
  const isName = category.endsWith('export_missing') || category === 'env_undeclared';
  return isName && IDENTIFIER.test(suggestion)
    ? { title, file, edits: replaceName(file, text, span, suggestion) }
    : undefined;
}

/** A component such as `<ui.Card>` is renamed in every tag, so that each still has its end. */
function replaceInTags(text: string, span: Span, wanted: string): TextEdit[] | undefined {
  const owner = /<([\w$]+\.)$/.exec(text.slice(Math.max(span.start - 100, 0), span.start))?.[1];
  if (owner === undefined) return undefined;
  const name = text.slice(span.start, span.end);
  const tags = text.matchAll(new RegExp(`(?<=</?${escapeRegExp(owner)})${escapeRegExp(name)}(?![\\w$])`, 'g'));
  return Array.from(tags, ({ index }) => ({ start: index, end: index + name.length, text: wanted }));
}

/** `styles.cardFoter` becomes `styles['card-footer']`, and `{ emial }` becomes `{ email: emial }`. */
function replaceInPlace(file: string, text: string, span: Span, wanted: string): TextEdit {
  const name = text.slice(span.start, span.end);
  if (text[span.start - 1] === '.' && !IDENTIFIER.test(wanted))
    return {
      start: span.start - 1,
      end: span.end,
      text: `${text[span.start - 2] === '?' ? '.' : ''}['${escapeInString(wanted, "'")}']`,
    };
  const isShorthand = /^(shared|destructured)/.test(usesOf(file, text, name).get(span.start) ?? '');
  const key = IDENTIFIER.test(wanted) ? wanted : `'${escapeInString(wanted, "'")}'`;
  return { ...span, text: isShorthand ? `${key}: ${name}` : wanted };
}

function escapeInString(value: string, quote: string): string {
  const escaped = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"').replaceAll(quote, `\\${quote}`);
  return quote === '`' ? escaped.replaceAll('${', '\\${') : escaped;
}

/** `import { a }` also makes a variable. Its uses are renamed with it, or where that is not safe it keeps its name. */
function replaceName(file: string, text: string, span: Span, wanted: string): TextEdit[] {
  const name = text.slice(span.start, span.end);
  const uses = usesOf(file, text, name);
  const own = uses.get(span.start);
  if (own === 'destructured-and-exported') return [{ ...span, text: `${wanted}: ${name}` }];
  if (own !== 'imported' && own !== 'destructured') return [{ ...span, text: wanted }];

  const others = [...uses].filter(([start, use]) => start !== span.start && use !== 'key');
  // A component's markup may use the variable where no script shows it.
  const isHidden = /\.(vue|svelte|astro)$/.test(file) && occurrences(text, name).some((start) => !uses.has(start));
  const clashes = [...usesOf(file, text, wanted).values()].some((use) => use !== 'key');
  // In JSX, the case of a name's first letter tells a component from an element.
  const changesKind = text.includes(`<${name}`) && /^[a-z]/.test(name) !== /^[a-z]/.test(wanted);
  if (isHidden || clashes || changesKind || others.some(([, use]) => use !== 'variable'))
    return [{ ...span, text: own === 'imported' ? `${wanted} as ${name}` : `${wanted}: ${name}` }];
  return [span.start, ...others.map(([start]) => start)]
    .sort((a, b) => a - b)
    .map((start) => ({ start, end: start + name.length, text: wanted }));
}

function wordPattern(name: string): RegExp {
  return new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g');
}

function occurrences(text: string, name: string): number[] {
  return Array.from(text.matchAll(wordPattern(name)), ({ index }) => index);
}

/** Each identifier of that name, by its offset. */
function usesOf(file: string, text: string, name: string): Map<number, Use> {
  const uses = new Map<number, Use>();
  for (const { program, code } of parseFile(file, text)) {
    visitAround(program, code, wordPattern(name), (node, ancestors) => {
      const isName = (node.type === 'Identifier' || node.type === 'JSXIdentifier') && node.name === name;
      // In `{ a }` two nodes stand at one place, and the first tells which kind it is.
      if (isName && !uses.has(node.start)) uses.set(node.start, useOf(node, ancestors));
    });
  }
  return uses;
}

function useOf(node: Node, ancestors: Ancestors): Use {
  const [grandparent, parent] = ancestors.slice(-2);
  if (parent?.type === 'ImportSpecifier') {
    if (parent.local.start === parent.imported.start) return 'imported';
    return parent.local === node ? 'variable' : 'key';
  }
  if (parent?.type === 'ExportSpecifier') {
    if (grandparent?.type === 'ExportNamedDeclaration' && grandparent.source) return 'key';
    return parent.local.start === node.start ? 'shared' : 'key';
  }
  if (parent?.type === 'Property' && parent.shorthand) {
    if (grandparent?.type !== 'ObjectPattern') return 'shared';
    return ancestors.at(-5)?.type === 'ExportNamedDeclaration' ? 'destructured-and-exported' : 'destructured';
  }
  if (parent?.type === 'TSParameterProperty' || parent?.type === 'TSEnumMember') return 'shared';
  if (parent?.type === 'JSXAttribute' || (parent?.type === 'TSQualifiedName' && parent.right === node)) return 'key';
  return parent && isKeyOf(parent, node) ? 'key' : 'variable';
}
