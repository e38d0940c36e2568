import { type ClientCapabilities, type Connection, DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import type { EditorFiles } from './editor-files.ts';
import { stackOf } from './requests.ts';

const SHORTEST_POLL_MS = 1000;
const LONGEST_POLL_MS = 5000;
/** Between those bounds, polling takes one part in this many of the time. */
const POLL_PATIENCE = 100;
/** A branch switch arrives as many events. */
const BURST_MS = 50;

/**
 * Follows the disk. The editor's events make that quick, and a poll makes it certain: some editors watch nothing,
 * and none watches the part of a repository that lies above its folders.
 */
export function followDisk(
  connection: Connection,
  client: ClientCapabilities,
  files: EditorFiles,
  review: (delay?: number) => void,
): void {
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.every(({ uri }) => /\/(node_modules|\.git)\/(?!HEAD$)/.test(uri))) return;
    files.diskMayHaveChanged();
    review(BURST_MS);
  });
  if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    const watchers = [{ globPattern: '**/*' }];
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
  }

  const poll = (): void => {
    const start = performance.now();
    try {
      if (files.openUris().length === 0) files.diskMayHaveChanged();
      else if (files.refresh()) review();
    } catch (error) {
      connection.console.error(stackOf(error));
    }
    const pause = Math.min((performance.now() - start) * POLL_PATIENCE, LONGEST_POLL_MS);
    setTimeout(poll, Math.max(pause, SHORTEST_POLL_MS)).unref();
  };
  poll();
}
