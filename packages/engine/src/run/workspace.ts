import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { checkPackages } from '../checks/check-packages.ts';
import type { Environment } from '../common/environment.ts';
import { IzriError } from '../common/errors.ts';
import { folderOf, isManifest, isSourceFile, nameOf } from '../common/paths.ts';
import { withoutBom } from '../common/text.ts';
import { readConfig } from '../config/config.ts';
import { FactsStore } from '../modules/facts-store.ts';
import type { Resolution } from '../modules/resolve/resolution.ts';
import { isOffline, Registry } from '../registry/registry.ts';
import type { Results } from '../report/report.ts';
import { folderTree, workingTree } from '../tree/disk.ts';
import { withOverlay } from '../tree/overlay.ts';
import type { Tree } from '../tree/tree.ts';
import { Analysis } from './analysis.ts';
import { locate, type Location, pathFromRoot } from './location.ts';
import { crashResults, resultsOf } from './results.ts';
import { exclusionsFor } from './scope.ts';

export interface WorkspaceOptions {
  /** Contacts nothing. Cached registry answers still count. */
  readonly offline?: boolean;
  /** Default: the process's. */
  readonly env?: Environment;
}

/**
 * A long-lived view of a working tree, for editors and linters. It judges whole files, as `check` does with `all`.
 * A path is absolute or relative to `root`. Methods that judge throw an `IzriError` while the config is invalid.
 */
export interface Workspace {
  readonly root: string;
  /** The findings in one source file. It contacts nothing. */
  checkFile(path: string): Results;
  /** The registry's findings for every dependency of one package.json. */
  checkDependencies(path: string): Promise<Results>;
  /** Where a specifier in a file leads. */
  resolve(specifier: string, importer: string): Resolution;
  /** Lets unsaved text stand in for a file, for its own findings and for those of its importers. */
  setOverlay(path: string, text: string): void;
  clearOverlay(path: string): void;
  /** Says that a file or folder was created, changed or deleted on disk. With no path, anything may have been. */
  invalidate(path?: string): void;
}

export function openWorkspace(folder: string, options: WorkspaceOptions = {}): Workspace {
  const location = locate(folder);
  if (location.repository?.bare) throw new IzriError(`${folder} has no working tree.`);
  const env = options.env ?? process.env;
  return new LiveWorkspace(
    location,
    new Registry({ root: location.root, env, offline: isOffline(options.offline, env) }),
  );
}

/** Each layer is dropped when it goes stale and built again on the next question. Parse results outlive them all. */
class LiveWorkspace implements Workspace {
  readonly root: string;
  private readonly buffers = new Map<string, string>();
  private readonly facts = new FactsStore();
  private saved: Tree | undefined;
  private tree: Tree | undefined;
  private state: { analysis: Analysis; exclusionOf: ReturnType<typeof exclusionsFor> } | undefined;

  constructor(
    private readonly location: Location,
    private readonly registry: Registry,
  ) {
    this.root = location.root;
  }

  checkFile(path: string): Results {
    const file = this.checkable(path, isSourceFile);
    if (typeof file !== 'string') return file;
    const { analysis } = this.current();
    try {
      return resultsOf(analysis.project, file, analysis.inspect(file));
    } catch (error) {
      return crashResults('references', file, error, analysis.project.config);
    }
  }

  async checkDependencies(path: string): Promise<Results> {
    const file = this.checkable(path, isManifest);
    if (typeof file !== 'string') return file;
    const { project } = this.current().analysis;
    const manifest = project.manifests.in(folderOf(file));
    const text = project.tree.read(file);
    const outcome = manifest && (await checkPackages(project, this.registry, [{ manifest, had: new Set() }])).get(file);
    // The offsets are those of the text that was read, which an edit may have replaced in the meantime.
    if (project.tree.read(file) !== text) return this.checkDependencies(path);
    return resultsOf(project, file, outcome ?? { observations: [], refusals: [] });
  }

  resolve(specifier: string, importer: string): Resolution {
    const file = this.inRoot(importer);
    if (file === undefined) return { kind: 'unknown', reason: 'the file is outside the workspace' };
    return this.current().analysis.resolver.resolve(specifier, file);
  }

  setOverlay(path: string, text: string): void {
    const file = this.inRoot(path);
    if (file === undefined) return;
    const isUnchanged = this.tree?.read(file) === withoutBom(text);
    this.buffers.set(file, withoutBom(text));
    if (this.tree?.entries.has(file) === false) this.dropTree();
    else if (!isUnchanged) this.contentsChanged(file);
  }

  clearOverlay(path: string): void {
    const file = this.inRoot(path);
    if (file === undefined || !this.buffers.delete(file)) return;
    if (this.saved?.entries.has(file)) this.contentsChanged(file);
    else this.dropTree();
  }

  invalidate(path?: string): void {
    const file = path === undefined ? '' : this.inRoot(path);
    if (file === undefined) return;
    const isStillFile = this.saved?.entries.get(file) === 'file' && isRegularFile(join(this.root, file));
    if (isStillFile && nameOf(file) !== '.gitignore') {
      this.contentsChanged(file);
      return;
    }
    this.saved = undefined;
    this.dropTree();
  }

  private contentsChanged(file: string): void {
    this.tree?.forget(file);
    if (this.state?.analysis.project.isShapedBy(file)) this.state = undefined;
    this.state?.analysis.sourceChanged(file);
  }

  private dropTree(): void {
    this.tree = undefined;
    this.state = undefined;
  }

  private current(): NonNullable<LiveWorkspace['state']> {
    if (this.state) return this.state;
    const { repository } = this.location;
    this.saved ??= repository ? workingTree(repository).tree : folderTree(this.root);
    this.tree ??= withOverlay(this.saved, this.buffers);
    const config = readConfig(this.tree);
    return (this.state = { analysis: new Analysis(this.tree, config, this.facts), exclusionOf: exclusionsFor(config) });
  }

  /** The file's path from the root, or the results of not checking it. */
  private checkable(path: string, isRightKind: (file: string) => boolean): string | Results {
    const file = this.inRoot(path);
    const { analysis, exclusionOf } = this.current();
    if (file === undefined || !isRightKind(file) || !analysis.project.tree.isFile(file))
      return { findings: [], unchecked: [] };
    const exclusion = exclusionOf(file);
    if (exclusion === undefined) return file;
    return {
      findings: [],
      unchecked: exclusion === 'ignored' ? [] : [{ file, subject: file, reason: exclusion.reason }],
    };
  }

  private inRoot(path: string): string | undefined {
    const file = pathFromRoot(this.root, resolve(this.root, path));
    return file && (this.saved?.realPath(file) ?? file);
  }
}

function isRegularFile(path: string): boolean {
  try {
    return fs.lstatSync(path).isFile();
  } catch {
    return false;
  }
}
