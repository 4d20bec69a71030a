// Starts, replaces and stops the window's one server. Operations run in order, one at a time.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { Connection } from "./connection.ts";
import type { ServerCommand } from "./discovery.ts";
import { getErrorMessage } from "./errors.ts";
import { reportError } from "./notifications.ts";
import type { StatusBar } from "./statusBar.ts";

type ServerFinder = () => Promise<ServerCommand | undefined>;

const MAX_CRASH_COUNT = 5;
const CRASH_WINDOW_MINUTES = 3;

/** The methods that start a server resolve to undefined if there is none, and reject on failure. */
export class ServerManager {
  private readonly findServer: ServerFinder;
  private readonly statusBar: StatusBar;
  private readonly log: vscode.LogOutputChannel;
  private readonly startEmitter = new vscode.EventEmitter<void>();
  private readonly projectChangeEmitter = new vscode.EventEmitter<void>();
  readonly onDidStartServer = this.startEmitter.event;
  readonly onDidChangeProject = this.projectChangeEmitter.event;
  private connection: Connection | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private crashTimes: number[] = [];
  /** True once a server has been requested, whether or not one was found. */
  isUsed = false;

  constructor(findServer: ServerFinder, statusBar: StatusBar, log: vscode.LogOutputChannel) {
    this.findServer = findServer;
    this.statusBar = statusBar;
    this.log = log;
  }

  /** Waits for pending operations, then starts a server unless one is running. */
  ensureRunning(): Promise<Connection | undefined> {
    return this.enqueue(async () =>
      this.connection?.isRunning ? this.connection : this.replaceServer(await this.findServer()),
    );
  }

  /** Repeats the discovery, and keeps the running server if the result is the same. */
  rediscoverServer(): Promise<Connection | undefined> {
    return this.enqueue(async () => {
      const server = await this.findServer();
      const canKeep =
        this.connection?.isRunning && isDeepStrictEqual(server, this.connection.server);
      return canKeep ? this.connection : this.replaceServer(server);
    });
  }

  restartServer(): Promise<Connection | undefined> {
    return this.enqueue(async () => this.replaceServer(await this.findServer()));
  }

  async stopServer(): Promise<void> {
    await this.connection?.stop();
    this.connection = undefined;
  }

  private enqueue<Result>(operation: () => Promise<Result>): Promise<Result> {
    this.isUsed = true;
    const result = this.queue.then(operation).catch(async (error) => {
      await this.stopServer();
      this.statusBar.reset({ kind: "stopped", reason: getErrorMessage(error) });
      throw error;
    });
    this.queue = result.catch(() => {});
    return result;
  }

  private async replaceServer(server: ServerCommand | undefined): Promise<Connection | undefined> {
    await this.stopServer();
    if (!server) {
      const reason = 'No server was found. Run "smellgauge: Set up the bundled server".';
      this.statusBar.reset({ kind: "stopped", reason });
      return undefined;
    }
    this.log.info(`Starting ${server.command}`);
    this.statusBar.reset({ kind: "starting" });
    const connection = new Connection(server, this.log, {
      onStatus: (notification) => this.statusBar.update(notification),
      onProjectChange: () => this.projectChangeEmitter.fire(),
      onCrash: () => this.recoverFromCrash(),
    });
    this.connection = connection;
    await connection.start();
    this.statusBar.markRunning();
    this.startEmitter.fire();
    return connection;
  }

  private recoverFromCrash(): void {
    const windowStart = Date.now() - CRASH_WINDOW_MINUTES * 60_000;
    this.crashTimes = [...this.crashTimes.filter((time) => time > windowStart), Date.now()];
    const isCrashLoop = this.crashTimes.length >= MAX_CRASH_COUNT;
    const reason = isCrashLoop
      ? `the server exited ${MAX_CRASH_COUNT} times in ${CRASH_WINDOW_MINUTES} minutes`
      : "the server exited";
    this.statusBar.reset({ kind: "stopped", reason });
    if (isCrashLoop) reportError(new Error(reason), this.log);
    else this.ensureRunning().catch((error) => reportError(error, this.log));
  }
}
