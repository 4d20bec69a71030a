- id: smellgauge
  name: smellgauge
  description: Fails on code smells that are new, or worse than the baseline records.
  entry: scripts/smellgauge check --filter-paths
  language: script
  types: [text]
  require_serial: true
