// Gives a worktree the packages that are installed in the repository, without installing them again.
import fs from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** A runner writes here, and must not write into the original's. */
export const CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'];

export class Dependencies {
  /** Each node_modules folder, from the root. */
  readonly folders: string[];
  private areHardLinked = false;

  /** `packages` are the folders that may have one. */
  constructor(
    private readonly root: string,
    private readonly worktree: string,
    packages: readonly string[],
  ) {
    this.folders = packages
      .map((folder) => join(folder, 'node_modules'))
      .filter((folder) => fs.existsSync(join(root, folder)));
  }

  /**
   * A symbolic link for each package is quick, but Node follows it back into the repository, where an installed
   * package would find the unreverted workspaces. So where there are workspaces, every file is hard-linked.
   */
  link(): void {
    if (this.folders.some((folder) => this.linksToWorkspace(join(this.root, folder)))) {
      this.hardLink();
      return;
    }
    for (const folder of this.folders) {
      fs.mkdirSync(join(this.worktree, folder), { recursive: true });
      for (const name of this.missingIn(folder)) {
        const [from, to] = [join(this.root, folder, name), join(this.worktree, folder, name)];
        if (fs.statSync(from, { throwIfNoEntry: false })?.isFile()) fs.copyFileSync(from, to);
        else fs.symlinkSync(from, to, 'junction');
      }
    }
  }

  /** Says whether that changed anything. Some tools refuse packages that lie outside their project. */
  hardLink(): boolean {
    if (this.areHardLinked || this.folders.length === 0) return false;
    this.areHardLinked = true;
    for (const folder of this.folders) {
      fs.rmSync(join(this.worktree, folder), { recursive: true, force: true });
      this.mirror(join(this.root, folder), join(this.worktree, folder), CACHES);
    }
    return true;
  }

  private missingIn(folder: string): string[] {
    const present = new Set([...CACHES, ...fs.readdirSync(join(this.worktree, folder))]);
    return fs.readdirSync(join(this.root, folder)).filter((name) => !present.has(name));
  }

  private linksToWorkspace(folder: string): boolean {
    return fs.readdirSync(folder, { withFileTypes: true }).some((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name.startsWith('@') && this.linksToWorkspace(path);
      const target = entry.isSymbolicLink() ? this.inRoot(resolve(folder, fs.readlinkSync(path))) : undefined;
      return target !== undefined && !target.split(sep).includes('node_modules');
    });
  }

  private mirror(from: string, to: string, leftOut: readonly string[] = []): void {
    fs.mkdirSync(to, { recursive: true });
    for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
      const [source, copy] = [from + sep + entry.name, to + sep + entry.name];
      if (leftOut.includes(entry.name)) continue;
      if (entry.isDirectory()) this.mirror(source, copy);
      else if (entry.isSymbolicLink()) this.relink(source, copy);
      else if (!entry.isFile()) continue;
      else if (from.endsWith(`${sep}.bin`)) this.copyLauncher(source, copy);
      else linkOrCopy(source, copy);
    }
  }

  private relink(source: string, copy: string): void {
    const target = resolve(dirname(source), fs.readlinkSync(source));
    const inside = this.inRoot(target);
    const isFile = process.platform === 'win32' && fs.statSync(target, { throwIfNoEntry: false })?.isFile();
    fs.symlinkSync(inside === undefined ? target : join(this.worktree, inside), copy, isFile ? 'file' : 'junction');
  }

  /** pnpm writes the repository's absolute path into each launcher. */
  private copyLauncher(source: string, copy: string): void {
    const [from = '', to = ''] = [this.root, this.worktree].map((path) => Buffer.from(path + sep).toString('latin1'));
    const text = fs.readFileSync(source, 'latin1');
    if (text.includes('\0')) linkOrCopy(source, copy);
    else
      fs.writeFileSync(
        copy,
        text.replaceAll(from, () => to),
        { encoding: 'latin1', mode: fs.statSync(source).mode },
      );
  }

  private inRoot(path: string): string | undefined {
    const inside = relative(this.root, path);
    return inside.split(sep)[0] === '..' || isAbsolute(inside) ? undefined : inside;
  }
}

function linkOrCopy(source: string, copy: string): void {
  try {
    fs.linkSync(source, copy);
  } catch {
    fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE);
  }
}
