import { createRequire } from 'node:module';
import type * as Unbash from 'unbash';
import { once, remember } from '../common/collections.ts';
import type { Span } from '../common/text.ts';

/** Most runs read no command, so the parser is loaded on demand. */
export const unbash = once(() => createRequire(import.meta.url)('unbash') as typeof Unbash);

export interface ShellWord extends Span {
  /** As written, without its quotes. */
  readonly text: string;
  /** False where the shell, or the reader of a guide, fills in a part of it. */
  readonly isLiteral: boolean;
}

export interface SimpleCommand {
  /** The program and its arguments, without what only starts it, such as `sudo` or a variable. */
  readonly words: readonly ShellWord[];
  /** Whether it is a condition, or has a fall-back. */
  readonly mayFail: boolean;
}

/** A subshell's changes of folder end with it, and those under a condition may not happen. */
export type ShellStep = SimpleCommand | { readonly scope: 'subshell' | 'branch'; readonly steps: readonly ShellStep[] };

const WRAPPER = /^(sudo|env|cross-env|time|exec|command|corepack|nohup|nice|xvfb-run|call)$/;
const FIXED_PARTS = ['Literal', 'SingleQuoted', 'BraceExpansion'];
const BRANCHING = ['If', 'For', 'ArithmeticFor', 'While', 'Select', 'Case', 'Function'];

/** A monorepo's guides and scripts repeat the same few lines. */
const recent = new Map<string, readonly ShellStep[]>();
const MOST_RECENT = 500;
const LONGEST_RECENT = 200;

/** The commands of shell code, in order. Nothing is run or expanded. */
export function readShell(code: string): readonly ShellStep[] {
  if (recent.size > MOST_RECENT) recent.clear();
  return code.length > LONGEST_RECENT ? parseShell(code) : remember(recent, code, () => parseShell(code));
}

function parseShell(code: string): ShellStep[] {
  const { parse, forEachChild } = unbash();
  const stepsOf = (node: Unbash.SyntaxNode, mayFail: boolean): ShellStep[] => {
    // The places inside escaped backticks are not those of the code.
    if (node.type === 'Script' && node.source !== undefined) return [];
    const steps: ShellStep[] = [];
    forEachChild(node, (child) => {
      const isCondition = 'clause' in node && node.clause === child;
      steps.push(...stepsOf(child, mayFail || isCondition || hasFallBack(node, child, code)));
    });
    if (node.type === 'Command') return [...steps, { words: wordsOf(node, code), mayFail }];
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') return [{ scope: 'subshell', steps }];
    return BRANCHING.includes(node.type) ? [{ scope: 'branch', steps }] : steps;
  };
  return stepsOf(parse(code), false);
}

/** Every command of shell code, whatever condition it stands under. */
export function commandsIn(code: string): SimpleCommand[] {
  const flatten = (step: ShellStep): SimpleCommand[] => ('words' in step ? [step] : step.steps.flatMap(flatten));
  return readShell(code).flatMap(flatten);
}

/** Every word of each command, from the variables that it sets on, as a shell would give them with no variable set. */
export function expandedCommandsIn(code: string): string[][] {
  const { parse, forEachChild } = unbash();
  const commands: string[][] = [];
  const visit = (node: Unbash.SyntaxNode): void => {
    if (node.type === 'Command')
      commands.push([...node.prefix, node.name ?? [], ...node.args].flat().flatMap(expanded));
    forEachChild(node, visit);
  };
  visit(parse(code));
  return commands;
}

/** The text of each command or pipeline that shell code runs in turn, split at `&&` and `;`. */
export function chainIn(code: string): string[] {
  const { parse, forEachChild } = unbash();
  const parts: string[] = [];
  const visit = (node: Unbash.SyntaxNode): void => {
    const isChain = node.type === 'AndOr' ? !node.operators.includes('||') : /^(Script|Statement)$/.test(node.type);
    if (isChain && !('background' in node && node.background)) forEachChild(node, visit);
    else parts.push(code.slice(node.pos, node.end));
  };
  visit(parse(code));
  return parts;
}

function expanded(node: Unbash.Command['prefix' | 'args'][number]): string[] {
  if (node.type === 'Word') return [node.parts ? node.parts.map(textOfPart).join('') : node.value];
  return node.type === 'Assignment' && node.value.type === 'Word'
    ? [`${node.name}=${expanded(node.value).join('')}`]
    : [];
}

function textOfPart(part: Unbash.WordPart): string {
  if (part.type === 'DoubleQuoted') return part.parts.map(textOfPart).join('');
  if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') return part.value;
  return ['Glob', 'ExtendedGlob', 'BraceExpansion'].includes(part.type) ? part.text : '';
}

/** `|| true` hides a missing script for ever, so only a real alternative counts. */
function hasFallBack(node: Unbash.SyntaxNode, child: Unbash.SyntaxNode, code: string): boolean {
  if (node.type !== 'AndOr') return false;
  const index = node.commands.findIndex((command) => command === child);
  const next = node.commands[index + 1];
  return node.operators[index] === '||' && !/\b(exit|return|true|false)\b/.test(code.slice(next?.pos, next?.end));
}

function wordsOf({ name, args, redirects }: Unbash.Command, code: string): ShellWord[] {
  // A placeholder such as `<name>` reads as a redirection, which swallows the word after it.
  const placeholder = redirects.find(({ pos }) => /^<[\w .@/-]+>/.test(code.slice(pos, pos + 60)));
  const words = [name ?? [], args]
    .flat()
    .filter(({ pos }) => !placeholder || pos < placeholder.pos)
    .map((node): ShellWord => {
      const text = node.type === 'Word' ? node.value : node.text;
      const inset = node.text.length === text.length + 2 && /^['"]/.test(node.text) ? 1 : 0;
      const isLiteral = node.type === 'Word' && isFixed(node.parts) && node.end !== placeholder?.pos;
      return { text, isLiteral, start: node.pos + inset, end: node.end - inset };
    });
  if (placeholder) words.push({ text: '<>', isLiteral: false, start: placeholder.pos, end: placeholder.end });
  if (!WRAPPER.test(words[0]?.text ?? '')) return words;
  const program = words.findIndex(({ text }) => !WRAPPER.test(text) && !/^(-|\w+=)/.test(text));
  return program < 0 ? [] : words.slice(program);
}

/** A star is kept as written, since that is what reaches the program where it matches no file. */
function isFixed(parts: readonly Unbash.WordPart[] = []): boolean {
  return parts.every((part) =>
    part.type === 'DoubleQuoted'
      ? isFixed(part.parts)
      : FIXED_PARTS.includes(part.type) || (part.type === 'Glob' && part.kind === 'star'),
  );
}
