// The trend view: whether the code is getting better, and where.

const MIN_RELATIVE_CHANGE = 0.01; // a smaller change counts as none
const VISIBLE_CHANGE_COUNT = 10;

const isRegression = ({ status }) => status === "new" || status === "worse";
const getDirectory = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** Sums the counts of `directories`, for one rule or, if `rule` is empty, for all. */
function sumCounts(directories, rule) {
  const lines = sumValues(directories, (entry) => entry.code_lines);
  const findings = sumValues(directories, (entry) =>
    rule ? Number(entry.rules[rule]) || 0 : entry.findings,
  );
  return { lines, findings, density: lines ? (1000 * findings) / lines : null };
}

function compareDensities(before, after) {
  if (before === null || after === null) return { verdict: "Nothing to compare", text: "n/a" };
  const change = before === after ? 0 : (after - before) / before;
  const percentage = `${change > 0 ? "+" : "−"}${Math.abs(100 * change).toFixed(1)}%`;
  const text = change ? (before ? percentage : "up from 0") : "no change";
  if (Math.abs(change) < MIN_RELATIVE_CHANGE) return { verdict: "About the same", text };
  const className = change < 0 ? "better" : "worse";
  return { verdict: `Getting ${className}`, text, className };
}

/** Returns a table row that compares the counts `before` and `after`. */
function createComparisonRow({ label, before, after, changes }) {
  const { text, className } = compareDensities(before.density, after.density);
  // With few findings, the density mostly follows the line count, which deserves no colour.
  const hasOneDirection = (after.findings - before.findings) * (after.density - before.density) > 0;
  const regressionCount = changes.filter(isRegression).length;
  return [
    label,
    `${before.findings}\u00a0→\u00a0${after.findings}`,
    [
      createElement("span", { class: hasOneDirection && className }, text),
      " ",
      createElement("small", {}, `(${formatDensity(after.density)})`),
    ],
    createElement("span", { class: regressionCount ? "worse" : null }, regressionCount),
    createElement(
      "span",
      { class: changes.length > regressionCount ? "better" : null },
      changes.length - regressionCount,
    ),
  ];
}

/** Lists the comparisons that have findings, those that got most worse first. */
function createComparisonTable(subject, comparisons) {
  const getBalance = ({ changes }) => sumValues(changes, (c) => (isRegression(c) ? 1 : -1));
  const rows = comparisons
    .filter(({ before, after }) => before.findings || after.findings)
    .sort((a, b) => getBalance(b) - getBalance(a) || b.after.findings - a.after.findings);
  const title = `By ${subject.toLowerCase()}`;
  const headers = [subject, "Findings", "Per 1,000 lines (now)", "Worse", "Better"];
  return createElement(
    "div",
    { id: `trend-by-${subject.toLowerCase()}` },
    createElement("h2", {}, title),
    rows.length
      ? createTable(title, headers, rows.map(createComparisonRow))
      : createNote("No findings, then or now."),
  );
}

function compareDirectories({ directory, rule }, first, last, changes) {
  const [before, after] = [new Set(first), new Set(last)];
  const groups = groupByComponent([...first, ...last], directory, (entry) => entry.code_lines);
  return [...groups].map(([path, entries]) => {
    const paths = new Set(entries.map((entry) => entry.path));
    const name = createWrappingText(path || "./");
    const isOnlyOwnFiles =
      path === directory || groups.keys().some((other) => other !== path && other.startsWith(path));
    return {
      label: isOnlyOwnFiles
        ? [name, " (own files)"]
        : createStateLink({ directory: path }, {}, name),
      before: sumCounts(
        entries.filter((entry) => before.has(entry)),
        rule,
      ),
      after: sumCounts(
        entries.filter((entry) => after.has(entry)),
        rule,
      ),
      changes: changes.filter((change) => paths.has(getDirectory(change.path))),
    };
  });
}

function compareRules(state, first, last, changes) {
  const rules = new Set([...first, ...last].flatMap((entry) => Object.keys(entry.rules)));
  return [...rules]
    .filter((rule) => [rule, ""].includes(state.rule))
    .map((rule) => ({
      label: createStateLink({ rule }, {}, rule),
      before: sumCounts(first, rule),
      after: sumCounts(last, rule),
      changes: changes.filter((change) => change.rule === rule),
    }));
}

function createChangeItem(change) {
  const hotspot = hotspotsByPath
    .get(change.path)
    ?.find(({ findings }) => findings.some((finding) => finding.entity === change.entity));
  const name = createWrappingText(change.entity || getFileName(change.path));
  const values = change.changes.map(
    ({ metric, before, after }) => `${metric} ${before} → ${after}`,
  );
  return [
    hotspot ? createHotspotLink(hotspot, name) : name,
    " ",
    createBadge(change.status, isRegression(change) ? "worse" : "better"),
    createBadge(change.rule),
    createElement("br"),
    createElement("small", {}, createWrappingText([change.path, ...values].join(" · "))),
  ];
}

/** Lists the findings that appeared or disappeared first, then the largest relative changes. */
function createChangeList(id, title, changes) {
  const getSize = ({ status, changes: [first] }) =>
    ["new", "resolved"].includes(status) || !first
      ? Number.MAX_VALUE
      : Math.abs(first.after - first.before) / (first.before || 1);
  const items = changes.toSorted((a, b) => getSize(b) - getSize(a)).map(createChangeItem);
  const remaining = items.splice(VISIBLE_CHANGE_COUNT);
  return createElement(
    "div",
    { id },
    createElement("h2", {}, title, " ", createElement("small", {}, formatNumber(changes.length))),
    items.length ? createList(items, "plain divided") : createNote("Nothing."),
    remaining.length > 0 &&
      createDisclosure(`${remaining.length} more`, createList(remaining, "plain divided")),
  );
}

function createTrendSummary(series, width) {
  const [first, last] = [series[0], series.at(-1)];
  const { verdict, text, className } = compareDensities(first.density, last.density);
  const describeChange = (key) => `${formatNumber(first[key])} to ${formatNumber(last[key])}`;
  const sentence =
    `Since ${formatPointDate(first)}, findings per 1,000 lines went from ` +
    `${formatDensity(first.density)} to ${formatDensity(last.density)} (${text}). Findings went ` +
    `from ${describeChange("findings")}, and code lines from ${describeChange("lines")}.`;
  const rows = series.map((point) => [
    formatPointDate(point),
    point.commit?.slice(0, 8) ?? "working tree",
    formatNumber(point.lines),
    formatNumber(point.findings),
    formatDensity(point.density),
  ]);
  const headers = ["Date", "Commit", "Code lines", "Findings", "Per 1,000 lines"];
  return [
    createElement("h2", { id: "trend-verdict", class: className }, verdict),
    createElement("p", {}, sentence),
    createNote("Every commit is checked with today's settings, rules and model."),
    series.some(({ density }) => density !== null) && createTrendChart(series, width),
    createDisclosure("The chart as a table", createTable("Measured commits", headers, rows)),
  ];
}

function drawTrendView(pageState) {
  const view = getElement("trend-view");
  if (!data.trend) {
    const advice = "Run `smellgauge report --since REF` with a tag, a commit or a date to see.";
    setChildren(view, createElement("h2", {}, "Is it getting better?"), createNote(advice));
    return;
  }
  // The counts are by directory, so a selected file stands for its directory.
  const state = { ...pageState, directory: getDirectory(pageState.directory) };
  const isSelected = ({ path }) => isInDirectory(path, state);
  const directories = data.trend.points.map((point) => point.directories.filter(isSelected));
  const series = data.trend.points.map((point, index) => ({
    ...point,
    ...sumCounts(directories[index], state.rule),
  }));
  const changes = data.trend.changes
    .filter(isSelected)
    .filter(({ rule }) => [rule, ""].includes(state.rule));
  const comparison = [state, directories[0], directories.at(-1), changes];
  const { regressions = [], improvements = [] } = Object.groupBy(changes, (change) =>
    isRegression(change) ? "regressions" : "improvements",
  );
  setChildren(
    view,
    state.directory !== pageState.directory &&
      createNote("This is the trend of the file's directory."),
    createTrendSummary(series, view.clientWidth),
    createElement(
      "div",
      { class: "halves" },
      createComparisonTable("Directory", compareDirectories(...comparison)),
      createComparisonTable("Rule", compareRules(...comparison)),
    ),
    createElement(
      "div",
      { class: "halves" },
      createChangeList("regressions", "Got worse", regressions),
      createChangeList("improvements", "Got better", improvements),
    ),
    createNote(
      `Worse and better are the results of \`smellgauge check --diff ${series[0].commit.slice(0, 10)}\`. ` +
        "It follows moved code and allows growth within the tolerance, so they need not add up " +
        "to the change in findings.",
    ),
  );
}
