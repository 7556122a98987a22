// Stacked bars, lying or standing.
import {
  addValueGrid,
  labelStride,
  largestOf,
  linearScale,
  numberText,
  roundStep,
  roundTicks,
  sumOf,
} from "./scales.js";
import { addLegend, addLines, addMark, addText, filled, panelGrid, textWidth } from "./svg.js";

const DETAIL_INDENT = 14;

/**
 * @param {Element} svg
 * @param {BarsPlot} plot
 * @param {number[]} values
 * @param {Scale} x
 * @param {{y: number, height: number}} band
 */
function addStack(svg, plot, values, x, band) {
  if (plot.full > 0) addMark(svg, "rect", { x: x(0), width: x(plot.full) - x(0), ...band, style: filled("track") });
  let total = 0;
  values.forEach((value, part) => {
    const start = x(total);
    total += value;
    const length = x(total) - start;
    if (length < 0.2) return;
    const { label, tone } = plot.keys[part];
    const tip = `${label}\n${numberText(value)} ${plot.unit}`;
    addMark(svg, "rect", { x: start, width: Math.max(0.5, length - 1), ...band, style: filled(tone), "data-tip": tip });
    const text = numberText(value, 3);
    if (plot.has_legend && textWidth(text) + 10 < length)
      addText(svg, start + length / 2, band.y + band.height / 2, text, "middle on-tone");
  });
}

/**
 * A row's label and note stand on either side of its bar, or above it where that would leave the bar too short.
 * @param {Surface} surface
 * @param {BarsPlot} plot
 * @returns {Drawing}
 */
export function drawBars(surface, plot) {
  const { svg, width } = surface;
  const longest = plot.full || largestOf(plot.rows.map((row) => sumOf(row.values)));
  const visible = plot.keys.filter((_, part) => plot.rows.some((row) => row.values[part] > longest / 300));
  const labels = largestOf(plot.rows.map((row) => textWidth(row.label))) + DETAIL_INDENT + 14;
  const notes = largestOf(plot.rows.map((row) => textWidth(row.note))) + 14;
  const beside = labels + notes < 0.6 * width;
  const x = beside ? linearScale(0, longest, labels, width - notes) : linearScale(0, longest, 0, width);
  const thickness = plot.has_legend ? 26 : beside ? 16 : 8;
  let y = addLegend(surface, plot.has_legend ? visible : []);
  for (const { label, values, note, is_detail: isDetail } of plot.rows) {
    if (values.length === 0) {
      y += y > 0 ? 12 : 0;
      addText(svg, 0, y + 8, label, "title", width);
      y += 24;
      continue;
    }
    const [indent, style] = isDetail ? [DETAIL_INDENT, "soft"] : [0, ""];
    const middle = y + (beside ? thickness / 2 : 8);
    const noteBelow = !beside && textWidth(note) > width / 2;
    const more = addLines(svg, indent, middle, label, style, width - indent - (noteBelow ? 0 : textWidth(note) + 12));
    if (noteBelow) y += 16 + addLines(svg, indent, middle + more + 16, note, "soft", width - indent);
    else addText(svg, width, middle, note, `end ${style}`);
    y += beside ? 0 : more + 18;
    addStack(svg, plot, values, x, { y, height: thickness });
    y += thickness + 8;
  }
  return { height: y };
}

/**
 * @param {Surface} surface
 * @param {ColumnsPlot} plot
 * @returns {Drawing}
 */
export function drawColumns(surface, plot) {
  const { svg } = surface;
  const panelHeight = 200;
  const top = addLegend(surface, plot.keys);
  const grid = panelGrid(plot.panels.length, surface.width);
  const tallest = largestOf(plot.panels.flatMap((panel) => panel.columns.map((column) => sumOf(column.values))));
  const ceiling = Math.ceil(tallest / roundStep(tallest, 4)) * roundStep(tallest, 4);
  plot.panels.forEach((panel, index) => {
    const box = {
      left: grid.left(index) + 44,
      top: top + grid.row(index) * panelHeight + 30,
      width: grid.width - 44,
      height: panelHeight - 72,
    };
    const bottom = box.top + box.height;
    const y = linearScale(0, ceiling, bottom, box.top);
    addText(svg, grid.left(index), box.top - 20, panel.title, "title", grid.width);
    addValueGrid(svg, box, y, roundTicks(0, ceiling, 4));
    const pitch = Math.min(48, box.width / panel.columns.length);
    const stride = labelStride(
      panel.columns.map((column) => column.label),
      pitch,
    );
    panel.columns.forEach((column, place) => {
      const left = box.left + place * pitch;
      let total = 0;
      column.values.forEach((value, part) => {
        total += value;
        const { label, tone } = plot.keys[part];
        addMark(svg, "rect", {
          x: left + pitch * 0.12,
          y: y(total),
          width: pitch * 0.76,
          height: bottom - y(value),
          style: filled(tone),
          "data-tip": `${column.note}, ${label}\n${numberText(value)} ${plot.unit}`,
        });
      });
      if (place % stride === 0) addText(svg, left + pitch / 2, bottom + 12, column.label, "soft middle");
    });
    addText(svg, box.left + (pitch * panel.columns.length) / 2, bottom + 28, "core", "soft middle");
  });
  return { height: top + grid.rows * panelHeight };
}
