// Identifies the platforms for which onnxruntime publishes no wheel.
import { existsSync } from "node:fs";
import { release } from "node:os";

export interface PlatformInfo {
  platform: NodeJS.Platform;
  architecture: string;
  kernelRelease: string;
  isAlpine: boolean;
}

const MACOS_14_KERNEL_VERSION = 23;

export function getPlatformInfo(): PlatformInfo {
  return {
    platform: process.platform,
    architecture: process.arch,
    kernelRelease: release(),
    isAlpine: existsSync("/etc/alpine-release"),
  };
}

/** Returns the name of the platform if it has no onnxruntime wheel. */
export function getUnsupportedPlatformName(info: PlatformInfo): string | undefined {
  if (info.isAlpine) return "Alpine Linux";
  if (info.platform === "darwin") {
    if (info.architecture === "x64") return "Intel Macs";
    if (parseInt(info.kernelRelease) < MACOS_14_KERNEL_VERSION) return "macOS 13 or earlier";
  }
  const hasWheel =
    ["darwin", "linux", "win32"].includes(info.platform) &&
    ["arm64", "x64"].includes(info.architecture);
  return hasWheel ? undefined : `${info.platform} on ${info.architecture}`;
}
