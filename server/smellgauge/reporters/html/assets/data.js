// The embedded data: that of `report --format json`, with `title`, `rules` and `details`.

const data = JSON.parse(getElement("data").textContent);

/** An id has no line number, so a link still works in the report of a later commit. */
function indexHotspots() {
  const byId = new Map();
  for (const [index, hotspot] of data.hotspots.entries()) {
    const name = `${hotspot.path}::${hotspot.name}`;
    const id = byId.has(name) ? `${name}:${hotspot.line}:${index}` : name;
    byId.set(id, Object.assign(hotspot, data.details[index], { id, rank: index + 1 }));
  }
  return byId;
}

const hotspotsById = indexHotspots();
const hotspotsByPath = Map.groupBy(data.hotspots, (hotspot) => hotspot.path);

/** Returns the rule of `finding`, then those of the findings that were merged into it. */
function listRules(finding) {
  return [finding, ...(finding.merged ?? [])].map(({ rule }) => rule);
}

function sumValues(items, getValue) {
  return items.reduce((sum, item) => sum + getValue(item), 0);
}

/** Groups `entries` by the child of `directory` that holds their `path`. */
function groupByChild(entries, directory) {
  return Map.groupBy(entries, ({ path }) => {
    const separatorIndex = path.indexOf("/", directory.length);
    return separatorIndex < 0 ? path : path.slice(0, separatorIndex + 1);
  });
}

/** Like `groupByChild`, but splits a child with most of the code lines, such as `src/`. */
function groupByComponent(entries, directory, getLines) {
  const groups = groupByChild(entries, directory);
  const totalLines = sumValues(entries, getLines);
  const splitPaths = new Set([directory]);
  // The iteration also visits the groups that it adds.
  for (const [path, members] of groups) {
    if (splitPaths.has(path) || sumValues(members, getLines) <= 0.6 * totalLines) continue;
    splitPaths.add(path);
    groups.delete(path);
    for (const [child, group] of groupByChild(members, path)) {
      if (!child.endsWith("/")) splitPaths.add(child);
      groups.set(child, group);
    }
  }
  return groups;
}
