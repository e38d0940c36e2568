import type { ExportIndex } from '../modules/export-index.ts';
import type { ModuleFacts } from '../modules/facts.ts';
import type { Resolver } from '../modules/resolve/resolver.ts';
import type { Project } from '../project/project.ts';
import type { Outcome } from './observation.ts';

/** What a check of one source file works with, and where it puts what it finds. */
export interface SourceFile extends Outcome {
  readonly path: string;
  readonly text: string;
  readonly facts: ModuleFacts;
  readonly project: Project;
  readonly resolver: Resolver;
  readonly exports: ExportIndex;
  /** The file that a specifier led to before the change removed or renamed it. */
  readonly formerTarget?: (specifier: string) => { readonly path: string; readonly movedTo?: string } | undefined;
}

/** Whether the line above an offset carries a comment by which the author expects the reference not to resolve. */
export function isExpectedToFail({ text }: SourceFile, offset: number): boolean {
  const lineStart = text.lastIndexOf('\n', offset) + 1;
  const above = text.slice(text.lastIndexOf('\n', lineStart - 2) + 1, lineStart);
  return /(\/\/|\/\*)\s*(@ts-expect-error|eslint-disable-next-line.*\b(no-unresolved|no-missing-(import|require))\b)/.test(
    above,
  );
}
