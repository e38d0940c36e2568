// Edits an agent's settings as text, so that their comments, order and layout stay.
import { IzriError } from '@izri/engine';
import { asRecord, isRecord, lineBreakOf, LineMap } from '@izri/engine/agent';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { Agent } from './agents/agent.ts';
import { HOOKS } from './names.ts';

const OWN_COMMAND = new RegExp(
  String.raw`^[^;&|]*\bizri(\.js)?['"]? hook (${Object.keys(HOOKS).join('|')})( --offline)?$`,
);

/** A command that differs from what izri writes only in where izri lies. */
const AS_INSTALLED =
  /^node (?:(?:(['"])[^'"]*|(?:\\.|[^\s'"])*)packages\/cli\/bin\/izri\.js\1|-e "try\{require\([^"]*" izri) hook \S+$/;

export function withHooks(text: string, agent: Agent, program: string): string {
  let result = text.trim() === '' ? '{}\n' : text;
  const { version } = read(result, agent);
  if (agent.version !== undefined && version === undefined) result = edit(result, ['version'], agent.version);
  for (const [event, hook] of Object.entries(agent.events)) {
    const command = `${program} hook ${hook}`;
    const [own] = ownCommands(result, agent).filter(({ path }) => path[1] === event);
    const entries = asRecord(read(result, agent).hooks)[event];
    if (!own)
      result = edit(
        result,
        entries ? ['hooks', event, -1] : ['hooks', event],
        entries ? agent.entry(command, hook) : [agent.entry(command, hook)],
      );
    // One that the user has given another form stays theirs.
    else if (own.command !== command && AS_INSTALLED.test(own.command)) {
      result = edit(result, [...own.path, 'command'], command);
      // The first release matched Bash alone.
      const group = own.path.slice(0, 3);
      const { matcher, hooks } = asRecord([entries].flat()[Number(group[2])]);
      const { matcher: wanted } = asRecord(agent.entry(command, hook));
      if (matcher === 'Bash' && [hooks].flat().length === 1) result = edit(result, [...group, 'matcher'], wanted);
    }
  }
  return result;
}

export function withoutHooks(text: string, agent: Agent): string {
  let result = text;
  for (const { path } of text.trim() === '' ? [] : ownCommands(text, agent).reverse()) {
    // Whatever holds nothing but this entry goes with it.
    const root = parseTree(result);
    const isAlone = (inner: JSONPath): boolean =>
      root !== undefined && findNodeAtLocation(root, inner.slice(0, -1))?.children?.length === 1;
    let target = path;
    if (target.length === 5 && isAlone(target)) target = target.slice(0, 3);
    while (target.length > 1 && target.length <= 3 && isAlone(target)) target = target.slice(0, -1);
    result = remove(result, target);
  }
  return result;
}

function ownCommands(text: string, agent: Agent): { path: JSONPath; command: string }[] {
  const own = (entry: unknown, path: JSONPath): { path: JSONPath; command: string }[] => {
    const { command, hooks } = asRecord(entry);
    if (Array.isArray(hooks)) return hooks.flatMap((inner, index) => own(inner, [...path, 'hooks', index]));
    return typeof command === 'string' && OWN_COMMAND.test(command) ? [{ path, command }] : [];
  };
  return Object.entries(asRecord(read(text, agent).hooks)).flatMap(([event, entries]) =>
    Array.isArray(entries) ? entries.flatMap((entry, index) => own(entry, ['hooks', event, index])) : [],
  );
}

function read(text: string, { file, events }: Agent): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  const refuse = (cause: string): IzriError => new IzriError(`${cause} Nothing was changed.`);
  if (error)
    throw refuse(
      `${file}:${new LineMap(text).positionOf(error.offset).line} is not valid JSON (${printParseErrorCode(error.error)}).`,
    );
  if (!isRecord(value) || (value.hooks !== undefined && !isRecord(value.hooks)))
    throw refuse(`${file}, and "hooks" in it, must be an object.`);
  const hooks = asRecord(value.hooks);
  const odd = Object.keys(events).find((event) => event in hooks && !Array.isArray(hooks[event]));
  if (odd !== undefined) throw refuse(`"hooks.${odd}" in ${file} must be a list.`);
  return value;
}

function edit(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: lineBreakOf(text) };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** The library's removal also takes the comments beside an entry. This takes the entry and one comma, and keeps every comment. */
function remove(text: string, path: JSONPath): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const comma = commaAfter(node) ?? (previous && commaAfter(previous));
  const start = text.slice(0, node.offset).replace(/(\r\n?|\n)?[ \t]*$/, '').length;
  const comments: string[] = [];
  visit(text, {
    onComment(offset, length) {
      if (offset >= node.offset && offset < node.offset + node.length)
        comments.push(text.slice(offset, offset + length));
    },
  });
  const lineBreak = lineBreakOf(text);
  const kept = comments.map((comment) => lineBreak + comment).join('');
  // What follows on the entry's last line must not become part of a comment.
  const isAfterComment = kept !== '' || /\/\/[^\r\n"]*$/.test(text.slice(0, start));
  const needsBreak = isAfterComment && !/^,?[ \t]*[\r\n]/.test(text.slice(node.offset + node.length));
  const cuts = [
    { offset: start, length: node.offset + node.length - start, content: kept + (needsBreak ? lineBreak : '') },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ];
  return applyEdits(text, cuts);
}
