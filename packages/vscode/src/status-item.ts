import { type Disposable, languages, StatusBarAlignment, window } from 'vscode';

const STATES = {
  starting: { label: 'starting', detail: 'The server is starting.' },
  stopped: { label: 'stopped', detail: 'The server has stopped. Its output says why.' },
  disabled: { label: 'off', detail: 'izri.enable is off.' },
  online: { label: '', detail: '' },
  offline: { label: 'offline', detail: 'Packages are not looked up.' },
  untrusted: { label: 'offline', detail: 'Packages are not looked up in an untrusted workspace.' },
};

export type ServerState = keyof typeof STATES;

/** The status bar's count of findings in open files, with the server's state. */
export class StatusItem implements Disposable {
  private readonly item = window.createStatusBarItem('izri.status', StatusBarAlignment.Left);
  private readonly listener = languages.onDidChangeDiagnostics(() => {
    this.show(this.state);
  });
  private state: ServerState = 'starting';

  show(state: ServerState): void {
    this.state = state;
    const { item } = this;
    const { label, detail } = STATES[state];
    const isRunning = state === 'online' || label === 'offline';
    const count = languages
      .getDiagnostics()
      .flatMap(([, diagnostics]) => diagnostics)
      .filter(({ source }) => source === 'izri').length;

    item.name = 'izri';
    item.text = isRunning
      ? `$(${count > 0 ? 'warning' : 'check'}) izri: ${count}${label && ` (${label})`}`
      : `izri: ${label}`;
    item.tooltip = isRunning ? `${count} finding${count === 1 ? '' : 's'} in open files. ${detail}`.trim() : detail;
    item.command = isRunning ? 'workbench.actions.view.problems' : 'izri.showOutput';
    item.show();
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
  }
}
