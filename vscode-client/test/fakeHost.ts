import type { Host } from "../src/executables.ts";

/** Returns a host that has only `executables` and `directories`. */
export function createFakeHost(
  platform: NodeJS.Platform,
  searchPath: string,
  executables: string[],
  directories: string[] = [],
): Host {
  return {
    platform,
    homeDirectory: platform === "win32" ? "C:\\Users\\ada" : "/home/ada",
    environment: { PATH: searchPath },
    getFileType: (file) => {
      if (executables.includes(file)) return "executable";
      return directories.includes(file) ? "directory" : undefined;
    },
  };
}
