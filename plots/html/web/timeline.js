// Cores and pipes over time, one panel for each run.
import { addKeptStrip } from "./kept_part.js";
import { addLane, binShares, chosenLanes, exactStretch, segmentsOf } from "./lanes.js";
import { MESSAGE_KEYS, addMessageArrows, messageStory, messagesOf } from "./messages.js";
import { numberText } from "./scales.js";
import { addLegend, addLines, addMark, addText, filled, rectanglePath } from "./svg.js";
import { TIME_LEFT, addFinishLine, addTimeAxis, timeScale } from "./time_axis.js";

/** @typedef {{panel: TimelinePanel, lane: TimelineLane, top: number, height: number}} PlacedLane */

/**
 * @param {TimelinePlot} plot
 * @returns {Menu[]}
 */
export function timelineMenus(plot) {
  const lanes = plot.panels.flatMap((panel) => panel.lanes).filter((lane) => lane.group >= 0);
  const groups = [...new Set(lanes.map((lane) => lane.group))].sort((a, b) => a - b);
  const kept = lanes.every((lane) => lane.exact) ? [] : ["those kept"];
  const cores = ["all", ...kept, "first and slowest", "slowest", ...groups.map(String)];
  return [
    { name: "Cores", options: groups.length > 1 ? cores : [], initial: cores[kept[0] || lanes.length > 24 ? 1 : 0] },
    { name: "Pipes", options: ["all", ...new Set(lanes.map((lane) => lane.pipe))], initial: "all" },
  ];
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
    if (index === 0 || placed[index - 1].lane.core !== lane.core)
      addText(svg, 0, top + height / 2, lane.core, height < 14 ? "small" : "");
    addText(svg, TIME_LEFT - 8, top + height / 2, lane.pipe, "soft small end");
    addLane(surface, panel, lane, { top, height, activities: keys.length, paths, names });
  });
  for (const [activity, d] of [...paths].sort((a, b) => b[0] - a[0]))
    addMark(shapes, "path", { d, style: filled(keys[activity].tone) });
}

/**
 * @param {PlacedLane} placed
 * @param {number} time
 * @param {Key[]} keys
 */
function laneTip({ panel, lane }, time, keys) {
  const heading = `${lane.core} ${lane.pipe}`;
  const exact = exactStretch(panel, lane);
  if (time > panel.duration) return "";
  if (time < exact.from || time >= exact.to) {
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
  const chosen = plot.panels.map((panel) => chosenLanes(panel, choices));
  const height = chosen.flat().length > 44 ? 11 : 18;
  const hasMessages = plot.panels.some((panel) => panel.messages.length > 0);
  let y = addLegend(surface, [...plot.keys.filter((_, kind) => occurs(kind)), ...(hasMessages ? MESSAGE_KEYS : [])]);
  y += addKeptStrip(surface, plot, y);

  const panels = plot.panels.map((panel, run) => {
    const top = (y += 24 + addLines(svg, 0, y + 10, panel.title, "title", width));
    const placed = chosen[run].map((lane, index) => {
      const newCore = index > 0 && choices.Pipes === "all" && chosen[run][index - 1].core !== lane.core;
      y += height + 2 + (newCore ? 8 : 0);
      return { panel, lane, top: y - height - 2, height };
    });
    addLanes(surface, panel, placed, plot.keys);
    addFinishLine(surface, panel.duration, top - 2, y);
    const middles = new Map(placed.map((each) => [each.lane, each.top + height / 2]));
    const findMessage = addMessageArrows(surface, messagesOf(panel, run), middles);
    y = addTimeAxis(surface, y + 4) + 4;
    return { placed, findMessage };
  });

  const everyLane = panels.flatMap(({ placed }) => placed);
  const messageAt = (/** @type {number} */ pointerX, /** @type {number} */ pointerY) =>
    panels.map(({ findMessage }) => findMessage(pointerX, pointerY)).find(Boolean);
  /** @type {Drawing["tipAt"]} */
  const tipAt = (pointerX, pointerY) => {
    const message = messageAt(pointerX, pointerY);
    if (message) return `A message; click to follow it.\n${messageStory(message).replace(/ \(/g, "\n(")}`;
    const lane = everyLane.find(({ top }) => pointerY >= top && pointerY < top + height + 2);
    return lane && pointerX >= TIME_LEFT ? laneTip(lane, timeScale(surface).timeAt(pointerX), plot.keys) : "";
  };
  return { height: y, tipAt, messageAt: (pointerX, pointerY) => messageAt(pointerX, pointerY)?.id };
}
