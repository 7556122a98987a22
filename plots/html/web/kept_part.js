// A page holds single instructions for only a part of a long run. This shows which, and how to get another.
import { addButton, addElement } from "./controls.js";
import { chosenLanes } from "./lanes.js";
import { largestOf, linearScale, numberText, smallestOf } from "./scales.js";
import { addMark, addText, filled } from "./svg.js";
import { TIME_LEFT, timeScale } from "./time_axis.js";

/**
 * The stretch that every run has instructions for.
 * @param {TimelinePlot} plot
 */
function keptStretch({ panels }) {
  const duration = largestOf(panels.map((panel) => panel.duration));
  const from = largestOf(panels.map((panel) => panel.exact_from));
  const to = smallestOf(panels.map((panel) => (panel.exact_to < panel.duration ? panel.exact_to : duration)));
  return { from, to: Math.max(from, to), duration, isPart: from > 0 || to < duration };
}

/**
 * Draws the whole run as a strip, with what was kept and what is in view. Returns the height that it takes.
 * @param {Surface} surface
 * @param {TimelinePlot} plot
 * @param {number} top
 */
export function addKeptStrip(surface, plot, top) {
  const kept = keptStretch(plot);
  if (!kept.isPart) return 0;
  const x = linearScale(0, kept.duration, TIME_LEFT, TIME_LEFT + timeScale(surface).width);
  /** @type {[{from: number, to: number}, Record<string, string>][]} */
  const bands = [
    [{ from: 0, to: kept.duration }, { style: filled("flags"), "data-tip": "Only means were kept" }],
    [kept, { style: filled("busy"), "data-tip": "Single instructions were kept" }],
    [surface, { class: "in-view" }],
  ];
  for (const [{ from, to }, look] of bands) {
    const [y, height] = look.class ? [top, 14] : [top + 4, 6];
    addMark(surface.svg, "rect", { x: x(from), y, width: Math.max(2, x(to) - x(from)), height, rx: 2, ...look });
  }
  addText(surface.svg, 0, top + 7, "whole run", "soft");
  return 24;
}

/**
 * The flags that keep what is in view, or if that was kept already, a stretch beside it.
 * @param {import("./main.js").LiveChart} live
 * @param {TimelinePlot} plot
 */
function flagsForAnotherPart({ view, choices }, plot) {
  const kept = keptStretch(plot);
  const lanes = plot.panels.flatMap((panel) => chosenLanes(panel, choices));
  const everyLane = plot.panels.flatMap((panel) => panel.lanes);
  const lacksCores = lanes.some((lane) => !lane.exact);
  const isKept = view.from >= kept.from - 1e-6 && view.to <= kept.to + 1e-6;
  const isWhole = view.to - view.from >= kept.duration;
  let { from, to } = view;
  if (kept.isPart && (isWhole || (isKept && !lacksCores))) {
    const span = kept.to - kept.from || kept.duration;
    [from, to] = kept.to < kept.duration ? [kept.to, kept.to + span] : [Math.max(0, kept.from - span), kept.from];
  }
  const flags = [];
  if (kept.isPart) {
    const digits = Math.max(0, 2 - Math.floor(Math.log10(to - from)));
    const start = Math.floor(from * 10 ** digits) / 10 ** digits;
    flags.push(`--trace-window ${start.toFixed(digits)}:${Math.min(to, kept.duration).toFixed(digits)}`);
  }
  const missing = everyLane.find((lane) => !lane.exact);
  if (missing) {
    const wanted = lacksCores || kept.isPart ? lanes : [missing];
    flags.push(`--trace-cores ${[...new Set(wanted.map((lane) => lane.group))].join(",")}`);
  }
  return flags.join(" ");
}

/**
 * Opens the timeline on what was kept.
 * @param {import("./main.js").LiveChart} live
 * @param {TimelinePlot} plot
 */
export function attachKeptPart(live, plot) {
  const kept = keptStretch(plot);
  const lanes = plot.panels.flatMap((panel) => panel.lanes);
  const groups = [...new Set(lanes.filter((lane) => lane.exact).map((lane) => lane.group))];
  const hasAllCores = lanes.every((lane) => lane.exact);
  if (hasAllCores && !kept.isPart) return;
  live.view.place(kept.from, kept.to);

  const cores = hasAllCores ? "" : ` for ${groups.length > 1 ? "cores" : "core"} ${groups.join(", ")}`;
  const times = ` from ${numberText(kept.from)} to ${numberText(kept.to)} us of ${numberText(kept.duration)}`;
  const notice = live.addNotice();
  addElement(notice, "p").textContent =
    `This page has single instructions${cores}${kept.isPart ? times : ""}: zoom in there to see them. Elsewhere it ` +
    `has means over ${numberText(largestOf(plot.panels.map((panel) => panel.bin_width)), 2)} us. ` +
    "For another part, bring it into view and run again with these flags.";
  const flags = addElement(addElement(notice, "div", "code"), "pre");
  live.afterDrawing.push(() => (flags.textContent = flagsForAnotherPart(live, plot)));
  if (!kept.isPart) return;
  addButton(notice, "Show what was kept", "Show what was kept", () => live.view.show(kept.from, kept.to));
}
