// Finds the server: `smellgauge.path`, the selected Python environment, the PATH, the bundled one.
import * as vscode from "vscode";
import type { BundledServer, Installation } from "./bundledServer.ts";
import { CancelledError, getErrorMessage } from "./errors.ts";
import { findExecutables, resolveExecutable } from "./executables.ts";
import { getHost } from "./host.ts";
import { type Command, createModuleCommand, runCommand } from "./processes.ts";
import type { PythonExtension } from "./pythonExtension.ts";

/** The command line of `smellgauge`, without a subcommand. */
export interface ServerCommand extends Command {
  /** Set if this is the bundled server. */
  installation?: Installation;
}

const PROBE_TIMEOUT_SECONDS = 30;

/** Throws if `smellgauge.path` is set and is not a server. Other unusable candidates are skipped. */
export async function findServer(
  bundledServer: BundledServer,
  pythonExtension: PythonExtension,
  log: vscode.LogOutputChannel,
): Promise<ServerCommand | undefined> {
  const configuredServer = await findConfiguredServer();
  if (configuredServer) return configuredServer;

  const selectedPython = await pythonExtension.getSelectedInterpreter();
  const installation = bundledServer.findInstallation();
  const candidates: ServerCommand[] = [
    ...(selectedPython ? [createModuleCommand(selectedPython, "smellgauge")] : []),
    ...findExecutables("smellgauge", getHost()).map((command) => ({ command, args: [] })),
  ];
  if (installation) {
    candidates.push({ ...createModuleCommand(installation.python, "smellgauge"), installation });
  }
  for (const candidate of candidates) {
    try {
      await verifyServer(candidate);
      return candidate;
    } catch (error) {
      log.info(`Skipping a candidate: ${getErrorMessage(error)}`);
    }
  }
  return undefined;
}

async function findConfiguredServer(): Promise<ServerCommand | undefined> {
  const { isTrusted, workspaceFolders } = vscode.workspace;
  const settings = vscode.workspace.getConfiguration("smellgauge");
  const value = isTrusted ? settings.get("path") : settings.inspect("path")?.globalValue;
  if (!value) return undefined;
  try {
    if (typeof value !== "string") throw new Error(`${JSON.stringify(value)} is not a string`);
    const workspaceDirectory = isTrusted ? workspaceFolders?.[0]?.uri.fsPath : undefined;
    const server = { command: resolveExecutable(value, workspaceDirectory, getHost()), args: [] };
    await verifyServer(server);
    return server;
  } catch (error) {
    throw new Error(
      `the setting smellgauge.path must name the smellgauge executable: ${getErrorMessage(error)}`,
    );
  }
}

/** Throws unless `--version` identifies the program as smellgauge. */
async function verifyServer({ command, args }: Command): Promise<void> {
  const probe = { command, args: [...args, "--version"] };
  const commandLine = [command, ...probe.args].join(" ");
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_SECONDS * 1000);
  const lines = await runCommand(probe, { environment: getHost().environment, signal }).catch(
    (error) => {
      const reason =
        error instanceof CancelledError
          ? `timed out after ${PROBE_TIMEOUT_SECONDS} s`
          : getErrorMessage(error);
      throw new Error(`"${commandLine}" failed: ${reason}`);
    },
  );
  if (!lines.some((line) => /^smellgauge \d/.test(line))) {
    throw new Error(`"${commandLine}" printed "${lines[0] ?? ""}"`);
  }
}
