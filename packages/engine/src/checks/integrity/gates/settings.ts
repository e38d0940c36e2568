// A config of any format as a flat list of values, so that its two versions can be compared. Nothing in it is run.
import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import type { Node } from 'oxc-parser';
import { isPair, isScalar, visit } from 'yaml';
import { whyTooDeep } from '../../../common/brackets.ts';
import { isSourceFile } from '../../../common/paths.ts';
import type { Span } from '../../../common/text.ts';
import { parseYaml } from '../../../common/yaml.ts';
import { keyOf, unwrap, walk } from '../../../syntax/ast.ts';
import { parseFile } from '../../../syntax/read-facts.ts';
import { literalOf } from '../expression.ts';

/** Each item of a list is a setting of its own, under the list's path. */
export interface Setting extends Span {
  /** The keys that lead to it, joined by dots. */
  readonly path: string;
  /** `undefined` stands for one that only running the config would tell. */
  readonly value: unknown;
}

const HAS_LIMITS = /\b(c8|nyc|vitest|jest|eslint|mocha|test|coverage|max-warnings)\b/;
const FLAG = /(?<=\s)--([\w.-]+)(?:[= ]+(?!-)\\?["']?([^\s"'\\]+))?/g;

/** Nothing when the file does not parse. */
export function settingsIn(path: string, text: string): Setting[] | undefined {
  if (isSourceFile(path)) return ofScript(path, text);
  if (path.endsWith('.toml')) return ofBunfig(text);
  if (whyTooDeep(text)) return undefined;
  return text.trimStart().startsWith('{') || /\.jsonc?$/.test(path) ? ofJson(text) : ofYaml(text);
}

/** The flags of a manifest's scripts, under `scripts.NAME.FLAG`, and likewise those of CI's steps. */
export function flagsIn(settings: readonly Setting[]): Setting[] {
  return settings.flatMap(({ path, value, start, end }) =>
    typeof value === 'string' &&
    (/^(scripts|tasks)\./.test(path) || (/\.(run|script|command)$/.test(path) && HAS_LIMITS.test(value)))
      ? Array.from(value.matchAll(FLAG), ([, flag = '', text]) => ({
          path: `${path}.${flag}`,
          value: text === undefined ? true : Number.isNaN(Number(text)) ? text : Number(text),
          start,
          end,
        }))
      : [],
  );
}

function ofScript(path: string, text: string): Setting[] | undefined {
  const [script] = parseFile(path, text);
  if (!script || script.broken) return undefined;
  const settings: Setting[] = [];
  walk(script.program, (node, ancestors) => {
    if (node.type !== 'Property') return;
    const keys = [...ancestors, node].flatMap((one) =>
      one.type === 'Property' ? (keyOf(one) ?? script.code.slice(one.key.start, one.key.end)) : [],
    );
    const value = unwrap(node.value);
    const items: (Node | null)[] = value.type === 'ArrayExpression' ? value.elements : [value];
    for (const item of items) {
      // A tool's own defaults are the same on both sides.
      const isDefault = item?.type === 'SpreadElement' && /default/i.test(script.code.slice(item.start, item.end));
      if (!item || item.type === 'ObjectExpression' || isDefault) continue;
      const { start, end } = item === value ? node : item;
      const scope = { code: script.code, ancestors, bound: new Map() };
      settings.push({ path: keys.join('.'), value: literalOf({ node: item, scope })?.value, start, end });
    }
  });
  return settings;
}

/** Bun's one gate is its minimum of coverage, which is one number or a table of them. */
function ofBunfig(text: string): Setting[] {
  return Array.from(text.matchAll(/^[ \t]*(?:test\.)?coverageThreshold\b.*/gm)).flatMap(({ 0: line, index: start }) =>
    Array.from(line.matchAll(/(\w+)\s*=\s*([\d.]+)/g), ([, key = '', value]) => ({
      path: `coverageThreshold.${key === 'coverageThreshold' ? 'lines' : key}`,
      value: Number(value),
      start,
      end: start + line.length,
    })),
  );
}

function ofJson(text: string): Setting[] | undefined {
  const errors: Parameters<typeof parseTree>[1] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const flatten = (node: JsonNode, keys: string[]): Setting[] => {
    const [key, value] = node.children ?? [];
    if (node.type === 'property') return value ? flatten(value, [...keys, String(key?.value)]) : [];
    if (node.children) return node.children.flatMap((child) => flatten(child, keys));
    const start = node.parent?.type === 'property' ? node.parent.offset : node.offset;
    return [{ path: keys.join('.'), value: node.value, start, end: node.offset + node.length }];
  };
  return root && errors.length === 0 ? flatten(root, []) : undefined;
}

function ofYaml(text: string): Setting[] | undefined {
  const document = parseYaml(text);
  if (!document) return undefined;
  const settings: Setting[] = [];
  visit(document, {
    Scalar(role, { value, range }, ancestors) {
      if (role === 'key' || !range) return;
      const keys = ancestors.flatMap((one) => (isPair(one) && isScalar(one.key) ? String(one.key.value) : []));
      settings.push({ path: keys.join('.'), value, start: range[0], end: range[1] });
    },
  });
  return settings;
}
