// What a repository's own imports show of a build that izri cannot read.
import { compareText, groupBy, memoize, once, remember, unique } from '../common/collections.ts';
import { childPath, folderOf, isWithin, nameOf } from '../common/paths.ts';
import { isAbsent, type Resolution } from '../modules/resolve/resolution.ts';
import type { Resolver } from '../modules/resolve/resolver.ts';
import { parsePackageSpecifier } from '../project/manifests.ts';
import type { Project } from '../project/project.ts';
import { packageFolderOf, packageSources } from './package-sources.ts';
import { exclusionsFor } from './scope.ts';

/** A prefix under which the names that a package imports fit one folder. The prefix of a source root is empty. */
export interface LearnedAlias {
  readonly prefix: string;
  /** More than one only where they fit equally well. */
  readonly folders: readonly string[];
  /** Whether a config explains those imports too. */
  readonly isConfigured: boolean;
}

interface Use {
  readonly file: string;
  readonly specifier: string;
}

/** Text is enough to count by, and spares a parse of every file. */
const BARE_IMPORT =
  /^(?![ \t]*(?:\/\/|\/?\*)).{0,300}?\b(?:from|import|require)[ (]{0,2}['"]([^'"\s.][^'"\s!?:]*)['"]/gm;
const FEWEST_NAMES = 3;
const LEAST_SHARE = 0.75;
/** So many names are enough to find the folder, and no name is looked for in more places. */
const SAMPLE = 40;

export class Precedents {
  private readonly unexplained = new Map<string, number>();

  /** `scanned` is kept from before an edit, so that only the edited file is read again. */
  constructor(
    private readonly project: Project,
    private readonly resolver: Resolver,
    readonly scanned = new Map<string, { readonly text: string; readonly uses: readonly Use[] }>(),
  ) {}

  /** What the other imports of the importer's package say of a specifier. */
  of(specifier: string, importer: string): { alias: LearnedAlias | undefined; isImportedElsewhere: boolean } {
    this.project.tree.onLookUp?.('precedent', JSON.stringify([specifier, importer]));
    const scope = this.scopeOf(importer);
    const alias = this.aliasFor(specifier, scope);
    const others = alias && this.usesIn(scope).bySpecifier.get(specifier);
    return { alias, isImportedElsewhere: others?.some(({ file }) => file !== importer) ?? false };
  }

  /** How many files of the importer's package import the same package or prefix, with nothing to explain it. */
  unexplainedUsesOf(written: string, importer: string): number {
    const name = parsePackageSpecifier(written)?.name ?? headOf(written);
    const uses = this.usesIn(this.scopeOf(importer)).byHead.get(headOf(name)) ?? [];
    return remember(this.unexplained, `${this.scopeOf(importer)}\0${name}`, () => {
      const others = uses.filter(
        ({ file, specifier }) => isWithin(name, specifier) && isUnexplained(this.resolver.resolve(specifier, file)),
      );
      return unique(others.map(({ file }) => file)).length;
    });
  }

  private aliasFor(specifier: string, scope: string): LearnedAlias | undefined {
    const learn = this.learnerIn(scope);
    const steps = specifier.split('/');
    const prefixes = [2, 1].filter((length) => length < steps.length && (length === 1 || specifier.startsWith('@')));
    for (const length of prefixes) {
      const alias = learn(`${steps.slice(0, length).join('/')}/`);
      if (alias) return alias;
    }
    // Every package name could be tried under a root, so it counts only for a name that starts with something there.
    const [head = ''] = steps;
    const places = this.placesNamed(stemOf(head));
    const root = places.some((place) => isWithin(scope, place)) ? learn('') : undefined;
    const isThere = (path: string): boolean =>
      (steps.length > 1 && this.project.tree.isFolder(path)) || this.resolver.locator.find(path) !== undefined;
    return root?.folders.some((folder) => isThere(childPath(folder, head))) ? root : undefined;
  }

  private readonly learnerIn = memoize((scope: string) =>
    memoize((prefix: string): LearnedAlias | undefined => {
      const { bySpecifier, byHead } = this.usesIn(scope);
      const uses = prefix === '' ? [...bySpecifier.values()].flat() : (byHead.get(headOf(prefix)) ?? []);
      const distinct = new Map(uses.map((use) => [use.specifier, use.file]));
      const named = [...distinct]
        .filter(([specifier]) => specifier.startsWith(prefix))
        .sort(([a], [b]) => compareText(a, b))
        .map(([specifier, file]) => ({
          rest: specifier.slice(prefix.length),
          led: this.resolver.resolve(specifier, file),
        }))
        .filter(({ led }) => mayBeAliased(led) || (prefix !== '' && led.kind === 'file'));
      const { folders, fits } = this.bestFolders(
        named.map(({ rest }) => rest),
        scope,
      );
      if (fits < FEWEST_NAMES || fits < named.length * LEAST_SHARE) return undefined;
      return {
        prefix,
        folders,
        isConfigured: named.filter(({ led }) => led.kind === 'file').length > named.length / 2,
      };
    }),
  );

  private bestFolders(rests: readonly string[], scope: string): { folders: string[]; fits: number } {
    const proposed = rests
      .filter((_, index) => index % Math.ceil(rests.length / SAMPLE) === 0)
      .flatMap((rest) => {
        const tail = `/${childPath(folderOf(rest), stemOf(nameOf(rest)))}`;
        const places = this.placesNamed(nameOf(tail)).filter((place) => `/${place}`.endsWith(tail));
        const near = places.filter((place) => isWithin(scope, place));
        return (near.length > 0 ? near : places)
          .sort()
          .slice(0, SAMPLE)
          .map((place) => `/${place}`.slice(1, -tail.length));
      });
    const likeliest = [...groupBy(proposed, (folder) => folder).values()].sort((a, b) => b.length - a.length);
    const scored = likeliest.slice(0, 5).map(([folder]) => ({
      folder,
      fits: rests.filter((rest) => this.resolver.locator.find(childPath(folder, rest)) !== undefined).length,
    }));
    const fits = Math.max(0, ...scored.map((one) => one.fits));
    return { folders: scored.filter((one) => one.fits === fits).map(({ folder }) => folder), fits };
  }

  /** The folders of that name, and the files that have it without their endings. */
  private readonly placesNamed = memoize((name: string): readonly string[] => {
    const files = (this.filesByStem().get(name) ?? []).map((file) => childPath(folderOf(file), name));
    return unique([...files, ...(this.foldersByName().get(name) ?? [])]);
  });

  private readonly filesByStem = once(() =>
    groupBy(this.project.tree.filesUnrecorded(), (file) => stemOf(nameOf(file))),
  );
  private readonly foldersByName = once(() => groupBy(this.project.tree.foldersUnrecorded(), nameOf));

  private readonly usesIn = memoize((scope: string) => {
    const files = this.sources()(scope);
    this.project.tree.prefetch(files);
    const uses = files.flatMap((file) => this.usesOf(file));
    return {
      bySpecifier: groupBy(uses, ({ specifier }) => specifier),
      byHead: groupBy(uses, ({ specifier }) => headOf(specifier)),
    };
  });

  private readonly sources = once(() => packageSources(this.project, exclusionsFor(this.project.config)));

  private usesOf(file: string): readonly Use[] {
    const text = this.project.tree.readUnrecorded(file) ?? '';
    if (this.scanned.get(file)?.text !== text) this.scanned.delete(file);
    return remember(this.scanned, file, () => ({
      text,
      uses: Array.from(text.matchAll(BARE_IMPORT), ([, specifier = '']) => ({ file, specifier })),
    })).uses;
  }

  private scopeOf(file: string): string {
    return packageFolderOf(this.project, file);
  }
}

/** Whether an alias that izri has not read could change the answer. */
export function mayBeAliased(resolution: Resolution): boolean {
  return isAbsent(resolution) || (resolution.kind === 'unknown' && resolution.mayBeAlias === true);
}

/** Whether no config, manifest or framework has anything to say of a name. */
export function isUnexplained(resolution: Resolution): boolean {
  return resolution.kind === 'undeclared' || (resolution.kind === 'no-file' && resolution.isUnmapped === true);
}

function headOf(specifier: string): string {
  return specifier.split('/', 1)[0] ?? '';
}

function stemOf(name: string): string {
  const dot = name.indexOf('.', 1);
  return dot < 0 ? name : name.slice(0, dot);
}
