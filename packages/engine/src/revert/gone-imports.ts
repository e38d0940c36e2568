import type { ChangedFiles } from '../analysis/changed-files.ts';
import { ImportGraph } from '../analysis/import-graph.ts';

/** The files that the change deleted or renamed, and without which the old form of `files` does not load. */
export function goneImportsOf(files: readonly string[], changed: ChangedFiles): string[] {
  const { touched, removed } = changed.change;
  if (removed.size === 0) return [];
  const stemOf = (file: string): string => file.replace(/(\/index)?\.\w+$/, '');
  // Where tax.js became tax.ts, the old one would take the new one's place in every import.
  const taken = new Set(Array.from(touched.keys(), stemOf));
  const imports = new ImportGraph(changed.base());
  const starts = files.flatMap((file) => touched.get(file) ?? []);
  const reached = new Set(starts);
  for (const file of reached)
    for (const next of imports.importsOf(file).files)
      if (removed.has(next) && !taken.has(stemOf(next))) reached.add(next);
  return [...reached].filter((file) => !starts.includes(file));
}
