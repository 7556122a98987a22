// Cores and pipes over time, one panel for each run.
import { addLane, binShares, isExactInView, segmentsOf } from "./lanes.js";
import { numberText } from "./scales.js";
import { addLegend, addMark, addText, filled, rectanglePath, snap, stroked } from "./svg.js";
import { TIME_LEFT, addFinishLine, addTimeAxis, timeScale } from "./time_axis.js";

/** @typedef {{panel: TimelinePanel, lane: TimelineLane, top: number, height: number}} PlacedLane */

const MOST_ARROWS = 300;

/**
 * @param {TimelinePlot} plot
 * @returns {Menu[]}
 */
export function timelineMenus(plot) {
  const lanes = plot.panels.flatMap((panel) => panel.lanes);
  const groups = [...new Set(lanes.map((lane) => lane.group))].sort((a, b) => a - b);
  const cores = ["all", "first and slowest", "slowest", ...groups.map(String)];
  return [
    { name: "Cores", options: groups.length > 1 ? cores : [], initial: lanes.length > 24 ? cores[1] : cores[0] },
    { name: "Pipes", options: ["all", ...new Set(lanes.map((lane) => lane.pipe))], initial: "all" },
  ];
}

/**
 * @param {TimelinePanel} panel
 * @param {TimelineLane} lane
 * @param {Record<string, string>} choices
 */
function isLaneChosen(panel, lane, choices) {
  const names = ["all", String(lane.group)];
  if (lane.group === panel.lanes[0].group) names.push("first and slowest");
  if (lane.group === panel.slowest_group) names.push("first and slowest", "slowest");
  return names.includes(choices.Cores) && (choices.Pipes === "all" || choices.Pipes === lane.pipe);
}

/**
 * @param {Surface} surface
 * @param {TimelinePanel} panel
 * @param {PlacedLane[]} placed
 */
function addMessageArrows(surface, panel, placed) {
  const { x } = timeScale(surface);
  const middles = new Map(placed.map(({ lane, top, height }) => [lane, top + height / 2]));
  const arrows = [];
  for (let at = 0; at < panel.arrows.length; at += 4) {
    const [sender, sent, receiver, received] = panel.arrows.slice(at, at + 4);
    const [y1, y2] = [middles.get(panel.lanes[sender]), middles.get(panel.lanes[receiver])];
    if (y1 === undefined || y2 === undefined || sent / 1000 < surface.from || received / 1000 > surface.to) continue;
    const [x1, x2] = [x(sent / 1000), x(received / 1000)];
    const angle = Math.atan2(y1 - y2, x1 - x2);
    const barb = (/** @type {number} */ turn) =>
      `M${snap(x2)} ${y2}l${snap(6 * Math.cos(angle + turn))} ${snap(6 * Math.sin(angle + turn))}`;
    arrows.push(`M${snap(x1)} ${y1}L${snap(x2)} ${y2}${barb(0.4)}${barb(-0.4)}`);
  }
  if (arrows.length > 0 && arrows.length <= MOST_ARROWS)
    addMark(surface.svg, "path", { d: arrows.join(""), class: "arrow", style: stroked("ink") });
}

/**
 * @param {Surface} surface
 * @param {TimelinePanel} panel
 * @param {PlacedLane[]} placed
 * @param {Key[]} keys
 */
function addLanes(surface, panel, placed, keys) {
  const { svg } = surface;
  const length = timeScale(surface).x(panel.duration) - TIME_LEFT;
  addMark(svg, "path", {
    d: placed.map(({ top, height }) => rectanglePath(TIME_LEFT, top, length, height)).join(""),
    style: filled("track"),
  });
  const shapes = addMark(svg, "g", { class: "lanes" });
  const names = addMark(svg, "g", {});
  /** @type {Map<number, string>} */
  const paths = new Map();
  placed.forEach(({ lane, top, height }, index) => {
    if (index === 0 || placed[index - 1].lane.core !== lane.core) addText(svg, 0, top + height / 2, lane.core);
    addText(svg, TIME_LEFT - 8, top + height / 2, lane.pipe, "soft small end");
    addLane(surface, panel, lane, { top, height, activities: keys.length, paths, names });
  });
  for (const [activity, d] of [...paths].sort((a, b) => b[0] - a[0]))
    addMark(shapes, "path", { d, style: filled(keys[activity].tone) });
}

/**
 * @param {Surface} surface
 * @param {PlacedLane} placed
 * @param {number} time
 * @param {Key[]} keys
 */
function laneTip(surface, { panel, lane }, time, keys) {
  const heading = `${lane.core} ${lane.pipe}`;
  if (!isExactInView(surface, panel, lane)) {
    const shares = binShares(lane, Math.floor(time / panel.bin_width));
    const lines = shares.flatMap((share, activity) =>
      share > 0 ? [`${Math.round(100 * share)}% ${keys[activity].label}`] : [],
    );
    return [`${heading} around ${numberText(time)} us`, ...lines].join("\n");
  }
  const segment = segmentsOf(panel, lane).find((each) => each.start <= time && time < each.end);
  if (!segment) return "";
  const { start, end, label } = segment;
  const length = numberText(1000 * (end - start));
  const timing = `${keys[label.activity].label} for ${length} ns from ${numberText(start, 8)} us`;
  return [`${heading}: ${label.name}`, label.detail, timing].filter(Boolean).join("\n");
}

/**
 * @param {Surface} surface
 * @param {TimelinePlot} plot
 * @returns {Drawing}
 */
export function drawTimeline(surface, plot) {
  const { svg, width, choices } = surface;
  const occurs = (/** @type {number} */ activity) =>
    plot.panels.some(
      (panel) =>
        panel.labels.some((label) => label.activity === activity) || panel.lanes.some((lane) => lane.bins[activity]),
    );
  const chosen = plot.panels.map((panel) => panel.lanes.filter((lane) => isLaneChosen(panel, lane, choices)));
  const height = chosen.flat().length > 44 ? 10 : 16;
  let y = addLegend(
    surface,
    plot.keys.filter((_, activity) => occurs(activity)),
  );

  const everyLane = plot.panels.flatMap((panel, run) => {
    const binned = chosen[run].some((lane) => !isExactInView(surface, panel, lane));
    addText(svg, 0, y + 10, panel.title, "title", binned ? width / 2 : width);
    if (binned) {
      const kept = `from ${numberText(panel.exact_from, 3)} to ${numberText(panel.exact_to, 3)} us`;
      const note = `means over ${numberText(panel.bin_width, 2)} us; instructions are kept ${kept}`;
      addText(svg, width, y + 10, note, "soft end", width / 2);
    }
    const top = (y += 24);
    const placed = chosen[run].map((lane, index) => {
      const newCore = index > 0 && choices.Pipes === "all" && chosen[run][index - 1].core !== lane.core;
      y += height + 2 + (newCore ? 8 : 0);
      return { panel, lane, top: y - height - 2, height };
    });
    addLanes(surface, panel, placed, plot.keys);
    addMessageArrows(surface, panel, placed);
    addFinishLine(surface, panel.duration, top - 2, y);
    y = addTimeAxis(surface, y + 4) + 4;
    return placed;
  });

  /** @type {Drawing["tipAt"]} */
  const tipAt = (pointerX, pointerY) => {
    const placed = everyLane.find(({ top }) => pointerY >= top && pointerY < top + height + 2);
    return placed && pointerX >= TIME_LEFT
      ? laneTip(surface, placed, timeScale(surface).timeAt(pointerX), plot.keys)
      : "";
  };
  return { height: y, tipAt };
}
