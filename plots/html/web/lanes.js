// One lane of the timeline: its instructions one by one where they fit, and otherwise each activity's share.
import { addText, extendPath, rectanglePath, snap, textWidth } from "./svg.js";
import { TIME_LEFT, timeScale } from "./time_axis.js";

/** @typedef {{start: number, end: number, label: TimelinePanel["labels"][number]}} Segment */

const COLUMN_PIXELS = 3;
const BIN_LEVELS = 63;
/** @type {WeakMap<TimelineLane, Segment[]>} */
const unpackedLanes = new WeakMap();

/**
 * @param {TimelinePanel} panel
 * @param {TimelineLane} lane
 */
export function segmentsOf(panel, lane) {
  let segments = unpackedLanes.get(lane);
  if (segments) return segments;
  segments = [];
  for (let at = 0, time = 0; at < lane.segments.length; at += 3) {
    const start = time + lane.segments[at];
    time = start + lane.segments[at + 1];
    segments.push({ start: start / 1000, end: time / 1000, label: panel.labels[lane.segments[at + 2]] });
  }
  unpackedLanes.set(lane, segments);
  return segments;
}

/**
 * @param {TimelinePanel} panel
 * @param {TimelineLane} lane
 * @param {Record<string, string>} choices
 */
export function isCoreChosen(panel, lane, choices) {
  const names = ["all", String(lane.group)];
  if (lane.exact) names.push("those kept");
  if (lane.group === panel.lanes.find((each) => each.group >= 0)?.group) names.push("first and slowest");
  if (lane.group === panel.slowest_group) names.push("first and slowest", "slowest");
  return names.includes(choices.Cores);
}

/**
 * @param {TimelinePanel} panel
 * @param {Record<string, string>} choices
 */
export function chosenLanes(panel, choices) {
  return panel.lanes.filter(
    (lane) => lane.group < 0 || (isCoreChosen(panel, lane, choices) && ["all", lane.pipe].includes(choices.Pipes)),
  );
}

/**
 * The stretch for which the lane has single instructions. It is empty for a core that was not kept.
 * @param {TimelinePanel} panel
 * @param {TimelineLane} lane
 */
export function exactStretch(panel, lane) {
  if (lane.group < 0) return { from: 0, to: panel.duration };
  return lane.exact ? { from: panel.exact_from, to: Math.max(panel.exact_from, panel.exact_to) } : { from: 0, to: 0 };
}

/**
 * Each activity's share of one bin.
 * @param {TimelineLane} lane
 * @param {number} bin
 */
export function binShares(lane, bin) {
  return lane.bins.map((levels) => (levels.charCodeAt(bin) - "?".charCodeAt(0) || 0) / BIN_LEVELS);
}

/**
 * Sums stretches of time into narrow columns, and stacks the activities in each.
 */
class ShareColumns {
  /**
   * @param {Surface} surface
   * @param {number} activities
   */
  constructor(surface, activities) {
    const { width } = timeScale(surface);
    this.count = Math.max(1, Math.floor(width / COLUMN_PIXELS));
    this.pixels = width / this.count;
    this.from = surface.from;
    this.span = (surface.to - surface.from) / this.count;
    this.shares = Array.from({ length: activities }, () => new Float64Array(this.count));
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {number} activity
   */
  add(start, end, activity, weight = 1) {
    if (end <= start) return;
    const [first, last] = [(start - this.from) / this.span, Math.min(this.count, (end - this.from) / this.span)];
    for (let column = Math.max(0, Math.floor(first)); column < last; column++) {
      this.shares[activity][column] += weight * (Math.min(last, column + 1) - Math.max(first, column));
    }
  }

  /**
   * Each activity's outline includes those before it, so the paths must be painted from the last to the first.
   * @param {Map<number, string>} paths
   * @param {number} top
   * @param {number} height
   */
  stack(paths, top, height) {
    const totals = new Float64Array(this.count);
    this.shares.forEach((shares, activity) => {
      if (shares.every((share) => share === 0)) return;
      let d = `M${TIME_LEFT} ${snap(top + height)}`;
      let level = 0;
      shares.forEach((share, column) => {
        totals[column] += share;
        const next = Math.round(2 * height * Math.min(1, totals[column])) / 2;
        if (next !== level) d += `H${snap(TIME_LEFT + column * this.pixels)}V${snap(top + height - next)}`;
        level = next;
      });
      extendPath(paths, activity, `${d}H${snap(TIME_LEFT + this.count * this.pixels)}V${snap(top + height)}z`);
    });
  }
}

/**
 * Adds the lane's shapes to one path for each activity, and its names to `names`.
 * @param {Surface} surface
 * @param {TimelinePanel} panel
 * @param {TimelineLane} lane
 * @param {{top: number, height: number, activities: number, paths: Map<number, string>, names: Element}} target
 */
export function addLane(surface, panel, lane, { top, height, activities, paths, names }) {
  const { x } = timeScale(surface);
  const exact = exactStretch(panel, lane);
  const [from, to] = [Math.max(surface.from, exact.from), Math.min(surface.to, exact.to)];
  const visible = segmentsOf(panel, lane)
    .filter((each) => from < to && each.end > from && each.start < to)
    .map(({ start, end, label }) => ({ start: Math.max(start, from), end: Math.min(end, to), label }));
  const columns = new ShareColumns(surface, activities);
  const fitOneByOne = visible.length < (x(to) - x(from)) / 2;
  for (const { start, end, label } of visible) {
    if (!fitOneByOne) {
      columns.add(start, end, label.activity);
      continue;
    }
    const length = x(end) - x(start);
    const drawnLength = Math.max(0.4, length - Math.min(0.7, length / 4));
    extendPath(paths, label.activity, rectanglePath(x(start), top, drawnLength, height));
    if (label.activity === 0 && height >= 14 && length > 30 && textWidth(label.name) + 8 < length) {
      addText(names, x(start) + length / 2, top + height / 2, label.name, "middle on-tone");
    }
  }
  const step = panel.bin_width;
  for (let bin = Math.floor(surface.from / step); bin * step < Math.min(surface.to, panel.duration); bin++) {
    const [start, end] = [bin * step, (bin + 1) * step];
    if (start >= exact.from && end <= exact.to) continue;
    binShares(lane, bin).forEach((share, activity) => {
      columns.add(start, Math.min(end, exact.from), activity, share);
      columns.add(Math.max(start, exact.to), end, activity, share);
    });
  }
  columns.stack(paths, top, height);
}
