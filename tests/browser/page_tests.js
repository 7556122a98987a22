// What holds for every kind of report.
import assert from "node:assert/strict";
import { NAME, REPORTS, RUN_CHARTS, openReport, report, reveal, textsOf } from "./reports.js";

/** @typedef {import("./reports.js").Browser} Browser */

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
export async function eachReportDrawsOfflineAndShowsNamesAsText(browser) {
  for (const [kind, { command, charts }] of Object.entries(REPORTS)) {
    await openReport(browser, command);
    const drawn = await browser.evaluate(soundCharts);
    assert.equal(drawn.length, (await textsOf(browser, "figure h2")).length, `${kind}: only ${drawn} are sound`);
    const expected = drawn.filter((chart) => chart && charts.includes(chart));
    assert.deepEqual(expected, charts, `${kind}: charts drawn`);
    assert.ok((await browser.evaluate(() => document.body.innerText)).includes(NAME), `${kind}: the name is text`);
    assert.deepEqual(browser.complaints, [], `${kind}: console`);
    assert.deepEqual(browser.requests, [`file://${report(command).path}`], `${kind}: requests`);
  }
}

/** @param {Browser} browser */
export async function eachWarningOfTheTerminalIsNearTheTop(browser) {
  for (const { command } of [REPORTS.messages, REPORTS.warned, REPORTS.sweep, REPORTS.tune]) {
    await openReport(browser, command);
    const shown = (await textsOf(browser, ".card .warning")).join("\n");
    const printed = report(command).errors.match(/^warning: .*/gm) || [];
    assert.notEqual(printed.length, 0, `${command} warns`);
    // The terminal and the page name a run differently.
    for (const line of printed) assert.ok(shown.includes(line.replace(/^warning: (.*\): )?/, "")), line);
  }
}

/** In the page: the labels of plots that lie on one another or outside the window. */
function misplacedLabels() {
  const page = document.documentElement;
  const faults = page.scrollWidth > page.clientWidth ? ["the page scrolls sideways"] : [];
  for (const svg of document.querySelectorAll("svg")) {
    const labels = [...svg.querySelectorAll("text")].map((text) => ({ text, box: text.getBoundingClientRect() }));
    labels.forEach(({ text, box }, index) => {
      const name = `${svg.ariaLabel}: ${text.textContent}`;
      if (box.left < 0 || box.right > page.clientWidth) faults.push(`${name} is outside`);
      for (const other of labels.slice(0, index)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        // A box is a little taller than its letters.
        if (across > 0 && down > 2) faults.push(`${name} is on ${other.text.textContent}`);
      }
    });
  }
  return faults;
}

/** @param {Browser} browser */
export async function labelsKeepApartAtAnyWidthAndZoom(browser) {
  for (const [kind, { command, charts }] of Object.entries(REPORTS)) {
    for (const width of [340, 400, 1200]) {
      await openReport(browser, command, { width });
      assert.deepEqual(await browser.evaluate(misplacedLabels), [], `${kind} at ${width}`);
      if (!charts.includes("timeline") || width !== 400) continue;
      for (let zoom = 0; zoom < 9; zoom++) await browser.press("timeline", "Zoom in");
      assert.deepEqual(await browser.evaluate(misplacedLabels), [], `${kind} at ${width}, zoomed in`);
    }
  }
}

/** @param {Browser} browser */
export async function coloursFollowTheSystemUntilTheReaderChooses(browser) {
  const isDark = () =>
    browser.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.split(",")[1]) < 99);
  const toggle = () => browser.evaluate(() => document.getElementById("theme")?.click());
  const opensDark = async (/** @type {string} */ scheme) => {
    await browser.open(report(REPORTS.validate.command).path, { scheme });
    return isDark();
  };
  assert.equal(await opensDark("dark"), true);
  assert.equal(await opensDark("light"), false);
  await toggle();
  assert.equal(await isDark(), true);
  assert.equal(await opensDark("dark"), true);
  assert.equal(await opensDark("light"), true, "the choice outlasts a reload");
  await toggle();
  assert.equal(await opensDark("dark"), true, "choosing the system's colours follows the system again");
  assert.equal(await opensDark("light"), false);
}

/** @param {Browser} browser */
export async function aTipLastsOnlyWhileItIsTrue(browser) {
  await openReport(browser, REPORTS.run.command);
  /** @type {Record<string, (x: number, y: number) => Promise<unknown>>} */
  const endings = {
    "moving off": (_, y) => browser.mouse("mouseMoved", 2, y),
    scrolling: () => browser.evaluate(() => scrollBy(0, -400)),
    zooming: () => browser.press("traffic", "Zoom in"),
    "another window": () => browser.evaluate(() => dispatchEvent(new Event("blur"))),
    "dragging off": async (x, y) => {
      await browser.mouse("mousePressed", x, y);
      await browser.mouse("mouseMoved", 1190, y);
    },
  };
  for (const [cause, end] of Object.entries(endings)) {
    const { x, y } = await reveal(browser, '[data-chart="traffic"] .plot');
    await browser.mouse("mouseMoved", x + 500, y + 80);
    assert.match((await textsOf(browser, "#tip"))[0], /^HBM/, `before ${cause}`);
    await end(x + 500, y + 80);
    assert.deepEqual(await textsOf(browser, "#tip"), [""], cause);
  }
  await browser.mouse("mouseReleased", 1190, 100);
}

/** @param {Browser} browser */
export async function tablesSortByValueBothWays(browser) {
  await openReport(browser, REPORTS.sweep.command);
  const sortBy = async (/** @type {string} */ title, /** @type {number} */ column) => {
    await browser.evaluate((button) => document.querySelector(button).click(), `[title="Sort by ${title}"]`);
    return [...new Set(await textsOf(browser, `.sortable td:nth-child(${column})`))];
  };
  assert.deepEqual(await sortBy("matmul.k", 2), ["8", "96", "1024"]);
  assert.deepEqual(await sortBy("matmul.k", 2), ["1024", "96", "8"]);
  assert.deepEqual(await sortBy("scenario", 1), [NAME, "plain"]);
  assert.deepEqual(await sortBy("scenario", 1), ["plain", NAME]);
}

/** @param {Browser} browser */
export async function theBestAdviceIsOnTheFirstScreenAndItsFlagsGiveItsTime(browser) {
  await browser.open(report(REPORTS.run.command).path);
  const button = await browser.evaluate(() => {
    navigator.clipboard.writeText = async (copied) => void Object.assign(window, { copied });
    return document.querySelector(".suggestion button")?.getBoundingClientRect().toJSON();
  });
  assert.ok(button.bottom < 900);
  await browser.click(button.x + 5, button.y + 5);
  const flags = await browser.evaluate(() => Reflect.get(window, "copied"));
  const [promised] = await textsOf(browser, ".suggestion span");
  await openReport(browser, `run one.yaml ${flags.replace(/, /g, ",").replace(/'/g, "")}`);
  assert.equal((await textsOf(browser, ".headlines dd"))[0], promised.split(",")[0]);
}

/** @param {Browser} browser */
export async function theMenuLeadsToEachPart(browser) {
  await browser.open(report(REPORTS.run.command).path);
  const top = await browser.evaluate(() => {
    const menu = /** @type {HTMLSelectElement} */ (document.querySelector("nav select"));
    menu.value = "Roofline";
    menu.dispatchEvent(new Event("change"));
    return Number(document.querySelector('[data-chart="roofline"] h2')?.getBoundingClientRect().top);
  });
  assert.ok(top > 44 && top < 100, `just below the header, not at ${top}`);
}

/** @param {Browser} browser */
export async function savedPlotsStandAlone(browser) {
  await openReport(browser, REPORTS.run.command);
  for (const chart of RUN_CHARTS) {
    const svg = await browser.savedSvg(chart);
    const text = await browser.evaluate((source) => {
      const picture = new DOMParser().parseFromString(source, "image/svg+xml");
      return picture.querySelector("parsererror, script") ? "" : picture.documentElement.textContent;
    }, svg);
    assert.ok(text, `${chart} is well-formed`);
    assert.ok(["traffic", "utilisation"].includes(chart) || text?.includes(NAME), `${chart} names the run`);
    assert.doesNotMatch(svg, /var\(--|class=/, `${chart} needs no style sheet`);
  }
}
