import { commands, type ExtensionContext, window, workspace } from 'vscode';
import { checkChange } from './check-change.ts';
import { Server } from './server.ts';
import { StatusItem } from './status-item.ts';

/** The server is given these as it starts. */
const STARTING_SETTINGS = ['izri.enable', 'izri.offline', 'izri.leaveToEslint'];

let server: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel('izri', { log: true });
  const status = new StatusItem();
  const running = (server = new Server(context, output, status));
  context.subscriptions.push(
    output,
    status,
    commands.registerCommand('izri.restart', () => running.restart()),
    commands.registerCommand('izri.checkChange', () => checkChange(running, output)),
    commands.registerCommand('izri.showOutput', () => {
      output.show();
    }),
    workspace.onDidGrantWorkspaceTrust(() => running.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (STARTING_SETTINGS.some((setting) => change.affectsConfiguration(setting))) await running.restart();
    }),
  );
  await running.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
