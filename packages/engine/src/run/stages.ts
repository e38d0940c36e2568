import { planPackageCheck } from '../checks/check-packages.ts';
import { folderOf, isSourceFile } from '../common/paths.ts';
import type { Registry } from '../registry/registry.ts';
import type { Finding, Results, Unchecked } from '../report/report.ts';
import type { Analysis } from './analysis.ts';
import type { ChangeReview } from './change-review.ts';
import { crashResults, resultsOf } from './results.ts';

/** Runs the checks and gathers their results. A crash costs only the stage or file that it happened in. */
export class Stages {
  readonly findings: Finding[] = [];
  readonly unchecked: Unchecked[] = [];
  attempted = 0;
  crashed = 0;

  /** Without a review, every line counts. */
  constructor(
    private readonly analysis: Analysis,
    private readonly review: ChangeReview | undefined,
  ) {}

  async checkManifests(paths: readonly string[], registry: Registry): Promise<void> {
    const { project } = this.analysis;
    this.attempted += paths.length;
    try {
      const manifests = paths.flatMap((path) => project.manifests.in(folderOf(path)) ?? []);
      const changes = manifests.map(
        (manifest) => this.review?.manifestChange(manifest) ?? { manifest, had: new Set<string>() },
      );
      const { names, judge } = planPackageCheck(project, registry, changes);
      for (const [path, outcome] of judge(await registry.lookUp(names))) this.add(resultsOf(project, path, outcome));
    } catch (error) {
      this.crashed += paths.length;
      this.add(crashResults('registry', undefined, error, project.config));
    }
  }

  async checkSources(files: readonly string[], onProgress?: (done: number, total: number) => void): Promise<void> {
    const { analysis, review } = this;
    const { project } = analysis;
    let steps = 0;
    // Each file is parsed, and then checked.
    const step = (): void => onProgress?.((steps += 1), files.length * 2);
    await project.facts.preload(project.tree, files, step);
    for (const file of files) {
      this.attempted += 1;
      try {
        this.add(review ? review.resultsFor(file) : resultsOf(project, file, analysis.inspect(file)));
      } catch (error) {
        this.crashed += 1;
        this.add(crashResults('references', file, error, project.config));
      }
      step();
    }
  }

  /** Checks the files that the change may have broken without touching them. */
  async checkUntouchedSources(select: (files: readonly string[]) => string[]): Promise<void> {
    // Looking for the importers of a deleted file is a check too, even when there are none.
    for (const [path, movedTo] of this.review?.change.removed ?? [])
      if (!movedTo && isSourceFile(path)) this.attempted += 1;
    try {
      await this.checkSources(select(this.review?.filesAtRisk() ?? []));
    } catch (error) {
      this.add(crashResults('broken references', undefined, error, this.analysis.project.config));
    }
  }

  private add({ findings, unchecked }: Results): void {
    for (const finding of findings) this.findings.push(finding);
    for (const item of unchecked) this.unchecked.push(item);
  }
}
