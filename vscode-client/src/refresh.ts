// "Refresh model from this repository": runs `model_export` with the server's interpreter.
import * as vscode from "vscode";
import type { Connection } from "./connection.ts";
import { CancelledError } from "./errors.ts";
import { runWithProgress } from "./notifications.ts";
import { createModuleCommand } from "./processes.ts";
import type { SetUpWorkflow } from "./setUp.ts";

const QUESTION = "Training needs PyTorch and other libraries, a large download. Install them?";

export async function refreshModel(
  connection: Connection,
  setUpWorkflow: SetUpWorkflow,
  log: vscode.LogOutputChannel,
): Promise<void> {
  const workspaceFolder = await pickWorkspaceFolder();
  const python = await (await setUpWorkflow.ensureExtra(connection, "train", QUESTION)).getPython();
  await runWithProgress(`Refreshing the model of ${workspaceFolder.name}`, log, (run) =>
    run(createModuleCommand(python, "model_export", "refresh", workspaceFolder.uri.fsPath)),
  );
  const message = "The refresh is complete. The result is in .smellgauge/models/model-card.html.";
  if (await vscode.window.showInformationMessage(message, "Show output")) log.show();
}

async function pickWorkspaceFolder(): Promise<vscode.WorkspaceFolder> {
  const workspaceFolders = vscode.workspace.workspaceFolders ?? [];
  if (!workspaceFolders.length)
    throw new Error("open a git repository as a workspace folder first");
  if (workspaceFolders.length === 1) return workspaceFolders[0];
  const choice = await vscode.window.showWorkspaceFolderPick();
  if (!choice) throw new CancelledError();
  return choice;
}
