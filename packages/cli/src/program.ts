import { VERSION } from '@izri/engine';
import { printable } from '@izri/engine/command';
import { Command } from 'commander';
import { loadBundle } from './bundles.ts';
import { type CheckFlags, runCheck } from './commands/check.ts';
import { runExplain } from './commands/explain.ts';
import type { GateFlags } from './commands/gate.ts';
import type { InitFlags } from './commands/init.ts';
import type { UploadFlags } from './commands/upload.ts';
import type { VerifyFlags } from './commands/verify.ts';
import type { ReportFlags } from './deliver.ts';
import { ExitCode } from './exit-code.ts';
import { addAgentCommands } from './flags/agent.ts';
import { judging, reporting } from './flags/shared.ts';
import { addTeamCommands } from './flags/team.ts';

export async function run(args: readonly string[], beforeCheck?: () => void): Promise<ExitCode> {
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

  program.commandsGroup('Every day:');
  judging(program.command('verify'))
    .description('check a change, and run its tests with and without it')
    .option('--no-stubs', 'do not run inconclusive tests again with new functions emptied')
    .option('--hunks', 'also revert one hunk at a time')
    .option('--mutants', 'also try wrong versions of the added lines')
    .option('--save-evidence <file>', 'also write the evidence there, for another job to upload')
    .action(async (flags: VerifyFlags) => {
      beforeCheck?.();
      code = await loadBundle('other-commands').runVerify(flags);
    });

  judging(program.command('check'))
    .description('find invented references and weakened tests; runs no code')
    .argument('[paths...]', 'report only on these files and folders')
    .option('--staged', 'judge the index')
    .option('--all', 'judge every line, not a change; needs no git')
    .option('--fix', 'apply the repairs that admit no doubt, and report what is left')
    .option('--watch', 'check again whenever a file changes')
    .option('--baseline <file>', 'with --all, report only what this file lacks (default: .izri/baseline.json)')
    .option('--no-baseline', 'report the findings of the baseline too')
    .option('--write-baseline', 'record every finding of --all in the baseline')
    .option('--prune-baseline', 'drop what is fixed from the baseline, and add nothing')
    .option('--no-cache', 'with --all, check every file afresh and store nothing')
    .action(async (paths: string[], flags: CheckFlags) => {
      beforeCheck?.();
      code = await runCheck(paths, flags);
    });

  program
    .command('init')
    .description('set izri up in this repository: config, ESLint and a CI workflow')
    .option('--pre-commit', 'also add a pre-commit hook')
    .option('--coverage', 'have the workflow also run the whole suite, and judge its results and coverage')
    .option('--dry-run', 'show what would be written, and write nothing')
    .option('-y, --yes', 'do not ask before writing')
    .action(async (flags: InitFlags) => {
      await loadBundle('other-commands').runInit(flags);
    });

  program
    .command('explain')
    .description("print a category's manual page, or list the categories")
    .argument('[category]', 'for example export_missing')
    .action(runExplain);

  program.commandsGroup('With your own test runs:');
  reporting(program.command('upload'))
    .description('record the results of a test run')
    .option('--junit <files...>', 'JUnit reports, or globs')
    .option('--coverage <files...>', 'LCOV or Cobertura reports, or globs')
    .option('--exit-code <number>', "the test command's exit code")
    .option('--shard <i/n>', 'this is shard i of n')
    .option('--skipped <reason>', 'record that no test was run, on purpose')
    .option('--evidence <files...>', 'also record and send what --save-evidence wrote in another job')
    .action(async (flags: UploadFlags) => {
      code = await loadBundle('other-commands').runUpload(flags);
    });

  judging(program.command('report'))
    .description('give the whole verdict, from the static checks and the recorded evidence')
    .action(async (flags: ReportFlags) => {
      code = await loadBundle('other-commands').runReport(flags);
    });

  reporting(program.command('gate'))
    .description('run tests against a live target, and tell a found bug from an invented API')
    .argument('[files...]', 'the tests to run (default: those that the change touched)')
    .option('--target <url>', 'the running application')
    .option('--target-env <name>', 'the variable in which the tests get its address', 'BASE_URL')
    .option('--junit <files...>', 'judge a run that was made elsewhere, by its messages')
    .option('--save-evidence <file>', 'also write the evidence there, for another job to upload')
    .option('--list-quarantined', 'print the quarantined tests, and run nothing')
    .option('--exclude-pattern', "print a pattern for a runner's -t or --grep that leaves them out")
    .action(async (files: string[], flags: GateFlags) => {
      code = await loadBundle('other-commands').runGate(files, flags);
    });

  program.commandsGroup('For editors and coding agents:');
  program
    .command('lsp')
    .description('start the language server on stdio')
    .option('--stdio', 'accepted for clients that pass it')
    .option('--clientProcessId <pid>', 'end when this process does')
    .option('--offline', 'contact no registry, whatever the settings say')
    .action(() => loadBundle('other-commands').runLsp());

  const setCode = (value: ExitCode): void => {
    code = value;
  };
  addAgentCommands(program, setCode);
  program.commandsGroup('For a team server, and housekeeping:');
  addTeamCommands(program, setCode);
  program.commandsGroup('Help:').helpCommand(true);

  await program.parseAsync(args, { from: 'user' });
  return code;
}
