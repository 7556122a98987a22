// Moving about in time: zooming, the part that was kept, and messages.
import assert from "node:assert/strict";
import { REPORTS, openReport, reveal, textsOf } from "./reports.js";

/** @typedef {import("./reports.js").Browser} Browser */

const TIMELINE = '[data-chart="timeline"]';

/**
 * The first and the last tick of a chart's time axis.
 * @param {Browser} browser
 */
async function timeInView(browser, chart = "timeline") {
  const ticks = (await textsOf(browser, `[data-chart="${chart}"] .tick`)).map((tick) => Number(tick.replace(/,/g, "")));
  const [from, to] = [Math.min(...ticks), Math.max(...ticks)];
  return { from, to, span: to - from };
}

/** @param {Browser} browser */
export async function draggingZoomsEveryTimeAxis(browser) {
  await openReport(browser, REPORTS.compare.command);
  const whole = await timeInView(browser);
  const { x, y } = await reveal(browser, `${TIMELINE} .plot`);
  for (const [type, shift] of Object.entries({ mousePressed: 0, mouseMoved: 100, mouseReleased: 100 })) {
    await browser.mouse(type, x + 500 + shift, y + 100);
  }
  const zoomed = await timeInView(browser);
  assert.ok(zoomed.span > 0 && zoomed.span < whole.span / 5, `${zoomed.span} us in view, of ${whole.span}`);
  assert.deepEqual(await timeInView(browser, "traffic"), zoomed);

  await browser.press("traffic", "Zoom in");
  assert.ok((await timeInView(browser)).span < zoomed.span);
  await browser.press("timeline", "Show the whole run");
  assert.deepEqual(await timeInView(browser), whole);
  assert.deepEqual(browser.complaints, []);
}

/**
 * Whether pointing along the first lanes finds a single instruction, and whether it finds a mean.
 * @param {Browser} browser
 */
async function kindsOfTips(browser) {
  const tips = await browser.evaluate((selector) => {
    const plot = document.querySelector(selector);
    const { left, top, width } = plot.getBoundingClientRect();
    return Array.from({ length: 600 }, (_, index) => {
      const place = { clientX: left + 110 + ((index % 50) * (width - 120)) / 50, clientY: top + 60 + index / 5 };
      plot.dispatchEvent(new PointerEvent("pointermove", place));
      return document.getElementById("tip")?.textContent;
    }).join("|");
  }, `${TIMELINE} .plot`);
  return { instructions: / ns from /.test(tips), means: / around /.test(tips) };
}

/** @param {Browser} browser */
export async function aCutRunOpensOnWhatWasKeptAndSaysHowToKeepMore(browser) {
  await openReport(browser, REPORTS.cut.command);
  const kept = await timeInView(browser);
  assert.ok(kept.to < (await timeInView(browser, "traffic")).to, "other plots show the whole run");
  assert.deepEqual(await kindsOfTips(browser), { instructions: true, means: false });
  await browser.press("timeline", "Show the whole run");
  assert.deepEqual(await kindsOfTips(browser), { instructions: true, means: true });
  await browser.press("timeline", "Show what was kept");
  assert.deepEqual(await timeInView(browser), kept);

  await browser.press("timeline", "Zoom in");
  await browser.press("timeline", "Zoom in");
  for (let step = 0; step < 7; step++) await browser.press("timeline", "Later");
  const wanted = await timeInView(browser);
  assert.deepEqual(await kindsOfTips(browser), { instructions: false, means: true });
  const [flags] = await textsOf(browser, `${TIMELINE} .notice pre`);
  await openReport(browser, `run one.yaml ${flags}`);
  const opened = await timeInView(browser);
  assert.ok(Math.abs(opened.from - wanted.from) + Math.abs(opened.to - wanted.to) < wanted.span / 2, flags);
  assert.deepEqual(await kindsOfTips(browser), { instructions: true, means: false });
}

/** @param {Browser} browser */
export async function chosenCoresAreTheOnesShown(browser) {
  await openReport(browser, "run one.yaml --set tiling.cores=8 --trace-cores 2-3");
  const cores = (await textsOf(browser, `${TIMELINE} text`)).filter((text) => text.startsWith("AIC"));
  assert.deepEqual(cores, ["AIC 2", "AIC 3"]);
  assert.deepEqual(await kindsOfTips(browser), { instructions: true, means: false });
  await browser.evaluate((selector) => {
    const menu = Object.assign(document.querySelector(selector), { value: "5" });
    menu.dispatchEvent(new Event("change"));
  }, `${TIMELINE} select[name="Cores"]`);
  assert.deepEqual(await textsOf(browser, `${TIMELINE} .notice pre`), ["--trace-cores 5"]);
}

/**
 * @param {Browser} browser
 * @param {string} style
 */
function linesDrawn(browser, style) {
  return browser.evaluate(
    (selector) => (document.querySelector(selector)?.getAttribute("d").match(/L/g) || []).length,
    `${TIMELINE} path.${style}:not(svg > .arrow, svg > .dashes)`,
  );
}

/** @param {Browser} browser */
export async function arrowsShowAtEveryZoom(browser) {
  await openReport(browser, REPORTS.messages.command);
  assert.ok((await textsOf(browser, `${TIMELINE} text`)).includes("its result"), "the legend");
  assert.ok((await linesDrawn(browser, "arrow")) > 30 && (await linesDrawn(browser, "dashes")) > 30);

  // The first messages wait for the AIC's start-up, so this ends with both ends of their arrows out of view.
  await browser.press("timeline", "Follow the next message");
  for (let zoom = 0; zoom < 6; zoom++) {
    await browser.press("timeline", "Zoom in");
    assert.ok((await linesDrawn(browser, "arrow")) > 0 && (await linesDrawn(browser, "followed")) > 0);
  }
  assert.deepEqual(await textsOf(browser, `${TIMELINE} .stop`), []);
}

/** @param {Browser} browser */
export async function aMessageCanBeFollowedFromPostToResult(browser) {
  await openReport(browser, REPORTS.messages.command);
  const story = async () => (await textsOf(browser, `${TIMELINE} .story`))[0];
  await browser.press("timeline", "Follow the next message");
  await browser.press("timeline", "Follow the next message");
  const told = await story();
  assert.match(told, /^Message 2 of 513 .*AIV 0 posts.*AIC 0 finds.*signals the result.*AIV 0 takes/);
  assert.deepEqual(await textsOf(browser, `${TIMELINE} .stop + text`), ["1", "2", "3", "4"]);

  const plot = await reveal(browser, `${TIMELINE} .plot`);
  const result = await browser.evaluate((selector) => {
    const [from, to] = [...document.querySelectorAll(selector)].slice(2).map((stop) => stop.getBoundingClientRect());
    return { x: (from.left + to.right) / 2, y: (from.top + to.bottom) / 2 };
  }, `${TIMELINE} .stop`);
  await browser.click(plot.x + 5, plot.bottom - 5);
  assert.match(await story(), /^To follow/);
  await browser.click(result.x, result.y);
  assert.equal(await story(), told, "a click on the result's arrow finds its message");
  await browser.press("timeline", "Follow the previous message");
  assert.match(await story(), /^Message 1 .*No result/);
  assert.deepEqual(browser.complaints, []);
}
