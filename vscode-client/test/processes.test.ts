import assert from "node:assert/strict";
import { test } from "node:test";
import { CancelledError } from "../src/errors.ts";
import { runCommand, type RunOptions } from "../src/processes.ts";

function runScript(script: string, options: Partial<RunOptions> = {}): Promise<string[]> {
  const command = { command: process.execPath, args: ["-e", script] };
  return runCommand(command, { environment: process.env, ...options });
}

test("a line that is written in two chunks is one line", async () => {
  const script = 'process.stdout.write("a"); setTimeout(() => console.log("b"), 50)';
  assert.deepEqual(await runScript(script), ["ab"]);
});

test("a failure rejects with the last line of output", async () => {
  await assert.rejects(runScript('console.error("a\\nb\\n"); process.exit(2)'), { message: "b" });
});

test("a cancellation does not wait for descendants", { timeout: 20_000 }, async () => {
  const cancellation = new AbortController();
  const descendant = "console.log('started'); setTimeout(() => {}, 30_000)";
  const script = `child_process.spawn(process.execPath, ["-e", "${descendant}"], { stdio: "inherit" })`;
  const options = { signal: cancellation.signal, onLine: () => cancellation.abort() };
  await assert.rejects(runScript(script, options), CancelledError);
});
