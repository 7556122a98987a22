// Bandwidths and hit rates over time.
import { addValueGrid, largestOf, linearScale, numberText, roundTicks } from "./scales.js";
import { addLegend, addMark, addText, snap, stroked } from "./svg.js";
import { TIME_LEFT, addTimeAxis, timeScale } from "./time_axis.js";

/**
 * The series in view, averaged over stretches of at least `pixels`. A stretch without weight has no value.
 * @param {Surface} surface
 * @param {RateSeries} series
 * @param {number} pixels
 */
export function stepsInView(surface, { step, values, weights }, pixels) {
  const merged = Math.max(1, Math.ceil((pixels * (surface.to - surface.from)) / timeScale(surface).width / step));
  const steps = [];
  for (
    let first = Math.floor(surface.from / step / merged) * merged;
    first < values.length && first * step < surface.to;
    first += merged
  ) {
    const last = Math.min(values.length, first + merged);
    let [sum, weight] = [0, 0];
    for (let bin = first; bin < last; bin++) {
      const own = weights.length > 0 ? weights[bin] : 1;
      sum += values[bin] * own;
      weight += own;
    }
    steps.push({ start: first * step, end: last * step, value: sum / weight });
  }
  return steps;
}

/**
 * @param {ReturnType<typeof stepsInView>} steps
 * @param {Scale} x
 * @param {Scale} y
 */
export function stepPath(steps, x, y) {
  return steps
    .map(({ start, end, value }, index) => {
      if (Number.isNaN(value)) return "";
      const joined = index > 0 && !Number.isNaN(steps[index - 1].value);
      return `${joined ? "V" : `M${snap(x(start))} `}${snap(y(value))}H${snap(x(end))}`;
    })
    .join("");
}

/**
 * @param {Surface} surface
 * @param {RatesPlot} plot
 * @returns {Drawing}
 */
export function drawRates(surface, plot) {
  const { svg } = surface;
  const { x, width, timeAt } = timeScale(surface);
  const pitch = 164;
  const keys = plot.panels[0].series.map((series) => ({ ...series.key, style: "line" }));
  const top = addLegend(surface, keys.length > 1 ? keys : []);
  const shown = plot.panels.map((panel) => panel.series.map((series) => stepsInView(surface, series, 6)));

  plot.panels.forEach((panel, index) => {
    const box = { left: TIME_LEFT, top: top + index * pitch + 44, width, height: pitch - 58 };
    const ceiling = largestOf([panel.peak, ...shown[index].flat().map((step) => step.value || 0)]);
    const y = linearScale(0, ceiling, box.top + box.height, box.top);
    addText(svg, 0, box.top - 30, panel.title, "title");
    addValueGrid(svg, box, y, roundTicks(0, ceiling, 4));
    if (panel.peak_label !== "") {
      addMark(svg, "path", {
        d: `M${box.left} ${snap(y(panel.peak))}h${width}`,
        class: "dashes",
        style: stroked("soft"),
      });
      addText(svg, box.left + width, box.top - 11, panel.peak_label, "soft end");
    }
    panel.series.forEach((series, run) => {
      addMark(svg, "path", {
        d: stepPath(shown[index][run], x, y),
        class: "line thin",
        style: stroked(series.key.tone),
      });
    });
  });

  /** @type {Drawing["tipAt"]} */
  const tipAt = (pointerX, pointerY) => {
    const index = Math.floor((pointerY - top) / pitch);
    const time = timeAt(pointerX);
    if (!plot.panels[index] || time < surface.from) return "";
    const lines = shown[index].map((steps, run) => {
      const step = steps.find((each) => each.start <= time && time < each.end);
      return `${keys[run].label}: ${step && !Number.isNaN(step.value) ? numberText(step.value) : "none"}`;
    });
    return [`${plot.panels[index].title} at ${numberText(time)} us`, ...lines].join("\n");
  };
  return { height: addTimeAxis(surface, top + plot.panels.length * pitch - 6), tipAt };
}
