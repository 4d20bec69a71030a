// The view of duplicates and cycles: findings whose cause is in several locations.

const CROSS_FILE_TITLES = { "duplicate-code": "Duplicates", "cyclic-dependency": "Cycles" };

function listCrossFileFindings(rule) {
  return data.hotspots.flatMap((hotspot) =>
    hotspot.findings.filter((f) => f.rule === rule).map((finding) => ({ hotspot, finding })),
  );
}

function createCrossFileCard({ hotspot, finding }) {
  const locations = finding.related.map((related) => [
    createFileLink(related.path, `${related.path}:${formatLineRange(related)}`),
    " ",
    createElement("small", {}, createSentence(related.message)),
  ]);
  const link = createHotspotLink(hotspot, createWrappingText(finding.entity));
  return createElement(
    "div",
    { class: "card" },
    createElement("h3", {}, link, " ", createGateBadge(finding.gate)),
    createElement("small", {}, createWrappingText(formatLocation(finding))),
    createElement("p", {}, createSentence(finding.message)),
    createList(locations, "plain"),
  );
}

function createCrossFileSection(rule, state) {
  const entries = listCrossFileFindings(rule).filter(({ finding }) => {
    const paths = [finding, ...finding.related].map(({ path }) => path);
    const text = [finding.entity, ...paths].join(" ");
    return paths.some((path) => isInDirectory(path, state)) && matchesWords(text, state.search);
  });
  const isEnabled = rule in data.rules;
  const count = isEnabled && createElement("small", {}, formatNumber(entries.length));
  const emptyText = isEnabled ? "None found." : `Not checked: the rule \`${rule}\` is off.`;
  return createElement(
    "div",
    { id: rule },
    createElement("h2", {}, CROSS_FILE_TITLES[rule], " ", count),
    entries.length
      ? createElement("div", { class: "cards" }, entries.map(createCrossFileCard))
      : createNote(emptyText),
  );
}

function drawCrossFileView(state) {
  const rules = Object.keys(CROSS_FILE_TITLES);
  const sections = rules.map((rule) => createCrossFileSection(rule, state));
  setChildren(getElement("cross-file-view"), sections);
}
