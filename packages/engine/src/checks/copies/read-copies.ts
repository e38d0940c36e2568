// What a repository's scripts, workflows, Dockerfiles and build configs copy or write, read without running them.
import type { Node } from 'oxc-parser';
import { whyTooDeep } from '../../common/brackets.ts';
import { asRecord, asStrings } from '../../common/collections.ts';
import { parseJsonObject } from '../../common/json.ts';
import { isManifest, isSourceFile, joinPath } from '../../common/paths.ts';
import { splitLines } from '../../common/text.ts';
import { evaluate, ROOT } from '../../project/aliases/static-value.ts';
import { commandsIn } from '../../shell/shell.ts';
import { calleeName, keyOf, visitAround } from '../../syntax/ast.ts';
import { parseFile } from '../../syntax/read-facts.ts';

/** Each path is from the repository's root, as far as the folder that the script runs in is known. */
export interface Copy {
  /** Absent for a file that is written, or whose source is computed. */
  readonly from?: string;
  readonly to: string;
  /** The destination as it is written, without a computed start. */
  readonly written: string;
}

const COPIER = /^(cp|mv|ln|rsync|cpy|ncp|cpx2?|copyfiles|copy|xcopy|COPY|ADD)$/;
const COPY_COMMAND = /\b(?:cd\s[^&;]{1,200}&&\s*)?(?:cp|mv|ln|rsync|cpy|ncp|cpx2?|copyfiles|x?copy|COPY|ADD)\s.*/;
const COPY_CALL = /^(cp|copy|copyFile|symlink|link|rename|move)(Sync)?$/;
const WRITE_CALL = /^(writeFile|outputFile|writeJson|outputJson|createWriteStream)(Sync)?$/;
const CLUE = /\b(?:cp|copy|symlink|link|rename|move|write|output|createWrite)\w*\(|\b(?:to|dest)\s*:/g;

/** `home` is the folder of the package that the file belongs to. */
export function copiesIn(path: string, text: string, home: string): Copy[] {
  if (isSourceFile(path)) return copiesInCode(path, text, home);
  const lines = isManifest(path)
    ? asStrings(Object.values(asRecord(parseJsonObject(text).value.scripts)))
    : splitLines(text.replace(/\\\r?\n/g, ' ')).filter((line) => !/^\s*#/.test(line));
  return lines.flatMap((line) => {
    const code = COPY_COMMAND.exec(line)?.[0].replaceAll('\\', '/');
    return code === undefined || whyTooDeep(code) ? [] : copiesInCommands(code, home);
  });
}

function copiesInCommands(code: string, home: string): Copy[] {
  let folder = home;
  return commandsIn(code).flatMap(({ words }) => {
    const texts = words.map(({ text }) => text).filter((text) => !text.startsWith('-'));
    const [program = '', ...operands] = /^(npx|shx)$/.test(texts[0] ?? '') ? texts.slice(1) : texts;
    if (program === 'cd') folder = joinPath(folder, operands[0] ?? '');
    const destination = operands.pop();
    if (!COPIER.test(program) || destination === undefined) return [];
    return readingsOf(destination).flatMap((written) =>
      operands.map((from) => ({ from: joinPath(folder, from), to: joinPath(folder, written), written })),
    );
  });
}

/** The repository may start at any step of an absolute path, such as an image's `/usr/src/app/lib/a.js`. */
function readingsOf(destination: string): string[] {
  if (!destination.startsWith('/')) return [destination.replace(/^.*\$[^/]*\//, '')];
  const steps = destination.split('/').filter(Boolean);
  return steps.map((_, index) => steps.slice(index).join('/'));
}

function copiesInCode(path: string, text: string, home: string): Copy[] {
  const copies: Copy[] = [];
  for (const { program, code } of text.search(CLUE) < 0 ? [] : parseFile(path, text)) {
    visitAround(program, code, CLUE, (node, ancestors) => {
      const valueOf = (operand: Node | undefined): string | undefined => {
        const value = evaluate(operand, { file: path, workingFolder: home, ancestors, budget: { steps: 1000 } });
        if (typeof value !== 'string') return undefined;
        return value.startsWith(ROOT) ? joinPath(value.slice(ROOT.length)) : joinPath(home, value);
      };
      const [source, destination] = operandsOf(node);
      const to = valueOf(destination);
      if (to !== undefined) copies.push({ from: valueOf(source), to, written: to });
    });
  }
  return copies;
}

/** The source and destination of a call, or of a rule as bundlers' copy plugins take it. */
function operandsOf(node: Node): (Node | undefined)[] {
  if (node.type === 'ObjectExpression') {
    const valueUnder = (keys: RegExp): Node | undefined =>
      node.properties.flatMap((one) => (one.type === 'Property' && keys.test(keyOf(one) ?? '') ? one.value : []))[0];
    return [valueUnder(/^(from|src)$/), valueUnder(/^(to|dest)$/)];
  }
  if (node.type !== 'CallExpression') return [];
  const name = calleeName(node) ?? '';
  if (WRITE_CALL.test(name)) return [undefined, node.arguments[0]];
  return COPY_CALL.test(name) ? node.arguments : [];
}
