// Progress and error notifications.
import * as vscode from "vscode";
import { CancelledError, getErrorMessage } from "./errors.ts";
import { getHost } from "./host.ts";
import { type CommandRunner, runCommand } from "./processes.ts";

/** Runs `task` under a progress notification whose Cancel button kills the task's commands. */
export async function runWithProgress(
  title: string,
  log: vscode.LogOutputChannel,
  task: (run: CommandRunner) => Promise<unknown>,
): Promise<void> {
  const options = {
    title: escapeLinks(title),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  await vscode.window.withProgress(options, (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    const onLine = (line: string) => {
      log.info(line);
      progress.report({ message: escapeLinks(line) });
    };
    const { environment } = getHost();
    return task((command) => {
      log.info(`Running ${command.command} ${command.args.join(" ")}`);
      return runCommand(command, { environment, onLine, signal: cancellation.signal });
    });
  });
}

export function reportError(error: unknown, log: vscode.LogOutputChannel): void {
  if (error instanceof CancelledError) return;
  const message = getErrorMessage(error);
  if (error instanceof Error && error.cause) log.error(getErrorMessage(error.cause));
  log.error(message);
  void vscode.window
    .showErrorMessage(escapeLinks(`smellgauge: ${message}`), "Show output")
    .then((choice) => choice && log.show());
}

/** A notification renders `[text](command:...)` as a link that runs the command. */
export function escapeLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
