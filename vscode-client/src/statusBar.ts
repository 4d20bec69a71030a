// The status bar items. Stores the status of the workspace and of each open document.
import * as vscode from "vscode";
import {
  computeStatusView,
  formatWorkspaceCount,
  type ServerState,
  type StatusNotification,
  type WorkspaceStatus,
} from "./status.ts";

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );
  private readonly workspaceItem = vscode.window.createStatusBarItem(
    "workspace",
    vscode.StatusBarAlignment.Right,
  );
  private readonly statusByUri = new Map<string, StatusNotification>();
  private readonly subscriptions = [
    vscode.window.onDidChangeActiveTextEditor(() => this.render()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.statusByUri.delete(uri.toString())),
  ];
  private workspaceStatus = createWorkspaceStatus({ kind: "starting" });

  constructor() {
    this.item.name = "smellgauge";
    this.item.command = "smellgauge.showOutput";
    this.workspaceItem.name = "smellgauge: whole workspace";
    this.workspaceItem.command = "workbench.actions.view.problems";
    this.workspaceItem.tooltip =
      'smellgauge also reports closed files. "Show findings of open files only" stops that.';
  }

  /** Discards everything that the previous server reported. */
  reset(server: ServerState): void {
    this.statusByUri.clear();
    this.workspaceStatus = createWorkspaceStatus(server);
    this.workspaceItem.hide();
    this.render();
    this.item.show();
  }

  markRunning(): void {
    this.workspaceStatus.server = { kind: "running" };
    this.render();
  }

  update(notification: StatusNotification): void {
    const { indexing, configErrors, uri } = notification;
    this.workspaceStatus.isIndexing = indexing ?? this.workspaceStatus.isIndexing;
    this.workspaceStatus.configErrors = configErrors ?? this.workspaceStatus.configErrors;
    if (uri) this.statusByUri.set(vscode.Uri.parse(uri).toString(), notification);
    this.updateWorkspaceItem(notification);
    this.render();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.workspaceItem, ...this.subscriptions).dispose();
  }

  private updateWorkspaceItem({ wholeWorkspace, workspaceFindingCount }: StatusNotification): void {
    if (wholeWorkspace === false) {
      this.workspaceItem.hide();
    } else if (wholeWorkspace || workspaceFindingCount !== undefined) {
      this.workspaceItem.text = formatWorkspaceCount(workspaceFindingCount);
      this.workspaceItem.show();
    }
  }

  private render(): void {
    const activeUri = vscode.window.activeTextEditor?.document.uri.toString() ?? "";
    const view = computeStatusView(this.workspaceStatus, this.statusByUri.get(activeUri));
    this.item.text = view.text;
    this.item.tooltip = view.tooltip;
    this.item.backgroundColor = view.isWarning
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
  }
}

function createWorkspaceStatus(server: ServerState): WorkspaceStatus {
  return { server, isIndexing: false, configErrors: [] };
}
