import assert from "node:assert/strict";
import { test } from "node:test";
import { CancelledError } from "../src/errors.ts";
import type { Command } from "../src/processes.ts";
import { findOrInstallUv } from "../src/uv.ts";
import { createFakeHost } from "./fakeHost.ts";

test("uv on the PATH is used", async () => {
  const host = createFakeHost("linux", "/bin", ["/bin/uv", "/bin/python3"]);
  assert.equal(await findOrInstallUv("/venv", { host, run: async () => {} }), "/bin/uv");
});

test("Windows: the Store's python3.exe stub is skipped for the py launcher", async () => {
  const [stub, launcher] = ["C:\\Apps\\python3.exe", "C:\\Windows\\py.exe"];
  const host = createFakeHost("win32", "C:\\Apps;C:\\Windows", [stub, launcher]);
  const executed: string[] = [];
  const run = async ({ command }: Command) => {
    executed.push(command);
    if (command === stub) throw new Error("Python was not found");
  };
  assert.equal(await findOrInstallUv("C:\\venv", { host, run }), "C:\\venv\\Scripts\\uv.exe");
  assert.deepEqual(executed, [stub, launcher, "C:\\venv\\Scripts\\python.exe"]);
});

test("a broken uv on the PATH is skipped, and the selected interpreter installs one", async () => {
  const host = createFakeHost("linux", "/bin", ["/bin/uv"]);
  const run = async ({ command }: Command) => assert.notEqual(command, "/bin/uv");
  const context = { host, run, selectedPython: "/conda/python" };
  assert.equal(await findOrInstallUv("/venv", context), "/venv/bin/uv");
});

test("without uv and Python, the error says what to install", async () => {
  const context = { host: createFakeHost("linux", "/bin", []), run: async () => {} };
  await assert.rejects(findOrInstallUv("/venv", context), /needs uv, or any Python 3/);
});

test("a cancellation is not treated as an unusable interpreter", async () => {
  const host = createFakeHost("linux", "/bin", ["/bin/python3", "/bin/python"]);
  const run = () => Promise.reject(new CancelledError());
  await assert.rejects(findOrInstallUv("/venv", { host, run }), CancelledError);
});
