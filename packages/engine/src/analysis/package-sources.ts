import { memoize, once, placeIn } from '../common/collections.ts';
import { folderOf, isSourceFile } from '../common/paths.ts';
import type { Project } from '../project/project.ts';
import type { ExclusionOf } from './scope.ts';

/** The folder of the nearest package.json, or else the root. */
export function packageFolderOf({ manifests }: Project, file: string): string {
  return manifests.above(folderOf(file))[0]?.folder ?? '';
}

/** Lists the checked source files of the package in a folder, in order, without those of the packages inside it. */
export function packageSources(project: Project, exclusionOf: ExclusionOf): (home: string) => readonly string[] {
  const sorted = once(() => project.tree.filesUnrecorded().toSorted());
  return memoize((home: string): string[] => {
    // '0' is the character after '/'.
    const within =
      home === '' ? sorted() : sorted().slice(placeIn(sorted(), `${home}/`), placeIn(sorted(), `${home}0`));
    return within.filter((file) => isSourceFile(file) && packageFolderOf(project, file) === home && !exclusionOf(file));
  });
}
