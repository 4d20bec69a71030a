import assert from "node:assert/strict";
import { test } from "node:test";
import {
  findExecutables,
  getVenvExecutable,
  resolveExecutable,
  restrictSearchPath,
} from "../src/executables.ts";
import { createFakeHost } from "./fakeHost.ts";

const WINDOWS_SERVER = "C:\\Users\\ada\\bin\\smellgauge.exe";
const windows = createFakeHost("win32", "C:\\Windows;C:\\Users\\ada\\bin", [WINDOWS_SERVER]);
const linux = createFakeHost("linux", "/bin", ["/project/bin/smellgauge"], ["/project/"]);

for (const value of [
  "smellgauge",
  "smellgauge.exe",
  WINDOWS_SERVER,
  "C:/Users/ada/bin/smellgauge",
  "~\\bin\\smellgauge.exe",
  "bin\\smellgauge",
  "${workspaceFolder}/bin/smellgauge.exe",
]) {
  test(`Windows: ${value} resolves to a path with one .exe suffix`, () => {
    assert.equal(resolveExecutable(value, "C:\\Users\\ada", windows), WINDOWS_SERVER);
  });
}

test("Windows: the suffix is case-insensitive, and a version number is not a suffix", () => {
  const host = createFakeHost("win32", "C:\\bin", ["C:\\bin\\UV.EXE", "C:\\bin\\python3.9.exe"]);
  assert.deepEqual(findExecutables("UV.EXE", host), ["C:\\bin\\UV.EXE"]);
  assert.deepEqual(findExecutables("python3.9", host), ["C:\\bin\\python3.9.exe"]);
});

test("the layout of a virtual environment depends on the platform", () => {
  assert.equal(getVenvExecutable("C:\\venv", "uv", "win32"), "C:\\venv\\Scripts\\uv.exe");
  assert.equal(getVenvExecutable("/venv", "uv", "darwin"), "/venv/bin/uv");
});

test("Windows: Path is replaced by PATH, without quotes and relative entries", () => {
  const environment = { Path: '.;"C:\\Program Files\\uv";bin', TEMP: "C:\\Temp" };
  assert.deepEqual(
    restrictSearchPath(environment, "win32", () => true),
    { PATH: "C:\\Program Files\\uv", TEMP: "C:\\Temp" },
  );
});

test("untrusted and empty entries are removed from the PATH", () => {
  const isTrusted = (directory: string) => !directory.startsWith("/project");
  const environment = restrictSearchPath({ PATH: "/project/bin::/bin" }, "linux", isTrusted);
  assert.deepEqual(environment, { PATH: "/bin" });
});

for (const [value, workspaceDirectory, message] of [
  ["smellgauge", "/project", "smellgauge is not on the PATH"],
  ["/missing", "/project", "/missing does not exist"],
  ["${workspaceFolder}", "/project", "/project/ is a directory"],
  ["bin/smellgauge", undefined, "a relative path needs a trusted workspace folder"],
] as const) {
  test(`${value} is rejected: ${message}`, () => {
    assert.throws(() => resolveExecutable(value, workspaceDirectory, linux), { message });
  });
}
