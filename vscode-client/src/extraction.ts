// The editor's part of the server's Extract Function actions.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";

const LIGHT_BULB_DELAY_MS = 400;

/** Starts a rename of the new function. Without a rename provider, selects each occurrence. */
export async function renameExtracted(uri: string, name: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(uri));
  const { document } = editor;
  const pattern = new RegExp(`(?<![\\p{ID_Continue}])${name}(?![\\p{ID_Continue}])`, "gu");
  const occurrences = [...document.getText().matchAll(pattern)].map(
    ({ index }) =>
      new vscode.Selection(document.positionAt(index), document.positionAt(index + name.length)),
  );
  const [first] = occurrences;
  if (!first) return;
  editor.selections = occurrences;
  editor.revealRange(first, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  const canRename = await vscode.commands
    .executeCommand<vscode.WorkspaceEdit | undefined>(
      "vscode.executeDocumentRenameProvider", // only computes the edit
      document.uri,
      first.start,
      `${name}_`,
    )
    .then(
      (edit) => Boolean(edit?.size),
      () => false,
    );
  if (canRename) {
    editor.selections = [first];
    await vscode.commands.executeCommand("editor.action.rename");
  } else {
    vscode.window.setStatusBarMessage(`smellgauge: type to rename ${name}`, 10_000);
  }
}

/** Selects `range`, and opens the Extract actions of the language's own extension. */
export async function extractRange(uri: string, { start, end }: Range): Promise<void> {
  const selection = new vscode.Selection(start.line, start.character, end.line, end.character);
  const { document } = await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
  const kind = vscode.CodeActionKind.RefactorExtract.value;
  // A new selection makes VS Code request actions for the light bulb, which cancels a slow request
  // for the menu. So open the menu only after that, and when the provider has answered once.
  await setTimeout(LIGHT_BULB_DELAY_MS);
  await vscode.commands.executeCommand(
    "vscode.executeCodeActionProvider",
    document.uri,
    selection,
    kind,
  );
  await vscode.commands.executeCommand("editor.action.codeAction", { kind, apply: "ifSingle" });
}
