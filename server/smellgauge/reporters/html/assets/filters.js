// The filter controls, and what they select.

// `path:line`, as in compiler messages, or `path#L12`, as in links to a code host.
const POSITION_PATTERN = /^\s*(.+?)(?::|#L)(\d+)(?!\w)/;

/** `state.directory` is a directory that ends in `/`, or one file. */
function isInDirectory(path, { directory }) {
  return directory.endsWith("/") ? path.startsWith(directory) : !directory || path === directory;
}

function normalizePath(path) {
  return path.toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "");
}

/** Either path may have more leading directories than the other. */
function isSamePath(first, second) {
  const [left, right] = [first, second].map((path) => `/${normalizePath(path)}`);
  return left.endsWith(right) || right.endsWith(left);
}

/** Of a pasted position, only the path is matched. */
function matchesWords(text, search) {
  const words = normalizePath(POSITION_PATTERN.exec(search)?.[1] ?? search).split(/\s+/);
  return words.every((word) => normalizePath(text).includes(word));
}

/** Returns the hotspots around a position, innermost first, or else all of its file's. */
function searchPosition(hotspots, searchedPath, line) {
  const paths = data.files.map(({ path }) => path).filter((p) => isSamePath(p, searchedPath));
  const exactPaths = paths.filter((path) => normalizePath(path) === normalizePath(searchedPath));
  const candidates = new Set(exactPaths.length ? exactPaths : paths);
  const containsLine = (range) =>
    candidates.has(range.path) && range.line <= line && line <= range.end_line;
  const enclosing = hotspots.filter((hotspot) => [hotspot, ...hotspot.parts].some(containsLine));
  if (enclosing.length) return enclosing.sort((first, second) => first.lines - second.lines);
  return hotspots.filter((hotspot) => candidates.has(hotspot.path));
}

function filterHotspots(state) {
  const matchesFinding = (finding) =>
    [...listRules(finding), ""].includes(state.rule) && [finding.gate, ""].includes(state.gate);
  const hotspots = data.hotspots
    .filter((hotspot) => isInDirectory(hotspot.path, state))
    .filter((hotspot) => [hotspot.kind, ""].includes(state.kind))
    .filter((hotspot) => hotspot.findings.some(matchesFinding));
  if (state.sort) hotspots.sort((a, b) => (b[state.sort] ?? -1) - (a[state.sort] ?? -1));
  const position = POSITION_PATTERN.exec(state.search);
  if (position) return searchPosition(hotspots, position[1], Number(position[2]));
  return hotspots.filter(({ path, name, rules }) =>
    matchesWords(`${path} ${name} ${rules.join(" ")}`, state.search),
  );
}

function drawFilters(state, controlNames) {
  for (const control of getElement("filters").elements) {
    const isIrrelevant = control.name === "gate" && !data.summary.has_baseline;
    control.hidden = isIrrelevant || !controlNames.includes(control.name);
    if (control.value !== state[control.name]) control.value = state[control.name];
  }
  const names = state.directory.match(/[^/]+\/?/g) ?? [];
  const links = ["All files", ...names].map((name, depth) => {
    const attributes = { "aria-current": depth === names.length && "location" };
    const directory = names.slice(0, depth).join("");
    return [depth > 0 && " / ", createStateLink({ directory }, attributes, name.replace("/", ""))];
  });
  const isFiltered = FILTER_KEYS.some((key) => state[key]);
  const clearLink = isFiltered && createStateLink(NO_FILTERS, { id: "clear" }, "Clear filters");
  setChildren(getElement("breadcrumbs"), links, " ", clearLink);
}

function initializeFilters() {
  const form = getElement("filters");
  const formerRules = data.trend?.points.flatMap((point) => Object.keys(point.rules)) ?? [];
  const findings = data.hotspots.flatMap((hotspot) => hotspot.findings);
  const rules = new Set([...findings.flatMap(listRules), ...formerRules]);
  form.elements.rule.append(...[...rules].sort().map((rule) => new Option(rule)));
  for (const option of [...form.elements.gate.options]) {
    if (option.value && !data.summary[option.value]) option.remove();
  }
  // The keystrokes of one search make one history entry.
  let typedFragment = null;
  form.oninput = ({ target }) => {
    const isSearch = target.name === "search";
    const replace = isSearch && typedFragment === location.hash;
    updateState({ [target.name]: target.value }, { replace });
    typedFragment = isSearch ? location.hash : null;
  };
  form.onsubmit = (event) => event.preventDefault();
}
