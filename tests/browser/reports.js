// The reports that the tests open, written by the program that the command line names.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";

/** @typedef {import("../../scripts/browser/chromium.js").Browser} Browser */

export const NAME = "<script>alert(1)</script>";
const SCENARIO = `
name: "${NAME}"
description: "</script><!-- <img src=x onerror=alert(2)>"
chip: Ascend910B1
matmul: {m: 256, n: 512, k: 1024}
measured: {task_duration_us: 10, group: "${NAME}"}
`;
// One AIV that posts 513 messages: Iterate and GetTensorC for each of 256 tiles, and End.
const MESSAGES = `
name: "${NAME}"
chip: Ascend910B1
matmul: {m: 256, n: 256, k: 32}
tiling: {cores: 1, single_core: [256, 256, 32], base: [16, 16, 32]}
schedule: {mode: kfc, aiv_per_aic: 1, iterate: tile}
`;
const STEPS = `
name: "${NAME}"
chip: Ascend910B1
steps:
  - {name: "${NAME}", matmul: {m: 256, n: 512, k: 256}}
  - {name: wait, fixed_us: 3}
  - {name: down, matmul: {m: 256, n: 256, k: 512}, input: "${NAME}"}
`;

export const RUN_CHARTS = "critical-path utilisation reads timeline conflicts traffic tiles roofline".split(" ");
const COMPARE_CHARTS = RUN_CHARTS.filter((chart) => chart !== "utilisation");
export const REPORTS = {
  run: { command: "run one.yaml --advise --jobs 1", charts: RUN_CHARTS },
  compare: { command: "compare one.yaml --toggle mode=cube_only,kfc", charts: COMPARE_CHARTS },
  warned: { command: "compare one.yaml --toggle l2_tiling --set matmul.batch=2", charts: COMPARE_CHARTS },
  cut: { command: "run one.yaml --trace-limit 200", charts: RUN_CHARTS },
  messages: {
    command: "run messages.yaml",
    charts: ["critical-path", "utilisation", "timeline", "traffic", "tiles", "roofline"],
  },
  steps: { command: "run steps.yaml", charts: ["steps", "critical-path", "timeline", "traffic"] },
  several: { command: "run two.yaml", charts: [...RUN_CHARTS, ...RUN_CHARTS] },
  sweep: {
    command: "sweep two.yaml --vary matmul.k=0,8,96,1024 --set matmul.batch=2 --jobs 1",
    charts: ["sweep-curves", "sweep-heat-map"],
  },
  tune: {
    command: "tune one.yaml --trials 8 --set matmul.batch=2 --jobs 1",
    charts: ["critical-path", "search", "roofline"],
  },
  validate: { command: "validate two.yaml --jobs 1", charts: ["predicted-against-measured", "errors", "group-errors"] },
};

const folder = mkdtempSync(join(tmpdir(), "cubesim-reports-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "one.yaml"), SCENARIO);
// Measurements that are far apart crowd an axis with ticks.
writeFileSync(join(folder, "two.yaml"), `${SCENARIO}---${SCENARIO.replace(NAME, "plain").replace("10,", "9000,")}`);
writeFileSync(join(folder, "messages.yaml"), MESSAGES);
writeFileSync(join(folder, "steps.yaml"), STEPS);

/** @type {Map<string, {path: string, errors: string}>} */
const written = new Map();

/**
 * The command's report, and what it printed on standard error.
 * @param {string} command
 */
export function report(command) {
  const earlier = written.get(command);
  if (earlier) return earlier;
  const path = join(folder, `${written.size}.html`);
  const words = [...command.split(" "), "--html", path];
  const { status, stderr } = spawnSync(resolve(process.argv[2]), words, { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  const made = { path, errors: String(stderr) };
  written.set(command, made);
  return made;
}

/**
 * Opens a report with nothing folded away.
 * @param {Browser} browser
 * @param {string} command
 */
export async function openReport(browser, command, look = {}) {
  await browser.open(report(command).path, look);
  await browser.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
  await browser.evaluate(() => {}); // A frame for the charts that have just come into view.
}

/**
 * @param {Browser} browser
 * @param {string} selector
 */
export function textsOf(browser, selector) {
  return browser.evaluate((all) => [...document.querySelectorAll(all)].map((one) => `${one.textContent}`), selector);
}

/**
 * Scrolls to an element, and gives its place in the window.
 * @param {Browser} browser
 * @param {string} selector
 * @returns {Promise<DOMRect>}
 */
export async function reveal(browser, selector) {
  await browser.evaluate((one) => document.querySelector(one).scrollIntoView({ block: "center" }), selector);
  return browser.evaluate((one) => document.querySelector(one).getBoundingClientRect().toJSON(), selector);
}
