import type { ManifestChange } from '../checks/check-packages.ts';
import { identityOf } from '../checks/observation.ts';
import type { SourceFile } from '../checks/source-file.ts';
import { once } from '../common/collections.ts';
import { folderOf } from '../common/paths.ts';
import { FactsStore } from '../modules/facts-store.ts';
import { dependencyEntries } from '../project/dependency-entries.ts';
import type { Manifest } from '../project/manifests.ts';
import type { Category } from '../report/categories.ts';
import type { Results } from '../report/report.ts';
import type { Change } from '../tree/change.ts';
import { Analysis } from './analysis.ts';
import { filesAtRisk } from './at-risk.ts';
import { resultsOf } from './results.ts';

/** The categories in which a change can put an untouched line at fault. */
const BREAKABLE: readonly Category[] = ['import_unresolved', 'export_missing', 'dependency_undeclared'];

/** Separates what a change did from what was already wrong. */
export class ChangeReview {
  constructor(
    readonly change: Change,
    private readonly head: Analysis,
    private readonly base = once(() => analyzeBase(change, head)),
  ) {}

  filesAtRisk(): string[] {
    return filesAtRisk(this.change, this.head, this.base);
  }

  /** The faults on a file's added lines, and those on its other lines that the base did not have. */
  resultsFor(file: string): Results {
    const { touched, isAddedLine } = this.change;
    const oldPath = touched.has(file) ? touched.get(file) : file;
    const oldFaults = once(
      () => new Set(oldPath === undefined ? [] : this.base().inspect(oldPath).observations.map(identityOf)),
    );
    const outcome = this.head.inspect(file, this.formerTargets(oldPath ?? file));
    // What izri cannot read in an untouched file is no news about the change.
    const refusals = touched.has(file) ? outcome.refusals : [];
    return resultsOf(
      this.head.project,
      file,
      { ...outcome, refusals },
      {
        refusal: (line) => isAddedLine(file, line),
        observation: (observation, line, endLine) => {
          const { category } = observation;
          // A syntax error hides the whole file, so it matters in any file that the change edits.
          if (category === 'reference_file_unparseable') return touched.has(file);
          for (let current = line; current <= endLine; current += 1) if (isAddedLine(file, current)) return true;
          return (
            BREAKABLE.includes(category) &&
            !oldFaults().has(identityOf(observation)) &&
            !this.wasHidden(oldPath ?? file)
          );
        },
      },
    );
  }

  manifestChange(manifest: Manifest): ManifestChange {
    const oldPath = this.change.touched.get(manifest.path);
    const project = oldPath === undefined ? undefined : this.base().project;
    const before = project?.manifests.in(folderOf(oldPath ?? ''));
    const entries = project && before ? dependencyEntries(project, before) : [];
    return { manifest, had: new Set(entries.map(({ key, registryName }) => registryName ?? key)) };
  }

  /** Mending a file's syntax, or its package.json, brings its old faults to light. They are still old. */
  private wasHidden(oldPath: string): boolean {
    const { tree, facts, manifests } = this.base().project;
    const old = facts.get(tree, oldPath, 'everything');
    const above = manifests.above(folderOf(oldPath));
    return 'reason' in old || old.syntaxProblem !== undefined || above.some(({ problem }) => problem);
  }

  private formerTargets(importer: string): SourceFile['formerTarget'] {
    const { removed } = this.change;
    return (specifier) => {
      const resolution = removed.size > 0 ? this.base().resolver.resolve(specifier, importer) : undefined;
      const path = resolution?.kind === 'file' ? resolution.files.find((file) => removed.has(file)) : undefined;
      return path === undefined ? undefined : { path, movedTo: removed.get(path) };
    };
  }
}

export function analyzeBase(change: Change, { project }: Analysis): Analysis {
  return new Analysis(change.baseTree(), project.config, new FactsStore({ shared: project.facts }));
}
