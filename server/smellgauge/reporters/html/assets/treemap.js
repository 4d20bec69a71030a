// The treemap. Each component is one link, and the files inside it are drawn on that link.

const LABEL_HEIGHT = 17;
const HEAT_LEVEL_COUNT = 4;

const getWidth = (node) => node.x1 - node.x0;
const getHeight = (node) => node.y1 - node.y0;
const hasArea = (node) => getWidth(node) > 0 && getHeight(node) > 0;
const fitsLabel = (node) => getWidth(node) > 36 && getHeight(node) >= LABEL_HEIGHT;
const fitsHeader = (node) => fitsLabel(node) && getHeight(node) >= 2 * LABEL_HEIGHT;

function layOutTreemap(state, area) {
  const files = data.files.filter((file) => file.lines && isInDirectory(file.path, state));
  const groups = groupByComponent(files, state.directory, (file) => file.lines);
  const children = [...groups].map(([path, members]) =>
    members[0].path === path ? members[0] : { path, children: members },
  );
  const root = d3
    .hierarchy({ children })
    .sum((entry) => entry.lines ?? 0)
    .sort((first, second) => second.value - first.value);
  return d3
    .treemap()
    .size([area.clientWidth, area.clientHeight])
    .paddingInner((node) => (node.depth ? 1 : 3))
    .paddingTop((node) => (node.depth && fitsHeader(node) ? LABEL_HEIGHT : 0))
    .round(true)(root);
}

function formatTileStyle(node) {
  const [left, top] = [node.x0 - node.parent.x0, node.y0 - node.parent.y0];
  return `left:${left}px;top:${top}px;width:${getWidth(node)}px;height:${getHeight(node)}px`;
}

/** Returns functions that give the heat class and the tooltip of a node. */
function createTileDescriber(hotspots) {
  const byPath = Map.groupBy(hotspots, (hotspot) => hotspot.path);
  const getScore = (path) => sumValues(byPath.get(path) ?? [], (hotspot) => hotspot.score);
  const maxScore = byPath.keys().reduce((max, path) => Math.max(max, getScore(path)), 1e-9);
  return {
    getHeatClass: (node) =>
      `heat-${Math.ceil(HEAT_LEVEL_COUNT * Math.sqrt(getScore(node.data.path) / maxScore))}`,
    getTitle(node) {
      const count = sumValues(node.leaves(), (leaf) => byPath.get(leaf.data.path)?.length ?? 0);
      const size = formatCount(node.value, "code line");
      return `${node.data.path}: ${size}, ${formatCount(count, "hotspot")}`;
    },
  };
}

function createFileTile(node, describer) {
  const attributes = {
    class: describer.getHeatClass(node),
    style: formatTileStyle(node),
    title: describer.getTitle(node),
    "data-label": fitsLabel(node) && getFileName(node.data.path),
    "aria-hidden": true,
  };
  return createElement("span", attributes);
}

function getFileName(path) {
  return path.match(/[^/]*\/?$/)[0];
}

function createComponentTile(node, describer) {
  const { path } = node.data;
  const attributes = {
    class: node.children ? "directory" : describer.getHeatClass(node),
    style: formatTileStyle(node),
    title: describer.getTitle(node),
    "aria-label": describer.getTitle(node),
  };
  const hasLabel = node.children ? fitsHeader(node) : fitsLabel(node);
  const fileTiles = node.children?.filter(hasArea).map((file) => createFileTile(file, describer));
  return createStateLink({ directory: path }, attributes, hasLabel && getFileName(path), fileTiles);
}

function drawTreemap(state, hotspots) {
  const area = getElement("treemap");
  area.hidden = false; // so that it has a size
  const nodes = layOutTreemap(state, area).children ?? [];
  const describer = createTileDescriber(hotspots);
  const tiles = nodes.filter(hasArea).map((node) => createComponentTile(node, describer));
  setChildren(area, tiles);
  setTabStop(tiles, tiles[0]);
  area.onkeydown = (event) => moveFocus(event, tiles);
  const isOneFile = nodes.length === 1 && !nodes[0].children;
  area.hidden = getElement("treemap-legend").hidden = isOneFile || !nodes.length;
}
