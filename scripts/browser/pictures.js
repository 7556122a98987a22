// Saves one chart from each of some reports. Usage: node pictures.js [REPORT.html CHART PICTURE.svg]...
import { writeFileSync } from "node:fs";
import process from "node:process";
import { Browser } from "./chromium.js";

/** @param {Browser} browser */
async function savePictures(browser) {
  /** @type {string[]} */
  const words = process.argv.slice(2);
  for (let at = 0; at < words.length; at += 3) {
    const [report, chart, picture] = words.slice(at, at + 3);
    await browser.open(report, { width: 860 });
    writeFileSync(picture, await browser.savedSvg(chart));
  }
}

Browser.use(savePictures);
