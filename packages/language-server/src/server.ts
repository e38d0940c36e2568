import { VERSION } from '@izri/engine';
import { CodeActionKind, type Connection, type InitializeResult, TextDocumentSyncKind } from 'vscode-languageserver';
import { Session } from './session.ts';

const INITIALIZE_RESULT: InitializeResult = {
  serverInfo: { name: 'izri', version: VERSION },
  capabilities: {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    diagnosticProvider: { identifier: 'izri', interFileDependencies: true, workspaceDiagnostics: false },
    hoverProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  },
};

/** `offline` comes from the command line, and no setting can undo it. */
export function serve(connection: Connection, { offline }: { offline: boolean }): void {
  connection.onInitialize((params) => {
    const session = new Session(connection, params, offline);
    connection.onInitialized(() => {
      session.followEditor();
    });
    return INITIALIZE_RESULT;
  });
}
