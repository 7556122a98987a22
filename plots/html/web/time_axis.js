// The time axis that several charts share, and the gestures that move it.
import { linearScale, numberText, roundTicks, uncrowdedTicks } from "./scales.js";
import { addMark, addText, textWidth } from "./svg.js";

export const TIME_LEFT = 104;
const TIME_RIGHT = 4;
const SHORTEST_VIEW = 0.02;

/** What one chart has in view. Charts may open on different stretches, but a move in one brings the others along. */
export class TimeWindow {
  /**
   * @param {number} duration
   * @param {TimeWindow[]} linked It joins these.
   * @param {() => void} onMove
   */
  constructor(duration, linked, onMove) {
    this.duration = duration;
    this.from = 0;
    this.to = duration;
    this.linked = linked;
    this.onMove = onMove;
    linked.push(this);
  }

  /**
   * Moves this window alone.
   * @param {number} from
   * @param {number} to
   */
  place(from, to) {
    const span = Math.min(this.duration, Math.max(SHORTEST_VIEW, to - from));
    this.from = Math.min(this.duration - span, Math.max(0, from));
    this.to = this.from + span;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    for (const view of this.linked) {
      view.place(from, to);
      view.onMove();
    }
  }

  /** @param {number} factor Above 1 to zoom in. */
  zoom(factor, centre = (this.from + this.to) / 2) {
    if (factor > 1 && this.to - this.from <= SHORTEST_VIEW * 1.001) return;
    this.show(centre - (centre - this.from) / factor, centre + (this.to - centre) / factor);
  }

  /** @param {number} share Of the width in view. */
  pan(share) {
    const shift = share * (this.to - this.from);
    this.show(this.from + shift, this.to + shift);
  }

  reset() {
    this.show(0, this.duration);
  }
}

/**
 * `x` places a time, and holds it inside the plot. `timeAt` is its inverse.
 * @param {{width: number, from: number, to: number}} view
 */
export function timeScale({ width, from, to }) {
  const right = width - TIME_RIGHT;
  const free = linearScale(from, to, TIME_LEFT, right);
  return {
    width: right - TIME_LEFT,
    x: (/** @type {number} */ time) => Math.min(right, Math.max(TIME_LEFT, free(time))),
    timeAt: linearScale(TIME_LEFT, right, from, to),
  };
}

/**
 * Draws the axis with its line at `y`, and returns the height below it.
 * @param {Surface} surface
 * @param {number} y
 */
export function addTimeAxis(surface, y) {
  const { svg, from, to } = surface;
  const { x, width } = timeScale(surface);
  addMark(svg, "line", { x1: TIME_LEFT, x2: TIME_LEFT + width, y1: y, y2: y, class: "axis" });
  const label = (/** @type {number} */ tick) => numberText(tick, 10);
  const middle = (/** @type {number} */ tick) => Math.min(x(tick), surface.width - textWidth(label(tick)) / 2);
  for (const tick of uncrowdedTicks(roundTicks(from, to, Math.max(5, width / 80)), middle, label)) {
    addMark(svg, "line", { x1: x(tick), x2: x(tick), y1: y, y2: y + 4, class: "axis" });
    addText(svg, middle(tick), y + 14, label(tick), "soft middle tick");
  }
  addText(svg, 0, y + 14, "time (us)", "soft");
  return y + 26;
}

/**
 * Marks where a run ends.
 * @param {Surface} surface
 * @param {number} duration
 * @param {number} top
 * @param {number} bottom
 */
export function addFinishLine(surface, duration, top, bottom) {
  if (duration < surface.from || duration > surface.to * (1 + 1e-9)) return;
  const x = timeScale(surface).x(duration);
  addMark(surface.svg, "line", { x1: x, x2: x, y1: top, y2: bottom, class: "finish" });
}

/**
 * Drag to zoom to a stretch, Ctrl and the wheel to zoom, Shift and the wheel to move, double-click to see all.
 * A click without a drag becomes a "pick" event, with the point as its detail.
 * @param {HTMLElement} area
 * @param {TimeWindow} view
 */
export function attachZoomGestures(area, view) {
  const band = area.appendChild(document.createElement("div"));
  band.className = "band";
  const placeOf = (/** @type {MouseEvent} */ event) => event.clientX - area.getBoundingClientRect().left;
  const timeAt = (/** @type {number} */ x) =>
    timeScale({ width: area.clientWidth, from: view.from, to: view.to }).timeAt(x);
  let start = NaN;
  const stretchTo = (/** @type {MouseEvent} */ event) => [start, placeOf(event)].sort((a, b) => a - b);
  const stop = () => {
    start = NaN;
    band.style.width = "0";
  };

  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = placeOf(event);
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    if (Number.isNaN(start)) return;
    const [left, right] = stretchTo(event);
    Object.assign(band.style, { left: `${left}px`, width: `${right - left}px` });
  });
  area.addEventListener("pointerup", (event) => {
    const [left, right] = stretchTo(event);
    stop();
    if (right - left > 5) view.show(Math.max(view.from, timeAt(left)), Math.min(view.to, timeAt(right)));
    const detail = { x: left, y: event.clientY - area.getBoundingClientRect().top };
    if (right - left <= 5) area.dispatchEvent(new CustomEvent("pick", { detail }));
  });
  area.addEventListener("pointercancel", stop);
  area.addEventListener("dblclick", () => view.reset());
  area.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey) {
        view.zoom(Math.exp(-event.deltaY / 200), timeAt(placeOf(event)));
      } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        view.pan((event.deltaX || event.deltaY) / area.clientWidth);
      } else {
        return;
      }
      event.preventDefault();
    },
    { passive: false },
  );
}
