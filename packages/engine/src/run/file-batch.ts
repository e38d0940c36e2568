import type { Subject } from '../analysis/subject.ts';
import type { Check } from '../checks/check.ts';
import { memoize } from '../common/collections.ts';
import { isSourceFile } from '../common/paths.ts';
import type { Finding, IgnoreComment, Unchecked } from '../findings/report.ts';
import type { Question } from '../registry/questions.ts';
import { MAX_ROUNDS } from '../registry/registry.ts';
import { crashResults, type FileResults, type Missed, type StaticResults } from '../report/results.ts';
import { filesAtRisk } from './blame.ts';
import type { ResultCache } from './cache/result-cache.ts';
import { checkFile } from './check-file.ts';

/** Takes many files through the checks, and gathers their results. */
export class FileBatch {
  readonly findings: Finding[] = [];
  readonly missed: Missed[] = [];
  readonly ignores: IgnoreComment[] = [];
  attempted = 0;
  crashed = 0;
  readonly unchecked: Unchecked[] = [];
  /** What `unchecked` holds, by file and subject. Many files say the same of one dependency. */
  private readonly listed = memoize<string, (subject: string) => Set<string>>(() => memoize(() => new Set()));
  /** The files that wait for the registry, each with what it wants to know. */
  private waiting = new Map<string, readonly Question[]>();

  constructor(
    private readonly checks: readonly Check[],
    private readonly subject: Subject,
    private readonly cache?: ResultCache,
  ) {}

  checkFiles(files: readonly string[], onProgress?: (done: number, total: number) => void): void {
    const { tree, facts } = this.subject.analysis.project;
    const sources: string[] = [];
    const others: string[] = [];
    for (const file of files) {
      const cached = this.cache?.get(file);
      if (cached) this.count(cached);
      else (isSourceFile(file) ? sources : others).push(file);
    }
    // The others come first, which gives the parser a head start.
    const due = [...others, ...sources];
    facts.whileParsing(tree, sources, () => {
      tree.prefetch(others);
      due.forEach((file, index) => {
        this.attempt(file, true);
        onProgress?.(index + 1, due.length);
      });
    });
  }

  /** Checks the files that the change may have broken without touching them. */
  checkUntouchedFiles(select: (files: readonly string[]) => string[]): void {
    const { changed } = this.subject;
    if (!changed) return;
    // Looking for the importers of a deleted file is a check too, even when there are none.
    for (const [path, movedTo] of changed.change.removed) if (!movedTo && isSourceFile(path)) this.attempted += 1;
    try {
      this.checkFiles(select(filesAtRisk(this.checks, changed)));
    } catch (error) {
      this.add(crashResults('broken references', undefined, error, this.subject.analysis.project.config));
    }
  }

  /** The registry is asked last and alone, because parsing would hold up its answers and eat their deadline. */
  async checkWaitingFiles(): Promise<void> {
    for (let round = 1; this.waiting.size > 0; round += 1) {
      const { waiting } = this;
      this.waiting = new Map();
      const mayAskAgain = await this.subject.outside.registry.ask([...waiting.values()].flat()).then(
        () => round < MAX_ROUNDS,
        (error: unknown) => {
          this.add(crashResults('registry', undefined, error, this.subject.analysis.project.config));
          return false;
        },
      );
      for (const file of waiting.keys()) this.attempt(file, mayAskAgain);
    }
  }

  private attempt(file: string, mayWait: boolean): void {
    const { analysis, changed } = this.subject;
    const judge = (): FileResults => checkFile(this.checks, analysis, file, changed?.file(file));
    const { result, open } = this.subject.outside.registry.attempt(() => this.cache?.record(file, judge) ?? judge());
    if (open.length > 0) this.cache?.forget(file);
    if (open.length > 0 && mayWait) this.waiting.set(file, open);
    else this.count(result);
  }

  private count(result: FileResults): void {
    this.add(result);
    this.ignores.push(...result.ignores);
    if (result.applies) this.attempted += 1;
    if (result.hasCrashed) this.crashed += 1;
  }

  private add({ findings, unchecked, missed }: StaticResults): void {
    for (const one of missed) this.missed.push(one);
    for (const finding of findings) this.findings.push(finding);
    for (const item of unchecked) {
      const said = this.listed(item.file)(item.subject);
      const key = item.line === undefined ? item.reason : `${item.line}\0${item.reason}`;
      if (!said.has(key)) this.unchecked.push(item);
      said.add(key);
    }
  }
}
