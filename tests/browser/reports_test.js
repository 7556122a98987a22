// Opens each kind of report in headless Chromium, as a reader would. Usage: node reports_test.js CUBESIM
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { Browser } from "../../scripts/browser/chromium.js";

const NAME = "<script>alert(1)</script>";
const SCENARIO = `
name: "${NAME}"
description: "</script><!-- <img src=x onerror=alert(2)>"
chip: Ascend910B1
matmul: {m: 256, n: 512, k: 1024}
measured: {task_duration_us: 10, group: "${NAME}"}
`;
const RUN_CHARTS = ["critical-path", "reads", "timeline", "conflicts", "traffic", "tiles", "roofline"];
const REPORTS = {
  run: { words: ["run", "one.yaml"], charts: RUN_CHARTS },
  compare: { words: ["compare", "one.yaml", "--toggle", "mode=cube_only,kfc"], charts: RUN_CHARTS },
  cut: { words: ["run", "one.yaml", "--trace-limit", "200"], charts: RUN_CHARTS },
  several: { words: ["run", "two.yaml"], charts: [...RUN_CHARTS, ...RUN_CHARTS] },
  sweep: { words: ["sweep", "two.yaml", "--vary", "matmul.k=0,128,256"], charts: ["sweep-curves", "sweep-heat-map"] },
  tune: { words: ["tune", "one.yaml", "--trials", "8"], charts: ["critical-path", "search", "roofline"] },
  validate: { words: ["validate", "two.yaml"], charts: ["predicted-against-measured", "errors", "group-errors"] },
};

const folder = mkdtempSync(join(tmpdir(), "cubesim-reports-"));
const reportPath = (/** @type {string} */ kind) => join(folder, `${kind}.html`);

function writeReports() {
  writeFileSync(join(folder, "one.yaml"), SCENARIO);
  writeFileSync(join(folder, "two.yaml"), `${SCENARIO}---${SCENARIO.replace(NAME, "plain")}`);
  for (const [kind, { words }] of Object.entries(REPORTS)) {
    execFileSync(resolve(process.argv[2]), [...words, "--html", reportPath(kind)], { cwd: folder, stdio: "pipe" });
  }
}

/** In the page: sets each menu to each of its options, and lists the charts that always drew something sound. */
function soundCharts() {
  const isSound = (/** @type {Element} */ figure) => {
    const svg = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
    return svg.childElementCount > 2 && !/NaN|Infinity|undefined/.test(svg.outerHTML);
  };
  const staysSound = (/** @type {Element} */ figure) =>
    [...figure.querySelectorAll("select")].every((menu) =>
      [...menu.options].reverse().every((option) => {
        menu.value = option.value;
        menu.dispatchEvent(new Event("change"));
        return isSound(figure);
      }),
    );
  return [...document.querySelectorAll("figure")]
    .filter((figure) => isSound(figure) && staysSound(figure))
    .map((figure) => figure.dataset.chart);
}

/** @param {Browser} browser */
async function eachReportDrawsOfflineAndShowsNamesAsText(browser) {
  for (const [kind, { charts }] of Object.entries(REPORTS)) {
    await browser.open(reportPath(kind));
    await browser.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
    await browser.evaluate(() => {}); // A frame for the charts that have just come into view.
    const drawn = await browser.evaluate(soundCharts);
    assert.deepEqual(
      drawn.filter((chart) => chart !== "changes"),
      charts,
      `${kind}: charts drawn`,
    );
    assert.ok((await browser.evaluate(() => document.body.innerText)).includes(NAME), `${kind}: the name is text`);
    assert.deepEqual(browser.complaints, [], `${kind}: console`);
    assert.deepEqual(browser.requests, [`file://${reportPath(kind)}`], `${kind}: requests`);
  }
}

/**
 * From the first tick of a chart's time axis to its last.
 * @param {Browser} browser
 * @param {string} chart
 */
async function timeInView(browser, chart) {
  const ticks = await browser.evaluate(
    (selector) => [...document.querySelectorAll(selector)].map((tick) => Number(tick.textContent.replace(/,/g, ""))),
    `[data-chart="${chart}"] .tick`,
  );
  return Math.max(...ticks) - Math.min(...ticks);
}

/** @param {Browser} browser */
async function draggingZoomsEveryTimeAxis(browser) {
  await browser.open(reportPath("compare"));
  const whole = await timeInView(browser, "timeline");
  const { x, y } = await browser.evaluate(() => {
    const plot = /** @type {Element} */ (document.querySelector('[data-chart="timeline"] .plot'));
    plot.scrollIntoView();
    return { x: plot.getBoundingClientRect().x + 500, y: plot.getBoundingClientRect().y + 100 };
  });
  for (const [type, shift] of Object.entries({ mousePressed: 0, mouseMoved: 100, mouseReleased: 100 })) {
    await browser.call("Input.dispatchMouseEvent", { type, x: x + shift, y, button: "left", clickCount: 1 });
  }
  const zoomed = await timeInView(browser, "timeline");
  assert.ok(zoomed > 0 && zoomed < whole / 5, `${zoomed} us in view, of ${whole}`);
  assert.equal(await timeInView(browser, "traffic"), zoomed);

  await browser.press("traffic", "Zoom in");
  assert.ok((await timeInView(browser, "timeline")) < zoomed);
  await browser.press("timeline", "Show the whole run");
  assert.equal(await timeInView(browser, "timeline"), whole);
  assert.deepEqual(browser.complaints, []);
}

/** @param {Browser} browser */
async function coloursFollowTheSystemAndTheButton(browser) {
  const brightness = () =>
    browser.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.split(",")[1]));
  await browser.open(reportPath("run"), { scheme: "dark" });
  assert.ok((await brightness()) < 60);
  await browser.evaluate(() => document.getElementById("theme")?.click());
  assert.ok((await brightness()) > 200);
  await browser.open(reportPath("run"), { scheme: "light" });
  assert.ok((await brightness()) > 200);
}

/** @param {Browser} browser */
async function savedPlotsStandAlone(browser) {
  await browser.open(reportPath("run"));
  for (const chart of RUN_CHARTS) {
    const svg = await browser.savedSvg(chart);
    const text = await browser.evaluate((source) => {
      const picture = new DOMParser().parseFromString(source, "image/svg+xml");
      return picture.querySelector("parsererror, script") ? "" : picture.documentElement.textContent;
    }, svg);
    assert.ok(text, `${chart} is well-formed`);
    assert.ok(chart === "traffic" || text?.includes(NAME), `${chart} names the run`);
    assert.doesNotMatch(svg, /var\(--|class=/, `${chart} needs no style sheet`);
  }
}

writeReports();
Browser.use(async (browser) => {
  for (const test of [
    eachReportDrawsOfflineAndShowsNamesAsText,
    draggingZoomsEveryTimeAxis,
    coloursFollowTheSystemAndTheButton,
    savedPlotsStandAlone,
  ]) {
    await test(browser);
    console.log(`passed: ${test.name}`);
  }
}).finally(() => rmSync(folder, { recursive: true }));
