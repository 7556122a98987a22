// Brings each <figure> to life: draws its plot, and adds its menus, zoom, tips and save button.
import { drawBars, drawColumns } from "./bars.js";
import { drawRates } from "./rates.js";
import { drawReads } from "./reads.js";
import { saveSvg } from "./save.js";
import { addMark } from "./svg.js";
import { drawTiles } from "./tiles.js";
import { TimeWindow, attachZoomGestures } from "./time_axis.js";
import { drawTimeline, timelineMenus } from "./timeline.js";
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

/**
 * @param {Element} parent
 * @param {string} selector
 */
function partOf(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * @param {HTMLElement} bar
 * @param {string} text
 * @param {string} meaning
 * @param {() => void} action
 */
function addButton(bar, text, meaning, action) {
  const button = bar.appendChild(document.createElement("button"));
  Object.assign(button, { textContent: text, title: meaning, onclick: action });
  button.setAttribute("aria-label", meaning);
}

/**
 * @param {HTMLElement} bar
 * @param {Menu} menu
 * @param {Record<string, string>} choices
 * @param {() => void} redraw
 */
function addMenu(bar, { name, options, initial }, choices, redraw) {
  choices[name] = initial;
  if (options.length < 2) return;
  const label = bar.appendChild(document.createElement("label"));
  label.textContent = name;
  const select = label.appendChild(document.createElement("select"));
  select.name = name;
  for (const option of options) select.add(new Option(option, option, false, option === initial));
  select.onchange = () => {
    choices[name] = select.value;
    redraw();
  };
}

/**
 * @param {HTMLElement} bar
 * @param {TimeWindow} view
 */
function addZoomButtons(bar, view) {
  addButton(bar, "−", "Zoom out", () => view.zoom(0.5));
  addButton(bar, "+", "Zoom in", () => view.zoom(2));
  addButton(bar, "‹", "Earlier", () => view.pan(-0.5));
  addButton(bar, "›", "Later", () => view.pan(0.5));
  addButton(bar, "All", "Show the whole run", () => view.reset());
}

/**
 * @param {HTMLElement} area
 * @param {() => Drawing} current
 */
function attachTips(area, current) {
  const tip = partOf(document.body, "#tip");
  area.addEventListener("pointermove", (event) => {
    const { left, top } = area.getBoundingClientRect();
    const { tipAt } = current();
    const own = /** @type {Element} */ (event.target).getAttribute("data-tip");
    tip.textContent = own || (tipAt ? tipAt(event.clientX - left, event.clientY - top) : "");
    const x = Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 8);
    const y = event.clientY + (event.clientY + tip.offsetHeight + 24 > innerHeight ? -tip.offsetHeight - 10 : 16);
    tip.style.transform = `translate(${x}px, ${y}px)`;
  });
  area.addEventListener("pointerleave", () => (tip.textContent = ""));
}

/**
 * @param {Element} figure
 * @param {Map<string, TimeWindow>} timeAxes
 */
function showChart(figure, timeAxes) {
  /** @type {Chart} */
  const chart = JSON.parse(partOf(figure, "script").textContent || "");
  const [area, bar] = [partOf(figure, ".plot"), partOf(figure, ".controls")];
  const svg = /** @type {SVGSVGElement} */ (addMark(area, "svg", { role: "img", "aria-label": chart.title }));
  const view = timeAxes.get(chart.time_axis) || new TimeWindow(chart.duration);
  /** @type {Record<string, string>} */
  const choices = {};
  /** @type {Drawing} */
  let drawing = { height: 0 };
  let drawnWidth = 0;
  let pending = 0;

  const draw = () => {
    drawnWidth = area.clientWidth;
    if (drawnWidth === 0) return; // Inside a closed <details>.
    const { plot } = chart.views.find((each) => each.label === choices.Show) || chart.views[0];
    svg.replaceChildren();
    drawing = drawPlot({ svg, width: drawnWidth, from: view.from, to: view.to, choices }, plot);
    svg.setAttribute("viewBox", `0 0 ${drawnWidth} ${Math.ceil(drawing.height)}`);
  };
  const drawSoon = () => {
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(draw);
  };

  const [first] = chart.views;
  addMenu(bar, { name: "Show", options: chart.views.map((each) => each.label), initial: first.label }, choices, draw);
  if (first.plot.kind === "timeline") for (const menu of timelineMenus(first.plot)) addMenu(bar, menu, choices, draw);
  if (chart.time_axis !== "") {
    timeAxes.set(chart.time_axis, view);
    view.listeners.push(drawSoon);
    area.classList.add("zooms");
    attachZoomGestures(area, view);
    addZoomButtons(bar, view);
  }
  addButton(bar, "Save SVG", "Save as SVG", () => saveSvg(svg, chart));
  attachTips(area, () => drawing);
  new ResizeObserver(() => area.clientWidth !== drawnWidth && drawSoon()).observe(area);
  draw();
}

function showReport() {
  const timeAxes = new Map();
  for (const figure of document.querySelectorAll("figure")) showChart(figure, timeAxes);
  partOf(document.body, "#theme").onclick = () => {
    document.documentElement.classList.toggle("other-theme");
  };
}

showReport();
