// Installs the bundled wheel in the extension's storage. Every set-up creates a new directory and
// writes its stamp last, so a failed or cancelled one never changes a working installation.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { rethrowAs } from "./errors.ts";
import { getVenvExecutable } from "./executables.ts";
import { getUnsupportedPlatformName, type PlatformInfo } from "./platformSupport.ts";
import { createModuleCommand } from "./processes.ts";
import { findOrInstallUv, type InstallContext } from "./uv.ts";

export interface BundleOptions {
  wheel: string;
  pythonVersion: string;
  storageDirectory: string;
  platformInfo: PlatformInfo;
}

interface Stamp {
  wheelDigest: string;
  extras: string[];
  installedAt: number;
}

export interface Installation extends Stamp {
  directory: string;
  python: string;
}

const STAMP_FILE = "installed.json";
/** Another window may still be running the previous installation. */
const RETAINED_INSTALLATION_COUNT = 2;
/** A newer directory without a stamp may belong to a set-up that is running in another window. */
const ABANDONED_AGE_MILLISECONDS = 24 * 60 * 60 * 1000;

export class BundledServer {
  private readonly options: BundleOptions;
  private readonly wheelDigest: string;

  constructor(options: BundleOptions) {
    this.options = options;
    this.wheelDigest = createHash("sha256").update(fs.readFileSync(options.wheel)).digest("hex");
  }

  /** Returns the newest installation of this wheel. Two wheels of one version can differ. */
  findInstallation(): Installation | undefined {
    return this.listInstallations().find(({ wheelDigest }) => wheelDigest === this.wheelDigest);
  }

  /** True if only other wheels are installed, as after an update of the extension. */
  isOutdated(): boolean {
    return !this.findInstallation() && this.listInstallations().length > 0;
  }

  async install(context: InstallContext, extras: string[] = []): Promise<void> {
    fs.mkdirSync(this.options.storageDirectory, { recursive: true });
    const directory = fs.mkdtempSync(path.join(this.options.storageDirectory, "server-"));
    try {
      await this.createEnvironment(directory, context, extras);
      const stamp: Stamp = { wheelDigest: this.wheelDigest, extras, installedAt: Date.now() };
      fs.writeFileSync(path.join(directory, STAMP_FILE), JSON.stringify(stamp));
    } catch (error) {
      await removeDirectory(directory);
      throw error;
    }
    await this.removeStaleDirectories();
  }

  private async createEnvironment(
    directory: string,
    context: InstallContext,
    extras: string[],
  ): Promise<void> {
    const { wheel, pythonVersion } = this.options;
    const uvDirectory = path.join(directory, "uv");
    const uv = await findOrInstallUv(uvDirectory, context);
    const runUv = (...args: string[]) => context.run({ command: uv, args });

    await runUv("venv", "--no-project", "--python", pythonVersion, getVenv(directory)).catch(
      rethrowAs(
        `Python ${pythonVersion} was not found, and uv could not download it. ` +
          `Check the network connection, or install Python ${pythonVersion}.`,
      ),
    );
    const python = this.getPython(directory);
    const requirement = extras.length ? `${wheel}[${extras.join(",")}]` : wheel;
    await runUv("pip", "install", "--python", python, requirement).catch(
      rethrowAs(this.describeInstallFailure()),
    );
    await context
      .run(createModuleCommand(python, "smellgauge", "--version"))
      .catch(rethrowAs("the server was installed, but does not start. The output has details."));
    await removeDirectory(uvDirectory);
  }

  private describeInstallFailure(): string {
    const platformName = getUnsupportedPlatformName(this.options.platformInfo);
    return platformName
      ? `the server requires onnxruntime, which has no wheel for ${platformName}. ` +
          "Use a dev container or a remote machine with a glibc-based Linux, such as Debian."
      : "the server's dependencies could not be installed. " +
          "Check the network connection and the free disk space. The output has details.";
  }

  private getPython(directory: string): string {
    return getVenvExecutable(getVenv(directory), "python", this.options.platformInfo.platform);
  }

  /** Returns the complete installations, newest first. */
  private listInstallations(): Installation[] {
    return this.listDirectories()
      .flatMap((directory) => {
        const stamp = readStamp(directory);
        return stamp ? [{ ...stamp, directory, python: this.getPython(directory) }] : [];
      })
      .sort((first, second) => second.installedAt - first.installedAt);
  }

  private listDirectories(): string[] {
    const { storageDirectory } = this.options;
    const names = fs.existsSync(storageDirectory) ? fs.readdirSync(storageDirectory) : [];
    return names.map((name) => path.join(storageDirectory, name));
  }

  private async removeStaleDirectories(): Promise<void> {
    const superseded = this.listInstallations()
      .slice(RETAINED_INSTALLATION_COUNT)
      .map(({ directory }) => directory);
    const abandoned = this.listDirectories().filter(isAbandoned);
    await Promise.all([...superseded, ...abandoned].map(removeDirectory));
  }
}

function getVenv(directory: string): string {
  return path.join(directory, "venv");
}

function readStamp(directory: string): Stamp | undefined {
  try {
    return JSON.parse(fs.readFileSync(path.join(directory, STAMP_FILE), "utf8"));
  } catch {
    return undefined;
  }
}

function isAbandoned(directory: string): boolean {
  const modifiedAt = fs.statSync(directory, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  return !readStamp(directory) && Date.now() - modifiedAt > ABANDONED_AGE_MILLISECONDS;
}

/** Ignores errors: Windows cannot delete files in use, and the next set-up tries again. */
async function removeDirectory(directory: string): Promise<void> {
  await fs.promises.rm(directory, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
