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
import { addLegend, addMark, addText, filled, panelGrid, textWidth } from "./svg.js";

/**
 * @param {Surface} surface
 * @param {BarsPlot} plot
 * @returns {Drawing}
 */
export function drawBars(surface, plot) {
  const { svg, width } = surface;
  const longest = largestOf(plot.rows.map((row) => sumOf(row.values)));
  const visible = plot.keys.filter((_, part) => plot.rows.some((row) => row.values[part] > longest / 300));
  const top = addLegend(surface, plot.keys.length > 1 ? visible : []) + 2;
  const pitch = plot.rows.length > 6 ? 24 : 36;
  const left = Math.min(width * 0.4, largestOf(plot.rows.map((row) => textWidth(row.label))) + 14);
  const right = width - largestOf(plot.rows.map((row) => textWidth(row.note))) - 12;
  const x = linearScale(0, longest, left, right);
  plot.rows.forEach((row, index) => {
    const middle = top + pitch * (index + 0.5);
    addText(svg, left - 10, middle, row.label, "end", left - 10);
    let total = 0;
    row.values.forEach((value, part) => {
      const start = x(total);
      total += value;
      const length = x(total) - start;
      if (length < 0.2) return;
      const { label, tone } = plot.keys[part];
      addMark(svg, "rect", {
        x: start,
        y: middle - pitch / 2 + 4,
        width: Math.max(0.5, length - 1),
        height: pitch - 8,
        style: filled(tone),
        "data-tip": `${label}\n${numberText(value)} ${plot.unit}`,
      });
      const text = numberText(value, 3);
      if (plot.keys.length > 1 && textWidth(text) + 10 < length)
        addText(svg, start + length / 2, middle, text, "middle on-tone");
    });
    addText(svg, x(total) + 8, middle, row.note);
  });
  return { height: top + pitch * plot.rows.length };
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
