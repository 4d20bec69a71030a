// The detail of one hotspot: its findings, the evidence and the code.

const GATE_LABELS = {
  reported: "reported by check",
  baselined: "in the baseline",
  tolerated: "grew within the tolerance",
  unrecorded: "outside the baseline's scope",
};

function createGateBadge(gate) {
  const className = gate === "reported" ? "worse" : "";
  return data.summary.has_baseline && createBadge(GATE_LABELS[gate], className);
}

function createCodeBlock(excerpt) {
  const lines = excerpt.code.map((text, index) =>
    createElement("span", { "data-line": excerpt.line + index }, text),
  );
  const omittedCount = excerpt.end_line - excerpt.line + 1 - lines.length;
  const attributes = { tabindex: 0, role: "group", "aria-label": formatLocation(excerpt) };
  return [
    lines.length > 0 && createElement("pre", attributes, lines),
    omittedCount > 0 && createNote(`${formatCount(omittedCount, "line")} not shown.`),
  ];
}

function createExcerptDisclosure(excerpt) {
  const location = createWrappingText(`${excerpt.path}:${formatLineRange(excerpt)}`);
  const summary = [createSentence(excerpt.title), createElement("small", {}, location)];
  const disclosure = createDisclosure(summary);
  const appendCode = () => fillElement(disclosure, {}, createCodeBlock(excerpt));
  disclosure.addEventListener("toggle", appendCode, { once: true });
  return disclosure;
}

/** Marks the lines of `range` in the hotspot's own code, and scrolls to them. */
function markLines(range) {
  const block = getElement("own-code").querySelector("pre");
  for (const element of block.children) {
    const line = Number(element.dataset.line);
    element.classList.toggle("marked", range.line <= line && line <= range.end_line);
  }
  block.focus({ preventScroll: true });
  block.querySelector(".marked").scrollIntoView({ block: "center", inline: "start" });
}

function createRelatedLocation(hotspot, related) {
  const { path, line, code } = hotspot.excerpt;
  if (related.path === path && line <= related.line && related.line < line + code.length) {
    const attributes = { type: "button", class: "link-button", onclick: () => markLines(related) };
    const label = `${related.end_line > related.line ? "Lines" : "Line"} ${formatLineRange(related)}`;
    return [createElement("button", attributes, label), " ", createSentence(related.message)];
  }
  const excerpt = hotspot.related.find(
    (other) => formatLocation(other) === formatLocation(related),
  );
  return createExcerptDisclosure({ code: [], ...excerpt, ...related, title: related.message });
}

function createFinding(hotspot, finding) {
  const { title, explanation } = data.rules[finding.rule];
  const badges = listRules(finding).map((rule) => createBadge(rule));
  // A copy or an import is only a part of its hotspot.
  const ownLocations = finding.rule in CROSS_FILE_TITLES ? [{ ...finding, message: "" }] : [];
  const locations = [...ownLocations, ...finding.related];
  const related = locations.map((location) => createRelatedLocation(hotspot, location));
  return createElement(
    "div",
    { class: "finding" },
    createElement("h4", {}, title, " ", badges, createGateBadge(finding.gate)),
    createElement("p", {}, createSentence(finding.message)),
    createList(related, "plain"),
    createDisclosure("Why it matters", createElement("p", {}, createSentence(explanation))),
  );
}

function describeRanking({ risk_sentence: riskSentence, changes }) {
  const assumedRisk = formatRisk(data.summary.assumed_risk);
  const risk = riskSentence ?? `Fix risk is unknown, so the score assumes ${assumedRisk}.`;
  if (changes === null) return `${risk} How often it changes is unknown.`;
  return `${risk} ${formatCount(changes, "commit")} changed its file in the year up to HEAD.`;
}

function createClassOutline({ parts, largest_functions: functions }) {
  const sizes = functions.map(({ name, lines }) => [
    createElement("code", {}, name),
    `: ${formatCount(lines, "code line")}`,
  ]);
  return [
    sizes.length > 0 && [createElement("h4", {}, "Largest functions"), createList(sizes)],
    parts.length > 0 && [
      createElement("h4", {}, "Methods and parts outside the declaration, largest first"),
      createElement("div", { id: "parts" }, parts.map(createExcerptDisclosure)),
    ],
  ];
}

function drawDetail(hotspot) {
  const detail = getElement("detail");
  const location = createWrappingText(formatLocation(hotspot));
  const readings = createList(hotspot.readings.map(createSentence));
  setChildren(
    detail,
    createElement("h3", {}, createWrappingText(hotspot.name), " ", createBadge(hotspot.kind)),
    createElement("small", { class: "location" }, location),
    hotspot.findings.map((finding) => createFinding(hotspot, finding)),
    createElement("p", {}, describeRanking(hotspot)),
    hotspot.readings.length > 0 && createDisclosure("Metrics against their limits", readings),
    createClassOutline(hotspot),
    createElement("h4", {}, "Code"),
    createElement("div", { id: "own-code" }, createCodeBlock(hotspot.excerpt)),
  );
  detail.scrollTop = 0;
}
