import { memoize, once, remember } from '../common/collections.ts';
import { parseJsonObject } from '../common/json.ts';
import { malformedFile, type Mishap, unreadableFile } from '../common/mishap.ts';
import { isSourceFile } from '../common/paths.ts';
import { escapeRegExp } from '../common/text.ts';
import type { Doubt } from '../common/unknown.ts';
import type { Project } from '../project/project.ts';
import type { Exports } from '../syntax/facts.ts';
import { plainExportsIn } from '../syntax/plain-exports.ts';
import { isFlow } from '../syntax/scripts.ts';
import type { Resolver } from './resolve/resolver.ts';
import { StarClosures } from './star-closures.ts';

export interface ExportList {
  readonly names: ReadonlySet<string>;
  /** Why there may be more. */
  readonly open: string | undefined;
  /** Set when nothing but a broken file or a limit keeps the list open. */
  readonly mishap: Mishap | undefined;
  /** The module, and those whose names it passes on. */
  readonly files: readonly string[];
}

/** In a ring of barrels every list holds every name, and to keep them all would fill the heap. */
const MOST_ENTRIES_KEPT = 1_000_000;
const LARGE_FILE = 60_000;

/** What first-party modules export, with `export *` followed. It holds for one state of the sources. */
export class ExportIndex {
  private readonly lists = new Map<string, ExportList>();
  private entriesInLists = 0;
  private readonly closures = new StarClosures({
    targetsOf: (file) => this.starTargets(file).files,
    namesOf: (file) => this.own(file).names,
    doubtOf: (file) => this.own(file).open ?? this.starTargets(file).open,
  });

  constructor(
    private readonly project: Project,
    private readonly resolver: Resolver,
  ) {}

  has(file: string, name: string): boolean {
    this.project.tree.onLookUp?.('exports', file);
    if (this.isPlainInLargeFile(file, name)) return true;
    return this.own(file).names.has(name) || this.isDeclaredBehind(file, name) || this.isPassedOn(file, name);
  }

  /** What a cached result that looked at a module's exports rests on. `files` is left out where it would be long. */
  summaryOf(file: string, mostFiles: number): { digest: string; files: readonly string[] | undefined } {
    const closure = this.closures.of(file);
    const { list, size } = closure;
    return { digest: this.closures.digestOf(closure), files: size > mostFiles ? undefined : list.files.slice(0, size) };
  }

  /** To parse a very large module would be a third of a small check, and its text usually shows the export. */
  private isPlainInLargeFile(file: string, name: string): boolean {
    const { tree, facts } = this.project;
    if (facts.has(file) || !/(?<!\.d)\.[cm]?[jt]sx?$/.test(file)) return false;
    const text = tree.readUnrecorded(file) ?? '';
    return text.length > LARGE_FILE && plainExportsIn(text).has(name);
  }

  private isPassedOn(file: string, name: string): boolean {
    if (name === 'default' || this.own(file).stars.length === 0) return false;
    const { list, size } = this.closures.of(file);
    return (list.names.get(name) ?? size) < size;
  }

  listOf(file: string): ExportList {
    this.project.tree.onLookUp?.('exports', file);
    return this.followed(file);
  }

  /**
   * A short cut through a barrel, which parses only the file whose text seems to declare the name.
   * Once the barrel's files have been parsed anyway, its whole list is cheaper than a search for each name.
   */
  private isDeclaredBehind(barrel: string, name: string): boolean {
    const { tree, facts } = this.project;
    const unparsed = this.unparsedBehind(barrel);
    if (unparsed.length === 0 || name === 'default') return false;
    const declaration = once(() => new RegExp(`export [a-z *]+ ${escapeRegExp(name)}\\b`));
    const seemsTo = (file: string): boolean => facts.has(file) || declaration().test(tree.readUnrecorded(file) ?? '');
    return this.starTargets(barrel).files.some((file) => seemsTo(file) && this.own(file).names.has(name));
  }

  private readonly unparsedBehind = memoize((barrel: string) =>
    this.starTargets(barrel).files.filter((file) => !this.project.facts.has(file)),
  );

  private followed(file: string): ExportList {
    if (this.entriesInLists > MOST_ENTRIES_KEPT) {
      this.lists.clear();
      this.entriesInLists = 0;
    }
    return remember(this.lists, file, () => {
      const list = this.follow(file);
      this.entriesInLists += list.names.size + list.files.length;
      return list;
    });
  }

  private follow(file: string): ExportList {
    const names = new Set<string>();
    const doubts: Doubt[] = [];
    const reached = new Set([file]);
    for (const current of reached) {
      const own = this.own(current);
      for (const name of own.names) if (name !== 'default' || current === file) names.add(name);
      if (own.open)
        doubts.push({ reason: `the exports of ${current} cannot be listed: ${own.open}`, mishap: own.mishap });
      const onward = this.starTargets(current);
      if (onward.open) doubts.push({ reason: onward.open });
      for (const target of onward.files) reached.add(target);
    }
    const [first] = doubts;
    const mishap = doubts.every((doubt) => doubt.mishap) ? first?.mishap : undefined;
    return { names, open: first?.reason, mishap, files: [...reached] };
  }

  private readonly starTargets = memoize((file: string): { files: string[]; open?: string } => {
    const files: string[] = [];
    let open: string | undefined;
    for (const specifier of this.own(file).stars) {
      const resolution = this.resolver.resolve(specifier, file);
      if (resolution.kind === 'file') files.push(...resolution.files);
      if (resolution.kind !== 'file' || resolution.opaque)
        open ??= `${file} passes on everything from '${specifier}', whose exports are not known`;
    }
    const all = [...files, ...files.flatMap((target) => this.resolver.locator.companionsOf(target, file))];
    this.project.tree.prefetch(all);
    return { files: all, open };
  });

  /** A file's exports without those that it passes on. */
  readonly own = memoize((file: string): Exports & { mishap?: Mishap } => {
    const { tree, facts } = this.project;
    if (!isSourceFile(file)) {
      const keys = file.endsWith('.json') ? Object.keys(parseJsonObject(tree.read(file) ?? '').value) : [];
      return { names: new Set(['default', ...keys]), stars: [], open: 'it is not a script' };
    }
    const parsed = facts.of(file, tree.readUnrecordedOrExplain(file), 'exports');
    if ('reason' in parsed)
      return { names: new Set(), stars: [], open: `it ${parsed.reason}`, mishap: unreadableFile(file, parsed.reason) };
    const isBroken = parsed.syntaxProblem !== undefined && !isFlow(tree.readUnrecorded(file) ?? '');
    return isBroken ? { ...parsed.exports, mishap: malformedFile(file, 'has syntax errors') } : parsed.exports;
  });
}
