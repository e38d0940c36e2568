import type { Finding } from '@izri/engine';
import type { CheckChangeResult } from '@izri/language-server/protocol';
import { type LogOutputChannel, ProgressLocation, Range, Uri, window, workspace, type WorkspaceFolder } from 'vscode';
import type { Server } from './server.ts';

/** Runs `izri check` on the saved files, and lists its findings to pick from. */
export async function checkChange(server: Server, output: LogOutputChannel): Promise<void> {
  try {
    // Comparing files lets git run the filters that a repository's own config names.
    if (!workspace.isTrusted) throw new Error('Trust this workspace to check its change.');
    const folder = await pickFolder();
    if (!folder) return;
    const base = workspace.getConfiguration('izri', folder).get<string>('base');
    const result = await window.withProgress({ location: ProgressLocation.Window, title: 'izri' }, () =>
      server.checkChange({ folderUri: folder.uri.toString(), base }),
    );
    log(result, output);
    await offer(result);
  } catch (error) {
    void window.showErrorMessage(`izri: ${withoutLinks(error instanceof Error ? error.message : String(error))}`);
  }
}

async function pickFolder(): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a folder first.');
  const active = window.activeTextEditor && workspace.getWorkspaceFolder(window.activeTextEditor.document.uri);
  return active ?? (folders.length === 1 ? folders[0] : window.showWorkspaceFolderPick());
}

function log({ report, summary }: CheckChangeResult, output: LogOutputChannel): void {
  for (const finding of report.findings)
    output.info(`${placeOf(finding)} ${finding.category}: ${finding.message} (${finding.evidence.observed})`);
  for (const item of report.unchecked) output.info(`${placeOf(item)} unchecked: ${item.subject}: ${item.reason}`);
  output.info(summary);
}

async function offer({ report, summary, rootUri }: CheckChangeResult): Promise<void> {
  if (report.findings.length === 0) {
    void window.showInformationMessage(`izri: ${summary}`);
    return;
  }
  const items = report.findings.map((finding) => ({
    label: withoutIcons(finding.message),
    detail: withoutIcons(`${placeOf(finding)}  ${finding.category}`),
    finding,
  }));
  const picked = await window.showQuickPick(items, { title: `izri: ${summary}`, matchOnDetail: true });
  const { file, line = 1, column = 1, endLine = line, endColumn = column } = picked?.finding ?? {};
  if (file === undefined) return;
  const selection = new Range(line - 1, column - 1, endLine - 1, endColumn - 1);
  await window.showTextDocument(Uri.joinPath(Uri.parse(rootUri), file), { selection });
}

function placeOf({ file = '', line }: Pick<Finding, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** VS Code draws `$(name)` as an icon. */
function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** A notification turns `[text](command:…)` into a link. */
function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
