// What the programs on a command line do.
import type { CheckKind } from '../../claims/claim.ts';
import { hasOneOf, isOneOf } from '../../claims/word-list.ts';
import { TEST_PROGRAMS } from '../../project/test-runners.ts';
import { commandsIn } from '../../shell/shell.ts';

export interface Program {
  /** Without its folder, and without what only starts it, such as `npx`. */
  readonly name: string;
  readonly args: readonly string[];
  /** The arguments that are no flags. */
  readonly operands: readonly string[];
  /** The name and the arguments, with single spaces between them. */
  readonly line: string;
}

export const CHECK_KINDS: readonly CheckKind[] = ['tests', 'types', 'lint', 'build'];

const STARTER =
  /^((npx|bunx|pnpx|uvx|xargs|sudo|env|dotenv|g?timeout( -\S+)* \d+\w?|(npm|pnpm|yarn|bun|bundle|mise) (exec|dlx|x)|(uv|poetry|pipenv|pdm|hatch) run|(\S*\/)?python[\d.]* -m|docker([ -]compose)? (exec|run)( -\S+)* \S+)( (-\S+|\w+=\S*))* )+/;
const TASK_RUNNERS = `npm pnpm yarn bun deno make just task mise moon turbo nx lerna rush rake mix cargo go dotnet swift
  flutter dart mvn mvnw gradle gradlew sbt bazel composer rails ng next nuxt vite astro playwright cypress docker cmake
  zig manage.py artisan npm-run-all run-s run-p`;
const INTERPRETERS = 'node tsx ts-node bash sh zsh pwsh python python3 ruby php';
/** These are given a program's name, or a text that holds one, and do not start it. */
const NAMES_OTHERS = 'gh glab curl man pgrep killall pidof whereis brew claude codex gemini';
const MANAGES_PACKAGES =
  /^(npm|pnpm|yarn|bun|pip3?|uv( pip)?|poetry|cargo|go|gem|bundle|composer|brew|apt(-get)?|apk|conda|dotnet)( -\S+( [^-\s]\S*)??| workspace \S+| global)* (i|in|install|add|ci|get|sync|require|update|up|upgrade|remove|rm|uninstall|un)( |$)|^yarn$/;

/** The programs that are a check, and the words by which a task's name says that it is one. */
const CHECKS: Record<CheckKind, { programs: string; tasks: string }> = {
  tests: {
    programs: `${TEST_PROGRAMS.replaceAll('|', ' ')} tap jasmine karma vscode-test pytest py.test unittest tox nox
      rspec phpunit pest ctest bats gotestsum`,
    tasks: 't test tests spec specs e2e unit coverage nextest',
  },
  types: { programs: 'tsc tsgo vue-tsc svelte-check mypy pyright flow', tasks: 'type typecheck typechecks types tsc' },
  lint: {
    programs: `eslint oxlint biome ultracite standard xo stylelint markdownlint ruff flake8 pylint rubocop golangci-lint
      shellcheck actionlint`,
    tasks: 'lint lints linter linting clippy vet eslint biome ruff',
  },
  build: {
    programs: 'webpack rollup esbuild tsup parcel gcc g++ clang javac rustc ninja xcodebuild',
    tasks: 'build compile bundle package assemble',
  },
};
/** The flags whose value chooses a package or a folder. */
export const PLACE_FLAGS = '--filter -F --workspace -w --prefix --cwd --dir -C --project --projects -p --scope';

/** A program's purpose, by its name or by its name and first operand. */
const PURPOSES = {
  nothing: `echo printf cd pushd popd pwd true false test [ sleep export set source . which type date whoami exit tee
    wait kill pkill ps lsof open`,
  show: `cat bat head tail less more nl sed awk jq yq diff wc sort uniq cut tr stat file du get-content git:diff git:show
    git:log git:blame`,
  search: 'grep egrep rg ag ack ast-grep sg knip ts-prune depcheck select-string findstr git:grep',
  list: `ls dir find fd tree get-childitem git:ls-files git:ls-tree npm:ls npm:list npm:why npm:view npm:info
    npm:outdated pnpm:ls pnpm:list pnpm:why pnpm:view pnpm:outdated yarn:list yarn:why yarn:info`,
  files: 'rm rmdir unlink mv cp touch mkdir ln chmod remove-item git:rm git:mv',
};

export type Purpose = keyof typeof PURPOSES | 'git' | 'packages' | 'run';

export function programsIn(command: string, depth = 0): Program[] {
  return commandsIn(command).flatMap(({ words }) =>
    programsOf(
      words.map(({ text }) => text),
      depth,
    ),
  );
}

function programsOf(all: readonly string[], depth: number): Program[] {
  const skipped = STARTER.exec(`${all.map((word) => word.replace(/\s/g, '_')).join(' ')} `)?.[0].split(' ').length ?? 1;
  const [first, ...rest] = all.slice(skipped - 1);
  if (first === undefined) return [];
  const name = first.replace(/^.*[\\/]|\.(exe|cmd)$|(?<=.)@.*/g, '').toLowerCase();
  if (isOneOf(name, 'sh bash zsh') && isOneOf(rest[0], '-c -lc -ec') && depth < 3)
    return programsIn(rest[1] ?? '', depth + 1);
  const args = name === 'git' ? withoutGitOptions(rest) : rest;
  const operands = args.filter((word) => !word.startsWith('-'));
  const program = { name, args, operands, line: [name, ...args].join(' ') };
  return depth < 3 && mayStartAnother(program) ? [program, ...programsAmong(args, depth + 1)] : [program];
}

/** Such as `ssh`, `docker run` and `doppler run`, and any program that izri does not know. */
function mayStartAnother(program: Program): boolean {
  const isKnown = isStarted(program.name) || isOneOf(program.name, `${INTERPRETERS} ${NAMES_OTHERS}`);
  return isOneOf(program.name, 'docker pwsh') || (!isKnown && purposeOf(program) === 'run');
}

function programsAmong(args: readonly string[], depth: number): Program[] {
  const at = args.findIndex(isStarted);
  if (at >= 0) return programsOf(args.slice(at), depth);
  const isCommand = (word: string): boolean =>
    word.includes(' ') && (word.startsWith('cd ') || isStarted(word.split(' ')[0]));
  return args.filter(isCommand).flatMap((command) => programsIn(command, depth));
}

function isStarted(name: string | undefined): boolean {
  return isOneOf(name, `npx bunx ${TASK_RUNNERS}`) || CHECK_KINDS.some((kind) => isOneOf(name, CHECKS[kind].programs));
}

/** Whether a program is one of a list, in which `git:push` stands for a subcommand. */
export function isProgram({ name, operands }: Program, list: string): boolean {
  return isOneOf(name, list) || isOneOf(`${name}:${operands[0] ?? ''}`, list);
}

export function hasFlag({ args }: Program, list: string): boolean {
  return args.some((word) => isOneOf(word.split('=', 1)[0], list));
}

/** The checks that a program is by its name and arguments alone. */
export function checksOf(program: Program): CheckKind[] {
  const { name, line } = program;
  if (
    managesPackages(program) ||
    hasFlag(program, '--version --help --list --listTests --collect-only --dry-run --init')
  )
    return [];
  if (isProgram(program, 'vitest:list')) return [];
  const kinds = CHECK_KINDS.filter((kind) => isOneOf(name, CHECKS[kind].programs));
  kinds.push(...tasksOf(program).flatMap(checksNamedBy));
  if (name.endsWith('lint') && name !== 'commitlint') kinds.push('lint');
  if (hasFlag(program, '--test') || isProgram(program, 'cypress:run')) kinds.push('tests');
  if (isOneOf(name, 'mvn mvnw gradle gradlew') && hasOneOf(line, 'verify install package build check'))
    kinds.push('tests');
  if (isProgram(program, 'cargo:check deno:check')) kinds.push('types');
  if (line === 'make' || ([name, program.operands[0]].includes('tsc') && !hasFlag(program, '--noEmit')))
    kinds.push('build');
  return kinds;
}

/** The checks that a task or a git hook is by its name, such as `test:unit` or "Biome lint". */
export function checksNamedBy(task: string): CheckKind[] {
  return CHECK_KINDS.filter((kind) => isOneOf(task, CHECKS[kind].programs) || hasOneOf(task, CHECKS[kind].tasks));
}

/** A task or script that may run any check without saying which. */
export function mayRunAnyCheck(program: Program): boolean {
  const isGeneral = (task: string): boolean =>
    checksNamedBy(task).length === 0 &&
    hasOneOf(task, 'check checks ci verify validate all qa precommit prepush preflight pre');
  return (
    isProgram(program, 'pre-commit prek lefthook izri:verify') ||
    (!isProgram(program, 'npm:ci cargo deno') && tasksOf(program).some(isGeneral))
  );
}

export function managesPackages({ line }: Program): boolean {
  return MANAGES_PACKAGES.test(line);
}

export function editsInPlace({ name, args }: Program): boolean {
  return isOneOf(name, 'sed perl') && args.some((word) => /^(-[a-zA-Z]*i|--in-place)/.test(word));
}

export function purposeOf(program: Program): Purpose {
  const { name, args, line } = program;
  const findsAndActs = name === 'find' && hasFlag(program, '-delete -exec') && !hasOneOf(line, 'grep egrep cat wc');
  if (editsInPlace(program) || findsAndActs) return 'files';
  if (args.length === 1 && hasFlag(program, '--version -v')) return 'nothing';
  if (isProgram(program, 'gh:pr gh:issue') && isOneOf(args[1], 'diff view')) return 'show';
  const listed = (Object.keys(PURPOSES) as (keyof typeof PURPOSES)[]).find((one) => isProgram(program, PURPOSES[one]));
  return listed ?? (name === 'git' ? 'git' : managesPackages(program) ? 'packages' : 'run');
}

/** The tasks that a task runner is given, or the script that an interpreter is. `X run TASK` is a task runner too. */
function tasksOf(program: Program): string[] {
  const { name, args, operands } = program;
  const script = isOneOf(name, INTERPRETERS) ? operands[0]?.split('/').at(-1) : name.includes('.') ? name : undefined;
  const isRunner = [name, script].some((one) => isOneOf(one, TASK_RUNNERS)) || (operands[0] === 'run' && name !== 'gh');
  if (!isRunner && script !== undefined) return script.includes(' ') ? [] : [script];
  if (!isRunner)
    return isOneOf(operands[0], 'test lint typecheck build') && mayStartAnother(program) ? operands.slice(0, 1) : [];
  return args
    .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
    .filter((_, at) => !isOneOf(args[at - 1], PLACE_FLAGS) || args[at - 1] === '-w')
    .map((word) => word.replace(/^(-t|--targets?)=/, ''))
    .filter((word) => !word.startsWith('-') && !word.includes(' ') && !word.includes('.') && !word.includes('/'));
}

function withoutGitOptions(args: readonly string[]): string[] {
  const at = args.findIndex((word, index) => !word.startsWith('-') && !isOneOf(args[index - 1], '-c -C'));
  return args.slice(Math.max(at, 0));
}
