// The user interface for setting up the bundled server.
import * as vscode from "vscode";
import type { BundledServer } from "./bundledServer.ts";
import type { Connection } from "./connection.ts";
import { CancelledError } from "./errors.ts";
import { getHost } from "./host.ts";
import { escapeLinks, runWithProgress } from "./notifications.ts";
import type { PythonExtension } from "./pythonExtension.ts";
import type { ServerManager } from "./serverManager.ts";

interface Services {
  bundledServer: BundledServer;
  pythonExtension: PythonExtension;
  serverManager: ServerManager;
  log: vscode.LogOutputChannel;
}

export class SetUpWorkflow {
  private readonly services: Services;
  private pendingSetUp: Promise<Connection> | undefined;

  constructor(services: Services) {
    this.services = services;
  }

  /** Joins a pending set-up, or asks to start one. Throws CancelledError if the user declines. */
  async offerSetUp(): Promise<Connection> {
    if (this.pendingSetUp) return this.pendingSetUp;
    const question = this.services.bundledServer.isOutdated()
      ? "The smellgauge extension was updated. Set up its new server?"
      : "No smellgauge server was found. Set up the one that this extension bundles?";
    const details = "This downloads its dependencies, and Python if necessary.";
    if (!(await vscode.window.showInformationMessage(`${question} ${details}`, "Set up"))) {
      throw new CancelledError();
    }
    // A server may have been set up, in any window, while the question was open.
    return (await this.services.serverManager.ensureRunning()) ?? this.runSetUp();
  }

  /** Joins a pending set-up, or starts one. The current server runs until the set-up succeeds. */
  runSetUp(extras: string[] = []): Promise<Connection> {
    return (this.pendingSetUp ??= this.installAndStart(extras).finally(() => {
      this.pendingSetUp = undefined;
    }));
  }

  /** Offers to add `extra` to the bundled server. Other environments are never changed. */
  async ensureExtra(connection: Connection, extra: string, question: string): Promise<Connection> {
    const { installation } = connection.server;
    if (!installation || installation.extras.includes(extra)) return connection;
    if (!(await vscode.window.showInformationMessage(question, { modal: true }, "Install"))) {
      throw new CancelledError();
    }
    return this.runSetUp([...installation.extras, extra]);
  }

  private async installAndStart(extras: string[]): Promise<Connection> {
    const { bundledServer, pythonExtension, serverManager, log } = this.services;
    await runWithProgress("Setting up smellgauge", log, async (run) => {
      const selectedPython = await pythonExtension.getSelectedInterpreter();
      await bundledServer.install({ host: getHost(), run, selectedPython }, extras);
    });
    const connection = await serverManager.rediscoverServer();
    if (!connection) throw new Error("the bundled server does not start. The output has details.");
    if (!connection.server.installation) {
      const message = `The bundled server is set up, but ${connection.server.command} has priority.`;
      void vscode.window.showInformationMessage(escapeLinks(message));
    }
    return connection;
  }
}
