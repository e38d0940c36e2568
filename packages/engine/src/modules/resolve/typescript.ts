// The one place that uses TypeScript. The build keeps only what these names reach (scripts/build/cut-typescript.ts).
import type { CompilerOptions, ModuleResolutionHost } from 'typescript';
import ts from 'typescript';
import { parseJsonObject } from '../../common/json.ts';
import type { Tree } from '../../tree/tree.ts';

const OPTIONS: CompilerOptions = {
  // The most permissive mode: izri asks whether a file exists, not whether one runtime would accept its spelling.
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  module: ts.ModuleKind.Preserve,
  allowJs: true,
  resolveJsonModule: true,
};

/** The file that TypeScript would load for a path: with an extension added or swapped, or a folder's entry point. */
export function resolveWithTypeScript(
  tree: Tree,
  path: string,
  moduleSuffixes?: readonly string[],
): string | undefined {
  const inTree = (absolute: string): string => absolute.slice(1).replace(/\/$/, '');
  const host: ModuleResolutionHost = {
    fileExists: (file) => tree.isFile(inTree(file)),
    directoryExists: (folder) => tree.isFolder(inTree(folder)),
    // Only package.json is read. Passing it on as strict JSON lets the build leave TypeScript's parser out.
    readFile: (file) => JSON.stringify(parseJsonObject(tree.read(inTree(file)) ?? '').value),
    useCaseSensitiveFileNames: true,
  };
  const options = moduleSuffixes ? { ...OPTIONS, moduleSuffixes: [...moduleSuffixes] } : OPTIONS;
  const { resolvedModule } = ts.resolveModuleName(`./${path}`, '/importer.ts', options, host);
  return resolvedModule && tree.realPath(inTree(resolvedModule.resolvedFileName));
}
