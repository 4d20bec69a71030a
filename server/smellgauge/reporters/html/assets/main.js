// Draws the view that the URL names.

const VIEWS = [
  {
    name: "",
    id: "hotspots-view",
    title: "Hotspots",
    controls: data.hotspots.length ? ["search", "rule", "kind", "gate", "sort"] : [],
    draw: drawHotspotsView,
  },
  {
    name: "trend",
    id: "trend-view",
    title: "Trend",
    controls: data.trend ? ["rule"] : [],
    draw: drawTrendView,
  },
  {
    name: "coupling",
    id: "coupling-view",
    title: "Coupling",
    controls: ["search"],
    draw: drawCouplingView,
  },
  {
    name: "cross-file",
    id: "cross-file-view",
    title: "Duplicates, cycles",
    controls: ["search"],
    draw: drawCrossFileView,
  },
];

let drawnFragment = null; // without the selection

function drawView(state, current) {
  const links = VIEWS.map((view) =>
    createStateLink(
      { view: view.name },
      { "aria-current": view === current && "page" },
      view.title,
    ),
  );
  setChildren(getElement("views"), links);
  for (const view of VIEWS) getElement(view.id).hidden = view !== current;
  drawFilters(state, current.controls);
  current.draw(state);
}

/** Focuses the equivalent of a link in `container` that a redraw has removed or hidden. */
function restoreFocus(container) {
  const selectors = [
    container && `#${container.id} :is([aria-current], a[tabindex="0"])`,
    readState().hotspot && ".row[aria-current]",
    "#breadcrumbs [aria-current]",
  ];
  const candidates = selectors.filter(Boolean).map((selector) => document.querySelector(selector));
  candidates.find((candidate) => candidate?.checkVisibility())?.focus();
}

function drawPage() {
  const state = readState();
  const view = VIEWS.find(({ name }) => name === state.view) ?? VIEWS[0];
  const focused = document.activeElement;
  const container = focused.closest("#views, #breadcrumbs, #treemap, #hotspots");
  const fragment = formatFragment({});
  if (fragment === drawnFragment && view === VIEWS[0]) drawSelection(state);
  else drawView(state, view);
  drawnFragment = fragment;
  if (!focused.checkVisibility()) restoreFocus(container);
}

/** A phone also fires `resize` when its address bar or keyboard changes the height. */
function redrawOnWidthChange() {
  let width = document.body.clientWidth;
  addEventListener("resize", () => {
    if (width === document.body.clientWidth) return;
    width = document.body.clientWidth;
    drawnFragment = null;
    drawPage();
  });
}

drawHeader();
initializeFilters();
initializeHotspotsView();
drawPage();
addEventListener("popstate", drawPage);
redrawOnWidthChange();
