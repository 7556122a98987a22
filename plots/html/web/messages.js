// KFC messages on the timeline: their arrows, and following one from its post to its result.
import { addButton, addElement } from "./controls.js";
import { isCoreChosen } from "./lanes.js";
import { numberText } from "./scales.js";
import { addMark, addText, extendPath, snap, stroked } from "./svg.js";
import { timeScale } from "./time_axis.js";

/**
 * A message's stops are its post and its reading, and then, if it has a result, the signal and its arrival.
 * @typedef {{lane: TimelineLane, time: number}} Stop
 * @typedef {{id: string, stops: Stop[]}} Message
 * @typedef {{x1: number, y1: number, x2: number, y2: number, ends: boolean}} Leg
 */

const ARROW_SPACING = 10;
const PICKING_DISTANCE = 5;
/** @type {WeakMap<TimelinePanel, Message[]>} */
const unpackedMessages = new WeakMap();

export const MESSAGE_KEYS = [
  { label: "a message, from post to reading", tone: "ink", style: "arrow" },
  { label: "its result", tone: "ink", style: "dashes" },
];

/**
 * @param {TimelinePanel} panel
 * @param {number} run
 */
export function messagesOf(panel, run) {
  const messages =
    unpackedMessages.get(panel) ||
    Array.from({ length: panel.messages.length / 8 }, (_, index) => ({
      id: `${run}:${index}`,
      stops: [0, 2, 4, 6]
        .map((at) => ({ lane: panel.lanes[panel.messages[8 * index + at]], time: panel.messages[8 * index + at + 1] }))
        .filter(({ lane }) => lane)
        .map(({ lane, time }) => ({ lane, time: time / 1000 })),
    }));
  unpackedMessages.set(panel, messages);
  return messages;
}

/** @param {Message} message */
export function messageStory({ stops: [posted, read, signalled, seen] }) {
  const between = (/** @type {Stop} */ first, /** @type {Stop} */ second) =>
    `${numberText(second.time - first.time, 3)} us`;
  const start =
    `(1) ${posted.lane.core} posts it at ${numberText(posted.time, 7)} us. ` +
    `(2) ${read.lane.core} finds it ${between(posted, read)} later.`;
  if (!seen) return `${start} No result follows it here: it asks for none, or the poster's next message does.`;
  return (
    `${start} (3) It signals the result after ${between(read, signalled)} more. ` +
    `(4) ${seen.lane.core} takes it ${between(posted, seen)} after the post.`
  );
}

/**
 * The part in view of the line between two stops, if there is one.
 * @param {Surface} surface
 * @param {Map<TimelineLane, number>} middles
 * @param {Stop | undefined} start
 * @param {Stop | undefined} end
 * @returns {Leg | undefined}
 */
function legInView(surface, middles, start, end) {
  if (!start || !end || end.time < surface.from || start.time > surface.to) return undefined;
  const [first, last] = [middles.get(start.lane), middles.get(end.lane)];
  if (first === undefined || last === undefined) return undefined;
  const { x } = timeScale(surface);
  const yAt = (/** @type {number} */ time) => first + ((last - first) * (time - start.time)) / (end.time - start.time);
  const ends = end.time <= surface.to;
  const y1 = start.time < surface.from ? yAt(surface.from) : first;
  return { x1: x(start.time), y1, x2: x(end.time), y2: ends ? last : yAt(surface.to), ends };
}

/** @param {Leg} leg */
function linePath({ x1, y1, x2, y2 }) {
  return `M${snap(x1)} ${snap(y1)}L${snap(x2)} ${snap(y2)}`;
}

/** @param {Leg} leg */
function headPath({ x1, y1, x2, y2, ends }) {
  const angle = Math.atan2(y1 - y2, x1 - x2);
  const barb = (/** @type {number} */ turn) =>
    `M${snap(x2)} ${snap(y2)}l${snap(6 * Math.cos(angle + turn))} ${snap(6 * Math.sin(angle + turn))}`;
  return ends ? barb(0.4) + barb(-0.4) : "";
}

/**
 * @param {Leg} leg
 * @param {number} x
 * @param {number} y
 */
function distanceFrom({ x1, y1, x2, y2 }, x, y) {
  const [across, down] = [x2 - x1, y2 - y1];
  const along = Math.min(1, Math.max(0, ((x - x1) * across + (y - y1) * down) / (across ** 2 + down ** 2 || 1)));
  return Math.hypot(x - x1 - along * across, y - y1 - along * down);
}

/**
 * @param {Surface} surface
 * @param {Map<TimelineLane, number>} middles
 * @param {Message} message
 */
function addFollowedMessage(surface, middles, { stops }) {
  const legs = stops.flatMap((stop, index) => legInView(surface, middles, stop, stops[index + 1]) || []);
  const d = legs.map(linePath).join("");
  for (const style of ["followed-edge", "followed"]) addMark(surface.svg, "path", { d, class: style });
  stops.forEach(({ lane, time }, index) => {
    const [x, y] = [timeScale(surface).x(time), middles.get(lane)];
    if (y === undefined || time < surface.from || time > surface.to) return;
    addMark(surface.svg, "circle", { cx: x, cy: y, r: 8, class: "dot stop" });
    addText(surface.svg, x, y, String(index + 1), "middle on-tone");
  });
}

/**
 * Where arrows between two lanes crowd, only some are drawn. Returns what finds the message at a point.
 * @param {Surface} surface
 * @param {Message[]} messages
 * @param {Map<TimelineLane, number>} middles The height of each lane that is shown.
 */
export function addMessageArrows(surface, messages, middles) {
  /** @type {{leg: Leg, message: Message}[]} */
  const drawn = [];
  /** @type {Map<string, string>} */
  const paths = new Map();
  /** @type {Map<string, Leg>} */
  const latest = new Map();
  for (const message of messages) {
    for (const [style, start] of Object.entries({ arrow: 0, dashes: 2 })) {
      const leg = legInView(surface, middles, message.stops[start], message.stops[start + 1]);
      if (!leg) continue;
      const route = `${message.stops[0].lane.core} ${style}`;
      const last = latest.get(route);
      if (last && leg.x1 - last.x1 < ARROW_SPACING && leg.x2 - last.x2 < ARROW_SPACING) continue;
      latest.set(route, leg);
      drawn.push({ leg, message });
      extendPath(paths, style, linePath(leg));
      extendPath(paths, "arrow", headPath(leg));
    }
  }
  const followed = messages.find((message) => message.id === surface.choices.Message);
  const faint = followed || drawn.length > 20 * latest.size;
  const group = addMark(surface.svg, "g", { class: faint ? "messages faint" : "messages" });
  for (const [style, d] of paths) addMark(group, "path", { d, class: style, style: stroked("ink") });
  if (followed) addFollowedMessage(surface, middles, followed);

  return (/** @type {number} */ x, /** @type {number} */ y) =>
    drawn
      .filter(({ leg }) => distanceFrom(leg, x, y) < PICKING_DISTANCE)
      .sort((a, b) => distanceFrom(a.leg, x, y) - distanceFrom(b.leg, x, y))[0]?.message;
}

/**
 * @param {import("./main.js").LiveChart} live
 * @param {TimelinePlot} plot
 */
export function attachMessageFollowing(live, plot) {
  const { view, choices, area } = live;
  const all = plot.panels.flatMap(messagesOf);
  if (all.length === 0) return;
  const notice = live.addNotice();
  const story = addElement(notice, "p", "story");
  const shown = () =>
    plot.panels.flatMap((panel, run) =>
      messagesOf(panel, run).filter(({ stops }) => isCoreChosen(panel, stops[0].lane, choices)),
    );
  const step = (/** @type {number} */ by) => {
    const messages = shown();
    if (messages.length === 0) return;
    const current = messages.findIndex((message) => message.id === choices.Message);
    const firstInView = Math.max(0, messages.findIndex(({ stops }) => stops[0].time >= view.from));
    const { id, stops } = messages[current < 0 ? firstInView : (current + by + messages.length) % messages.length];
    choices.Message = id;
    const [from, to] = [stops[0].time, stops[stops.length - 1].time];
    const margin = Math.max(0.2, (to - from) / 10);
    view.show(from - margin, to + margin);
  };
  const buttons = addElement(notice, "span", "group");
  addButton(buttons, "‹ Previous", "Follow the previous message", () => step(-1));
  addButton(buttons, "Next ›", "Follow the next message", () => step(1));

  const follow = (id = "") => {
    if (id === (choices.Message || "")) return;
    choices.Message = id;
    live.drawSoon();
  };
  area.addEventListener("pick", (event) => {
    const { x, y } = /** @type {CustomEvent} */ (event).detail;
    follow(live.drawing.messageAt?.(x, y));
  });
  addEventListener("keydown", (event) => event.key === "Escape" && follow());
  live.afterDrawing.push(() => {
    const messages = shown();
    const index = messages.findIndex((message) => message.id === choices.Message);
    story.textContent =
      index < 0
        ? "To follow a message from its post to its result, click its arrow or step through them. Where arrows " +
          "crowd, only some are drawn until you zoom in."
        : `Message ${index + 1} of ${messages.length} on these cores: ${messageStory(messages[index])}`;
  });
}
