// What the checks of many files share, and is therefore worked out once.
import { remember } from '../common/collections.ts';
import { isSourceFile, isWithin } from '../common/paths.ts';
import type { Tree } from '../tree/tree.ts';
import type { Analysis } from './analysis.ts';

type LookUp = Parameters<NonNullable<Tree['onLookUp']>>;

/** For a value that rests on files' texts. Each file that uses it is told of the look-ups behind it, for the cache. */
export function derived<V>(compute: (analysis: Analysis, key: string) => V): (analysis: Analysis, key: string) => V {
  // The index of exports is replaced whenever a source is edited, so it stands for one state of the files.
  const stores = new WeakMap<Analysis['exports'], Map<string, { value: V; lookUps: LookUp[] }>>();
  return (analysis, key) => {
    const { tree } = analysis.project;
    let store = stores.get(analysis.exports);
    if (!store) stores.set(analysis.exports, (store = new Map<string, { value: V; lookUps: LookUp[] }>()));
    const listener = tree.onLookUp;
    const { value, lookUps } = remember(store, key, () => {
      const made: LookUp[] = [];
      tree.onLookUp = (...lookUp) => void made.push(lookUp);
      try {
        return { value: compute(analysis, key), lookUps: made };
      } finally {
        tree.onLookUp = listener;
      }
    });
    if (listener) for (const lookUp of lookUps) listener(...lookUp);
    return value;
  };
}

/** For a value that rests only on which files there are. */
export function perTree<V>(compute: (tree: Tree) => V): (tree: Tree) => V {
  const values = new WeakMap<Tree, V>();
  return (tree) => {
    if (!values.has(tree)) values.set(tree, compute(tree));
    return values.get(tree) as V;
  };
}

const MOST_TEXTS_KEPT = 300;

/** For a value that rests on one text alone. The base, the head and an editor's next question share it. */
export function perText<V>(compute: (text: string) => V): (text: string) => V {
  const values = new Map<string, V>();
  return (text) => {
    if (values.size > MOST_TEXTS_KEPT) values.clear();
    return remember(values, text, () => compute(text));
  };
}

/** The source files in a folder whose text matches. It reads them all, so it is for a name that seems to be missing. */
export function sourcesWith(analysis: Analysis, folder: string, pattern: RegExp): readonly string[] {
  return searched(analysis, `${folder}\0${pattern.source}`);
}

const searched = derived(({ project: { tree } }, search) => {
  tree.onLookUp?.('search', search);
  return searchAmong(tree, search, tree.filesUnrecorded());
});

/** Makes a search of `sourcesWith` among some files. */
export function searchAmong(tree: Tree, search: string, files: readonly string[]): string[] {
  const [folder = '', source = ''] = search.split('\0');
  const sources = files.filter((path) => isWithin(folder, path) && isSourceFile(path));
  const pattern = new RegExp(source);
  tree.prefetch(sources);
  return sources.filter((path) => pattern.test(tree.readUnrecorded(path) ?? ''));
}
