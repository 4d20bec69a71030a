// Builds elements and formats values. Users' text reaches the page only as text nodes.

const getElement = (id) => document.getElementById(id);

/** Attributes and children that are null, undefined or false are omitted. */
function fillElement(element, attributes, children) {
  const isPresent = (value) => value != null && value !== false;
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isPresent)) element.append(child);
  return element;
}

function createElement(tag, attributes = {}, ...children) {
  return fillElement(document.createElement(tag), attributes, children);
}

function setChildren(element, ...children) {
  element.replaceChildren();
  fillElement(element, {}, children);
}

/** Returns the nodes of a sentence in which only `code spans` are markup. */
function createSentence(text) {
  const parts = text.split("`");
  return parts.map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
}

/** Returns nodes that let a name or a path wrap after a separator. */
function createWrappingText(text) {
  return text.split(/(?<=[/._])(?=[^/._])/).map((part) => [part, createElement("wbr")]);
}

function createNote(text) {
  return createElement("p", { class: "note" }, createSentence(text));
}

function createList(items, className) {
  const elements = items.map((item) => createElement("li", {}, item));
  return createElement("ul", { class: className }, elements);
}

function createDisclosure(summary, ...children) {
  return createElement("details", {}, createElement("summary", {}, summary), children);
}

function createBadge(text, className = "") {
  return createElement("span", { class: `badge ${className}` }, text);
}

/** The first cell of each row is its header. */
function createTable(label, headers, rows) {
  const headerCells = headers.map((header) => createElement("th", { scope: "col" }, header));
  const bodyRows = rows.map(([header, ...values]) => {
    const cells = values.map((value) => createElement("td", {}, value));
    return createElement("tr", {}, createElement("th", { scope: "row" }, header), cells);
  });
  const head = createElement("thead", {}, createElement("tr", {}, headerCells));
  const table = createElement("table", {}, head, createElement("tbody", {}, bodyRows));
  const attributes = { class: "scrollable", role: "group", "aria-label": label, tabindex: 0 };
  return createElement("div", attributes, table);
}

/** Makes `current` the only tab stop among `items`. */
function setTabStop(items, current) {
  for (const item of items) item.tabIndex = item === current ? 0 : -1;
}

/** Moves the focus among `items` for an arrow key, Home or End, and returns the focused item. */
function moveFocus(event, items) {
  const index = items.indexOf(event.target);
  const [previous, next, last] = [index - 1, index + 1, items.length - 1];
  const indexes = { ArrowUp: previous, ArrowLeft: previous, ArrowDown: next, ArrowRight: next };
  const target = items[{ ...indexes, Home: 0, End: last }[event.key]];
  if (index < 0 || !target || event.altKey || event.metaKey) return null;
  event.preventDefault();
  setTabStop(items, target);
  target.focus();
  return target;
}

const formatNumber = (value) => value.toLocaleString("en");
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatDensity = (density) => density?.toFixed(2) ?? "n/a";
const formatLocation = ({ path, line }) => `${path}:${line}`;

function formatRisk(risk) {
  if (risk === null) return "unknown";
  return risk < 0.01 ? "<0.01" : risk.toFixed(2); // a score; few models calibrate it as a probability
}

function formatLineRange({ line, end_line: endLine }) {
  return endLine > line ? `${line}-${endLine}` : `${line}`;
}
