// Reads the interpreter selected in Microsoft's Python extension, which is optional and may fail.
import * as vscode from "vscode";
import { awaitWithTimeout, getErrorMessage } from "./errors.ts";

interface EnvironmentsApi {
  getActiveEnvironmentPath(): { path: string };
  resolveEnvironment(path: unknown): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
}

const TIMEOUT_SECONDS = 10;

export class PythonExtension implements vscode.Disposable {
  private readonly log: vscode.LogOutputChannel;
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private subscription: vscode.Disposable | undefined;
  readonly onDidChangeInterpreter = this.changeEmitter.event;

  constructor(log: vscode.LogOutputChannel) {
    this.log = log;
  }

  /** Never rejects. Returns undefined in an untrusted workspace, which can select any program. */
  async getSelectedInterpreter(): Promise<string | undefined> {
    if (!vscode.workspace.isTrusted) return undefined;
    const query = this.queryInterpreter();
    try {
      return await awaitWithTimeout(query, TIMEOUT_SECONDS);
    } catch (error) {
      this.log.warn(`Ignoring the Python extension: ${getErrorMessage(error)}`);
      // If only the activation was slow, the interpreter is available to the next query.
      if (!this.subscription) query.then(() => this.changeEmitter.fire()).catch(() => {});
      return undefined;
    }
  }

  dispose(): void {
    this.subscription?.dispose();
    this.changeEmitter.dispose();
  }

  private async queryInterpreter(): Promise<string | undefined> {
    const extension = vscode.extensions.getExtension<{ environments: EnvironmentsApi }>(
      "ms-python.python",
    );
    if (!extension) return undefined;
    const { environments } = await extension.activate();
    this.subscription ??= environments.onDidChangeActiveEnvironmentPath(() =>
      this.changeEmitter.fire(),
    );
    const selected = await environments.resolveEnvironment(environments.getActiveEnvironmentPath());
    return selected?.executable.uri?.fsPath;
  }
}
