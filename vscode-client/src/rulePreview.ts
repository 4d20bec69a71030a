// Shows a rule's explanation as rendered, read-only Markdown.
import * as vscode from "vscode";

const SCHEME = "smellgauge-rule";

export function registerRulePreview(): vscode.Disposable {
  const markdownByPath = new Map<string, string>();
  const changeEmitter = new vscode.EventEmitter<vscode.Uri>();

  async function previewRule(documentUri: string, ruleId: string): Promise<void> {
    const { executeCommand } = vscode.commands;
    const markdown = await executeCommand<string>("smellgauge.explainRule", documentUri, ruleId);
    if (!markdown) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${ruleId}.md` });
    markdownByPath.set(uri.path, markdown);
    changeEmitter.fire(uri);
    await executeCommand("markdown.showPreviewToSide", uri);
  }

  return vscode.Disposable.from(
    changeEmitter,
    vscode.commands.registerCommand("smellgauge.previewRule", previewRule),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changeEmitter.event,
      provideTextDocumentContent: ({ path }) =>
        markdownByPath.get(path) ?? "Run the Explain quick fix again to show this rule.",
    }),
  );
}
