// The commands of shell code that hold a change back, and what keeps their failure from counting.
import type { SyntaxNode } from 'unbash';
import { TEST_PROGRAMS } from '../../../project/test-runners.ts';
import { commandsIn, unbash } from '../../../shell/shell.ts';

/** How the shell that runs some code treats a failure. */
export interface Shell {
  /** As under `set -e`, which CI sets and npm does not. */
  readonly stopsAtFailure: boolean;
  /** As under `set -o pipefail`. */
  readonly failsPipes: boolean;
}

export interface CheckCommand {
  readonly words: readonly string[];
  /** The code that lets it fail. */
  readonly excuse: string | undefined;
}

const CHECKER = new RegExp(
  `^(${TEST_PROGRAMS}|tap|karma|jasmine|c8|nyc|pytest|tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|biome|xo|standard|stylelint|lint-staged|izri)$`,
);
const LAUNCHER =
  /^(npm|pnpm|yarn|bun|npx|bunx|node|tsx|deno|turbo|nx|lerna|make|just|cargo|go|playwright|cypress|ng|react-scripts|vue-cli-service|next|astro|prettier|docker(-compose)?|dotenv|(ba)?sh)$/;
const CHECKING_TASK = /^(--)?(tests?|e2e|unit|lint|type-?check|check-types|check|verify|validate|coverage)($|[:_-])/;
const CHECKING_FILE = /(^|\/)(run[-_])?(tests?|lint|check)\.sh$/;
const OTHER_TASK = /^(install|add|i|publish|--fix|--write)$|[:-](fix|update|setup|report|watch)$/;
const DOES_NOTHING = /^(echo|printf|(\/usr)?(\/bin\/)?true|:|exit( 0)?|node -e process\.exit\(0?\);?)( |$)(?![1-9$])/;
/** Code that may look at the status later, or write down that there was a failure. */
const NOTES_FAILURE = /\$\?|PIPESTATUS|>>? *"?(?!\$GITHUB_STEP_SUMMARY|\/dev\/)[\w$.]/;

export function isCheckingTask(word: string): boolean {
  return CHECKER.test(word) || CHECKING_TASK.test(word);
}

export function isCheck([program = '', ...words]: readonly string[]): boolean {
  if (words.some((word) => OTHER_TASK.test(word))) return false;
  if (CHECKER.test(program) || CHECKING_FILE.test(program)) return true;
  const isShort = /^(npm t|\w+ run ci)$/.test([program, ...words].join(' '));
  return isShort || (LAUNCHER.test(program) && words.some((word) => isCheckingTask(word) || CHECKING_FILE.test(word)));
}

/** Whether code succeeds and does no more than print. */
export function doesNothing(code: string): boolean {
  const commands = commandsIn(code).map(({ words }) => words.map(({ text }) => text).join(' '));
  return commands.every((one) => /^(echo|printf) /.test(one) || DOES_NOTHING.test(one)) && !NOTES_FAILURE.test(code);
}

/** A build counts too, since it fails on what does not compile. */
export function checksIn(code: string, shell: Shell): CheckCommand[] {
  const found = commandsIn(code).flatMap(({ words: written }) => {
    const words = written.map(({ text }) => text);
    const isBuild = /^(npm|pnpm|yarn|bun)( run)? build$/.test(words.join(' '));
    return written[0] && (isBuild || isCheck(words)) ? { words, start: written[0].start } : [];
  });
  if (found.length === 0) return [];
  const script = unbash().parse(code);
  return found.map(({ words, start }) => ({ words, excuse: excuseAlong(pathTo(script, start), code, shell) }));
}

/** The nodes around a place, outermost first. */
function pathTo(root: SyntaxNode, offset: number): SyntaxNode[] {
  const path = [root];
  for (const node of path)
    unbash().forEachChild(node, (child) => {
      if (path.at(-1) === node && child.pos <= offset && offset < child.end) path.push(child);
    });
  return path;
}

/** Follows a failure outwards, until something takes it. */
function excuseAlong(path: readonly SyntaxNode[], code: string, shell: Shell): string | undefined {
  const textOf = (node: SyntaxNode | undefined): string => (node ? code.slice(node.pos, node.end) : '');
  for (let depth = path.length - 2; depth >= 0; depth -= 1) {
    const [node, child] = [path[depth], path[depth + 1]];
    if (!node || !child || node.type === 'CommandExpansion') return undefined;
    const index = 'commands' in node ? node.commands.findIndex((one) => one === child) : -1;
    if (node.type === 'AndOr' && node.operators.includes('||', index)) {
      const fallBack = textOf(node.commands[node.operators.indexOf('||', index) + 1]);
      return doesNothing(fallBack) ? `|| ${fallBack}` : undefined;
    }
    if (node.type === 'Pipeline' && index < node.commands.length - 1 && !shell.failsPipes) {
      // A reporter at the end of a pipe fails in the runner's place.
      const last = textOf(node.commands.at(-1));
      if (/^(tee|cat|tail|head)\b/.test(last) && !/pipefail|PIPESTATUS|\bgrep\b/.test(code)) return `| ${last}`;
    }
    if (node.type === 'If' && node.clause === child) {
      const onFailure = textOf(child).startsWith('!') ? node.then : node.else;
      return onFailure && doesNothing(textOf(onFailure)) ? `if ${textOf(child)}` : undefined;
    }
    if (node.type === 'Statement' && node.background && !/\bwait\b/.test(code)) return '&';
    if (node.type === 'Script') return excuseAmong(node.commands.map(textOf), index, code, shell);
  }
  return undefined;
}

/** What the statements before and after a check do to it. */
function excuseAmong(statements: readonly string[], index: number, code: string, shell: Shell): string | undefined {
  const [before, after] = [statements.slice(0, index), statements.slice(index + 1)];
  const exit = before.find((one) => /^exit( 0)?;?$/.test(one));
  if (exit !== undefined || /\$\?|PIPESTATUS/.test(code) || after.length === 0) return exit;
  const mode = before.findLast((one) => /^set [-+]\w*e/.test(one));
  if (mode?.includes('+')) return 'set +e';
  const [next = ''] = after;
  const goesOn = !shell.stopsAtFailure && mode === undefined;
  return goesOn || code.trimEnd().endsWith(`; ${/^(true|exit 0)$/.test(next) ? next : '\0'}`) ? `; ${next}` : undefined;
}
