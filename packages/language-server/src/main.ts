// Started by `izri lsp` and by the VS Code extension. The protocol is always on stdio.
import { Console } from 'node:console';
import { createConnection } from 'vscode-languageserver/node';
import { stackOf } from './requests.ts';
import { serve } from './server.ts';

// A stray line on stdout would corrupt the protocol.
globalThis.console = new Console(process.stderr);
const connection = createConnection(process.stdin, process.stdout);

for (const event of ['uncaughtException', 'unhandledRejection'])
  process.on(event, (error) => process.stderr.write(`izri: ${stackOf(error)}\n`));
// Without its client the server has nothing left to do.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit(1));

serve(connection, { offline: process.argv.includes('--offline') });
connection.listen();
