// Questions that several checks ask of an import.
import { folderOf, isDeclarationFile } from '../common/paths.ts';
import type { ImportedName, ModuleReference } from '../syntax/facts.ts';
import { usedOnlyAsTypes } from '../syntax/type-uses.ts';
import type { FileContext } from './file-context.ts';

/** Only generated code has longer lines. */
const LOOK_BACK = 2000;

export function lineAbove(text: string, offset: number): string {
  return (
    text
      .slice(Math.max(offset - LOOK_BACK, 0), offset)
      .split('\n')
      .at(-2) ?? ''
  );
}

/** Whether the line above an offset carries a comment by which the author expects the reference not to resolve. */
export function isExpectedToFail({ text }: FileContext, offset: number): boolean {
  return /(\/\/|\/\*)\s*(@ts-expect-error|eslint-disable-next-line.*\b(no-unresolved|no-missing-(import|require))\b)/.test(
    lineAbove(text, offset),
  );
}

export function isErased({ path, text }: FileContext, { typeOnly, valueBindings }: ModuleReference): boolean {
  return typeOnly || isDeclarationFile(path) || usedOnlyAsTypes(path, text, valueBindings);
}

/** Whether the name that starts at an offset is marked as a type. */
export function importsType({ text }: FileContext, { typeOnly }: ModuleReference, start: number): boolean {
  return typeOnly || /\btype(of)?\s+$/.test(text.slice(Math.max(start - 12, 0), start));
}

/** Whether a package has a default export depends on who loads it, so only the other names are judged. */
export function namedImportsOf({ names }: ModuleReference): ImportedName[] {
  return names.filter(({ name }) => name !== 'default' && name !== '__esModule');
}

/**
 * The file at the base, if its faults could be seen there. Mending a file's syntax, or its package.json, brings its
 * old faults to light, and they are still old.
 */
export function fullyReadBefore(file: FileContext): FileContext | undefined {
  const old = file.before();
  const isHidden =
    old?.facts.syntaxProblem !== undefined ||
    old?.project.manifests.above(folderOf(old.path)).some(({ problem }) => problem);
  return isHidden ? undefined : old;
}
