// The view, the filters and the selection. The URL's fragment is their only store.

const FILTER_KEYS = ["directory", "search", "rule", "kind", "gate"];
const STATE_KEYS = ["view", ...FILTER_KEYS, "sort", "hotspot"];
const NO_FILTERS = Object.fromEntries(FILTER_KEYS.map((key) => [key, ""]));

function readState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(STATE_KEYS.map((key) => [key, parameters.get(key) ?? ""]));
}

/** Returns the fragment of the current state with `changes`, which by default clear the selection. */
function formatFragment(changes) {
  const entries = Object.entries({ ...readState(), hotspot: "", ...changes });
  const query = new URLSearchParams(entries.filter(([, value]) => value)).toString();
  return `#${query.replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

/** With `replace`, the history gets no new entry. */
function updateState(changes, { replace = false } = {}) {
  const fragment = formatFragment(changes);
  if (fragment === (location.hash || "#")) return;
  history[replace ? "replaceState" : "pushState"](null, "", fragment);
  drawPage();
}

function createStateLink(changes, attributes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    updateState(changes);
  };
  return createElement("a", { href: formatFragment(changes), onclick, ...attributes }, children);
}

function createHotspotLink(hotspot, ...children) {
  return createStateLink({ ...NO_FILTERS, view: "", hotspot: hotspot.id }, {}, children);
}

/** Returns a link to the hotspots of the file at `path`, or only `text` if it has none. */
function createFileLink(path, text = path) {
  const label = createWrappingText(text);
  if (!hotspotsByPath.has(path)) return label;
  return createStateLink({ ...NO_FILTERS, view: "", directory: path }, {}, label);
}
