import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, type FullDocumentDiagnosticReport } from 'vscode-languageserver/node';
import { IZRI } from './commands.ts';
import { coldEnvironment, median, percentile } from './measure.ts';
import type { ScratchCopy } from './scratch-copy.ts';

const OPEN_FILES = 50;
const EDITS = 1000;
/** A pause between edits lets the server's background work, such as its poll of the disk, get in their way. */
const PAUSE_MS = 10;

interface Editor {
  open(file: string): Promise<unknown>;
  /** Replaces the first line, and gives the codes of the file's diagnostics on that line. */
  edit(file: string, line: string): Promise<unknown[]>;
  peakMegabytes(): number;
  stop(): void;
}

export async function timeLanguageServer({ folder, editable }: ScratchCopy, rounds: number): Promise<void> {
  const files = editable.filter((_, index) => index % Math.ceil(editable.length / OPEN_FILES) === 0);
  const starts: number[] = [];
  for (const file of files.slice(0, Math.max(rounds, 10))) {
    const start = performance.now();
    const editor = await startEditor(folder);
    await editor.open(file);
    starts.push(performance.now() - start);
    editor.stop();
  }

  const editor = await startEditor(folder);
  for (const file of files) await editor.open(file);
  const latencies: number[] = [];
  let noticed = 0;
  for (let edit = 0; edit < EDITS; edit += 1) {
    const start = performance.now();
    const codes = await editor.edit(files[edit % files.length] ?? '', `import './not-there-${edit}.js';`);
    latencies.push(performance.now() - start);
    if (codes.includes('import_unresolved')) noticed += 1;
    await setTimeout(PAUSE_MS);
  }
  const megabytes = editor.peakMegabytes();
  editor.stop();

  const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
  console.log(
    `Language server, from its start to the first diagnostics: median ${ms(median(starts))}, slowest ${ms(Math.max(...starts))}.\n` +
      `${EDITS} edits in ${files.length} open files (${noticed} underlined), from the edit to its pulled diagnostics: ` +
      `median ${ms(median(latencies))}, 95th percentile ${ms(percentile(latencies, 0.95))}, slowest ${ms(Math.max(...latencies))}. ` +
      `Peak memory: ${Number.isNaN(megabytes) ? 'not measured' : `${megabytes.toFixed(0)} MB`}.\n`,
  );
}

async function startEditor(folder: string): Promise<Editor> {
  const env = coldEnvironment(join(folder, '.git'));
  const server = spawn(process.execPath, [IZRI, 'lsp', '--offline'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.onRequest(() => null);
  connection.listen();
  const uriOf = (file: string): string => pathToFileURL(join(folder, file)).href;
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } };
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: uriOf(''), capabilities });
  await connection.sendNotification('initialized', {});

  let version = 0;
  const pull = (uri: string): Promise<FullDocumentDiagnosticReport> =>
    connection.sendRequest('textDocument/diagnostic', { textDocument: { uri } });
  return {
    async open(file) {
      const text = `\n${fs.readFileSync(join(folder, file), 'utf8').replace(/^#!/, '//')}`;
      const textDocument = { uri: uriOf(file), languageId: 'typescript', version, text };
      await connection.sendNotification('textDocument/didOpen', { textDocument });
      return pull(uriOf(file));
    },
    async edit(file, line) {
      const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
      await connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uriOf(file), version: (version += 1) },
        contentChanges: [{ range, text: `${line}\n` }],
      });
      return (await pull(uriOf(file))).items.filter((item) => item.range.start.line === 0).map(({ code }) => code);
    },
    peakMegabytes() {
      const status = process.platform === 'linux' ? fs.readFileSync(`/proc/${server.pid ?? ''}/status`, 'utf8') : '';
      return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) / 1024;
    },
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}
