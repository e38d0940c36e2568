import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  type ClientCapabilities,
  type CodeAction,
  createMessageConnection,
  type Diagnostic,
  type FullDocumentDiagnosticReport,
  type Hover,
  type MarkupContent,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BIN } from './command.ts';
import { isolatedEnv } from './scratch.ts';

export const PULLING: ClientCapabilities = {
  textDocument: { diagnostic: {} },
  workspace: { diagnostics: { refreshSupport: true } },
};

interface Options {
  env?: Record<string, string | undefined>;
  capabilities?: ClientCapabilities;
  settings?: object;
  flags?: string[];
  bin?: string;
}

/** Starts `izri lsp` and plays its editor. Files are named from `root`. */
export async function editorIn(
  root: string,
  { env = isolatedEnv(), capabilities = {}, settings, flags = [], bin = BIN }: Options = {},
) {
  const server = spawn(process.execPath, [bin, 'lsp', ...flags], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise<number | null>((resolve) => server.on('exit', resolve));
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(async () => {
    connection.dispose();
    server.kill();
    await exited;
  });

  const heard: { method: string; params: Record<string, unknown> }[] = [];
  const hear = (method: string, params: unknown) =>
    void heard.push({ method, params: params as Record<string, unknown> });
  connection.onNotification(hear);
  connection.onRequest((method, params) => hear(method, params) ?? null);
  // A server that dies then fails its requests at once.
  connection.onClose(() => connection.dispose());
  connection.listen();
  const uriOf = (file: string) => pathToFileURL(join(root, file)).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: [{ uri: uriOf(''), name: 'root' }],
    capabilities,
    initializationOptions: settings,
  });
  await connection.sendNotification('initialized', {});

  const buffers = new Map<string, TextDocument>();
  const documentAt = (uri: string) =>
    buffers.get(uri) ?? TextDocument.create(uri, '', 0, fs.readFileSync(new URL(uri), 'utf8'));
  const rangeOf = (file: string, needle: string) => {
    const document = documentAt(uriOf(file));
    const at = document.getText().indexOf(needle);
    if (at < 0) throw new Error(`${file} does not hold ${needle}`);
    return { start: document.positionAt(at), end: document.positionAt(at + needle.length) };
  };
  const published = (file: string) =>
    heard
      .filter(({ method, params }) => method === 'textDocument/publishDiagnostics' && params.uri === uriOf(file))
      .map(({ params }) => params.diagnostics as Diagnostic[]);
  const marked = (file: string, diagnostics: Diagnostic[] | undefined) =>
    diagnostics?.map(({ code, range }) => `${code} ${documentAt(uriOf(file)).getText(range)}`);
  const pull = async (file: string) => {
    const textDocument = { uri: uriOf(file) };
    return (await connection.sendRequest<FullDocumentDiagnosticReport>('textDocument/diagnostic', { textDocument }))
      .items;
  };

  return {
    connection,
    exited,
    uriOf,
    published,
    pull,
    heard: (method: string) => heard.filter((message) => message.method === method).map(({ params }) => params),
    /** Each diagnostic as its code and the text that it underlines. */
    shown: (file: string) => marked(file, published(file).at(-1)),
    pulled: async (file: string) => marked(file, await pull(file)),

    async open(file: string, text = documentAt(uriOf(file)).getText()) {
      const uri = uriOf(file);
      buffers.set(uri, TextDocument.create(uri, '', 1, text));
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri, languageId: '', version: 1, text },
      });
    },
    async replace(file: string, needle: string, text: string) {
      const document = documentAt(uriOf(file));
      const contentChanges = [{ range: rangeOf(file, needle), text }];
      const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
      await connection.sendNotification('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
    },
    async close(file: string) {
      buffers.delete(uriOf(file));
      await connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
    },
    async hover(file: string, needle: string) {
      const params = { textDocument: { uri: uriOf(file) }, position: rangeOf(file, needle).start };
      const hover = await connection.sendRequest<Hover | null>('textDocument/hover', params);
      return (hover?.contents as MarkupContent | undefined)?.value;
    },
    actions(file: string, needle: string) {
      const params = { textDocument: { uri: uriOf(file) }, range: rangeOf(file, needle), context: { diagnostics: [] } };
      return connection.sendRequest<CodeAction[]>('textDocument/codeAction', params);
    },
    /** The text that an action would leave in a file. */
    after(action: CodeAction | undefined, file: string) {
      return TextDocument.applyEdits(documentAt(uriOf(file)), action?.edit?.changes?.[uriOf(file)] ?? []);
    },
  };
}
