// Provides uv, which finds or downloads the Python version that the server requires.
import { CancelledError } from "./errors.ts";
import { findExecutables, getVenvExecutable, type Host } from "./executables.ts";
import type { CommandRunner } from "./processes.ts";

export interface InstallContext {
  host: Host;
  run: CommandRunner;
  /** The interpreter selected in the Python extension. It need not be on the PATH. */
  selectedPython?: string;
}

/** Returns a working uv from the PATH, or installs one in `venv` with a Python of any version. */
export async function findOrInstallUv(venv: string, context: InstallContext): Promise<string> {
  const { host, run, selectedPython } = context;
  const tryCommand = (command: string, ...args: string[]) =>
    run({ command, args }).then(
      () => true,
      (error) => (error instanceof CancelledError ? Promise.reject(error) : false),
    );

  for (const uv of findExecutables("uv", host)) {
    if (await tryCommand(uv, "--version")) return uv;
  }
  const interpreters = ["python3", "python", "py"].flatMap((name) => findExecutables(name, host));
  if (selectedPython) interpreters.push(selectedPython);
  for (const python of interpreters) {
    if (!(await tryCommand(python, "-I", "-m", "venv", "--clear", venv))) continue;
    const venvPython = getVenvExecutable(venv, "python", host.platform);
    if (await tryCommand(venvPython, "-I", "-m", "pip", "install", "--only-binary=:all:", "uv")) {
      return getVenvExecutable(venv, "uv", host.platform);
    }
    throw new Error("uv could not be downloaded. Check the network connection, or install uv.");
  }
  throw new Error(
    "the set-up needs uv, or any Python 3 with the venv module, and found neither. " +
      "Install one of them, then restart VS Code.",
  );
}
