// The entry point: creates the services, and connects them to commands and events.
import { readdirSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { BundledServer } from "./bundledServer.ts";
import { SOURCE_SELECTORS } from "./connection.ts";
import { findServer } from "./discovery.ts";
import { extractRange, renameExtracted } from "./extraction.ts";
import type { HotspotList } from "./hotspotRows.ts";
import { HotspotsView } from "./hotspotsView.ts";
import { registerMcpServer } from "./mcp.ts";
import { reportError } from "./notifications.ts";
import { getPlatformInfo } from "./platformSupport.ts";
import { PythonExtension } from "./pythonExtension.ts";
import { refreshModel } from "./refresh.ts";
import { registerRulePreview } from "./rulePreview.ts";
import { ServerManager } from "./serverManager.ts";
import { SetUpWorkflow } from "./setUp.ts";
import { StatusBar } from "./statusBar.ts";
import { WorkspaceMode } from "./workspaceMode.ts";

/** The content of `.python-version`, which package.mjs substitutes. */
declare const PYTHON_VERSION: string;

const MCP_QUESTION = "The MCP server needs more libraries. Add them to the bundled server?";

let serverManager: ServerManager;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("smellgauge", { log: true });
  const statusBar = new StatusBar();
  const pythonExtension = new PythonExtension(log);
  const bundledServer = createBundledServer(context);
  serverManager = new ServerManager(
    () => findServer(bundledServer, pythonExtension, log),
    statusBar,
    log,
  );
  const setUpWorkflow = new SetUpWorkflow({ bundledServer, pythonExtension, serverManager, log });

  const catchErrors = (action: () => Promise<unknown>) => () =>
    action().then(
      () => {},
      (error) => reportError(error, log),
    );
  const getConnection = async () =>
    (await serverManager.ensureRunning()) ?? setUpWorkflow.offerSetUp();
  const updateServer = catchErrors(
    async () => (await serverManager.rediscoverServer()) ?? setUpWorkflow.offerSetUp(),
  );
  const updateServerIfUsed = () => void (serverManager.isUsed && updateServer());
  const workspaceMode = new WorkspaceMode(context.workspaceState);
  const hotspotsView = new HotspotsView(async () => {
    await getConnection(); // the language client registers the server's commands when it starts
    return vscode.commands.executeCommand<HotspotList>("smellgauge.listHotspots");
  });
  const walkthroughId = `${context.extension.id}#start`;
  const commands: Record<string, () => Promise<unknown>> = {
    showWorkspace: () => getConnection().then(() => workspaceMode.setEnabled(true)),
    hideWorkspace: () => getConnection().then(() => workspaceMode.setEnabled(false)),
    refreshHotspots: async () => hotspotsView.reload(),
    openWalkthrough: async () =>
      vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthroughId),
    refreshModel: async () => refreshModel(await getConnection(), setUpWorkflow, log),
    setUp: () => setUpWorkflow.runSetUp(),
    restart: async () => (await serverManager.restartServer()) ?? setUpWorkflow.offerSetUp(),
    showOutput: async () => log.show(),
  };

  context.subscriptions.push(
    log,
    statusBar,
    pythonExtension,
    ...Object.entries(commands).map(([name, action]) =>
      vscode.commands.registerCommand(`smellgauge.${name}`, catchErrors(action)),
    ),
    vscode.commands.registerCommand("smellgauge.renameExtracted", renameExtracted),
    vscode.commands.registerCommand("smellgauge.extractRange", extractRange),
    hotspotsView,
    registerRulePreview(),
    registerMcpServer(async () =>
      setUpWorkflow.ensureExtra(await getConnection(), "mcp", MCP_QUESTION),
    ),
    serverManager.onDidChangeProject(() => hotspotsView.scheduleReload()),
    serverManager.onDidStartServer(
      catchErrors(async () => {
        hotspotsView.scheduleReload();
        await vscode.commands.executeCommand("setContext", "smellgauge.hasStarted", true);
        await workspaceMode.restore();
      }),
    ),
    pythonExtension.onDidChangeInterpreter(updateServer),
    vscode.workspace.onDidGrantWorkspaceTrust(updateServerIfUsed),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("smellgauge.path")) updateServerIfUsed();
    }),
  );
  // The extension is active in every window, to restore the mode. Most of them need no server.
  if (workspaceMode.isEnabled || vscode.workspace.textDocuments.some(isSourceDocument)) {
    void updateServer();
  } else {
    const subscription = vscode.workspace.onDidOpenTextDocument((document) => {
      if (!isSourceDocument(document)) return;
      subscription.dispose();
      void updateServer();
    });
    context.subscriptions.push(subscription);
  }
}

function isSourceDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCE_SELECTORS, document) > 0;
}

export async function deactivate(): Promise<void> {
  await serverManager?.stopServer();
}

function createBundledServer(context: vscode.ExtensionContext): BundledServer {
  const distDirectory = context.asAbsolutePath("dist");
  const wheelName = readdirSync(distDirectory).find((name) => name.endsWith(".whl"));
  if (!wheelName) throw new Error(`${distDirectory} contains no wheel; run vscode-client/build`);
  return new BundledServer({
    wheel: path.join(distDirectory, wheelName),
    pythonVersion: PYTHON_VERSION,
    storageDirectory: context.globalStorageUri.fsPath,
    platformInfo: getPlatformInfo(),
  });
}
