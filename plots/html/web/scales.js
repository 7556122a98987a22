// From values to places, ticks, numbers and colours.
import { addLines, addMark, addText, textWidth } from "./svg.js";

/** @param {number[]} values */
export function sumOf(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

/** @param {number[]} values */
export function largestOf(values) {
  return values.reduce((most, value) => Math.max(most, value), -Infinity);
}

/** @param {number[]} values */
export function smallestOf(values) {
  return values.reduce((least, value) => Math.min(least, value), Infinity);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
export function linearScale(low, high, start, end) {
  return (value) => start + ((value - low) / (high - low || 1)) * (end - start);
}

/**
 * The round step that cuts `span` into about `count` parts.
 * @param {number} span
 * @param {number} count
 */
export function roundStep(span, count) {
  const rough = (span || 1) / Math.max(1, count);
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) || 10);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
export function roundTicks(low, high, count) {
  const step = roundStep(high - low, count);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

/** @param {number} value */
export function numberText(value, digits = 4) {
  return (value + 0).toLocaleString(
    "en-US",
    Math.abs(value) >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
  );
}

/**
 * Horizontal grid lines with their values.
 * @param {Element} svg
 * @param {Box} box
 * @param {Scale} y
 * @param {number[]} ticks
 */
export function addValueGrid(svg, box, y, ticks) {
  for (const tick of ticks) {
    addMark(svg, "line", { x1: box.left, x2: box.left + box.width, y1: y(tick), y2: y(tick), class: "grid" });
    addText(svg, box.left - 8, y(tick), numberText(tick), "soft end");
  }
}

/**
 * Every how many labels one can be shown when each has `room` pixels.
 * @param {string[]} labels
 * @param {number} room
 */
export function labelStride(labels, room) {
  return Math.max(1, Math.ceil((Math.min(140, largestOf(labels.map((label) => textWidth(label)))) + 8) / room));
}

/**
 * The ticks whose labels, centred on them, keep clear of one another.
 * @param {number[]} ticks
 * @param {Scale} place
 * @param {(tick: number) => string} label
 */
export function uncrowdedTicks(ticks, place, label) {
  const half = (/** @type {number} */ tick) => Math.min(140, textWidth(label(tick))) / 2 + 4;
  const isClear = (/** @type {number[]} */ some) =>
    some.slice(1).every((tick, index) => place(tick) - half(tick) >= place(some[index]) + half(some[index]));
  for (let stride = 1; ; stride++) {
    const some = ticks.filter((_, index) => index % stride === 0);
    if (isClear(some)) return some;
  }
}

// Viridis, by Nathaniel Smith and Stéfan van der Walt (CC0): even in lightness, and readable without colour vision.
const RAMP = [
  [68, 1, 84],
  [72, 40, 120],
  [62, 74, 137],
  [49, 104, 142],
  [38, 130, 142],
  [31, 158, 137],
  [53, 183, 121],
  [109, 205, 89],
  [180, 222, 44],
  [253, 231, 37],
];

/** @param {number} share From 0 to 1. */
export function rampColour(share) {
  // The darkest end is left out, because a dark page would swallow it.
  const place = 1 + Math.min(1, Math.max(0, share)) * (RAMP.length - 2);
  const below = Math.min(RAMP.length - 2, Math.floor(place));
  const channels = RAMP[below].map((low, channel) =>
    Math.round(low + (RAMP[below + 1][channel] - low) * (place - below)),
  );
  return `rgb(${channels.join(",")})`;
}

/**
 * The style of text that lies on rampColour(share).
 * @param {number} share
 */
export function rampTextStyle(share) {
  return share < 0.5 ? "middle on-dark" : "middle on-light";
}

/**
 * Draws the ramp as a legend at the top, and returns the middle of its right end.
 * @param {Surface} surface
 * @param {string} title
 * @param {string} low
 * @param {string} high
 */
export function addRampLegend({ svg, width }, title, low, high) {
  const steps = 24;
  const length = textWidth(low) + 5 * steps + textWidth(high) + 12;
  const below = 30 + addLines(svg, 0, 10, title, "", width);
  const [start, y] = textWidth(title) + 14 + length <= width ? [textWidth(title) + 14, 10] : [0, below];
  const left = start + textWidth(low) + 6;
  addText(svg, start, y, low, "soft");
  for (let step = 0; step < steps; step++) {
    const fill = rampColour(step / (steps - 1));
    addMark(svg, "rect", { x: left + 5 * step, y: y - 5, width: 5.5, height: 10, fill });
  }
  addText(svg, left + 5 * steps + 6, y, high, "soft");
  return { x: start + length, y };
}
