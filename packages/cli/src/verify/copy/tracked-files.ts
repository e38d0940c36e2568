import { join } from 'node:path';
import { IzriError } from '@izri/engine';
import { gitBytes, listOf } from '@izri/engine/verify';

/** A split index would put a file into the user's git folder, and the others would let git overlook a build's edit. */
const GIT_SETTINGS = ['core.splitIndex=false', 'core.ignoreStat=false', 'core.trustctime=true'];

/** The copy's files from git. The user's repository checks them out, with its filters and its promisor, under an index of their own. */
export class TrackedFiles {
  /** The commit's files whose contents the clone does not have. Known after the first `reset`. */
  lacking: readonly string[] = [];

  constructor(
    private readonly gitFolder: string,
    private readonly commit: string,
    private readonly folder: string,
    private readonly scratch: string,
  ) {}

  reset(): void {
    if (this.lacking.length === 0) {
      try {
        this.git(['read-tree', '--reset', '-u', this.commit]);
        return;
      } catch (error) {
        this.lacking = this.lackingIn(this.commit);
        if (this.lacking.length === 0) throw error;
      }
    }
    this.git(['read-tree', '--reset', this.commit]);
    this.git(['update-index', '--force-remove', '-z', '--stdin'], this.lacking);
    this.git(['checkout-index', '--all', '--force', '--index']);
  }

  /** A file that the clone lacks, and that is gone at the head too, stays away. */
  restore(files: readonly string[], base: string, isAtHead: (file: string) => boolean): void {
    const restore = ['restore', `--source=${base}`, '--staged', '--worktree'];
    try {
      if (files.length > 0) this.git([...restore, '--pathspec-from-file=-', '--pathspec-file-nul'], files);
    } catch (error) {
      const lacking = new Set(this.lackingIn(base));
      const needed = files.filter((file) => lacking.has(file) && isAtHead(file));
      if (needed.length > 0)
        throw new IzriError(
          `Cannot revert ${listOf(needed, 3)}, since this clone lacks the base's version. Fetch it with git fetch --refetch.`,
        );
      const others = files.filter((file) => !lacking.has(file));
      if (others.length === files.length) throw error;
      this.restore(others, base, isAtHead);
    }
  }

  /** Neither command asks a partial clone's remote. */
  private lackingIn(commit: string): string[] {
    const missing = new Set(
      this.git(['rev-list', '--objects', '--missing=print', `${commit}^{tree}`]).match(/(?<=^\?)\w+$/gm),
    );
    return Array.from(this.git(['ls-tree', '-r', '-z', commit]).matchAll(/ (\w+)\t([^\0]+)\0/g)).flatMap(
      ([, id = '', file = '']) => (missing.has(id) ? file : []),
    );
  }

  private git(args: readonly string[], files?: readonly string[]): string {
    const env = {
      GIT_DIR: this.gitFolder,
      GIT_WORK_TREE: this.folder,
      GIT_INDEX_FILE: join(this.scratch, '.index'),
      GIT_LITERAL_PATHSPECS: '1',
      GIT_CONFIG_PARAMETERS: [process.env.GIT_CONFIG_PARAMETERS ?? [], GIT_SETTINGS.map((one) => `'${one}'`)]
        .flat()
        .join(' ')
        .trim(),
    };
    return gitBytes(this.folder, args, { input: files?.join('\0'), env, confined: true }).toString();
  }
}
