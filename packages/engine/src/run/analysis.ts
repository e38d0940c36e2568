import { checkSource } from '../checks/check-source.ts';
import type { Outcome } from '../checks/observation.ts';
import type { SourceFile } from '../checks/source-file.ts';
import type { Config } from '../config/config.ts';
import { ExportIndex } from '../modules/export-index.ts';
import { FactsStore } from '../modules/facts-store.ts';
import { Resolver } from '../modules/resolve/resolver.ts';
import { Project } from '../project/project.ts';
import type { Tree } from '../tree/tree.ts';

/** The checks' view of one tree. */
export class Analysis {
  project: Project;
  resolver: Resolver;
  exports: ExportIndex;

  constructor(tree: Tree, config: Config, facts = new FactsStore()) {
    this.project = new Project(tree, config, facts);
    this.resolver = new Resolver(this.project);
    this.exports = new ExportIndex(this.project, this.resolver);
  }

  /** Everything that is absent or undecided in a source file, on whichever line. */
  inspect(path: string, formerTarget?: SourceFile['formerTarget']): Outcome {
    const { project, resolver, exports } = this;
    const facts = project.facts.get(project.tree, path, 'everything');
    if ('reason' in facts) return { observations: [], refusals: [{ subject: path, reason: `it ${facts.reason}` }] };
    const outcome: Outcome = { observations: [], refusals: [] };
    checkSource({
      ...outcome,
      path,
      text: project.tree.read(path) ?? '',
      facts,
      project,
      resolver,
      exports,
      formerTarget,
    });
    return outcome;
  }

  /** Takes in an edit to a source file. */
  sourceChanged(path: string): void {
    const { project } = this;
    project.env.sourceChanged(path);
    if (project.isShapedBy(path)) {
      this.project = new Project(project.tree, project.config, project.facts, project);
      this.resolver = new Resolver(this.project);
    }
    this.exports = new ExportIndex(this.project, this.resolver);
  }
}
