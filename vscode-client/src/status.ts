// Computes the content of the status bar item from the server's structured status fields.

/** The parameters of `smellgauge/status`. `model`, `note` and the errors are for display only. */
export interface StatusNotification {
  python: string;
  indexing?: boolean;
  /** All current settings, rule and baseline errors of the workspace. Sent without `uri`. */
  configErrors?: string[];
  /** Sent when whole-workspace mode is switched. The count follows each check. */
  wholeWorkspace?: boolean;
  workspaceFindingCount?: number;
  /** The document that the remaining fields describe. */
  uri?: string;
  state?: "analysed" | "partial" | "excluded" | "failed";
  thresholds?: "learned" | "calibrated" | "fixed" | null;
  detector?: string | null;
  model?: string | null;
  note?: string;
  problems?: string[];
}

export type ServerState = { kind: "starting" | "running" } | { kind: "stopped"; reason: string };

export interface WorkspaceStatus {
  server: ServerState;
  isIndexing: boolean;
  configErrors: string[];
}

export interface StatusView {
  text: string;
  tooltip: string;
  isWarning: boolean;
}

export function computeStatusView(
  { server, isIndexing, configErrors }: WorkspaceStatus,
  document: StatusNotification | undefined,
): StatusView {
  if (server.kind === "stopped") return createView("error", "not running", [server.reason], true);
  if (server.kind === "starting") return createView("sync~spin", "starting", [], false);

  const { state, thresholds, detector, model, note, problems = [] } = document ?? {};
  const sources = [model && `Thresholds: ${model}`, detector && `Detector: ${detector}`];
  const details = [...sources, note, ...configErrors, ...problems];
  if (configErrors.length) return createView("warning", "configuration error", details, true);

  const sourceLabel = [thresholds, detector].filter(Boolean).join(" + ");
  const label = state === "excluded" || state === "failed" ? "not analysed" : sourceLabel;
  if (problems.length || state === "failed") return createView("warning", label, details, true);
  if (isIndexing) return createView("sync~spin", "indexing", details, false);
  const isIncomplete = state === "excluded" || state === "partial";
  return createView(isIncomplete ? "info" : "dashboard", label, details, false);
}

export function formatWorkspaceCount(findingCount: number | undefined): string {
  if (findingCount === undefined) return "$(sync~spin) workspace";
  return `$(root-folder) workspace: ${findingCount} finding${findingCount === 1 ? "" : "s"}`;
}

function createView(
  icon: string,
  label: string,
  details: (string | null | undefined)[],
  isWarning: boolean,
): StatusView {
  const tooltip = [...new Set(details)].filter(Boolean).join("\n");
  return { text: `$(${icon}) smellgauge${label && `: ${label}`}`, tooltip, isWarning };
}
