// The scripts and configs that shell commands run.
import { joinPath, nameOf } from '../../common/paths.ts';
import { readShell, type ShellStep, type ShellWord } from '../../shell/shell.ts';
import { offsetsOf, type Snippet } from '../../shell/snippet.ts';
import type { FileContext } from '../file-context.ts';
import type { NamedPath } from './path-reader.ts';

const EXTENSION = String.raw`\.(?:[cm]?[jt]s|tsx|sh|bash|py|rb|ps1|json|ya?ml|toml)`;
/** Every word that `pathsInCommands` could judge, and more. */
export const RUNNABLE_WORD = new RegExp(String.raw`(?<![\w@./-])[\w@./-]+${EXTENSION}(?![\w.])`, 'g');
const RUNNABLE = new RegExp(String.raw`^(?![/-])[\w@./-]+${EXTENSION}$`);

const INTERPRETER =
  /^(node|nodemon|tsx|ts-node(-esm|-dev)?|vite-node|jiti|esno|zx|bun|deno|(ba|z)?sh|source|\.|python3?|ruby)$/;
const LAUNCHER = /^(npx|bunx|pnpm|yarn|dotenv|dotenvx|env-cmd)$/;
const SUBCOMMAND = /^(run|watch|exec|dlx)$/;
const SWITCH =
  /^--[\w-]+=|^--(no-.+|experimental-(?!loader).+|enable-.+|allow-.+|trace-.+|inspect(-brk)?|watch|hot|test|expose-gc|esm|transpile-only|files|respawn|bun|yes)$|^-[ATxuy]$/;
const PRELOAD = /^(-r|--require|--import|--loader|--env-file|--tsconfig|--project|-P)$/;
/** The flags with which a tool takes its config. For other tools, a flag of the same name may name what they write. */
const CONFIG_FLAGS: readonly [tool: RegExp, flag: RegExp][] = [
  [/^(tsc|vue-tsc|tsgo)$/, /^(-p|--project|-b|--build)$/],
  [
    /^(vite|vitest|jest|webpack|rollup|playwright|eslint|prettier|mocha|tsup|drizzle-kit|stylelint)$/,
    /^(-c|--config)$/,
  ],
  [/^cypress$/, /^(-C|--config-file)$/],
];

export function pathsInCommands(file: FileContext, snippets: readonly Snippet[]): NamedPath[] {
  const named: NamedPath[] = [];
  for (const snippet of snippets) {
    if (typeof snippet.place === 'string' || snippet.code.search(RUNNABLE_WORD) < 0) continue;
    const offsetOf = offsetsOf(snippet, file.text);
    /** Nothing once the shell is in a folder that is not known. */
    let folder: string | undefined = snippet.place.folder;
    const follow = (step: ShellStep): void => {
      const before = folder;
      if ('steps' in step) {
        step.steps.forEach(follow);
        if (folder !== before) folder = step.scope === 'subshell' ? before : undefined;
      } else if (/^(cd|pushd|popd|git)$/.test(step.words[0]?.text ?? '')) {
        folder = folderAfter(file, folder, step.words);
      } else if (folder !== undefined && !step.mayFail) {
        for (const { text: path, start, end } of filesRunBy(step.words)) {
          if (isTestedFor(snippet.code, path)) continue;
          const span = { start: offsetOf(start), end: offsetOf(end - 1) + 1 };
          named.push({ path, from: [folder], ...span, statementStart: snippet.statementStart });
        }
      }
    };
    readShell(snippet.code).forEach(follow);
  }
  return named;
}

function folderAfter(
  { project }: FileContext,
  from: string | undefined,
  words: readonly ShellWord[],
): string | undefined {
  const [program, operand] = words;
  // Another revision has other files.
  if (program?.text === 'git')
    return /^(checkout|switch|reset|merge|pull)$/.test(operand?.text ?? '') ? undefined : from;
  if (from === undefined || !operand?.isLiteral || /^[/~-]/.test(operand.text)) return undefined;
  const folder = joinPath(from, operand.text);
  return project.tree.isFolder(folder) ? folder : undefined;
}

function isTestedFor(code: string, path: string): boolean {
  return Array.from(code.matchAll(/(?:\[|\btest)\s+(?:!\s+)?-[efxrs]\s+(\S+)/g)).some(([, tested]) =>
    tested?.includes(nameOf(path)),
  );
}

function filesRunBy(words: readonly ShellWord[]): ShellWord[] {
  const [program, ...args] = withoutLauncher(words);
  if (!program) return [];
  const isRunnable = (word: ShellWord | undefined): word is ShellWord =>
    word?.isLiteral === true && RUNNABLE.test(word.text);
  // What follows the subcommand of Compose is for the container.
  if (/^docker(-compose)?$/.test(program.text))
    return composeFilesIn(program.text === 'docker' ? args : words).filter(isRunnable);
  if (program.text === 'nodemon' && /^(--exec|-x)$/.test(args[0]?.text ?? '')) return filesRunBy(args.slice(1));
  if (program.text.includes('/')) return [program].filter(isRunnable);
  // These make the tool look from another folder.
  if (args.some(({ text }) => /^(--(cwd|root|dir|filter|prefix)|-C)\b/.test(text))) return [];
  const flag = CONFIG_FLAGS.find(([tool]) => tool.test(program.text))?.[1];
  if (flag) return args.flatMap((word, index) => valueOf(flag, word, args[index + 1]) ?? []).filter(isRunnable);
  if (!INTERPRETER.test(program.text)) return [];

  const files: ShellWord[] = [];
  for (let index = 0; index < args.length; index += 1) {
    const word = args[index] as ShellWord;
    if (PRELOAD.test(word.text))
      files.push(...args.slice(index + 1, (index += 1) + 1).filter(({ text }) => text.startsWith('./')));
    else if (!SUBCOMMAND.test(word.text) && !SWITCH.test(word.text)) return [...files, word].filter(isRunnable);
  }
  return files.filter(isRunnable);
}

function composeFilesIn([compose, flag, file, ...rest]: readonly ShellWord[]): ShellWord[] {
  const isFile = compose?.text.endsWith('compose') && /^(-f|--file)$/.test(flag?.text ?? '');
  return isFile && compose && file ? [file, ...composeFilesIn([compose, ...rest])] : [];
}

function valueOf(flag: RegExp, word: ShellWord, next: ShellWord | undefined): ShellWord | undefined {
  const [name = '', inline] = word.text.split('=');
  if (!flag.test(name)) return undefined;
  return inline === undefined ? next : { ...word, text: inline, start: word.end - inline.length };
}

/** `npx tsx …` and `dotenv -e .env -- tsx …` are `tsx …`. */
function withoutLauncher(words: readonly ShellWord[]): readonly ShellWord[] {
  const [first, ...rest] = words;
  if (!first || !LAUNCHER.test(first.text)) return words;
  const skipped = first.text.includes('env')
    ? rest.findIndex(({ text }) => text === '--') + 1
    : rest.findIndex(({ text }) => !/^(exec|dlx|-y|--yes|--bun)$/.test(text));
  return withoutLauncher(rest.slice(Math.max(skipped, 0)));
}
