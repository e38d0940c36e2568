import fs from 'node:fs';
import { join } from 'node:path';
import { asString, asStrings } from '../common/collections.ts';
import type { Environment } from '../common/environment.ts';
import { statsOf, writeWhole } from '../common/files.ts';
import { readJsonLines } from './record/json-lines.ts';
import { fileNameFor, sessionsFolder } from './record/session.ts';
import type { CheckRun } from './work/check-runs.ts';
import { commandOf, type Failure, failureOf } from './work/failures.ts';

const MAX_COMMANDS = 20;

/** The red runs with which turns in one project have ended, in any conversation. Their user has had the chance to hear of them. */
export class KnownFailures {
  private lastRun: CheckRun | undefined;

  constructor(
    private readonly root: string,
    private readonly env: Environment,
  ) {}

  all(): Failure[] {
    const file = this.file();
    return (statsOf(file)?.isFile() ? readJsonLines(file).entries : []).map(({ command, count, names }) => ({
      command: asString(command) ?? '',
      count: typeof count === 'number' ? count : undefined,
      names: asStrings(names),
    }));
  }

  /** Takes the turn's last run of the tests, which counts only when the turn ends. */
  see(run: CheckRun): void {
    this.lastRun = run;
  }

  /** A green run makes the next failure of its command news again. A list that cannot be written changes no decision. */
  endTurn(): void {
    const run = this.lastRun;
    if (!run) return;
    try {
      const known = this.all();
      if (known.length === 0 && !run.isRed) return;
      const isWhole = !run.isRed && !run.isPartial;
      const others = isWhole ? [] : known.filter(({ command }) => command !== commandOf(run));
      const kept = [...others, ...(run.isRed ? [failureOf(run)] : [])].slice(-MAX_COMMANDS);
      fs.mkdirSync(sessionsFolder(this.env), { recursive: true, mode: 0o700 });
      writeWhole(this.file(), kept.map((failure) => `${JSON.stringify(failure)}\n`).join(''), 0o600);
    } catch {
      return;
    }
  }

  /** The worktrees of a repository share one list. It expires as the sessions do. */
  private file(): string {
    const link = join(this.root, '.git');
    const gitFolder = statsOf(link)?.isFile() ? fs.readFileSync(link, 'utf8').slice('gitdir: '.length) : link;
    const [project = ''] = gitFolder.replaceAll('\\', '/').split('/worktrees/', 1);
    return join(sessionsFolder(this.env), `${fileNameFor(project)}.failures.jsonl`);
  }
}
