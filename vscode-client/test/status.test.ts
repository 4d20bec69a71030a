import assert from "node:assert/strict";
import { test } from "node:test";
import { computeStatusView, formatWorkspaceCount, type WorkspaceStatus } from "../src/status.ts";

const running: WorkspaceStatus = {
  server: { kind: "running" },
  isIndexing: false,
  configErrors: [],
};

for (const [state, thresholds, text, isWarning] of [
  ["analysed", "learned", "$(dashboard) smellgauge: learned", false],
  ["partial", "fixed", "$(info) smellgauge: fixed", false],
  ["excluded", null, "$(info) smellgauge: not analysed", false],
  ["failed", "calibrated", "$(warning) smellgauge: not analysed", true],
] as const) {
  test(`the text for state "${state}" does not depend on model and note`, () => {
    const document = { python: "python", state, thresholds, model: "a, b", note: "c" };
    const tooltip = "Thresholds: a, b\nc";
    assert.deepEqual(computeStatusView(running, document), { text, tooltip, isWarning });
  });
}

test("configuration errors are a warning for any document, and are listed once", () => {
  const workspace = { ...running, isIndexing: true, configErrors: ["typo"] };
  const text = "$(warning) smellgauge: configuration error";
  for (const document of [undefined, { python: "python", problems: ["typo"] }]) {
    assert.deepEqual(computeStatusView(workspace, document), {
      text,
      tooltip: "typo",
      isWarning: true,
    });
  }
});

test("a stopped server is a warning with the reason", () => {
  const workspace: WorkspaceStatus = { ...running, server: { kind: "stopped", reason: "why" } };
  assert.deepEqual(computeStatusView(workspace, undefined), {
    text: "$(error) smellgauge: not running",
    tooltip: "why",
    isWarning: true,
  });
});

test("a detector is shown beside the source of the thresholds", () => {
  const document = { python: "python", thresholds: "learned", detector: "ensemble" } as const;
  const { text, tooltip } = computeStatusView(running, document);
  assert.deepEqual([text, tooltip], ["$(dashboard) smellgauge: learned + ensemble", "Detector: ensemble"]);
});

test("whole-workspace mode shows its count once it is known", () => {
  assert.deepEqual([undefined, 0, 1].map(formatWorkspaceCount), [
    "$(sync~spin) workspace",
    "$(root-folder) workspace: 0 findings",
    "$(root-folder) workspace: 1 finding",
  ]);
});
