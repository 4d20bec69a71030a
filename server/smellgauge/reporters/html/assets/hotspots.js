// The ranked list. The detail is beside it in a wide window, and else inside the selected item.

const PAGE_SIZE = 100;
const wideLayout = matchMedia("(width >= 1000px)");
const ranking = { hotspots: [], rows: [] };

function createMeasures({ lines, risk, changes, score }) {
  const measures = [
    [formatNumber(lines), lines === 1 ? "line" : "lines"],
    [formatRisk(risk), "fix risk"],
    [changes ?? "unknown", changes === 1 ? "commit" : "commits"],
    [`${risk === null ? "≈" : ""}${score.toFixed(2)}`, "score"],
  ];
  return measures.map(([value, label]) =>
    createElement("span", {}, value, " ", createElement("small", {}, label), " "),
  );
}

function createRow(hotspot) {
  const isReported = hotspot.findings.some((finding) => finding.gate === "reported");
  const badges = hotspot.rules.map((rule) => createBadge(rule));
  const description = [
    createElement("strong", {}, createWrappingText(hotspot.name)),
    createElement("small", {}, createWrappingText(formatLocation(hotspot))),
    createElement("span", {}, badges, isReported && createGateBadge("reported")),
  ];
  const row = createStateLink(
    { hotspot: hotspot.id },
    { class: "row", tabindex: -1 },
    createElement("small", { class: "rank" }, hotspot.rank),
    createElement("span", { class: "description" }, description),
    createElement("span", { class: "measures" }, createMeasures(hotspot)),
  );
  row.addEventListener("click", (event) => collapseSelectedRow(event, row), { capture: true });
  return row;
}

/** In the narrow layout, a second click on a row closes its detail. */
function collapseSelectedRow(event, row) {
  if (wideLayout.matches || !row.ariaCurrent) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  updateState({});
}

function appendRows(rowCount) {
  for (const hotspot of ranking.hotspots.slice(ranking.rows.length, rowCount)) {
    ranking.rows.push(createRow(hotspot));
    getElement("hotspots").append(createElement("li", {}, ranking.rows.at(-1)));
  }
  getElement("more").hidden = ranking.rows.length === ranking.hotspots.length;
}

function revealSelection(row, detail) {
  if (wideLayout.matches) detail.scrollIntoView({ block: "nearest" });
  row.scrollIntoView({ block: wideLayout.matches ? "nearest" : "start" });
}

function drawSelection(state) {
  const selectedIndex = ranking.hotspots.findIndex(({ id }) => id === state.hotspot);
  const index = wideLayout.matches ? Math.max(selectedIndex, 0) : selectedIndex;
  appendRows(Math.max(index + 1, PAGE_SIZE));
  const [row, detail] = [ranking.rows[index], getElement("detail")];
  for (const other of ranking.rows) other.ariaCurrent = other === row ? "true" : null;
  const focusedRow = ranking.rows.find((other) => other === document.activeElement);
  setTabStop(ranking.rows, row ?? focusedRow ?? ranking.rows[0]);
  detail.hidden = !row;
  if (!row) return;
  (wideLayout.matches ? getElement("hotspots") : row).after(detail);
  drawDetail(ranking.hotspots[index]);
  if (selectedIndex >= 0) revealSelection(row, detail);
}

function describeScore() {
  const { has_history: hasHistory, assumed_risk: assumedRisk } = data.summary;
  const formula = hasHistory
    ? "Score is fix risk × log₂(2 + commits to the file in the year up to HEAD)."
    : "Score is fix risk, since there is no history.";
  if (data.hotspots.every(({ risk }) => risk !== null)) return formula;
  return `${formula} Where fix risk is unknown, the score (≈) assumes ${formatRisk(assumedRisk)}.`;
}

function drawCleanResult() {
  const fileCount = data.summary.analysed;
  const rules = Object.keys(data.rules).sort();
  const advice = fileCount
    ? `${formatCount(fileCount, "file")} passed ${formatCount(rules.length, "rule")}. ` +
      "Run `smellgauge check` in CI to keep it so, or add `--select all` to see the optional rules."
    : "Tests, generated code and vendored code are left out. Check the named paths, and the " +
      "`include` and `exclude` settings.";
  const title = fileCount ? "No findings" : "No source file was analysed";
  setChildren(
    getElement("clean"),
    createElement("h2", { class: fileCount > 0 && "better" }, title),
    createElement("p", {}, createSentence(advice)),
    rules.map((rule) => createBadge(rule)),
  );
}

function drawHotspotsView(state) {
  const isClean = !data.hotspots.length;
  getElement("clean").hidden = !isClean;
  getElement("ranking").hidden = isClean;
  if (isClean) drawCleanResult();
  Object.assign(ranking, { hotspots: filterHotspots(state), rows: [] });
  drawTreemap(state, ranking.hotspots);
  const total = formatCount(data.hotspots.length, "hotspot");
  const count = ranking.hotspots.length;
  const matches = count === data.hotspots.length ? total : `${formatNumber(count)} of ${total}`;
  getElement("match-count").textContent = count ? matches : "No hotspot matches the filters.";
  getElement("hotspots").after(getElement("detail")); // it may be inside an item of the old list
  getElement("hotspots").replaceChildren();
  drawSelection(state);
}

function initializeHotspotsView() {
  getElement("score-note").textContent = describeScore();
  getElement("hotspots").onkeydown = (event) => {
    const row = moveFocus(event, ranking.rows);
    if (!row || !wideLayout.matches) return;
    const { id } = ranking.hotspots[ranking.rows.indexOf(row)];
    updateState({ hotspot: id }, { replace: Boolean(readState().hotspot) });
  };
  getElement("more").onclick = () => {
    const firstIndex = ranking.rows.length;
    appendRows(firstIndex + PAGE_SIZE);
    ranking.rows[firstIndex].focus();
  };
}
