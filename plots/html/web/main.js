// Brings the page to life, and in it each <figure>: draws its plot, and adds its menus, zoom, tips and save button.
import { drawBars, drawColumns } from "./bars.js";
import { addButton, addContentsMenu, addCopyButton, addElement, addMenu, partOf } from "./controls.js";
import { attachKeptPart } from "./kept_part.js";
import { attachMessageFollowing } from "./messages.js";
import { drawRates } from "./rates.js";
import { drawReads } from "./reads.js";
import { saveSvg } from "./save.js";
import { addMark } from "./svg.js";
import { makeSortable } from "./tables.js";
import { attachTheme } from "./theme.js";
import { drawTiles } from "./tiles.js";
import { TimeWindow, attachZoomGestures } from "./time_axis.js";
import { drawTimeline, timelineMenus } from "./timeline.js";
import { attachTipEndings, attachTips, hideTip } from "./tips.js";
import { drawHeatMap, drawXy } from "./xy.js";

/**
 * @param {Surface} surface
 * @param {Plot} plot
 * @returns {Drawing}
 */
function drawPlot(surface, plot) {
  switch (plot.kind) {
    case "bars":
      return drawBars(surface, plot);
    case "columns":
      return drawColumns(surface, plot);
    case "xy":
      return drawXy(surface, plot);
    case "heat_map":
      return drawHeatMap(surface, plot);
    case "rates":
      return drawRates(surface, plot);
    case "reads":
      return drawReads(surface, plot);
    case "tiles":
      return drawTiles(surface, plot);
    default:
      return drawTimeline(surface, plot);
  }
}

/** A figure with its state. */
export class LiveChart {
  /**
   * @param {Element} figure
   * @param {Map<string, TimeWindow[]>} timeAxes
   */
  constructor(figure, timeAxes) {
    /** @type {Chart} */
    this.chart = JSON.parse(partOf(figure, "script").textContent || "");
    const { title, duration, time_axis: axis } = this.chart;
    this.area = partOf(figure, ".plot");
    this.bar = partOf(figure, ".controls");
    this.svg = /** @type {SVGSVGElement} */ (addMark(this.area, "svg", { role: "img", "aria-label": title }));
    const linked = timeAxes.get(axis) || [];
    timeAxes.set(axis, linked);
    this.view = new TimeWindow(duration, linked, () => this.drawSoon());
    /** @type {Record<string, string>} */
    this.choices = {};
    /** @type {Drawing} */
    this.drawing = { height: 0 };
    /** @type {(() => void)[]} */
    this.afterDrawing = [];
    this.drawnWidth = 0;
    this.pendingFrame = 0;
  }

  draw() {
    const { svg, view, choices, chart } = this;
    const width = (this.drawnWidth = this.area.clientWidth);
    if (width === 0) return; // Inside a closed <details>.
    const { plot } = chart.views.find((each) => each.label === choices.Show) || chart.views[0];
    hideTip();
    svg.replaceChildren();
    this.drawing = drawPlot({ svg, width, from: view.from, to: view.to, choices }, plot);
    svg.setAttribute("viewBox", `0 0 ${width} ${Math.ceil(this.drawing.height)}`);
    for (const listener of this.afterDrawing) listener();
  }

  drawSoon() {
    cancelAnimationFrame(this.pendingFrame);
    this.pendingFrame = requestAnimationFrame(() => this.draw());
  }

  /** A box for words and buttons between the caption and the plot. */
  addNotice() {
    const notice = addElement(this.area, "div", "notice");
    this.area.before(notice);
    return notice;
  }
}

/** @param {LiveChart} live */
function addZoomControls({ area, bar, view }) {
  area.classList.add("zooms");
  attachZoomGestures(area, view);
  const group = addElement(bar, "span", "group");
  addButton(group, "−", "Zoom out", () => view.zoom(0.5));
  addButton(group, "+", "Zoom in", () => view.zoom(2));
  addButton(group, "‹", "Earlier", () => view.pan(-0.5));
  addButton(group, "›", "Later", () => view.pan(0.5));
  addButton(group, "All", "Show the whole run", () => view.reset());
}

/** @param {LiveChart} live */
function showChart(live) {
  const { chart, area, bar, choices } = live;
  const [{ label, plot }] = chart.views;
  const menus = [{ name: "Show", options: chart.views.map((each) => each.label), initial: label }];
  if (plot.kind === "timeline") {
    menus.push(...timelineMenus(plot));
    attachKeptPart(live, plot);
    attachMessageFollowing(live, plot);
  }
  for (const menu of menus) addMenu(bar, menu, choices, () => live.draw());
  if (chart.time_axis !== "") addZoomControls(live);
  addButton(bar, "Save SVG", "Save as SVG", () => saveSvg(live.svg, chart));
  attachTips(area, () => live.drawing);
  new ResizeObserver(() => area.clientWidth !== live.drawnWidth && live.drawSoon()).observe(area);
  live.draw();
}

function showReport() {
  attachTheme();
  attachTipEndings();
  addContentsMenu();
  for (const table of document.querySelectorAll("table")) if (table.closest(".sortable")) makeSortable(table);
  const timeAxes = new Map();
  for (const figure of document.querySelectorAll("figure")) showChart(new LiveChart(figure, timeAxes));
  for (const block of document.querySelectorAll(".code")) addCopyButton(block);
}

showReport();
