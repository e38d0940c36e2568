import type { Finding } from '@izri/engine';
import {
  declareDependency,
  declareVariable,
  ignoreLine,
  keepToLockfile,
  type Repair,
  spanOf,
  takeSuggestion,
  vetDependency,
} from '@izri/engine/editor';
import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { diagnosticOf } from './diagnostic.ts';
import type { EditorFile } from './editor-file.ts';
import type { EditorFiles } from './editor-files.ts';
import type { Findings } from './findings.ts';
import { ifSoon } from './requests.ts';

/** Selecting a whole file must not send all of its undeclared names to the registry. */
const MAX_FINDINGS = 10;

export class CodeActions {
  constructor(
    private readonly client: ClientCapabilities,
    private readonly files: EditorFiles,
    private readonly findings: Findings,
  ) {}

  async at(params: CodeActionParams): Promise<CodeAction[]> {
    const { textDocument, context } = params;
    const isWanted = context.only?.some((kind) => `${CodeActionKind.QuickFix}.`.startsWith(kind && `${kind}.`)) ?? true;
    const before = isWanted ? this.files.get(textDocument.uri) : undefined;
    if (!before) return [];
    const { registry } = before.workspace;
    const vetted = new Map(
      await Promise.all(
        this.findingsAt(params, before).map(async (finding) => {
          const dependency = await ifSoon(vetDependency(finding, before.workspace.analysis().project, registry));
          return [finding.fingerprint, dependency] as const;
        }),
      ),
    );

    // The files may have been edited during the wait, so every edit is worked out after it.
    const source = this.files.get(textDocument.uri) ?? before;
    const { project } = source.workspace.analysis();
    return this.findingsAt(params, source).flatMap((finding) => {
      const dependency = vetted.get(finding.fingerprint);
      const suggested = takeSuggestion(finding, source.text());
      const repairs = [
        suggested,
        ...(dependency ? declareDependency(dependency, source.file, project) : []),
        declareVariable(finding, project),
        keepToLockfile(finding, project),
        ignoreLine(finding, source.text()),
      ];
      return repairs.flatMap((repair): CodeAction | [] => {
        const edit = repair && this.editOf(repair, source);
        if (!edit) return [];
        const diagnostics = [diagnosticOf(finding, source)];
        return {
          title: repair.title,
          kind: CodeActionKind.QuickFix,
          diagnostics,
          isPreferred: repair === suggested,
          edit,
        };
      });
    });
  }

  /** The findings under the cursor or selection. Failing that, those on its lines, as a terminal editor expects. */
  private findingsAt({ range }: CodeActionParams, source: EditorFile): Finding[] {
    const onLines = this.findings
      .in(source)
      .filter(({ line = 0, endLine = 0 }) => line <= range.end.line + 1 && endLine >= range.start.line + 1);
    const touched = onLines.filter((finding) => {
      const { start, end } = spanOf(finding, source.lines());
      return start <= source.offsetOf(range.end) && end >= source.offsetOf(range.start);
    });
    return (touched.length > 0 ? touched : onLines).slice(0, MAX_FINDINGS);
  }

  private editOf({ file, edits, createsFile }: Repair, source: EditorFile): WorkspaceEdit | undefined {
    const target = file === source.file ? source : this.files.beside(source, file);
    if (!target) return undefined;
    const { uri } = target;
    const textEdits = edits.map((edit) => ({ range: target.rangeOf(edit), newText: edit.text }));
    if (!createsFile) return { changes: { [uri]: textEdits } };
    if (!this.client.workspace?.workspaceEdit?.resourceOperations?.includes('create')) return undefined;
    return {
      documentChanges: [
        { kind: 'create', uri },
        { textDocument: { uri, version: null }, edits: textEdits },
      ],
    };
  }
}
