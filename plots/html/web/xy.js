// Points and lines on two axes, and heat maps.
import {
  addRampLegend,
  addValueGrid,
  largestOf,
  linearScale,
  numberText,
  rampColour,
  rampTextStyle,
  roundStep,
  roundTicks,
  smallestOf,
  uncrowdedTicks,
} from "./scales.js";
import { addLegend, addMark, addSymbol, addText, snap, stroked, textWidth } from "./svg.js";

/**
 * @param {number} low
 * @param {number} high
 */
function logTicks(low, high) {
  const factors = high / low > 2000 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    ticks.push(...factors.map((factor) => factor * 10 ** power).filter((tick) => tick >= low && tick <= high));
  }
  return ticks.length >= 3 ? ticks : roundTicks(low, high, 5);
}

/**
 * @param {XyAxis} axis
 * @param {number[]} values
 * @param {number} start
 * @param {number} end
 * @returns {{place: Scale, ticks: number[], label: (tick: number) => string}}
 */
function fitAxis(axis, values, start, end) {
  const { categories } = axis;
  if (categories.length > 0) {
    const ticks = [...categories.keys()];
    return { place: linearScale(-0.5, categories.length - 0.5, start, end), ticks, label: (tick) => categories[tick] };
  }
  const label = (/** @type {number} */ tick) => numberText(tick);
  if (axis.log) {
    const [low, high] = [smallestOf(values) / 1.15, largestOf(values) * 1.15];
    const inner = linearScale(Math.log(low), Math.log(high), start, end);
    return { place: (value) => inner(Math.log(value)), ticks: logTicks(low, high), label };
  }
  const count = Math.abs(end - start) / 60;
  const step = roundStep(largestOf(values), count);
  const high = Math.max(step, Math.ceil(largestOf(values) / step) * step);
  return { place: linearScale(0, high, start, end), ticks: roundTicks(0, high, count), label };
}

/**
 * @param {Surface} surface
 * @param {XyPlot} plot
 * @returns {Drawing}
 */
export function drawXy(surface, plot) {
  const { svg, width } = surface;
  const named = plot.series.filter((series) => series.key.label !== "");
  const top = addLegend(
    surface,
    named.map((series) => ({ ...series.key, style: series.style })),
  );
  const box = { left: 56, top: top + 28, width: width - 56 - 12, height: Math.min(340, 0.8 * width) };
  const bottom = box.top + box.height;
  const points = plot.series.flatMap((series) => series.points);
  const x = fitAxis(
    plot.x,
    points.map((point) => point.x),
    box.left,
    box.left + box.width,
  );
  const y = fitAxis(
    plot.y,
    points.map((point) => point.y),
    bottom,
    box.top,
  );
  // The few values of a sweep make better ticks than round numbers do.
  const swept = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
  const spaced = swept.every((value, index) => index === 0 || x.place(value) - x.place(swept[index - 1]) > 48);
  if (spaced && plot.series.every((series) => series.style === "curve")) x.ticks = swept;

  const yStride = Math.ceil((24 * y.ticks.length) / box.height);
  addText(svg, 0, top + 8, plot.y.title, "soft", width);
  addValueGrid(svg, box, y.place, y.ticks.filter((_, index) => index % yStride === 0));
  const middle = (/** @type {number} */ tick) =>
    Math.min(x.place(tick), width - Math.min(140, textWidth(x.label(tick))) / 2);
  for (const tick of uncrowdedTicks(x.ticks, middle, x.label)) {
    addMark(svg, "line", { x1: x.place(tick), x2: x.place(tick), y1: box.top, y2: bottom, class: "grid" });
    addText(svg, middle(tick), bottom + 16, x.label(tick), "soft middle", 140);
  }
  addText(svg, box.left + box.width / 2, bottom + 36, plot.x.title, "soft middle", box.width);

  for (const { key, style, points: own } of plot.series) {
    if (style !== "dots" && style !== "rings") {
      const d = `M${own.map((point) => `${snap(x.place(point.x))} ${snap(y.place(point.y))}`).join("L")}`;
      addMark(svg, "path", { d, class: style === "curve" ? "line" : style, style: stroked(key.tone) });
    }
    for (const point of own.filter((each) => each.tip !== "")) {
      addSymbol(svg, x.place(point.x), y.place(point.y), key.tone, style).setAttribute("data-tip", point.tip);
    }
  }
  return { height: bottom + 46 };
}

/**
 * @param {Surface} surface
 * @param {HeatMapPlot} plot
 * @returns {Drawing}
 */
export function drawHeatMap(surface, plot) {
  const { svg, width } = surface;
  const [columns, rows] = [plot.x.categories, plot.y.categories];
  const values = plot.cells.map((cell) => cell.value);
  const [low, high] = [smallestOf(values), largestOf(values)];
  // Values that span orders of magnitude would otherwise all take the first colour.
  const warp = low > 0 && high / low > 10 ? Math.log : Number;
  const shareOf = linearScale(warp(low), warp(high), 0, 1);
  const unit = warp === Number ? plot.unit : `${plot.unit}, log scale`;
  const legend = addRampLegend(surface, unit, numberText(low), numberText(high));
  addText(svg, 0, legend.y + 28, plot.y.title, "soft", width);

  const left = Math.min(width / 3, largestOf(rows.map((row) => textWidth(row))) + 14);
  const top = legend.y + 42;
  const across = Math.min(160, (width - left - 2) / columns.length);
  const down = Math.max(2, Math.min(34, 640 / rows.length));
  const bottom = top + down * rows.length;
  const gap = Math.min(across, down) > 8 ? 1 : 0;
  for (const cell of [...plot.cells].sort((a, b) => Number(a.best) - Number(b.best))) {
    const [x, y, share] = [left + cell.column * across, top + cell.row * down, shareOf(warp(cell.value))];
    addMark(svg, "rect", {
      x,
      y,
      width: across - gap,
      height: down - gap,
      fill: rampColour(share),
      class: cell.best ? "best" : "",
      "data-tip": cell.tip,
    });
    const text = numberText(cell.value);
    if (down > 16 && textWidth(text) + 6 < across)
      addText(svg, x + across / 2, y + down / 2, text, rampTextStyle(share));
  }
  rows.forEach((row, index) => {
    if (index % Math.ceil(15 / down) === 0)
      addText(svg, left - 10, top + (index + 0.5) * down, row, "soft end", left - 10);
  });
  const middle = (/** @type {number} */ index) =>
    Math.min(left + (index + 0.5) * across, width - Math.min(140, textWidth(columns[index])) / 2);
  for (const index of uncrowdedTicks([...columns.keys()], middle, (each) => columns[each]))
    addText(svg, middle(index), bottom + 12, columns[index], "soft middle", 140);
  addText(svg, left + (across * columns.length) / 2, bottom + 32, plot.x.title, "soft middle", width - left);
  return { height: bottom + 44 };
}
