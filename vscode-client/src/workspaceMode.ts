// Whole-workspace mode, which is stored so that it outlasts the window and the server.
import * as vscode from "vscode";

const STATE_KEY = "wholeWorkspace";

export class WorkspaceMode {
  private readonly state: vscode.Memento;

  constructor(state: vscode.Memento) {
    this.state = state;
  }

  get isEnabled(): boolean {
    return this.state.get(STATE_KEY, false);
  }

  /** Requires a running server, because the language client registers the server's commands. */
  async setEnabled(isEnabled: boolean): Promise<void> {
    await this.state.update(STATE_KEY, isEnabled);
    const command = isEnabled ? "smellgauge.checkWorkspace" : "smellgauge.clearWorkspace";
    await vscode.commands.executeCommand(command);
  }

  /** Applies the stored mode to a server that has just started. */
  async restore(): Promise<void> {
    if (this.isEnabled) await this.setEnabled(true);
  }
}
