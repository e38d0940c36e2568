import type { Node } from 'oxc-parser';
import { folderOf, isSourceFile, nameOf, relativePath } from '../../common/paths.ts';
import { evaluate, ROOT } from '../../project/aliases/static-value.ts';
import { type Ancestors, calleeName, stringOf, unwrap, visitAround } from '../../syntax/ast.ts';
import { declarationOf } from '../../syntax/bindings.ts';
import { insideQuotes } from '../../syntax/facts.ts';
import { isCaught } from '../../syntax/guards.ts';
import type { FileContext } from '../file-context.ts';
import { spanAt } from '../look-up.ts';
import type { NamedPath, PathReader } from './path-reader.ts';

const READS = /^(readFile(Sync)?|createReadStream|readdir(Sync)?|readJson(Sync)?|sendFile|Worker)$/;
const READ_CLUE = /\b(?:read(?:File|dir|Json)|createReadStream|sendFile|new Worker)/g;
const READS_VARIABLE = /^[\w ]+\(\s*(?:(?:path\.)?(?:join|resolve)\([\w., ]*, )?(\w+)\s*[,)]/;
const REMOVED = /(?<=\b(?:rm|rmdir|remove|rimraf)(?:Sync)?\(\s*)[\w$]+(?=\s*[,)])/g;
const OWN_PLACE = /__dirname|import\.meta\.(url|dirname)/;
/** Stands for the folder that the program is started in, which is not known. */
const ANYWHERE = '<cwd>/'.repeat(9);

/** The files that a module reads from beside itself. */
export const sourcePaths: PathReader = {
  files: isSourceFile,
  glance: ({ text }) => (OWN_PLACE.test(text) && mayReadLiteral(text) ? 'doubtful' : 'nothing'),
  read: (file) => {
    const named: NamedPath[] = [];
    for (const { program, code } of file.syntax()) {
      visitAround(program, code, READ_CLUE, (node, ancestors) => {
        const [argument] = 'arguments' in node && READS.test(calleeName(node) ?? '') ? node.arguments : [];
        if (argument && !isCaught(node, ancestors)) named.push(...pathRead(file, argument, node, ancestors));
      });
    }
    return named;
  },
};

/** Most reads take a variable that is computed. One that no declaration gives a string need not be parsed. */
function mayReadLiteral(text: string): boolean {
  return Array.from(text.matchAll(READ_CLUE)).some(({ index }) => {
    const variable = READS_VARIABLE.exec(text.slice(index, index + 200))?.[1];
    return variable === undefined || mayEndInLiteral(text, variable);
  });
}

/** Follows in the text what `lastLiteralOf` follows in the syntax tree. */
function mayEndInLiteral(text: string, variable: string, depth = 0): boolean {
  const values = text.match(new RegExp(String.raw`\b(?:const|let|var) ${variable}\b.{0,300}`, 'g')) ?? [];
  return values.some((value) => {
    const last = /^[^'"`]*\b(\w+)[()]*\)[;\s]*$|^[^'"`]*\b(\w+)[;\s]*$/.exec(value)?.slice(1).find(Boolean);
    return last === undefined || values.length > 3 || depth === 3 || mayEndInLiteral(text, last, depth + 1);
  });
}

function pathRead(
  { path: module, text, project }: FileContext,
  argument: Node,
  call: Node,
  ancestors: Ancestors,
): NamedPath[] {
  const value = evaluate(argument, { file: module, workingFolder: ANYWHERE, ancestors, budget: { steps: 200 } });
  const literal = lastLiteralOf(argument, ancestors);
  if (typeof value !== 'string' || !value.startsWith(`${ROOT}/`) || value.includes('<cwd>') || !literal) return [];
  const target = value.slice(ROOT.length + 1).replace(/\/$/, '');
  const written = (literal.type === 'TemplateLiteral' ? literal.quasis.at(-1)?.value.raw : stringOf(literal)) ?? '';
  if (!written.includes(nameOf(target)) || /miss|exist|invalid|no-?such|not-?found/i.test(written)) return [];
  // Code that names a path twice, or keeps it in a variable for several uses, may write it or test for it first.
  const words = [nameOf(target), ...(argument.type === 'Identifier' ? [argument.name] : [])];
  const handling =
    text.match(/\b(exists|pathExists|access|l?stat|write|mkdir|copy|rename|createWrite|outputFile)\w*\(.*/g) ?? [];
  if (handling.some((line) => words.some((word) => line.includes(word)))) return [];
  // A folder that the code removes is one that it, or the program under test, fills.
  const inArgument: readonly string[] = text.slice(argument.start, argument.end).match(/[\w$]+/g) ?? [];
  if (text.match(REMOVED)?.some((variable) => inArgument.includes(variable))) return [];
  // TypeScript runs from wherever it is compiled to, so `..` may lead elsewhere, and to a `.js` file for a `.ts` one.
  const isCompiled = !/\.[cm]?js$/.test(module);
  if (project.tree.isFile(target.replace(/js$/, 'ts')) && target.endsWith('js')) return [];
  const path = relativePath(folderOf(module), target);
  const orAnywhere = isCompiled && path.startsWith('..');
  const span =
    stringOf(literal) === undefined ? spanAt(literal.end - 1 - written.length, written) : insideQuotes(literal);
  return [{ path, from: [folderOf(module)], orAnywhere, ...span, statementStart: call.start }];
}

/** The string that ends a path, as in `join(__dirname, 'a', 'b.txt')` or `new URL('./b.txt', import.meta.url)`. */
function lastLiteralOf(wrapped: Node, ancestors: Ancestors, depth = 0): Node | undefined {
  const node = unwrap(wrapped);
  if (stringOf(node) !== undefined || node.type === 'TemplateLiteral') return node;
  let inner: Node | null | undefined;
  if (node.type === 'NewExpression') inner = node.arguments[0];
  else if (node.type === 'CallExpression') inner = node.arguments.at(-1);
  else if (node.type === 'BinaryExpression') inner = node.right;
  else if (node.type === 'Identifier') {
    const declaration = declarationOf(node.name, ancestors);
    inner = declaration?.type === 'VariableDeclarator' ? declaration.init : undefined;
  }
  return inner && depth < 5 ? lastLiteralOf(inner, ancestors, depth + 1) : undefined;
}
