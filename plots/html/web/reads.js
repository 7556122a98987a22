// Which part of a tensor each core reads over time. Cores in lock step make upright stripes.
import { stepPath, stepsInView } from "./rates.js";
import { addRampLegend, linearScale, numberText, rampColour } from "./scales.js";
import { addLines, addMark, addText, extendPath, filled, rectanglePath, snap, textWidth } from "./svg.js";
import { TIME_LEFT, addFinishLine, addTimeAxis, timeScale } from "./time_axis.js";

const READ_COLOURS = 48;
const STALL_STRIP = 36;

/**
 * A read keeps its colour until the core's next one starts.
 * @param {number[]} reads
 */
function heldReads(reads) {
  return Array.from({ length: reads.length / 3 }, (_, index) => {
    const at = 3 * index;
    return {
      start: reads[at] / 1000,
      end: reads[at + 3 < reads.length ? at + 3 : at + 1] / 1000,
      position: reads[at + 2],
    };
  });
}

/**
 * @param {Surface} surface
 * @param {ReadsPanel} panel
 * @param {number} extent
 * @param {number} top
 * @param {number} pitch
 */
function addReadRows(surface, panel, extent, top, pitch) {
  const { x } = timeScale(surface);
  /** @type {Map<number, string>} */
  const paths = new Map();
  panel.cores.forEach((core, row) => {
    for (const { start, end, position } of heldReads(core.reads)) {
      if (end <= surface.from || start >= surface.to) continue;
      const colour = Math.floor((position / extent) * READ_COLOURS);
      extendPath(
        paths,
        colour,
        rectanglePath(x(start), top + row * pitch, x(end) - x(start), pitch > 4 ? pitch - 1 : pitch),
      );
    }
    const labelled =
      row === panel.cores.length - 1 ||
      (row % Math.ceil(36 / pitch) === 0 && (panel.cores.length - 1 - row) * pitch >= 15);
    if (labelled) addText(surface.svg, TIME_LEFT - 8, top + (row + 0.5) * pitch, core.name, "soft end");
  });
  for (const [colour, d] of paths)
    addMark(surface.svg, "path", { d, fill: rampColour(colour / (READ_COLOURS - 1)), class: "crisp" });
}

/**
 * @param {Surface} surface
 * @param {ReadsPanel} panel
 * @param {number} top
 */
function addStallStrip(surface, panel, top) {
  const { svg } = surface;
  const { x } = timeScale(surface);
  const bottom = top + STALL_STRIP;
  addMark(svg, "rect", {
    x: TIME_LEFT,
    y: top,
    width: x(panel.duration) - TIME_LEFT,
    height: STALL_STRIP,
    style: filled("track"),
  });
  addText(svg, TIME_LEFT - 8, top + 12, "cores stalled", "soft end");
  addText(svg, TIME_LEFT - 8, top + 27, `0 to ${panel.cores.length}`, "soft end");
  const steps = stepsInView(surface, panel.stalled, 4);
  if (steps.length === 0) return;
  const outline = stepPath(
    steps,
    (time) => x(Math.min(time, panel.duration)),
    linearScale(0, panel.cores.length, bottom, top),
  );
  addMark(svg, "path", {
    d: `${outline}V${bottom}H${snap(x(steps[0].start))}z`,
    style: filled(panel.stalled.key.tone),
  });
}

/**
 * @param {Surface} surface
 * @param {ReadsPlot} plot
 * @returns {Drawing}
 */
export function drawReads(surface, plot) {
  const { svg, width } = surface;
  const legendEnd = addRampLegend(surface, plot.position, "0", numberText(plot.extent));
  const stallKey = plot.panels[0].stalled.key;
  const fitsBeside = legendEnd.x + 50 + textWidth(stallKey.label) < width;
  const [keyX, keyY] = fitsBeside ? [legendEnd.x + 28, legendEnd.y] : [0, legendEnd.y + 20];
  addMark(svg, "rect", { x: keyX, y: keyY - 5, width: 10, height: 10, rx: 2, style: filled(stallKey.tone) });
  let bottom = keyY + addLines(svg, keyX + 17, keyY, stallKey.label, "", width - keyX - 17);

  const placed = plot.panels.map((panel) => {
    let top = bottom + 28;
    top += 18 + addLines(svg, 0, top, panel.title, "title", width);
    top += 18 + addLines(svg, 0, top, panel.note, "soft", width);
    const pitch = Math.max(1, Math.min(16, Math.floor(150 / panel.cores.length)));
    addReadRows(surface, panel, plot.extent, top, pitch);
    addStallStrip(surface, panel, top + pitch * panel.cores.length + 6);
    bottom = top + pitch * panel.cores.length + 6 + STALL_STRIP;
    addFinishLine(surface, panel.duration, top - 2, bottom + 2);
    return { panel, top, pitch };
  });

  /** @type {Drawing["tipAt"]} */
  const tipAt = (x, y) => {
    const time = timeScale(surface).timeAt(x);
    for (const { panel, top, pitch } of placed) {
      const core = panel.cores[Math.floor((y - top) / pitch)];
      const read =
        core && x >= TIME_LEFT && heldReads(core.reads).find((each) => each.start <= time && time < each.end);
      if (read) return `${core.name} at ${numberText(read.start)} us\n${plot.position}: ${numberText(read.position)}`;
    }
    return "";
  };
  return { height: addTimeAxis(surface, bottom + 8), tipAt };
}
