// The headline figures, which describe the whole report whatever the filters are.

function createFigure(value, label, className) {
  const definition = createElement("dd", { class: className }, value);
  return createElement("div", {}, createElement("dt", {}, label), definition);
}

function createTrendFigure() {
  const [first, last] = [data.trend.points[0], data.trend.points.at(-1)];
  const change = compareDensities(first.findings_per_1000_lines, last.findings_per_1000_lines);
  const label = `per 1,000 lines since ${formatPointDate(first)}`;
  return createFigure(change.text, label, change.className);
}

/** Accounts for every finding, in the terms of `check`. */
function describeGate(summary) {
  const reported = `\`smellgauge check\` reports ${formatCount(summary.reported, "finding")}`;
  const sentences = [summary.has_baseline ? `${reported}.` : `${reported}; there is no baseline.`];
  const descriptions = {
    baselined: "In the baseline",
    tolerated: "Grew within the tolerance",
    unrecorded: "Outside the baseline's scope",
    suppressed: "Suppressed, and not counted here",
    dismissed: 'Marked "not a smell", and not counted here',
  };
  for (const [key, description] of Object.entries(descriptions)) {
    if (summary[key]) sentences.push(`${description}: ${formatNumber(summary[key])}.`);
  }
  return sentences.join(" ");
}

function drawHeader() {
  const { summary, notices } = data;
  document.title = `${data.title}: smellgauge report`;
  getElement("title").textContent = data.title;
  const hotspotCount = formatCount(data.hotspots.length, "hotspot");
  const fileCount = formatCount(summary.analysed, "file");
  setChildren(
    getElement("figures"),
    createFigure(formatNumber(summary.findings), `findings in ${hotspotCount}`),
    createFigure(formatNumber(summary.code_lines), `code lines in ${fileCount}`),
    createFigure(formatDensity(summary.findings_per_1000_lines), "findings per 1,000 lines"),
    data.trend
      ? createTrendFigure()
      : createFigure(formatNumber(summary.reported), "reported by check"),
  );
  setChildren(getElement("summary"), createSentence(describeGate(summary)));
  getElement("warnings").replaceWith(
    Object.assign(createList(data.warnings.map(createSentence)), { id: "warnings" }),
  );
  const disclosure = getElement("notices");
  disclosure.hidden = !notices.length;
  disclosure.firstChild.append(
    `${formatCount(notices.length, "notice")} about code that was not analysed`,
  );
  disclosure.lastChild.replaceWith(createList(notices));
}
