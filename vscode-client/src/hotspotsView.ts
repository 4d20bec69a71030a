// The Hotspots view. It asks the server for the ranking only while it is visible.
import * as vscode from "vscode";
import { CancelledError, getErrorMessage } from "./errors.ts";
import { createRow, describeList, type HotspotList, type Row } from "./hotspotRows.ts";

const VIEW_ID = "smellgauge.hotspots";
/** A ranking reads the whole project, so a series of saves shares one. */
const RELOAD_DELAY_MILLISECONDS = 2000;

export class HotspotsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this });
  private readonly loadList: () => Promise<HotspotList>;
  private reloadTimer: NodeJS.Timeout | undefined;

  constructor(loadList: () => Promise<HotspotList>) {
    this.loadList = loadList;
  }

  /** VS Code defers `getChildren` until the view is visible. */
  reload(): void {
    clearTimeout(this.reloadTimer);
    this.changeEmitter.fire();
  }

  scheduleReload(): void {
    clearTimeout(this.reloadTimer);
    this.reloadTimer = setTimeout(() => this.reload(), RELOAD_DELAY_MILLISECONDS);
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return parent.children;
    if (!vscode.workspace.workspaceFolders?.length) return [];
    try {
      const list = await this.loadList();
      this.view.message = describeList(list);
      return list.hotspots.map((hotspot) =>
        createRow(hotspot, vscode.workspace.asRelativePath(vscode.Uri.parse(hotspot.uri))),
      );
    } catch (error) {
      this.view.message =
        error instanceof CancelledError ? "The server is not set up." : getErrorMessage(error);
      return [];
    }
  }

  getTreeItem({ id, label, description, tooltip, icon, hotspot, children }: Row): vscode.TreeItem {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    const { uri, line, character } = hotspot;
    const selection = new vscode.Range(line, character, line, character);
    return {
      id,
      label,
      description,
      tooltip,
      iconPath: new vscode.ThemeIcon(icon),
      collapsibleState: children.length ? Collapsed : None,
      command: {
        title: "Open",
        command: "vscode.open",
        arguments: [vscode.Uri.parse(uri), { selection }],
      },
    };
  }

  dispose(): void {
    clearTimeout(this.reloadTimer);
    vscode.Disposable.from(this.view, this.changeEmitter).dispose();
  }
}
