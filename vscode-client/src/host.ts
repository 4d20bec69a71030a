// Describes the machine that the extension runs on, under the current workspace trust.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { type Host, restrictSearchPath } from "./executables.ts";

/** Child processes such as uv search the PATH too, so an untrusted workspace is removed from it. */
export function getHost(): Host {
  return {
    platform: process.platform,
    homeDirectory: homedir(),
    environment: restrictSearchPath(process.env, process.platform, isTrustedDirectory),
    getFileType,
  };
}

function isTrustedDirectory(directory: string): boolean {
  const { workspace } = vscode;
  return workspace.isTrusted || !workspace.getWorkspaceFolder(vscode.Uri.file(directory));
}

function getFileType(file: string): ReturnType<Host["getFileType"]> {
  try {
    if (statSync(file).isDirectory()) return "directory";
  } catch {
    return undefined;
  }
  try {
    accessSync(file, constants.X_OK);
    return "executable";
  } catch {
    return "other";
  }
}
