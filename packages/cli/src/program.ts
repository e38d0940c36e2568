import { REPORT_FORMATS, VERSION } from '@izri/engine';
import { printable } from '@izri/engine/internal';
import { Command, Option } from 'commander';
import { loadBundle } from './bundles.ts';
import type { AuditFlags } from './commands/audit.ts';
import { type CheckFlags, runCheck } from './commands/check.ts';
import { runExplain } from './commands/explain.ts';
import type { InstallFlags } from './commands/hook-install.ts';
import type { InitFlags } from './commands/init.ts';
import { runLsp } from './commands/lsp.ts';
import type { UploadFlags } from './commands/upload.ts';
import type { VerifyFlags } from './commands/verify.ts';
import type { ReportFlags } from './deliver.ts';
import { ExitCode } from './exit-code.ts';
import { AGENT_NAMES, HOOKS } from './hook/names.ts';

export async function run(args: readonly string[]): Promise<ExitCode> {
  let code: ExitCode = ExitCode.passed;
  const program = new Command('izri')
    .description('Checks whether what a change says about itself is true.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => {
        write(
          `izri: ${printable(
            text
              .replace(/^error: /, '')
              .trim()
              .replaceAll('\n', ' '),
          )}\n`,
        );
      },
    });

  judging(program.command('check'))
    .description('find what a change refers to that does not exist')
    .argument('[paths...]', 'report only on these files and folders')
    .option('--staged', 'judge the index')
    .option('--all', 'judge every line, not a change; needs no git')
    .option('--fix', 'apply the repairs that admit no doubt, and report what is left')
    .option('--watch', 'check again whenever a file changes')
    .option('--baseline <file>', 'with --all, report only what this file lacks (default: .izri/baseline.json)')
    .option('--no-baseline', 'report the findings of the baseline too')
    .option('--write-baseline', 'record every finding of --all in the baseline')
    .option('--prune-baseline', 'drop what is fixed from the baseline, and add nothing')
    .option('--no-cache', 'use no stored parse results')
    .action(async (paths: string[], flags: CheckFlags) => {
      code = await runCheck(paths, flags);
    });

  judging(program.command('verify'))
    .description('check a change, and run its tests with and without it')
    .option('--no-stubs', 'do not run inconclusive tests again with new functions emptied')
    .option('--hunks', 'also revert one hunk at a time')
    .action(async (flags: VerifyFlags) => {
      code = await loadBundle('test-commands').runVerify(flags);
    });

  reporting(program.command('upload'))
    .description('record the results of a test run')
    .option('--junit <files...>', 'JUnit reports, or globs')
    .option('--coverage <files...>', 'LCOV or Cobertura reports, or globs')
    .option('--exit-code <number>', "the test command's exit code")
    .option('--shard <i/n>', 'this is shard i of n')
    .option('--skipped <reason>', 'record that no test was run, on purpose')
    .action((flags: UploadFlags) => {
      code = loadBundle('test-commands').runUpload(flags);
    });

  judging(program.command('report'))
    .description('give the whole verdict, from the static checks and the recorded evidence')
    .action(async (flags: ReportFlags) => {
      code = await loadBundle('test-commands').runReport(flags);
    });

  program
    .command('init')
    .description('set izri up in this repository: config, ESLint and a CI workflow')
    .option('--pre-commit', 'also add a pre-commit hook')
    .option('--dry-run', 'show what would be written, and write nothing')
    .option('-y, --yes', 'do not ask before writing')
    .action(async (flags: InitFlags) => {
      await loadBundle('test-commands').runInit(flags);
    });

  program
    .command('explain')
    .description("print a category's manual page, or list the categories")
    .argument('[category]', 'for example export_missing')
    .action(runExplain);

  program
    .command('lsp')
    .description('start the language server on stdio')
    .option('--stdio', 'accepted for clients that pass it')
    .option('--clientProcessId <pid>', 'end when this process does')
    .option('--offline', 'contact no registry, whatever the settings say')
    .action(runLsp);

  addHookCommands(program.command('hook').description("check a coding agent's work as it goes"));

  formatted(program.command('audit'))
    .description("judge any text as the stop hook judges an agent's last message")
    .argument('[file]', "the text, or - for stdin (default: the transcript's last message, or stdin)")
    .option('--transcript <file>', "an agent's transcript, to hold the text against")
    .action((file: string | undefined, flags: AuditFlags) => {
      code = loadBundle('agent-commands').runAudit(file, flags);
    });

  program
    .command('mcp')
    .description('start the MCP server on stdio')
    .option('--stdio', 'accepted for clients that pass it')
    .option('--offline', 'contact no registry or model')
    .action(({ offline }: { offline?: boolean }) => loadBundle('agent-commands').runMcp(offline));

  await program.parseAsync(args, { from: 'user' });
  return code;
}

function addHookCommands(hook: Command): void {
  // The launcher starts these itself. They are here for the help.
  for (const [name, description] of Object.entries(HOOKS))
    hook.command(name).description(description).option('--offline', 'contact no registry');

  const agents = `any of ${AGENT_NAMES.join(', ')}`;
  const withAgents = (name: string, usual: string): Command =>
    hook
      .command(name)
      .argument('[agents...]', `${agents} (default: ${usual})`)
      .option('--agent <agents...>', 'the same, as a flag')
      .option('--dry-run', 'say what would change, and write nothing');
  withAgents('install', 'those that the project has settings for')
    .description("add izri's hooks to the project's agent settings")
    .action((names: string[], flags: InstallFlags) => {
      loadBundle('agent-commands').runHookInstall(names, flags);
    });
  withAgents('uninstall', 'all')
    .description('take them out again')
    .action((names: string[], flags: InstallFlags) => {
      loadBundle('agent-commands').runHookUninstall(names, flags);
    });
  hook
    .command('stats')
    .description('sum up what the hooks decided in this project')
    .addOption(new Option('--format <format>', 'how to write it').choices(['pretty', 'json']).default('pretty'))
    .action(({ format }: { format: string }) => {
      loadBundle('agent-commands').runHookStats(format);
    });
}

function judging(command: Command): Command {
  return reporting(command).option(
    '--description <file>',
    "the pull request's body, or - for stdin (default: that of the CI event)",
  );
}

/** Adds the flags of every command that gives a report. */
function reporting(command: Command): Command {
  const ranged = command
    .option(
      '--base <ref>',
      "compare with the merge base of this ref (default: the pull request's base, or the default branch)",
    )
    .option('--head <ref>', "judge this commit from git's objects (default: the working tree)");
  return formatted(ranged);
}

function formatted(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'how to write the report')
        .choices(['pretty', ...REPORT_FORMATS])
        .default('pretty'),
    )
    .option('--output <file>', 'write the report to a file, not to stdout')
    .addOption(
      new Option('--fail-on <severity>', 'also exit 1 on findings of this severity or above').choices(['warn', 'info']),
    )
    .option('--show-unchecked', 'in the pretty format, list what could not be checked')
    .option('--offline', 'contact no registry or model; cached answers still count');
}
