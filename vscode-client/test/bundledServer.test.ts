import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { BundledServer } from "../src/bundledServer.ts";
import { CancelledError } from "../src/errors.ts";
import type { PlatformInfo } from "../src/platformSupport.ts";
import type { Command } from "../src/processes.ts";
import { createFakeHost } from "./fakeHost.ts";

const host = createFakeHost("linux", "/bin", ["/bin/uv"]);
const workingContext = { host, run: () => setTimeout(2) };
let rootDirectory: string;
let storageDirectory: string;

beforeEach(() => {
  rootDirectory = fs.mkdtempSync(path.join(tmpdir(), "smellgauge-"));
  storageDirectory = path.join(rootDirectory, "storage");
});
afterEach(() => fs.rmSync(rootDirectory, { recursive: true }));

function createServer(wheelContent = "first", platformInfo: Partial<PlatformInfo> = {}) {
  const wheel = path.join(rootDirectory, "smellgauge-1.0-py3-none-any.whl");
  fs.writeFileSync(wheel, wheelContent);
  return new BundledServer({
    wheel,
    pythonVersion: "3.99",
    storageDirectory,
    platformInfo: {
      platform: "linux",
      architecture: "x64",
      kernelRelease: "6.1",
      isAlpine: false,
      ...platformInfo,
    },
  });
}

/** Returns a context in which the command that has `argument` rejects with `error`. */
function createFailingContext(argument: string, error = new Error("raw output")) {
  const run = async ({ args }: Command) => {
    if (args.includes(argument)) throw error;
  };
  return { host, run };
}

for (const [argument, error, expected] of [
  ["venv", undefined, /Python 3.99 was not found/],
  ["install", undefined, /dependencies could not be installed/],
  ["smellgauge", undefined, /does not start/],
  ["install", new CancelledError(), CancelledError],
] as const) {
  test(`${error ? "a cancellation" : "a failure"} at "${argument}" changes nothing`, async () => {
    const server = createServer();
    await server.install(workingContext);
    const installation = server.findInstallation();
    assert.ok(installation);
    await assert.rejects(server.install(createFailingContext(argument, error)), expected);
    assert.deepEqual(server.findInstallation(), installation);
    assert.equal(fs.readdirSync(storageDirectory).length, 1);
  });
}

for (const [name, platformInfo] of [
  ["Alpine Linux", { isAlpine: true }],
  ["Intel Macs", { platform: "darwin", kernelRelease: "24.1.0" }],
  ["macOS 13", { platform: "darwin", architecture: "arm64", kernelRelease: "22.6.0" }],
  ["linux on arm", { architecture: "arm" }],
] as const) {
  test(`the missing onnxruntime wheel is reported for ${name}`, async () => {
    const setUp = createServer("first", platformInfo).install(createFailingContext("install"));
    await assert.rejects(setUp, new RegExp(`onnxruntime, which has no wheel for ${name}`));
  });
}

test("a changed wheel with the same file name needs a new set-up", async () => {
  assert.equal(createServer("first").isOutdated(), false);
  await createServer("first").install(workingContext);
  assert.ok(createServer("first").findInstallation());
  assert.equal(createServer("second").findInstallation(), undefined);
  assert.equal(createServer("second").isOutdated(), true);
});

test("extras are installed, and recorded in the stamp", async () => {
  const server = createServer();
  const allArguments: string[] = [];
  await server.install({ host, run: async ({ args }) => allArguments.push(...args) }, ["train"]);
  assert.ok(allArguments.some((argument) => argument.endsWith(".whl[train]")));
  assert.deepEqual(server.findInstallation()?.extras, ["train"]);
});

test("a set-up keeps the previous installation and a concurrent set-up, and no other", async () => {
  const server = createServer();
  const [concurrent, abandoned] = ["concurrent", "abandoned"].map((name) =>
    path.join(storageDirectory, name),
  );
  for (const directory of [concurrent, abandoned]) fs.mkdirSync(directory, { recursive: true });
  fs.utimesSync(abandoned, 0, 0);
  const installed: string[] = [];
  for (let index = 0; index < 3; index++) {
    await server.install(workingContext);
    installed.push(server.findInstallation()!.directory);
  }
  assert.deepEqual(installed.map(fs.existsSync), [false, true, true]);
  assert.deepEqual([concurrent, abandoned].map(fs.existsSync), [true, false]);
});
