import { fileURLToPath } from 'node:url';
import type { Analysis } from '../../analysis/analysis.ts';
import type { Outside } from '../../analysis/third-party.ts';
import { memoize, remember } from '../../common/collections.ts';
import { digestOf } from '../../common/digest.ts';
import { statsOf } from '../../common/files.ts';
import { VERSION } from '../../common/version.ts';
import { type Sighting, stampOf } from '../../packages/disk-log.ts';
import type { FileResults } from '../../report/results.ts';
import { ListingLog } from '../../tree/listing-log.ts';
import { CacheFile } from './cache-file.ts';
import { type ListingChange, listingChangeSince, type StoredListing, storeListing } from './listing.ts';
import { type LookUp, type Premise, Premises } from './premises.ts';

interface Stored {
  /** A digest of everything that was read. */
  readonly texts: [path: string, digest: string][];
  readonly consulted: string[];
  readonly unlisted: [path: string, isThere: boolean][];
  readonly installed: Sighting[];
  readonly routes: [folder: string, digest: string][];
  readonly listing: StoredListing;
  readonly premises: Premise[];
  /** Most files are clean, and their results are left out. */
  readonly checked: [path: string, premises: number[], results?: FileResults][];
}

const DIGEST_LENGTH = 32;
const CLEAN: FileResults = { findings: [], unchecked: [], missed: [], ignores: [], applies: true };

/**
 * The results of the last `--all`, for the files of which they are still true. One stands only if the file's text is
 * the same, its premises hold, and nothing else that any check read has changed.
 */
export class ResultCache {
  private readonly kept = new Map<string, { results: FileResults; lookUps: readonly LookUp[] }>();
  private readonly premises: Premises;
  private readonly file: CacheFile<Stored>;
  /** The digests of the files that were found unedited. */
  private readonly unedited = new Map<string, string>();
  private readonly log = new ListingLog();
  /** Set when results of an earlier run were kept. */
  private sinceEarlierRun: ListingChange | undefined;
  private checkedAnew = 0;

  constructor(
    private readonly analysis: Analysis,
    private readonly outside: Outside,
  ) {
    const { root, env } = outside.registry.options;
    this.premises = new Premises(analysis, outside.registry);
    this.file = new CacheFile(env, root, this.key());
    analysis.project.tree.log = this.log;
    const stored = this.file.read();
    if (stored) this.keepWhatHolds(stored);
  }

  get(path: string): FileResults | undefined {
    return this.kept.get(path)?.results;
  }

  /** Runs a file's check, and keeps its result. */
  record(path: string, check: () => FileResults): FileResults {
    const { result: results, lookUps } = this.premises.watch(check);
    // A mishap may not happen again, and a package's age grows by itself.
    const isLasting =
      results.missed.length === 0 && results.findings.every(({ category }) => category !== 'package_suspicious');
    if (isLasting) this.kept.set(path, { results, lookUps });
    this.checkedAnew += 1;
    return results;
  }

  forget(path: string): void {
    this.kept.delete(path);
  }

  save(): void {
    // Checking a few files again next time is quicker than writing the results of all.
    if (this.checkedAnew <= this.kept.size / 100) return;
    const { project } = this.analysis;
    const { tree } = project;
    const premises: Premise[] = [];
    const indexes = new Map<string, number>();
    const indexOf = (lookUp: LookUp): number =>
      remember(indexes, lookUp.kind + lookUp.subject, () => premises.push(this.premises.of(lookUp)) - 1);
    // First, because a premise may read files that no check did.
    const checked = Array.from(this.kept, ([path, { results, lookUps }]): Stored['checked'][number] =>
      isClean(results) ? [path, lookUps.map(indexOf)] : [path, lookUps.map(indexOf), results],
    );
    this.sinceEarlierRun?.carryOver(this.log);
    this.file.write({
      checked,
      premises,
      routes: Array.from(this.outside.registry.routingFor(project).folders, (folder) => [
        folder,
        this.routesIn(folder),
      ]),
      installed: this.outside.installed.disk.sightings(),
      unlisted: [...tree.unlisted],
      consulted: [...tree.consulted],
      listing: storeListing(tree, this.log),
      texts: this.digestsOfTexts(),
    });
  }

  private digestsOfTexts(): Stored['texts'] {
    const digests = new Map(this.unedited);
    for (const path of this.analysis.project.tree.loaded()) {
      const digest = this.digestOfText(path);
      // Results may rest on both texts of a file that was edited during the run, so neither may match.
      digests.set(path, (digests.get(path) ?? digest) === digest ? digest : 'unsettled');
    }
    return [...digests];
  }

  /** What all results rest on: this build of izri, its settings, and the links and submodules. */
  private key(): string {
    const { registry } = this.outside;
    const { offline, env } = registry.options;
    const build = [VERSION, stampOf(statsOf(fileURLToPath(import.meta.url))), process.version];
    const settings = [offline, registry.mayReadTarballs(), env.IZRI_REGISTRY_URL, env.IZRI_REGISTRY_MIRROR];
    const { entries } = this.analysis.project.tree;
    return digestOf(JSON.stringify([build, settings, [...entries].filter(([, kind]) => kind !== 'file')]));
  }

  private keepWhatHolds(stored: Stored): void {
    const { project } = this.analysis;
    const { tree } = project;
    const listing = listingChangeSince(stored.listing, this.analysis);
    if (!listing) return;
    const doubtful = stored.texts.filter(
      ([path, was]) => tree.storage.digestOfBytes?.(path)?.slice(0, DIGEST_LENGTH) !== was,
    );
    tree.prefetch(doubtful.map(([path]) => path));
    const edited = new Set(doubtful.filter(([path, was]) => this.digestOfText(path) !== was).map(([path]) => path));
    for (const path of [...listing.files, ...listing.rerouted]) edited.add(path);
    const consulted = new Set(stored.consulted);
    const groundsHold =
      [...edited].every((path) => !consulted.has(path) && !project.declaresModules(path)) &&
      stored.unlisted.every(([path, was]) => tree.holdsUnlisted(path) === was) &&
      stored.routes.every(([folder, was]) => this.routesIn(folder) === was) &&
      stored.installed.every((sighting) => this.outside.installed.disk.confirm(sighting));
    if (!groundsHold) return;

    for (const path of consulted) tree.consulted.add(path);
    this.sinceEarlierRun = listing;
    // The same text says something else when its imports lead elsewhere, or when it is the text of an absent file.
    const isVoid = ({ kind, files = [] }: Premise): boolean =>
      kind === 'text' && files.some((file) => listing.rerouted.has(file) || listing.files.includes(file));
    const holding = stored.premises.map((earlier) =>
      !isVoid(earlier) && this.premises.renewed(earlier, edited).answer === earlier.answer ? earlier : undefined,
    );
    for (const [path, indexes, results = CLEAN] of stored.checked) {
      const lookUps = indexes.map((index) => holding[index]);
      // A finding's evidence and suggestion may name any file.
      const mayBeReworded = listing.files.length > 0 && results.findings.length > 0;
      if (!edited.has(path) && !mayBeReworded && lookUps.every((premise) => premise !== undefined))
        this.kept.set(path, { results, lookUps });
    }
    for (const [path, digest] of stored.texts) if (!edited.has(path)) this.unedited.set(path, digest);
  }

  private readonly digestOfText = memoize((path: string): string => {
    const contents = this.analysis.project.tree.loadedText(path);
    return typeof contents === 'string' ? digestOf(contents).slice(0, DIGEST_LENGTH) : (contents?.reason ?? '');
  });

  /** A route's address may hold a token. */
  private routesIn(folder: string): string {
    return digestOf(JSON.stringify(this.outside.registry.routingFor(this.analysis.project).routesInEffect(folder)));
  }
}

function isClean({ findings, unchecked, ignores, applies }: FileResults): boolean {
  return applies && findings.length + unchecked.length + ignores.length === 0;
}
