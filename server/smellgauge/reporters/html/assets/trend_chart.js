// The line chart of findings per 1,000 lines.

const CHART_HEIGHT = 220;
const CHART_MARGIN = { left: 44, right: 10, top: 10, bottom: 24 };
const MIN_AXIS_SHARE = 0.2; // of the highest value, so that a small change also looks small

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fillElement(element, attributes, children);
}

function formatPointDate(point) {
  return point.time?.slice(0, 10) ?? "now";
}

/** Returns round values, in ascending order, that span `values`. */
function computeTicks(values) {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const padding = Math.max(MIN_AXIS_SHARE * (max || 1) - (max - min), 0) / 2;
  const [low, high] = [Math.max(min - padding, 0), max + padding];
  const magnitude = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [1, 2, 5, 10].map((n) => n * magnitude).find((size) => 4 * size >= high - low);
  const first = Math.floor(low / step);
  const length = Math.ceil(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

/** Returns each point's position from 0 to 1. The working tree is one mean interval from the last. */
function computeTimeShares(points) {
  const times = points.slice(0, -1).map((point) => Date.parse(point.time));
  const [start, span] = [times[0], times.at(-1) - times[0]];
  const lastShare = (times.length - 1) / times.length;
  const getShare = (time, index) =>
    span > 0 ? (lastShare * (time - start)) / span : index / times.length;
  return [...times.map(getShare), 1];
}

function createTimeLabels(points, width) {
  const minDistance = 130;
  let previousX = -Infinity;
  return points.map((point, index) => {
    const isLast = index === points.length - 1;
    const isCrowded = point.x - previousX < minDistance || width - point.x < minDistance * 0.7;
    if (isCrowded && !isLast) return null;
    previousX = point.x;
    const anchor = isLast ? "end" : index ? "middle" : "start";
    const attributes = { x: point.x, y: CHART_HEIGHT - 6, "text-anchor": anchor };
    return createSvgElement("text", attributes, formatPointDate(point));
  });
}

/** Each of `series` has a `time`, and a `density` that is null where there is no code. */
function createTrendChart(series, width) {
  const { left, right, top, bottom } = CHART_MARGIN;
  const shares = computeTimeShares(series);
  const ticks = computeTicks(series.map(({ density }) => density).filter((d) => d !== null));
  const getY = (value) =>
    top + ((CHART_HEIGHT - top - bottom) * (ticks.at(-1) - value)) / (ticks.at(-1) - ticks[0]);
  const points = series.map((point, index) => ({
    ...point,
    x: left + shares[index] * (width - left - right),
    y: getY(point.density),
  }));
  const plotted = points.filter(({ density }) => density !== null);
  const grid = ticks.map((tick) => [
    createSvgElement("line", { x1: left, x2: width - right, y1: getY(tick), y2: getY(tick) }),
    createSvgElement("text", { x: left - 8, y: getY(tick) + 4, "text-anchor": "end" }, tick),
  ]);
  const markers = plotted.map((point) => {
    const title = `${formatPointDate(point)}: ${formatDensity(point.density)}`;
    const attributes = { cx: point.x, cy: point.y, r: 4 };
    return createSvgElement("circle", attributes, createSvgElement("title", {}, title));
  });
  const label = "Findings per 1,000 lines over time. The table below has the values.";
  return createSvgElement(
    "svg",
    { id: "trend-chart", width, height: CHART_HEIGHT, role: "img", "aria-label": label },
    grid,
    createTimeLabels(points, width),
    createSvgElement("polyline", { points: plotted.map(({ x, y }) => `${x},${y}`).join(" ") }),
    markers,
  );
}
