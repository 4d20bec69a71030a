// Resolves executable names and paths. The platform is a parameter, so tests can simulate Windows.
import * as path from "node:path";

export interface Host {
  platform: NodeJS.Platform;
  homeDirectory: string;
  /** The environment variables of child processes. Executables are looked up in its `PATH`. */
  environment: NodeJS.ProcessEnv;
  getFileType(file: string): "executable" | "directory" | "other" | undefined;
}

/** Returns `environment` without the PATH entries that are relative or fail `isTrusted`. */
export function restrictSearchPath(
  environment: NodeJS.ProcessEnv,
  platform: NodeJS.Platform,
  isTrusted: (directory: string) => boolean,
): NodeJS.ProcessEnv {
  const { delimiter, isAbsolute } = getPathModule(platform);
  const isWindows = platform === "win32";
  const pathKey = Object.keys(environment).find(
    (key) => (isWindows ? key.toUpperCase() : key) === "PATH",
  );
  const { [pathKey ?? "PATH"]: searchPath = "", ...otherVariables } = environment;
  const directories = searchPath
    .split(delimiter)
    .map((entry) => (isWindows ? entry.replaceAll('"', "") : entry))
    .filter((directory) => isAbsolute(directory) && isTrusted(directory));
  return { ...otherVariables, PATH: directories.join(delimiter) };
}

/** Returns every executable called `name` on the PATH, in PATH order. */
export function findExecutables(name: string, host: Host): string[] {
  const { delimiter, join } = getPathModule(host.platform);
  return (host.environment.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((directory) => join(directory, addExecutableSuffix(name, host.platform)))
    .filter((file) => host.getFileType(file) === "executable");
}

export function getVenvExecutable(venv: string, name: string, platform: NodeJS.Platform): string {
  const directory = platform === "win32" ? "Scripts" : "bin";
  return getPathModule(platform).join(venv, directory, addExecutableSuffix(name, platform));
}

/**
 * Returns the executable that `value` names, or throws an error that says why there is none.
 * A relative path starts at `workspaceDirectory`, which is undefined in an untrusted workspace.
 */
export function resolveExecutable(
  value: string,
  workspaceDirectory: string | undefined,
  host: Host,
): string {
  const { basename, isAbsolute, join, normalize } = getPathModule(host.platform);
  const expanded = value
    .replace(/^~(?=[/\\]|$)/, () => host.homeDirectory)
    .replace(/^\$\{workspaceFolder\}/, "./");
  if (basename(expanded) === expanded) {
    const [executable] = findExecutables(expanded, host);
    if (!executable) throw new Error(`${expanded} is not on the PATH`);
    return executable;
  }
  let file = normalize(expanded);
  if (!isAbsolute(file)) {
    if (!workspaceDirectory) throw new Error("a relative path needs a trusted workspace folder");
    file = join(workspaceDirectory, file);
  }
  const executable = addExecutableSuffix(file, host.platform);
  if (host.getFileType(executable) === "executable") return executable;
  const fileType = host.getFileType(file);
  if (!fileType) throw new Error(`${file} does not exist`);
  throw new Error(`${file} is ${fileType === "directory" ? "a directory" : "not executable"}`);
}

function addExecutableSuffix(name: string, platform: NodeJS.Platform): string {
  return platform === "win32" && !/\.exe$/i.test(name) ? `${name}.exe` : name;
}

function getPathModule(platform: NodeJS.Platform): typeof path.posix {
  return platform === "win32" ? path.win32 : path.posix;
}
