// Computes the rows of the Hotspots view from the result of `smellgauge.listHotspots`.

export interface Hotspot {
  uri: string;
  line: number;
  character: number;
  name: string;
  kind: "function" | "class" | "file";
  /** For display only, as are `title` and `message`. */
  reason: string;
  findings: { rule: string; title: string; message: string }[];
}

export interface HotspotList {
  hotspots: Hotspot[];
  totalCount: number;
  errors: string[];
}

/** All of its strings are plain text. */
export interface Row {
  id: string;
  label: string;
  description?: string;
  tooltip: string;
  icon: string;
  hotspot: Hotspot;
  children: Row[];
}

const ICONS = { function: "symbol-method", class: "symbol-class", file: "symbol-file" };

export function createRow(hotspot: Hotspot, relativePath: string): Row {
  const id = `${hotspot.uri}:${hotspot.line}:${hotspot.character}:${hotspot.kind}`;
  const location = `${relativePath}:${hotspot.line + 1}`;
  const titles = hotspot.findings.map(({ title }) => title);
  const messages = hotspot.findings.map(({ message }) => message);
  const details = [
    ...messages.map((label) => ({ label, icon: "warning" })),
    { label: hotspot.reason, icon: "graph" },
    { label: location, icon: "go-to-file" },
  ];
  return {
    id,
    label: hotspot.name,
    description: `${[...new Set(titles)].join(", ")} · ${location}`,
    tooltip: [location, hotspot.reason, ...messages].join("\n"),
    icon: ICONS[hotspot.kind],
    hotspot,
    children: details.map(({ label, icon }, index) => ({
      id: `${id}:${index}`,
      label,
      tooltip: label,
      icon,
      hotspot,
      children: [],
    })),
  };
}

export function describeList({ hotspots, totalCount, errors }: HotspotList): string | undefined {
  if (errors.length) return errors.join("\n");
  if (!totalCount) return "No function, class or file has a finding.";
  return totalCount > hotspots.length ? `The worst ${hotspots.length} of ${totalCount}.` : undefined;
}
