// One server process, and the language client that is connected to it.
import type * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient } from "vscode-languageclient/node";
import manifest from "../package.json";
import type { ServerCommand } from "./discovery.ts";
import { awaitWithTimeout, rethrowAs } from "./errors.ts";
import { getHost } from "./host.ts";
import { WORKING_DIRECTORY } from "./processes.ts";
import type { StatusNotification } from "./status.ts";

export interface ConnectionListener {
  onStatus(notification: StatusNotification): void;
  /** Called after files that can affect the findings have changed on disk. */
  onProjectChange(): void;
  /** Called if the server exits after a successful `start` and before `stop`. */
  onCrash(): void;
}

const START_TIMEOUT_SECONDS = 60;
export const SOURCE_SELECTORS = manifest.activationEvents
  .filter((event) => event.startsWith("onLanguage:"))
  .map((event) => event.slice("onLanguage:".length))
  .flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language })));
/** The server needs the unsaved text of a settings file to edit it without a save conflict. */
const SETTINGS_SELECTORS = ["**/smellgauge.toml", "**/pyproject.toml"].map((pattern) => ({
  scheme: "file",
  pattern,
}));

/** Logs errors without the library's notifications, which repeat ours with stack traces. */
class LogOnlyClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  readonly server: ServerCommand;
  private readonly client: LanguageClient;
  private readonly python: Promise<string>;
  private state: "starting" | "running" | "stopped" = "starting";

  constructor(server: ServerCommand, log: vscode.LogOutputChannel, listener: ConnectionListener) {
    this.server = server;
    const options = { cwd: WORKING_DIRECTORY, env: getHost().environment };
    const executable = { command: server.command, args: [...server.args, "serve"], options };
    this.client = new LogOnlyClient("smellgauge", executable, {
      documentSelector: [...SOURCE_SELECTORS, ...SETTINGS_SELECTORS],
      outputChannel: log,
      initializationOptions: { statusNotifications: true, editorCommands: true },
      synchronize: { configurationSection: "smellgauge" },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          const wasRunning = this.isRunning;
          this.state = "stopped";
          if (wasRunning) listener.onCrash();
          return { action: CloseAction.DoNotRestart, message: "The server exited.", handled: true };
        },
      },
    });
    this.client.onNotification("smellgauge/projectChanged", () => listener.onProjectChange());
    this.python = new Promise((resolve) => {
      this.client.onNotification("smellgauge/status", (notification: StatusNotification) => {
        resolve(notification.python);
        if (this.state !== "stopped") listener.onStatus(notification);
      });
    });
  }

  get isRunning(): boolean {
    return this.state === "running";
  }

  async start(): Promise<void> {
    try {
      await awaitWithTimeout(this.client.start(), START_TIMEOUT_SECONDS);
      if (this.state === "stopped") throw new Error("the server exited during initialization");
      this.state = "running";
    } catch (cause) {
      await this.stop();
      const message = `${this.server.command} did not start as a language server.`;
      throw new Error(`${message} The output has details.`, { cause });
    }
  }

  async stop(): Promise<void> {
    this.state = "stopped";
    // Rejects if the server is not running or does not answer. The process is killed regardless.
    await this.client.dispose().catch(() => {});
  }

  /** Returns the server's interpreter, which its first status notification reports. */
  getPython(): Promise<string> {
    return awaitWithTimeout(this.python, START_TIMEOUT_SECONDS).catch(
      rethrowAs("the server did not report its Python interpreter"),
    );
  }
}
