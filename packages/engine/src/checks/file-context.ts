import type { Analysis } from '../analysis/analysis.ts';
import type { ChangedFile } from '../analysis/changed-file.ts';
import type { ThirdParty } from '../analysis/third-party.ts';
import { isSourceFile } from '../common/paths.ts';
import type { Span } from '../common/text.ts';
import type { ExportIndex } from '../modules/export-index.ts';
import type { Resolution } from '../modules/resolve/resolution.ts';
import type { Resolver } from '../modules/resolve/resolver.ts';
import type { Project } from '../project/project.ts';
import { emptyFacts, type ModuleFacts, type ModuleReference } from '../syntax/facts.ts';
import { parseAcceptedFile, parseFile } from '../syntax/read-facts.ts';
import type { Unreadable } from '../tree/contents.ts';
import { resolveAsLearned } from './learned-resolution.ts';

export interface ResolvedReference {
  readonly reference: ModuleReference;
  readonly resolution: Resolution;
}

const NO_FACTS = emptyFacts();

/** One file as its checks see it. What several of them need is worked out once. */
export class FileContext {
  readonly project: Project;
  readonly resolver: Resolver;
  readonly exports: ExportIndex;
  readonly thirdParty: ThirdParty | undefined;
  private resolved: readonly ResolvedReference[] | undefined;
  private old: FileContext | Unreadable | undefined;

  private constructor(
    readonly analysis: Analysis,
    readonly path: string,
    readonly text: string,
    /** Empty unless it is a source file. */
    readonly facts: ModuleFacts,
    /** Absent when every line is judged. */
    readonly change: ChangedFile | undefined,
  ) {
    this.project = analysis.project;
    this.resolver = analysis.resolver;
    this.exports = analysis.exports;
    this.thirdParty = analysis.thirdParty;
  }

  static open(analysis: Analysis, path: string, change?: ChangedFile): FileContext | Unreadable {
    const { tree, facts: store } = analysis.project;
    const text = tree.readUnrecordedOrExplain(path);
    if (typeof text !== 'string') return text;
    const facts = isSourceFile(path) ? store.of(path, text, 'everything') : NO_FACTS;
    return 'reason' in facts ? facts : new FileContext(analysis, path, text, facts, change);
  }

  /** Whether a span is being judged: any is without a change, and otherwise one on an added line. */
  isInQuestion(span: Span): boolean {
    return this.change?.adds(span) ?? true;
  }

  /** The file's imports, and where each leads. */
  references(): readonly ResolvedReference[] {
    if (this.resolved) return this.resolved;
    const targets: string[] = [];
    this.resolved = this.facts.references.map((reference) => {
      const resolution = resolveAsLearned(this.analysis, this.change?.sides.base, reference.specifier, this.path);
      if (resolution.kind === 'file' && reference.names.length > 0) targets.push(...resolution.files);
      return { reference, resolution };
    });
    this.project.tree.prefetch(targets.filter(isSourceFile));
    return this.resolved;
  }

  /** What `judge` says of each import. This runs for every import and check, where `flatMap` would be most of the cost. */
  fromReferences<T>(judge: (resolved: ResolvedReference) => readonly T[]): T[] {
    const all: T[] = [];
    for (const resolved of this.references()) for (const one of judge(resolved)) all.push(one);
    return all;
  }

  /** The syntax tree of each script in the file. */
  syntax(): ReturnType<typeof parseFile> {
    // A source file has its facts, so it was not refused.
    return (isSourceFile(this.path) ? parseAcceptedFile : parseFile)(this.path, this.text);
  }

  /** Another file's text. An edit to that file renews this file's cached result, and no other's. */
  read(path: string): string | undefined {
    return this.project.tree.readAsPremise(path);
  }

  /** The same file at the base. Nothing without a change, for a new file, and where it could not be read. */
  before(): FileContext | undefined {
    if (this.change?.oldPath === undefined) return undefined;
    this.old ??= FileContext.open(this.change.sides.base(), this.change.oldPath);
    return 'reason' in this.old ? undefined : this.old;
  }
}
