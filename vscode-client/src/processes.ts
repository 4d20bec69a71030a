// Runs child processes without a shell, and never with the workspace as the working directory.
import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { CancelledError } from "./errors.ts";

export interface Command {
  command: string;
  args: string[];
}

export interface RunOptions {
  environment: NodeJS.ProcessEnv;
  onLine?: (line: string) => void;
  signal?: AbortSignal;
}

/** `runCommand` with its options bound. */
export type CommandRunner = (command: Command) => Promise<unknown>;

export const WORKING_DIRECTORY = import.meta.dirname;

/** `-P` keeps the working directory off the import path. */
export function createModuleCommand(python: string, ...args: string[]): Command {
  return { command: python, args: ["-P", "-m", ...args] };
}

/**
 * Resolves to the lines of stdout and stderr. Rejects with the last line if the exit code is not
 * 0, and with CancelledError if `signal` aborts, which kills the process and its descendants.
 */
export function runCommand(
  { command, args }: Command,
  { environment, onLine, signal }: RunOptions,
): Promise<string[]> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw new CancelledError();
    const child = spawn(command, args, {
      cwd: WORKING_DIRECTORY,
      env: environment,
      stdio: ["ignore", "pipe", "pipe"],
      detached: process.platform !== "win32", // creates a process group
      windowsHide: true,
    });
    const killChild = () => killProcessGroup(child);
    signal?.addEventListener("abort", killChild);
    const lines: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        if (!line.trim()) return;
        lines.push(line);
        onLine?.(line);
      });
    }
    child.on("error", reject).on("close", (exitCode, exitSignal) => {
      signal?.removeEventListener("abort", killChild);
      if (signal?.aborted) reject(new CancelledError());
      else if (exitCode === 0) resolve(lines);
      else reject(new Error(lines.at(-1) ?? `${command} exited with ${exitCode ?? exitSignal}`));
    });
  });
}

function killProcessGroup(child: ChildProcess): void {
  // A surviving descendant that holds the pipes open would delay the "close" event.
  child.stdout?.destroy();
  child.stderr?.destroy();
  try {
    if (process.platform === "win32") child.kill();
    else if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // The process has already exited.
  }
}
